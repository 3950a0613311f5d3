"""The tools against native components with planted faults, from tests/replay/planted.c."""
import signal

from replay_support import ReplayTest
from support import BUILD

GAME = """<game name="planted" tick-rate="10">
  <types><type name="thing">
    <component class="{}"><activation>tick >= 5</activation></component>
  </type></types>
  <commands><command name="poke"><arg name="n" type="int"/></command></commands>
  <scenario name="s"><spawn type="thing" count="3"/></scenario>
</game>"""
FAULTS = {
    "HiddenStatic": ("outside-state", 5),
    "UnsavedCache": ("cache", 6),
    "Address": ("outside-state", 5),
    "SkipsDirtyFlag": ("dirty-flag", 5),
    "Clock": ("outside-state", 5),
}


class Planted(ReplayTest):
    program = str(BUILD / "tests" / "replay" / "tactus-planted")

    def game(self, component):
        return self.write(f"{component}.xml", GAME.format(component))

    def test_run_names_each_fault_and_stops_there(self):
        for component, (kind, tick) in FAULTS.items():
            words = ["run", self.game(component), "--ticks", 20, "--paranoid"]
            event, result = self.lines(*words, status=1)
            self.assert_has(event, fault={"component": component, "kind": kind}, entity=1)
            self.assert_has(result, ticks=tick, ok=False)
            self.assertIn(f"desync: {component} ", self.tactus(*words, status=1).stderr)
        self.tactus("run", self.game("Honest"), "--ticks", 20, "--paranoid")

    def test_verify_names_each_fault_and_shrink_keeps_it(self):
        for component, (kind, tick) in FAULTS.items():
            name = f"{component}.tacreplay"
            self.tactus("run", self.game(component), "--ticks", 40, "--ai", 1, "--record", name,
                        "--tracks", "commands")
            if component == "UnsavedCache":  # which is why a plain run is not enough
                self.tactus("replay", "verify", name)
            small = self.result("replay", "shrink", name, "--paranoid", "-o", f"small-{name}")
            self.assert_has(small, ticks=tick, commands=0)
            for file in (name, small["file"]):
                self.assert_has(self.result("replay", "verify", file, "--paranoid", status=1),
                                cause="fault", fault={"component": component, "kind": kind})

    def test_hashes_alone_give_a_difference_with_no_field(self):
        self.tactus("run", self.game("Clock"), "--ticks", 9, "--record", "clock.tacreplay",
                    "--tracks", "commands")
        found = self.result("replay", "verify", "clock.tacreplay", status=1)
        self.assert_has(found["difference"], tick=5, entity=None, field=None, actual=found["hash"])
        self.assertEqual(found["cause"], "engine")
        self.result("replay", "expand", "clock.tacreplay", "-o", "x.tacreplay", status=1)
        self.assertIn("does not reproduce",
                      self.result("replay", "dump", "clock.tacreplay", status=2)["error"])

    def test_a_crash_is_recorded_and_fails_only_its_own_file(self):
        (self.folder / "all").mkdir()
        self.write("s.txt", "26 1 poke n=1\n27 1 poke n=2\n28 1 poke n=3\n")
        self.tactus("run", self.game("Aborts"), "--commands", "s.txt", "--record",
                    "all/a.tacreplay", status=-signal.SIGABRT)
        self.tactus("run", self.game("Honest"), "--ticks", 30, "--record", "all/b.tacreplay")
        self.assert_has(self.result("replay", "info", "all/a.tacreplay"), ticks=26, fatal_tick=27,
                        complete=False)
        self.assertEqual(self.script_of("all/a.tacreplay"), ["26 1 poke n=1", "27 1 poke n=2"])
        crashed, fine = self.lines("replay", "verify", "all", status=1)
        self.assert_has(crashed, cause="crash", message="crashed (Aborted) in tick 27")
        self.assertTrue(fine["ok"])

        # Once the game is mended, the same file passes, and recording it again loses nothing.
        self.tactus("replay", "verify", "all/a.tacreplay", "--game", "Honest.xml")
        self.tactus("replay", "rerecord", "all/a.tacreplay", "--game", "Honest.xml")
        self.assertEqual(self.script_of("all/a.tacreplay"), ["26 1 poke n=1", "27 1 poke n=2"])
