"""Inputs, what a game says about prediction, and --sync-test, through the programs."""
import json
import shlex
import sys

from support import SOURCE, TACTUS, ProgramTest
from test_network import LOOPBACK, NetworkTest, Process

SHOOTER = SOURCE / "docs/examples/shooter"


class Scripts(ProgramTest):
    def test_a_replay_of_inputs_prints_as_a_script_and_shrinks(self):
        played = self.result("run", SHOOTER, "--ai", 3, "--ticks", 600, "--record", "m.tacreplay")
        self.result("replay", "verify", "m.tacreplay", "--paranoid")
        script = self.tactus("replay", "commands", "m.tacreplay").stdout
        for line in (r"fire down=true", r"move_x value=-1", r"aim x=[-\d.]+ y=[-\d.]+"):
            self.assertRegex(script, rf"\n\d+ 1 {line}\n")
        again = self.result("run", SHOOTER, "--commands", self.write("script", script))
        self.assertEqual((again["hash"], again["refused"]), (played["hash"], 0))
        small = self.result("replay", "shrink", "m.tacreplay", "-o", "small.tacreplay",
                            "--expect", "count(b in bullet) = 0")
        self.assertEqual(small["commands"], 1)
        self.assertIn("fire down=true", self.tactus("replay", "commands", small["file"]).stdout)

    def test_inputs_need_no_seat_type_in_a_sandbox_or_an_add_on(self):
        self.write("game.xml", '<game><inputs><axis name="a"/></inputs></game>')
        self.write("more/mod.xml", """<game><inputs><button name="b"/></inputs><types>
            <type name="seat" extend="true"><component class="Position"/></type></types></game>""")
        script = self.write("script", "1 1 a value=1\n1 1 b down=true\n2 1 edit-spawn type=seat "
                            "owner=1 x=1 y=1\n3 expect seat(1).Input.b and count(s in seat) = 2")
        result = self.result("run", "game.xml", "--mod", "more", "--param", "sandbox=true",
                             "--commands", script, "--ticks", 3)
        self.assertEqual((result["expectations"], result["refused"]), (1, 0))


class Check(ProgramTest):
    def messages(self, body, attributes="", status=0):
        self.write("game.xml", f"<game {attributes}>\n{body}</game>")
        return self.tactus("check", "game.xml", status=status).stderr

    def test_mistakes_in_inputs_are_explained(self):
        fire = '<inputs><button name="fire"/></inputs>'
        for body, message in {
            '<inputs><axis name="a-b"/></inputs>': "the axis 'a-b' has a hyphen",
            '<inputs><axis name="enabled"/></inputs>': "'enabled' cannot name a field",
            '<inputs><axis name="leave"/></inputs>': "the server's own command",
            '<inputs><button command="x"/></inputs>': "needs the attribute 'name'",
            '<inputs><pointer name="aim"/><axis name="aim_x"/></inputs>': "Input.aim_x already",
            f'<inputs><pointer name="{"a" * 63}"/></inputs>': "longer than the limit",
            "<inputs>" + "".join(f'<axis name="a{n}"/>' for n in range(65)) + "</inputs>":
                "limit of 64 inputs",
            fire + '<commands><command name="fire"/></commands>': "'fire' is declared already",
            fire + '<components><component name="Input"/></components>': "declared already",
            fire + '<commands><command name="c"><set field="Input.fire" to="true"/></command>'
                   "</commands>": "engine",
            fire + '<machine name="M"><state name="s" accepts="fire"/></machine>':
                "'fire' is an input",
            '<events><event name="e" predict="false"/></events>': "only for an event that has",
        }.items():
            with self.subTest(message=message):
                self.assertRegex(self.messages(body, status=1), f"game.xml:2:.*{message}")
        self.assertIn("from 1 to 256", self.messages("", 'predict-ticks="0"', status=1))
        self.assertIn("cannot be negative", self.messages("", 'snap-distance="-1"', status=1))
        self.assertIn("no type 'nobody'", self.messages(fire, 'seat-type="nobody"', status=1))

    def marked(self, value, field="", more="", part=""):
        return self.messages(
            f"""<components><component name="Hand"><field name="own" type="int" send="owner"/>
            <field name="unsent" type="int" send="none" {field}/><field name="foe" type="entity"/>
            </component><component name="Think" requires="Hand" predict="true">
            <field name="n" type="int"/><set field="n" to="{value}"/></component></components>{more}
            <types><type name="p"><component class="Think"/>{part}</type></types>""",
            'seat-type="p"')

    def test_it_warns_where_a_marked_rule_reads_what_a_mirror_lacks(self):
        self.assertEqual(self.marked("Hand.own + seat.Hand.own"), "")
        self.assertRegex(self.marked("Hand.unsent + Hand.unsent"),
                         r"game.xml:5:\d+: warning: Think is predicted, but reads Hand.unsent")
        self.assertEqual(self.marked("Hand.unsent + Hand.unsent").count("warning"), 1)
        self.assertEqual(self.marked("Hand.unsent", 'predict="true"'), "")
        self.assertIn("may not be the player's own", self.marked("Hand.foe.Hand.own"))
        self.assertIn("not sent the seed", self.marked("random(0, 9)"))
        self.assertIn("c is predicted, but reads Hand.unsent", self.marked(1, more="""<commands>
            <command name="c" predict="true"><require test="Hand.unsent = 1"/></command>
            </commands>"""))
        machine = '<machine name="M"><state name="s" runs="Think"/></machine>'
        self.assertIn("Think is predicted, but depends on M.",
                      self.marked(1, more=machine, part='<component class="M"/>'))
        self.assertIn("not sent its memory",
                      self.marked(1, more=machine, part='<component class="M" predict="true"/>'))

    def test_it_warns_of_inputs_that_nothing_can_predict(self):
        self.assertIn("none is marked", self.messages(
            '<inputs><axis name="a"/></inputs>'
            '<types><type name="t"><component class="Seen"/></type></types>'))


class SyncTest(ProgramTest):
    def test_the_shipped_games_and_the_examples_survive_rollbacks(self):
        for game, *words in (["skirmish", "--ticks", 1200, "--ai-level", "hard"],
                             ["skirmish", "--ticks", 250, "--scenario", "battle", "--param",
                              "count=200"],
                             ["zombies", "--ticks", 700], ["village", "--ticks", 300],
                             [SHOOTER, "--ticks", 600]):
            with self.subTest(game=game):
                checked = self.result("run", game, "--ai", 2, *words, "--sync-test", 8)
                self.assertEqual(checked, self.result("run", game, "--ai", 2, *words))


class Bots(NetworkTest):
    def test_a_program_sets_inputs_and_only_changes_are_recorded(self):
        source = ("import json, sys\n"
                  "for line in sys.stdin:\n"
                  "    if '\"start\"' in line: open('start', 'w').write(line)\n"
                  "    if '\"view\"' in line:\n"
                  "        tick = json.loads(line)['tick']\n"
                  "        print('aim x=1 y=1', flush=True)\n"
                  "        print('aim x=2 y=2\\nmove_x value=1\\ndash down=false')\n"
                  "        print('fire down=' + str(20 <= tick < 60), end='\\n\\n', flush=True)\n")
        server = self.launch(SHOOTER, "--ai", 1, "--ticks", 100, "--speed", "max", "--pace",
                             "strict", "--record", "m.tacreplay")
        self.port = server.until("listening")["port"]
        program = shlex.join([sys.executable, self.write("bot.py", source)])
        self.bot("--exec", program, "--every", 5, "--wait", 2000).finish()
        server.finish()
        commands = json.loads((self.folder / "start").read_text())["commands"]
        self.assertEqual(commands["aim"], {"units": False, "input": "pointer",
                                           "arguments": {"x": "fixed", "y": "fixed"}})
        given = [line["line"].split(" ", 2)[2]
                 for line in self.lines("replay", "commands", "m.tacreplay")
                 if line.get("seat") == 1 and line["command"] not in ("join", "leave")]
        self.assertEqual(given, ["move_x value=1", "aim x=2 y=2", "fire down=true",
                                 "fire down=false"])

    def test_a_program_can_hold_again_what_it_held_before_a_resume(self):
        source = ("import sys\n"
                  "for line in sys.stdin:\n"
                  "    if '\"view\"' in line: print('move_x value=1\\n', flush=True)\n")
        program = shlex.join([sys.executable, self.write("bot.py", source)])
        for words in ((SHOOTER, "--ai", 1, "--ticks", 40, "--speed", "max", "--pace", "strict",
                       "--record", "a.tacreplay"),
                      ("--resume", "a.tacreplay", "--at", 30, "--ticks", 90,
                       "--record", "b.tacreplay")):
            server = self.launch(*words)
            self.port = server.until("listening")["port"]
            self.bot("--exec", program, "--every", 5, "--wait", 2000).finish()
            server.finish()
        moves = [line["line"] for line in self.lines("replay", "commands", "b.tacreplay")
                 if line.get("seat") == 1 and line["command"] == "move_x"]
        self.assertRegex(moves[-1], "value=1$")


class Prediction(NetworkTest):
    def start(self, game, *words):
        server = self.launch(game, *words)
        self.port = server.until("listening")["port"]
        return server

    def test_a_bot_predicts_a_game_with_inputs_through_a_bad_link(self):
        server = self.start(SHOOTER, "--players", 3, "--ticks", 300)
        far = self.seated_bot("--lag", 120, "--loss", 10)
        near, mirror = self.seated_bot(), self.seated_bot("--sync", "mirror")
        server.until("started")
        monitor = Process(self, [TACTUS, "status", f"{LOOPBACK}:{self.port}", "--follow"])
        monitor.result()
        ends = [bot.finish() for bot in (far, near, mirror)]
        truth = server.finish()["hash"]
        self.assertEqual([(end["sync"], end["desyncs"]) for end in ends],
                         [("predict", 0), ("predict", 0), ("mirror", 0)])
        self.assertEqual([end["hash"] for end in ends[:2]], [truth, truth])
        self.assertGreater(ends[0]["rollbacks"], 0)
        self.assertGreaterEqual(ends[0]["longest_rollback_ticks"], 7)
        self.assertEqual(ends[2]["rollbacks"], 0)
        self.assertGreaterEqual(ends[2]["longest_stall_ms"], 16)
        clients = next(report["clients"] for report in monitor.events if report["tick"] > 150)
        self.assertEqual([client["sync"] for client in clients], ["predict", "predict", "mirror"])
        self.assertGreaterEqual(clients[0]["round_trip_ms"], 110)
        self.assertGreater(max(client["loss"] for report in monitor.events
                               for client in report["clients"]
                               if client["round_trip_ms"] >= 110), 0)
        self.assertGreater(clients[0]["rollbacks"], 0)

    def test_skirmish_is_predicted_from_the_view_and_only_if_the_bot_is_asked_to(self):
        ends = {}
        for words in (), ("--sync", "auto"):
            server = self.start("skirmish", "--ai", 1, "--seed", 5, "--ticks", 400, "--speed",
                                "max", "--pace", "strict", "--delay", 3)
            end = self.bot(*words).finish()
            ends[end["sync"]] = end["hash"], server.finish()["hash"]
        self.assertEqual(ends["predict"], ends["mirror"])
