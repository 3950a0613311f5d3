"""Games that wait for commands: offline, and between real processes."""
import json
import re
import shlex
import signal
import sys
import time

from support import SOURCE
from test_network import LOOPBACK, NetworkTest

NIM = re.search(r"```xml\n(.*?)```", (SOURCE / "docs/waiting.md").read_text(), re.S)[1]
WAITS = 'waits="tick >= world.Table.busy_until"'
# Its players wait at once after each move, and take 200 ticks over the next.
SLOW_NIM = NIM.replace("tick + 10", "tick").replace(
    '<send command="take" when="world.Table.turn = owner">',
    '<field name="since" type="int"/>'
    '<set field="since" to="tick" when="world.Table.turn != owner"/>'
    '<send command="take" when="tick > Wit.since + 200">')
RANDOM_NIM = re.sub("<(computer>|send ).*", "", NIM)


class Waiting(NetworkTest):
    def start(self, game, *words):
        server = self.launch(self.write("nim.xml", game), *words)
        self.port = server.until("listening")["port"]
        return server

    def run_script(self, script, *words, game=NIM):
        return self.result("run", self.write("nim.xml", game), "--commands",
                           self.write("script", script), *words)

    def test_a_mistake_in_the_expression_or_a_game_that_cannot_wait_is_named(self):
        for attributes, more, message in (
                ('waits="Table.turn = 1"', "", "start from world"),
                ('waits="world.Table.turn"', "", "true or false"),
                ('waits="owner = 1"', "", "has no owner or seat"),
                ('waits="chance(0.5)"', "", "cannot draw a random number"),
                (WAITS + ' predicts="all"', "", "cannot be predicted"),
                (WAITS, '<inputs><button name="go"/></inputs>', "cannot have inputs")):
            game = NIM.replace(WAITS, attributes).replace("</game>", more + "</game>")
            done = self.tactus("check", self.write("nim.xml", game), status=1)
            self.assertRegex(done.stdout + done.stderr, f"nim.xml:1:.*{message}")

    def test_a_script_keeps_its_ticks_and_its_hash_and_then_the_run_stops(self):
        script = "seats 2\n50 1 take stones=1\n"
        result = self.run_script(script)
        self.assertEqual((result["ticks"], result["waiting"], result["ok"]), (60, True, True))
        plain = self.run_script(script, "--ticks", 60, game=NIM.replace(WAITS, ""))
        self.assertEqual((plain["hash"], plain["waiting"]), (result["hash"], False))
        self.assertIn("stopped at tick 1, where the game waits",
                      self.tactus("run", self.write("nim.xml", NIM)).stderr)

    def test_under_fog_a_spawn_is_seen_before_the_wait_begins(self):
        game = """<game waits="true"><types>
            <type name="scout"><component class="Seen"/><component class="Vision"/></type></types>
            <scenario name="s" min-seats="2"><spawn type="scout" owner="1"/>
            <trigger at="1"><spawn type="scout" owner="2"/></trigger></scenario></game>"""
        self.assertEqual(self.run_script("", "--record", "m.tacreplay", game=game)["ticks"], 2)
        self.assertIn("seat 2", self.tactus("replay", "dump", "m.tacreplay", "--seat", 1).stdout)

    def test_an_expectation_a_hash_or_a_replay_keeps_a_run_going(self):
        first = self.run_script("90 expect world.Table.turn = 1\n", "--record", "m.tacreplay")
        self.assertEqual(first["ticks"], 90)
        printed = self.tactus("replay", "commands", "m.tacreplay").stdout
        self.assertEqual(self.run_script(printed)["hash"], first["hash"])
        self.assertEqual(self.result("run", "--resume", "m.tacreplay", "--at", 5)["hash"],
                         first["hash"])

    def test_a_run_stops_when_no_computer_player_can_move(self):
        self.assertEqual(self.run_script("seats 1\n", "--ai", 1)["ticks"], 1)
        result = self.run_script("seats 1\n", "--ai", 1, game=RANDOM_NIM)
        self.assertTrue(result["waiting"] and result["ticks"] < 2500, result)
        mute = self.write("mute.xml", SLOW_NIM.replace("tick > Wit.since + 200", "false"))
        match, _ = self.lines("tournament", mute, "--seeds", 1, "--tracks", "none")
        self.assertEqual((match["ticks"], match["waiting"]), (1, True))

    def test_a_run_gives_a_computer_player_ten_minutes(self):
        for seconds in 599, 601:
            game = self.write("nim.xml", SLOW_NIM.replace("+ 200", f"+ {20 * seconds}"))
            self.assertEqual(self.result("run", game, "--ai", 2)["waiting"], seconds > 600)

    def test_computers_play_the_same_match_offline_and_in_a_server_with_no_idle_tick(self):
        for game in RANDOM_NIM, SLOW_NIM:
            served = self.start(game, "--players", 0, "--ai", 2, "--seed", 5, "--speed", "max",
                                "--tracks", "none").finish()
            offline = self.result("run", "nim.xml", "--ai", 2, "--seed", 5)
            match, _ = self.lines("tournament", "nim.xml", "--seed", 5, "--seeds", 1, "--tracks",
                                  "none")
            self.assertEqual({offline["hash"], match["hash"]}, {served["hash"]})
            self.assertTrue(offline["winner"] and not offline["waiting"])
        self.assertEqual((offline["ticks"], offline["commands"], offline["winner"]), (6, 5, 1))

    def test_bots_finish_a_match_at_either_pace(self):
        for game, pace in (SLOW_NIM, "strict"), (RANDOM_NIM, "deadline"):
            server = self.start(game, "--players", 2, "--speed", "max", "--pace", pace, "--tracks",
                                "none")
            bots = [self.bot(), self.bot("--sync", "lockstep")]
            self.assertEqual([bot.finish()["ending"] for bot in bots], ["game"] * 2)
            self.assertEqual(bots[1].events[-1]["hash"], server.finish()["hash"])
            self.assertTrue(game == RANDOM_NIM or bots[0].all("waits"))

    def test_a_program_sees_the_state_that_waits_and_its_later_tick_comes(self):
        source = ("import json, sys\nlog, due = open('log', 'w'), 100\n"
                  "for line in sys.stdin:\n"
                  "    log.write(line); log.flush(); said = json.loads(line)\n"
                  "    if said['event'] != 'view': continue\n"
                  "    if said['tick'] >= due: print('take stones=3'); due += 100\n"
                  "    print(flush=True)\n")
        server = self.start(NIM, "--speed", "max", "--tracks", "none")
        program = shlex.join([sys.executable, self.write("bot.py", source)])
        finished = self.bot("--exec", program, "--every", 25, "--wait", 2000).finish()
        server.finish()
        self.assertEqual((finished["winner"], finished["ticks"]), (1, 35))
        said = [json.loads(line) for line in (self.folder / "log").read_text().splitlines()]
        waited = [before["tick"] - before["idle_ticks"] for before, line in zip(said, said[1:])
                  if line["event"] == "waits"]
        self.assertEqual(waited, [1, 12, 23, 34])

    def test_the_last_command_reaches_the_disk_and_a_signal_ends_the_wait(self):
        server = self.start(NIM, "--speed", 10, "--record", "m.tacreplay")
        bot = self.bot("--exec", "echo take stones=1; cat > /dev/null; exit")
        while bot.until("waits")["tick"] < 10:
            continue
        tick, deadline = bot.events[-1]["tick"], time.monotonic() + 20
        status = self.result("status", f"{LOOPBACK}:{self.port}")
        self.assertEqual((status["waiting"], status["tick"]), (True, tick))
        while self.result("replay", "info", "m.tacreplay")["ticks"] < tick:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.2)
        server.child.send_signal(signal.SIGTERM)
        self.assertEqual((bot.finish()["ending"], server.finish()["ticks"]), ("stopped", tick))
