"""The tools against native components with planted faults, from tests/replay/planted.c."""
import signal
import subprocess
import time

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

    def test_the_sync_test_names_a_cache_and_stops_there(self):
        words = ["run", self.game("UnsavedCache"), "--ticks", 20, "--sync-test", 3]
        event, result = self.lines(*words, status=1)
        self.assert_has(event, fault={"component": "UnsavedCache", "kind": "rollback"}, tick=5,
                        entity=1, field="value")
        self.assert_has(result, ticks=6, ok=False)
        self.tactus("run", self.game("Honest"), "--ticks", 20, "--sync-test", 3)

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

    def test_a_tournament_names_each_match_that_crashes_and_its_tick(self):
        done = self.tactus("tournament", self.game("Aborts"), "--seeds", 2, "--ai", 1, status=2)
        self.assertEqual(done.stderr.splitlines(),
                         [f"error: seed {n}: Aborted after tick 26" for n in (1, 2)])

    def hanging_verification(self):
        self.tactus("run", self.game("Honest"), "--ticks", 30, "--record", "h.tacreplay")
        both = GAME.format("Honest").replace("</type>", '<component class="Hangs"/></type>')
        return ["replay", "verify", "h.tacreplay", "--game", self.write("both.xml", both)]

    def test_a_hang_names_its_tick(self):
        self.assert_has(self.result(*self.hanging_verification(), "--timeout", 3, status=1),
                        cause="timeout", message="timed out after 3 s in tick 27")

    def test_a_worker_that_hangs_dies_with_its_parent(self):
        with subprocess.Popen([self.program, *self.hanging_verification()], cwd=self.folder,
                              stdout=subprocess.PIPE) as parent:
            time.sleep(0.5)
            parent.kill()
            # The worker shares this pipe, which therefore ends only when it has gone.
            self.assertEqual(parent.communicate(timeout=30)[0], b"")

    def test_jobs_can_take_their_files_from_standard_input(self):
        game = self.game("Honest")
        tournament = ["--seeds", "2", "--ai", "1", "--ticks", "30", "--overwrite"]
        piped = subprocess.run([self.program, "tournament", "/dev/stdin", *tournament], check=True,
                               cwd=self.folder, input=self.read(game), stdout=subprocess.PIPE)
        self.assertEqual(piped.stdout.decode(), self.tactus("tournament", game, *tournament).stdout)
        with open(self.folder / "tournament/seed-1-a.tacreplay", "rb") as replay:
            done = subprocess.run([self.program, "replay", "verify", "/dev/stdin"], stdin=replay,
                                  check=True, stdout=subprocess.PIPE)
        self.assertRegex(done.stdout, b"^ok +/dev/stdin: 30 ticks")

    def test_jobs_get_options_from_among_the_operands_and_a_name_like_an_option(self):
        self.tactus("run", self.game("Honest"), "--ticks", 30, "--record", "./-a.tacreplay")
        lines = self.lines("replay", "verify", "./-a.tacreplay", "--ticks", 9, "./-a.tacreplay")
        self.assertEqual([line["ticks"] for line in lines], [9, 9])
        done = self.tactus("replay", "verify", "--ticks=8", "--", "-a.tacreplay")
        self.assertIn("-a.tacreplay: 8 ticks", done.stdout)
