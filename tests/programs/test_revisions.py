"""A stored replay keeps its revision of the rules, and a match that goes on takes the newest."""
import shutil
import signal

from support import SOURCE
from test_command_rules import FARM
from test_network import NetworkTest

RELEASE = SOURCE / "tests/compat/1.0"
# Seat 1 has 30 coins, and on tick 3 gives a macro that spends 20 twice.
OLD = RELEASE / "faults/macro-steps.tacreplay"
OLDEST = 1
NOTE = "the rules have revision 2, not 1"


class RevisionTest(NetworkTest):
    def rules(self, replay):
        return self.result("replay", "info", replay)["rules"]

    def coins(self, replay):
        dump = self.result("replay", "dump", replay, "--tick", 3, "--entity", 1)
        return dump["entities"][0]["components"]["Purse"]["coins"]


class Tools(RevisionTest):
    def test_copies_keep_the_revision(self):
        self.assertIn("rules     revision 1;", self.tactus("replay", "info", OLD).stdout)
        self.tactus("replay", "expand", OLD, "-o", "expand.tacreplay")
        for tool, *words in (["strip"], ["cut", "--from", 2],
                             ["shrink", "--expect", "seat(1).Purse.coins >= 0"]):
            self.tactus("replay", tool, "expand.tacreplay", *words, "-o", f"{tool}.tacreplay")
        for tool in ("expand", "strip", "cut", "shrink"):
            name = f"{tool}.tacreplay"
            self.assertEqual(self.rules(name), OLDEST)
            self.tactus("replay", "verify", name)
            seat = self.result("replay", "dump", name, "--entity", 1)["entities"][0]
            self.assertEqual(seat["components"]["Purse"]["coins"], -10 if tool == "shrink" else 0)

    def test_rerecord_takes_the_newest_and_diff_names_it(self):
        shutil.copy(OLD, self.folder / "new.tacreplay")
        self.assertIn(NOTE, self.tactus("replay", "rerecord", "new.tacreplay", "--force").stdout)
        self.assertEqual((self.rules("new.tacreplay"), self.coins("new.tacreplay")), (2, 30))
        self.assertIn(NOTE, self.tactus("replay", "diff", OLD, "new.tacreplay", status=1).stdout)

    def test_verify_with_a_game_uses_the_newest_and_says_so(self):
        verify = ["replay", "verify", OLD, "--game", self.write("game.xml", FARM)]
        self.assertIn(NOTE, self.tactus(*verify, status=1).stdout)
        self.assertEqual(self.result(*verify, status=1)["cause"], "game")


class Resuming(RevisionTest):
    def test_a_run_goes_on_under_the_newest_rules(self):
        for tick in (0, 2):
            done = self.tactus("run", "--resume", OLD, "--at", tick, "--record", "on.tacreplay",
                               "--overwrite")
            self.assertIn(NOTE, done.stderr)
            self.assertEqual((self.rules("on.tacreplay"), self.coins("on.tacreplay")), (2, 30))
            self.tactus("replay", "verify", "on.tacreplay")

    def test_every_old_replay_can_go_on_from_its_start_and_its_middle(self):
        for replay in sorted(RELEASE.glob("corpus/*/*.tacreplay")):
            first = self.result("replay", "info", replay, "--quick")["first_tick"]
            for tick in (first, first + 5):
                overflows = replay.parent.name == "workshop" and (replay.stem, tick) != ("small", 0)
                self.tactus("run", "--resume", replay, "--at", tick, "--ticks", tick + 5,
                            "--record", "on.tacreplay", "--overwrite", status=int(overflows))
                self.tactus("replay", "verify", "on.tacreplay")

    def test_a_planner_goes_on_with_a_plan_whose_costs_were_not_kept(self):
        self.tactus("run", "--resume", RELEASE / "faults/step-cost-risen.tacreplay", "--at", 3,
                    "--commands", self.write("s.txt", "ticks 9\n9 expect @walker.Trip.way = 3"))

    def test_a_crashed_server_goes_on_in_a_new_file_with_the_same_tokens(self):
        for name, copy in (("replay.bin", "old.tacreplay"), ("tokens.bin", "old.tacreplay.tokens"),
                           ("seat-2-token.bin", "token")):
            shutil.copy(RELEASE / "crash" / name, self.folder / copy)
        before = {path: path.read_bytes() for path in self.folder.glob("old.*")}
        last = self.recorded_ticks("old.tacreplay")
        for words in ([], ["--record", "old.tacreplay", "--overwrite"]):
            shutil.copy(RELEASE / "crash/seat-2-token.bin", self.folder / "token")
            server = self.launch("--resume", "old.tacreplay", "--ticks", last + 30, "--speed",
                                 "max", "--fog-lockstep", *words)
            self.port = server.until("listening")["port"]
            bot = self.bot("--token-file", "token", "--sync", "lockstep")
            self.assertEqual(bot.until("joined")["seat"], 2)
            finished = server.finish()
            result = bot.finish()
            self.assertEqual((result["hash"], result["desyncs"]), (finished["hash"], 0))
            self.assert_verifies(finished)
            info = self.result("replay", "info", finished["replay"])
            self.assertEqual((info["rules"], info["first_tick"]), (2, last))
            self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_a_save_goes_on_in_a_new_file(self):
        # Release 1.0's copy of the game has private fields, and does not say secrets="false".
        server = self.launch("--resume", RELEASE / "zombies.tacreplay", "--at", 50, "--ai", 1,
                             "--fog-lockstep")
        self.port = server.until("listening")["port"]
        bot = self.seated_bot("--sync", "lockstep")
        server.until("started")
        server.child.send_signal(signal.SIGINT)
        finished = server.finish()
        self.assertEqual(bot.finish()["hash"], finished["hash"])
        self.assert_verifies(finished)
        self.assertEqual(self.rules(finished["replay"]), 2)


GAME = """<game name="count"><param name="step" default="1"/>
  <components><component name="Clock">
    <field name="n" type="int"/><add field="n" value="$step"/>
  </component></components>
  <world><component class="Clock"/></world><scenario name="plain"/></game>"""


class Scripts(NetworkTest):
    def setUp(self):
        super().setUp()
        self.write("game.xml", GAME)
        for step in (2, 3):
            self.write(f"{step}.xml", f"<game><param name='step' default='{step}' extend='true'/>"
                       "</game>")

    def script_of(self, replay):
        printed = self.tactus("replay", "commands", replay)
        self.write("script.txt", printed.stdout)
        return printed

    def record(self, *words):
        self.tactus("run", "game.xml", "--ticks", 9, "--record", "m.tacreplay", *words)
        return self.script_of("m.tacreplay")

    def complaints(self, *words, status=1):
        return self.tactus("run", *words, "--commands", "script.txt", status=status).stderr

    def test_with_all_that_it_needs_it_says_nothing(self):
        self.assertEqual(self.record("--param", "step=5").stderr, "")
        self.assertEqual(self.complaints(self.write("renamed.xml", GAME), status=0), "")

    def test_add_ons_that_are_missing_or_other(self):
        printed = self.record("--mod", "2.xml")
        for text in (printed.stdout, printed.stderr):
            self.assertIn("lacks the match's 1 add-on", text)
        self.assertEqual(self.complaints("game.xml", "--mod", "2.xml", status=0), "")
        self.assertIn("give them with --mod", self.complaints("game.xml"))
        self.assertIn("other add-ons", self.complaints("game.xml", "--mod", "3.xml"))
        lines = self.lines("run", "game.xml", "--commands", "script.txt", status=1)
        self.assertEqual([line.get("event", line.get("ok")) for line in lines],
                         ["unmet_need", "hash_differs", False])

    def test_an_add_on_too_many_and_a_changed_game(self):
        self.record()
        self.assertIn("had no add-ons", self.complaints("game.xml", "--mod", "2.xml"))
        self.write("game.xml", GAME.replace('"$step"', '"4"'))
        self.assertIn("other game files", self.complaints("game.xml"))
        self.write("game.xml", GAME + "<!-- The same rules. -->")
        self.assertNotIn("hash", self.complaints("game.xml", status=0))

    def test_a_change_on_purpose_is_only_pointed_out(self):
        self.record()
        self.assertIn("not the script's match",
                      self.complaints("game.xml", "--param", "step=8", status=0))

    def test_a_start_from_a_keyframe(self):
        self.record()
        self.tactus("replay", "cut", "m.tacreplay", "--from", 4, "-o", "cut.tacreplay")
        self.assertIn("lacks the state at tick 4", self.script_of("cut.tacreplay").stderr)
        self.assertEqual(self.complaints("--resume", "cut.tacreplay", "--at", 4, status=0), "")
        self.assertIn("--resume REPLAY --at 4", self.complaints("game.xml", status=0))

    def test_older_rules(self):
        self.assertIn("lacks the older rules", self.script_of(OLD).stderr)
        self.assertIn("had revision 1 of the rules", self.complaints("--resume", OLD, "--at", 0))

    def test_mistakes_in_these_directives(self):
        for line, said in (("needs", "NAME=VALUE"), ("needs game", "'='"), ("hash 3", "a hash"),
                           ("hash 3 abc", "16 hexadecimal"), ("hash x", "a tick")):
            self.write("script.txt", line)
            self.assertIn(said, self.complaints("game.xml", status=2))
