"""--profile, and the benchmark's side of Tactus."""
import json
import subprocess
import sys

from support import BUILD, SERVER, SOURCE, ProgramTest

sys.path.append(str(SOURCE / "tests" / "bench"))
import field  # noqa: E402

FIELD = ("zombies", "--scenario", "field", "--param", "count=3000", "--ticks", 12)
LINES = """<game><components>
  <component name="Ant" requires="Position">
    <field name="age" type="int"/><field name="near" type="int"/><field name="best" type="int"/>
    <add field="age" value="1"/>
    <set field="near" to="count(a in Ant within 2)"/>
    <each name="a" in="Ant" within="2"><end when="a.Ant.age > Ant.best + 100"/></each>
  </component></components>
  <types><type name="ant"><component class="Ant"/></type></types>
  <scenario name="s"><spawn type="ant" count="500">
    <component class="Position"><x value="random(0, 40)"/><y value="random(0, 40)"/></component>
  </spawn></scenario></game>"""


class Profile(ProgramTest):
    def profile(self, *words):
        lines = self.lines(*words, "--profile", "trace.json")
        trace = json.loads((self.folder / "trace.json").read_text("utf-8"))["traceEvents"]
        return next(line for line in lines if line.get("event") == "profile"), trace, lines[-1]

    def test_the_totals_are_the_traces_and_the_match_is_unchanged(self):
        totals, trace, result = self.profile("run", *FIELD, "--threads", 2)
        self.assertEqual(result["hash"], self.result("run", *FIELD)["hash"])
        self.assertEqual(totals["ticks"], 12)
        parts = {(part["phase"], part["name"]): part["total_ns"] for part in totals["parts"]}
        for phase, name in (("sensing", "Sensor"), ("behaviours", "Pursue"), ("events", "Rise")):
            slices = [event for event in trace if event["name"] == name]
            self.assertEqual([event["args"]["tick"] for event in slices], list(range(1, 13)))
            self.assertEqual(round(1000 * sum(event["dur"] for event in slices)),
                             parts[phase, name])
            self.assertEqual(parts[phase, None],
                             sum(ns for (p, n), ns in parts.items() if p == phase and n))
        self.assertEqual(totals["total_ns"], sum(ns for (_, n), ns in parts.items() if not n))

    def test_lines_are_timed_and_those_that_go_row_by_row_are_marked(self):
        self.write("g.xml", LINES)
        totals = self.profile("run", "g.xml", "--ticks", 5)[0]
        lines = totals["lines"]
        self.assertEqual({(line["file"], line["line"]): line["row_by_row"] for line in lines},
                         {("g.xml", 4): False, ("g.xml", 5): False, ("g.xml", 6): True})
        times = [line["total_ns"] for line in lines]
        self.assertEqual(times, sorted(times, reverse=True))
        self.assertLessEqual(sum(times), totals["total_ns"])
        table = self.tactus("run", "g.xml", "--ticks", 5, "--profile", "other.json").stderr
        self.assertRegex(table, r"%  g.xml:6  row by row\n")
        self.assertRegex(table, r"%  g.xml:5\n")

    def test_slices_nest_as_a_viewer_needs(self):
        open_ends = []
        for event in self.profile("run", *FIELD)[1]:
            start, end = round(1000 * event["ts"]), round(1000 * (event["ts"] + event["dur"]))
            depth = ["tick", "phase", "component"].index(event["cat"])
            self.assertGreaterEqual(len(open_ends), depth)
            self.assertLessEqual(max(open_ends[depth:], default=0), start)
            self.assertLessEqual(end, min(open_ends[:depth], default=end))
            open_ends[depth:] = [end]

    def test_a_server_shows_its_hashing_and_recording_too(self):
        self.program = SERVER
        totals, _, _ = self.profile("zombies", "--players", 0, "--ai", 1, "--ticks", 5, "--speed",
                                    "max", "--bind", "127.0.0.1", "--port", 0, "--hidden")
        self.assertLessEqual({"whole state", "replay deltas", "Sensor"},
                             {part["name"] for part in totals["parts"]})

    def test_it_replaces_a_trace_if_asked_and_nothing_else(self):
        self.assertIn("Sensor", self.tactus("run", *FIELD, "--profile", "trace.json").stderr)
        self.assertEqual(self.profile("run", "zombies", "--ticks", 0, "--overwrite")[0]["ticks"], 0)
        self.write("notes", "these are not to be lost, by any means")
        self.assertIn("not a trace",
                      self.tactus("run", *FIELD, "--profile", "notes", status=2).stderr)
        self.assertIn("to be lost", (self.folder / "notes").read_text("utf-8"))
        self.tactus("run", *FIELD, "--profile", "same", "--record", "same", status=2)


class Benchmark(ProgramTest):
    def test_a_served_match_does_the_work_of_a_plain_one(self):
        plain, served = (json.loads(subprocess.run(
            [BUILD / "tests" / "bench" / "bench-field", "--param", "count=500", *words],
            input=ticks, cwd=self.folder, capture_output=True, check=True, timeout=60).stdout)
            for words, ticks in (([], b"8\n"), (["--record", "served.tacreplay"], b"7\n")))
        for name in (*field.BEHAVIOURS, "health"):
            self.assertAlmostEqual(plain[name], served[name], delta=plain[name] / 4 + 20)
        self.assertGreater(served["mirror_bytes"], 8 * 500)
        self.assertEqual(self.result("replay", "verify", "served.tacreplay")["ticks"], 8)

    def test_other_work_than_the_peers_is_noticed(self):
        def row(side, pursue, digest):
            return {"count": 10000, "spacing": 60, "side": side, "shares": {"Pursue": pursue},
                    "hash": digest}
        peer = row("EnTT", 0.29, None)
        self.assertEqual(field.differences([peer, row("a", 0.3, "1"), row("b", 0.3, "1")]), [])
        self.assertIn("Pursue is 0.250", field.differences([peer, row("a", 0.25, "1")])[0])
        self.assertIn("hashes",
                      field.differences([peer, row("a", 0.29, "1"), row("b", 0.29, "2")])[0])
