"""Tournaments in shards: sweeps, results files, going on after a kill, and merging."""
import json
import os
import resource
import signal
import subprocess
import time

from support import SOURCE, TACTUS, ProgramTest

# A level steps nine times in ten, and `fast` thinks more often. A match takes milliseconds.
RACE = """<game name="race" seat-type="player">
  <param name="goal" default="10" min="1"/>
  <param name="start" default="0"/>
  <param name="strict" default="false"/>
  <components>
    <component name="Lane"><field name="steps" type="int" default="$start"/></component>
    <component name="Runner"><send command="step" when="chance(0.9)"/></component>
  </components>
  <types>
    <type name="player"><component class="Lane"/></type>
    <type name="runner"><component class="Runner"/></type>
  </types>
  <commands>
    <command name="step">
      <add field="Lane.steps" value="1"/>
      <assert test="not $strict or Lane.steps != 3" text="a &quot;third&quot; step, é"/>
      <end winner="owner" when="Lane.steps >= $goal"/>
    </command>
  </commands>
  <computer>
    <level name="slow" type="runner" every="9"/>
    <level name="fast" type="runner" every="2"/>
  </computer>
</game>"""
# Three seeds, in two seatings, make six matches.
SMALL = ("race.xml", "--ai-level", "fast,slow", "--seeds", 3)
FIRST, SECOND = "results/shard-1-of-2.jsonl", "results/shard-2-of-2.jsonl"
PATIENCE = 100


class RaceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("race.xml", RACE)

    def read(self, name):
        path = self.folder / name
        return path.read_bytes() if path.exists() else b""

    def saved(self, name):
        """The numbers of the matches whose lines are whole."""
        return sorted(json.loads(line)["match"] for line in self.read(name).split(b"\n")[1:-1])

    def block(self, replay):
        """Makes a replay's path a pipe that nobody reads, so that its match waits for ever."""
        path = self.folder / "tournament" / f"{replay}.tacreplay"
        path.parent.mkdir(exist_ok=True)
        os.mkfifo(path)
        return path

    def until(self, condition, explain=lambda: ""):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                self.fail("it never came about. " + explain())
            time.sleep(0.05)


class Sweeps(RaceTest):
    def test_each_point_is_the_tournament_with_those_parameters(self):
        sweeps = ("--sweep", "goal=4,8", "--sweep", "start=0, 3")
        lines = self.lines("tournament", *SMALL, *sweeps)
        points = [line for line in lines if line.get("event") == "point"]
        self.assertEqual([(p["point"], p["params"]["goal"], p["params"]["start"]) for p in points],
                         [(1, "4", "0"), (2, "4", "3"), (3, "8", "0"), (4, "8", "3")])
        self.assertEqual(lines[-1]["matches"], 24)
        *matches, alone = self.lines("tournament", *SMALL, "--param", "goal=8", "--param",
                                     "start=3", "--tracks", "none")
        self.assertEqual({key: points[3][key] for key in alone}, alone)
        self.assertEqual([line["hash"] for line in lines[18:24]], [m["hash"] for m in matches])
        self.assertEqual(lines[23]["replay"], "tournament/point-4-seed-3-b.tacreplay")
        self.assertEqual(self.result("replay", "verify", lines[23]["replay"])["hash"],
                         lines[23]["hash"])

    def test_the_text_has_a_row_for_each_point(self):
        text = self.tactus("tournament", *SMALL, "--sweep", "goal=9,30").stdout
        self.assertRegex(text, r"\n  goal +matches +decided +mean ticks +slow +fast\n"
                               r"  9 +6 +6 +\d+ +0.0% \(0 to 39\) +100.0% \(61 to 100\)\n  30 +6 ")

    def test_what_makes_no_sense_is_refused_before_any_match(self):
        self.assertIn("| A tournament | 100,000 seeds; 8 sweeps; 1,000 points; 5,000,000 matches",
                      (SOURCE / "docs/limits.md").read_text(encoding="utf-8"))

        def values(count):
            return ",".join(map(str, range(1, count + 1)))
        for words, cause in [
                (["goal"], "takes NAME=A,B,C"),
                (["goal=1,,2"], "an empty value"),
                (["goal=1,2,1"], "the value 1 twice"),
                (["goal=1", "--sweep", "goal=2"], "names goal twice"),
                (["goal=1", "--param", "goal=2"], "both --param and --sweep name goal"),
                (["gaol=1,2"], "did you mean 'goal'"),
                (["goal=5,0"], "with goal=0: "),
                ([f"goal={values(1001)}"], "at most 1000 values"),
                ([f"goal={values(77)}", "--sweep", f"start={values(13)}"], "more than 1000"),
                ([f"goal={values(1000)}", "--seeds", 5001], "at most 5000000"),
                (["a=1", *(f"--sweep={name}=1" for name in "bcdefghi")], "at most 8 sweeps")]:
            done = self.tactus("tournament", "race.xml", "--sweep", *words, status=2)
            self.assertIn(cause, done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["race.xml"])

    def test_a_team_that_the_scenario_makes_wins_together(self):
        self.write("team.xml", RACE.replace('"Lane"/></type>', '"Lane"/><component class="Team"/>'
                                            '</type>').replace("<computer>", """<scenario name="s">
            <each name="p" in="player"><set field="p.Team.number" to="1"/></each></scenario>
            <computer>"""))
        seats = self.result("tournament", "team.xml", "--seeds", 2)["seats"]
        self.assertEqual([seats[seat]["won"] for seat in "12"], [2, 2])


class Shards(RaceTest):
    def shard(self, number, *words, status=0):
        return self.tactus("tournament", *SMALL, "--shard", f"{number}/2", *words, status=status)

    def problems(self, *words):
        return [(line["problem"], line["shard"], line["file"])
                for line in self.lines("merge", *words, status=1) if line.get("event") == "shard"]

    def test_a_merge_prints_what_one_machine_does(self):
        for count, status, words in [
                (3, 0, [*SMALL, "--seed", 2 ** 64 - 2, "--sweep", "goal=3,6"]),
                (2, 1, [*SMALL, "--param", "strict=true", "--tracks", "none"]),
                (4, 0, ["race.xml", "--ai", 3, "--seeds", 2, "--ticks", 5, "--replays", "a é"])]:
            folder = f"results-{count}"
            for number in range(count, 0, -1):
                self.tactus("tournament", *words, "--shard", f"{number}/{count}", "--results",
                            folder, status=status)
            for form in ([], ["--json"]):
                alone = self.tactus("tournament", *words, "--overwrite", *form, status=status)
                merged = self.tactus("merge", folder, *form, status=status)
                self.assertEqual((merged.stdout, merged.stderr), (alone.stdout, ""))

    def test_a_match_that_failed_is_reported_as_such_and_is_played_again(self):
        obstacle = self.folder / "tournament/seed-2-a.tacreplay"
        obstacle.mkdir(parents=True)
        alone = self.tactus("tournament", *SMALL, "--overwrite", "--json", status=2)
        self.shard(1, "--overwrite", status=2)
        self.shard(2, "--overwrite")
        merged = self.tactus("merge", "results", "--json", status=2)
        self.assertEqual((merged.stdout, merged.stderr), (alone.stdout, alone.stderr))
        obstacle.rmdir()
        self.shard(1)
        self.assertEqual(self.result("merge", "results")["matches"], 6)

    def test_a_killed_shard_has_saved_every_match_that_finished(self):
        pipe = self.block("seed-1-a")
        words = [TACTUS, "tournament", *map(str, SMALL), "--shard=1/2", "--jobs=2", "--overwrite"]
        with subprocess.Popen(words, cwd=self.folder, start_new_session=True) as first:
            try:
                self.until(lambda: self.saved(FIRST) == [3, 5])
                self.assertIn("still being written", self.shard(1, status=2).stderr)
            finally:
                os.killpg(first.pid, signal.SIGKILL)
        pipe.unlink()
        pipe.write_bytes(b"the start of a replay")
        (self.folder / "tournament/seed-2-a.tacreplay").unlink()
        resumed = self.shard(1).stdout
        self.assertEqual(self.saved(FIRST), [1, 3, 5])
        self.assertEqual(sorted(path.name for path in pipe.parent.iterdir()),
                         ["seed-1-a.tacreplay", "seed-3-a.tacreplay"])
        self.assertEqual(resumed, self.shard(1, "--results", "fresh", "--overwrite").stdout)

    def test_it_goes_on_from_a_file_that_is_cut_anywhere_after_its_first_line(self):
        report = self.shard(1, "--jobs", 1).stdout
        whole = self.read(FIRST)
        last = whole.rindex(b"{")
        for text in (whole[:whole.index(b"\n")], whole[:last], whole[:last + 1], whole[:-2],
                     whole[:-1], whole[:last + 9] + bytes(99), whole.replace(b"\n", b"\r\n")):
            self.write(FIRST, text)
            self.assertEqual(self.shard(1, "--jobs", 1).stdout, report)
            self.assertEqual(self.read(FIRST), whole)

    def test_a_full_disk_is_reported_and_what_was_saved_is_kept(self):
        report = self.shard(1, "--tracks", "none", "--results", "roomy").stdout
        room = len(self.read("roomy/shard-1-of-2.jsonl")) - 20

        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        done = subprocess.run([TACTUS, "tournament", *map(str, SMALL), "--shard=1/2",
                               "--tracks=none"], cwd=self.folder, preexec_fn=limit, check=False,
                              capture_output=True, encoding="utf-8")
        self.assertEqual((done.returncode, done.stdout, len(self.saved(FIRST))), (3, report, 2))
        self.assertIn(FIRST, done.stderr)
        self.assertEqual(self.shard(1, "--tracks", "none").stdout, report)

    def test_a_file_from_another_tournament_is_refused_and_left_alone(self):
        params = ("--param", "goal=5", "--param", "start=1")
        self.shard(1, *params)
        before = self.read(FIRST)
        for words, cause in [(["--seed", 2], 'its "seed" is "1", not "2"'),
                             (["--ticks", 99], '"ticks"'),
                             (["--param", "goal=6"], '"params"'),
                             (["--sweep", "strict=false"], '"sweeps"'),
                             (["--ai-level", "slow,fast"], '"levels"'),
                             (["--tracks", "none"], '"replays"')]:
            self.assertIn(cause, self.shard(1, *params, *words, "--overwrite", status=2).stderr)
        self.write(SECOND, before)
        self.assertIn("holds the results of shard 1/2", self.shard(2, *params, status=2).stderr)
        self.write(SECOND, "precious\n")
        self.assertIn("not a results file", self.shard(2, *params, status=2).stderr)
        self.write("race.xml", RACE.replace("0.9", "0.8"))
        self.assertIn("the game's files", self.shard(1, *params, status=2).stderr)
        self.assertEqual((self.read(FIRST), self.read(SECOND)), (before, b"precious\n"))
        self.write("race.xml", RACE)
        self.shard(1, *params[2:], *params[:2], "--simd", "off")

    def test_a_merge_names_each_shard_that_is_at_fault(self):
        self.shard(1)
        self.assertEqual(self.problems("results"), [("missing", 2, None)])
        self.assertEqual(self.tactus("merge", "results", status=1).stdout, "")
        self.shard(2)
        first, second = self.read(FIRST), self.read(SECOND)
        self.assertEqual(self.result("merge", self.write("both", second + first))["matches"], 6)
        self.assertEqual(self.problems("results", self.write("copy", second)),
                         [("duplicate", 2, "copy")])
        self.write("echo", second + second.splitlines(True)[1])
        self.assertEqual(self.problems(FIRST, "echo"), [("duplicate", 2, "echo")])
        self.assertEqual(self.problems(FIRST, self.write("cut", second[:-9])),
                         [("unfinished", 2, "cut")])
        self.assertEqual(self.result("merge", FIRST, "cut", "--partial", status=1)["matches"], 5)
        self.shard(1, "--seed", 9, "--results", "other")
        self.assertEqual(self.problems("other", "results"),
                         [("foreign", 1, "other/shard-1-of-2.jsonl")])

    def test_a_damaged_line_is_an_error_with_its_place(self):
        self.shard(1, "--jobs", 1)
        whole = self.read(FIRST)
        for old, new, cause in [
                (b'"match": 3,', b'"match": 3', "bad:3: this line is damaged"),
                (b'"match": 3', b'"match": 7', 'bad:3: "match" is missing or wrong'),
                (b'"match": 3', b'"match": 4', "bad:3: match 4 is not one of shard 1/2's"),
                (b'"winner": 1', b'"winner": 3', 'bad:2: "winner"'),
                (b'"winners": [1]', b'"winners": [65]', 'bad:2: "winners"'),
                (b'"seeds": 3', b'"seeds": 0', 'bad:1: "seeds"'),
                (b'"shard": 1', b'"shard": 3', 'bad:1: "shards"'),
                (b'["fast", "slow"]', b"[]", 'bad:1: "levels"'),
                (b"[2, 1]", b"[2, 64]", 'bad:1: "level_numbers"'),
                (b'"format": 1', b'"format": 2', "a later version"),
                (whole, b"", "found no results")]:
            self.write("bad", whole.replace(old, new))
            self.assertIn(cause, self.tactus("merge", "bad", status=2).stderr)
