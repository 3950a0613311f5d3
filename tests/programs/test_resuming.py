"""A resumed match keeps its settings, however it stopped."""
import json
import signal
import subprocess
import time

from support import SERVER
from test_network import LOOPBACK, NetworkTest, Process
from test_protocol_client import CLIENT, PYTHON, needs_modules

# A value other than the default for each option that a match keeps. A flag has "".
KEPT = {
    "--ai-level": "hard", "--name": "attic", "--bind": LOOPBACK, "--hidden": "", "--offer": "pond",
    "--admit-standby": "127.0.0.2", "--pace": "strict", "--delay": "3", "--speed": "7",
    "--timeout": "11", "--reserve": "12", "--stand-in": "", "--late-join": "off", "--pauses": "13",
    "--pause-limit": "14", "--spectator-delay": "15", "--fog-lockstep": "", "--when-empty": "end",
    "--after-match": "lobby", "--seed": "16", "--ticks": "100000", "--tracks": "commands",
    "--spectators": "team:2", "--threads": "1", "--simd": "off", "--when-host-leaves": "exit",
}
# The other options, with what becomes of each.
OTHERS = {
    "--port": "the port that was bound is kept",
    **dict.fromkeys(["--players", "--ai"], "each seat is kept as it last was"),
    **dict.fromkeys(["--password", "--password-file", "--no-password"], "the tokens keep the key"),
    **dict.fromkeys(["--scenario", "--param", "--mod"], "it is part of the embedded game"),
    "--module": "a replay must not choose what code is loaded",
    **dict.fromkeys(["--record", "--overwrite", "--profile"], "a replay must not name an output"),
    **dict.fromkeys(["--resume", "--at", "--game", "--reset", "--standby", "--json", "--help"],
                    "it is about one run of the program"),
}

LEVELS = """<game name="levels" seat-type="player">
  <components>
    <component name="Said"><field name="level" type="int"/></component>
    <component name="Easy"><send command="say"><level value="1"/></send></component>
    <component name="Hard"><send command="say"><level value="2"/></send></component>
  </components>
  <types>
    <type name="player"><component class="Said"/></type>
    <type name="novice"><component class="Easy"/></type>
    <type name="expert"><component class="Hard"/></type>
  </types>
  <commands>
    <command name="say"><arg name="level" type="int"/><set field="Said.level" to="level"/></command>
  </commands>
  <computer default="easy">
    <level name="easy" type="novice" every="5"/>
    <level name="hard" type="expert" every="5"/>
  </computer>
  <scenario name="talk" min-seats="1"/>
</game>"""
# A host that turns spectators off and starts. In the match, it gives seat 2 to the hard computer.
HOST = """
import sys, msgpack
from link import Link, Message
link = Link("127.0.0.1", int(sys.argv[1]))
link.shake_hands("0" * 32, None)
link.send(Message.JOIN, 0, "", 0, 0, "", False, 0, 0)
while True:
    kind, *fields = link.receive()
    if kind == Message.LOBBY:
        lobby = msgpack.unpackb(fields[0])
        stage, edition, seats, spectators = lobby[1], lobby[4], lobby[15], lobby[19]
        if seats[1][4]:
            break
        code, seat, value = (8, 2, 2) if stage else (10, 0, 0) if spectators else (15, 0, 1)
        link.send(Message.REQUEST, code, 0, seat, value, "", b"", edition)
link.close()
"""
COMPUTER = ("--players", 0, "--ai", 1, "--record", "m.tacreplay")


def words_of(options):
    return [word for pair in options.items() for word in pair if word]


class Resuming(NetworkTest):
    def start(self, *words):
        server = self.launch(*words)
        self.port = server.until("listening")["port"]
        return server

    def stop(self, server, how=signal.SIGTERM):
        """Stops a match once its replay has a tick."""
        while not self.recorded_ticks(server.events[0]["replay"]):
            time.sleep(0.05)
        server.child.send_signal(how)
        return server.finish(status=-how if how == signal.SIGKILL else 0)

    def kept_by(self, replay, *words):
        """Resumes the match with no options of the network, and returns those that it keeps."""
        server = Process(self, [SERVER, "--resume", replay, *words])
        listening = server.until("listening")
        self.assertEqual((listening["address"], listening["port"]), (LOOPBACK, self.port))
        self.stop(server)
        note, = (line for line in server.errors.splitlines() if "the match keeps" in line)
        pairs = (option.partition(" ") for option in note.split(" --")[1:])
        return listening["replay"], {"--" + name: value for name, _, value in pairs}

    def status(self, *words, status=0):
        return self.result("status", f"{LOOPBACK}:{self.port}", *words, status=status)

    def test_every_option_is_kept_or_is_known_not_to_be(self):
        described = json.loads(Process(self, [SERVER, "--help"]).child.stdout.read())
        self.assertEqual({option["name"] for option in described["options"]}, {*KEPT, *OTHERS})

    def test_the_options_outlast_a_crash_a_signal_and_the_loss_of_the_tokens(self):
        self.write("levels.xml", LEVELS)
        self.stop(self.start("levels.xml", *COMPUTER, *words_of(KEPT)), signal.SIGKILL)
        expected = {**KEPT, "--port": str(self.port)}
        replay, kept = self.kept_by("m.tacreplay")
        self.assertEqual((replay, kept), ("m.tacreplay", expected))
        replay, kept = self.kept_by(replay)
        self.assertEqual(kept, expected)
        (self.folder / f"{replay}.tokens").unlink()
        self.assertEqual(self.kept_by(replay, "--at", 1)[1], expected)

    def test_an_option_that_is_given_or_reset_wins_from_then_on(self):
        self.stop(self.start("zombies", *COMPUTER, "--hidden", "--pace", "strict", "--delay", 3,
                             "--speed", 9, "--stand-in"))
        replay, _ = self.kept_by("m.tacreplay", "--pace", "deadline", "--reset", "hidden",
                                 "--speed", 8)
        self.assertEqual(self.kept_by(replay)[1],
                         {"--pace": "deadline", "--speed": "8", "--stand-in": "",
                          "--bind": LOOPBACK, "--port": str(self.port)})
        refused = self.launch("--resume", replay, "--reset", "module").finish(status=2)
        self.assertIn("--reset takes", refused["error"])

    def test_a_last_tick_applies_until_it_has_been_reached(self):
        self.start("zombies", *COMPUTER, "--ticks", 30, "--speed", "max").finish()
        self.assertFalse((self.folder / "m.tacreplay.tokens").exists())
        self.assertEqual(self.start("--resume", "m.tacreplay", "--at", 9).finish()["ticks"], 30)
        server = self.start("--resume", "m.tacreplay", "--speed", 5)
        while self.status()["tick"] <= 30:
            pass
        self.assertEqual(self.stop(server)["ending"], "stopped")

    def test_the_computer_keeps_its_seats_and_levels(self):
        self.write("levels.xml", LEVELS)
        self.start("levels.xml", "--players", 0, "--ai", 2, "--ai-level", "easy,hard", "--ticks",
                   30, "--speed", "max", "--record", "m.tacreplay").finish()
        self.tactus("replay", "strip", "m.tacreplay", "-o", "stripped.tacreplay")
        for replay in ("m.tacreplay", "stripped.tacreplay"):
            finished = self.start("--resume", replay, "--at", 30, "--ticks", 60).finish()
            script = self.tactus("replay", "commands", finished["replay"]).stdout
            said = {tuple(line.split()[1:]) for line in script.splitlines() if " say " in line}
            self.assertEqual(said, {("1", "say", "level=1"), ("2", "say", "level=2")})

    def test_a_match_goes_on_under_another_game_in_a_replay_that_verifies(self):
        self.write("levels.xml", LEVELS)
        self.start("levels.xml", "--players", 0, "--ai", 2, "--ai-level", "easy,hard", "--ticks",
                   30, "--speed", "max", "--record", "m.tacreplay").finish()
        before = (self.folder / "m.tacreplay").read_bytes()
        self.write("levels.xml", LEVELS
                   .replace("<components>", '<param name="n" default="1"/><components>')
                   .replace('"Said"><field name="level"', '"Said"><field name="sum"')
                   .replace('"Said.level" to="level"', '"Said.sum" to="level + $n"'))
        server = self.start("--resume", "m.tacreplay", "--game", "levels.xml", "--param", "n=10",
                            "--ticks", 60)
        replay = server.finish()["replay"]
        self.assertEqual(server.events[0], {
            "event": "reloaded", "tick": 30, "files": ["levels.xml"], "lost": ["Said.level"],
            "restarted": [], "text": "Reloaded levels.xml. Lost Said.level."})
        self.assertEqual((self.folder / "m.tacreplay").read_bytes(), before)
        self.assertEqual(self.result("replay", "verify", replay)["ticks"], 60)
        seats = self.result("replay", "dump", replay, "--tick", 60)["entities"]
        self.assertEqual([seat["components"]["Said"]["sum"] for seat in seats], [11, 12])
        self.assertIn("--game goes with --resume",
                      self.launch("zombies", "--game", "zombies").finish(status=2)["error"])

    def test_a_player_returns_to_a_crashed_match_that_has_an_add_on_now(self):
        server = self.start("zombies", "--record", "m.tacreplay", "--speed", 5)
        bot = self.seated_bot()
        self.stop(server, signal.SIGKILL)
        self.write("ant.xml", '<types><type name="ant"/></types>')
        server = Process(self, [SERVER, "--resume", "m.tacreplay", "--game", "zombies", "--mod",
                                "ant.xml", "--speed", "max", "--ticks", 400])
        finished = bot.finish()
        self.assertEqual((finished["ticks"], finished["desyncs"]), (400, 0))
        self.assertEqual(self.result("replay", "verify", server.finish()["replay"])["ticks"], 400)

    def test_a_seat_that_went_to_the_computer_on_a_resume_stays_with_it(self):
        server = self.start("zombies", "--record", "m.tacreplay", "--speed", 5)
        self.seated_bot()
        self.stop(server, signal.SIGKILL)
        self.stop(self.start("--resume", "m.tacreplay", "--ai", 1))
        (self.folder / "m.tacreplay.tokens").unlink()
        self.assertEqual(self.start("--resume", "m.tacreplay").events[0]["players"], 0)

    @needs_modules
    def test_what_the_host_changes_is_kept(self):
        server = self.start(self.write("levels.xml", LEVELS), "--players", 2, "--speed", 5,
                            "--record", "m.tacreplay")
        subprocess.run([PYTHON, "-B", "-c", HOST, str(self.port)], cwd=CLIENT.parent, check=True,
                       timeout=30)
        last = self.stop(server)["ticks"] + 20
        (self.folder / "m.tacreplay.tokens").unlink()
        server = self.start("--resume", "m.tacreplay", "--ticks", last)
        self.assertEqual(server.events[0]["players"], 1)
        self.assertIn("no spectators", self.bot("--spectate").finish(status=3)["error"])
        self.bot().finish()
        script = self.tactus("replay", "commands", server.finish()["replay"]).stdout
        self.assertRegex(script.rpartition(" 2 say ")[2], "^level=2")

    def test_a_password_outlasts_a_signal_and_is_never_dropped_unasked(self):
        secret = ("--password-file", self.write("secret", "sesame"))
        self.stop(self.start("zombies", *COMPUTER, "--hidden", *secret))
        for words in ([], ["--at", 1]):
            server = self.start("--resume", "m.tacreplay", *words)
            self.assertIn("needs a password", self.status(status=3)["error"])
            self.status(*secret)
            self.tactus("discover", f"{LOOPBACK}:{self.port}", "--wait", 100, status=1)
            server.end()

        (self.folder / "m.tacreplay.tokens").unlink()
        for words in ([], ["--at", 1]):
            refused = self.launch("--resume", "m.tacreplay", *words).finish(status=2)
            self.assertIn("--no-password", refused["error"])
        self.start("--resume", "m.tacreplay", *secret)
        self.assertIn("needs a password", self.status(status=3)["error"])
        opened = self.stop(self.start("--resume", "m.tacreplay", "--no-password"))["replay"]
        (self.folder / f"{opened}.tokens").unlink()
        self.start("--resume", opened)
        self.status()

    def test_after_a_signal_a_token_or_a_name_finds_its_seat_in_a_lobby(self):
        server = self.start("zombies", "--players", 3, "--record", "m.tacreplay", "--speed", 5)
        for words in ([], ["--name", "bo"], ["--token-file", "token"]):
            self.seated_bot(*words)
        self.stop(server)
        server = self.start("--resume", "m.tacreplay")
        seats = [self.bot(*words).until("joined")["seat"]
                 for words in (["--token-file", "token"], ["--name", "bo"], [])]
        self.assertEqual(seats, [3, 2, 1])
        server.until("started")

    def test_a_replay_shows_no_public_address_and_no_path_outside_its_folder(self):
        pond = self.folder / "pond.xml"
        self.stop(self.start("zombies", *COMPUTER, "--admit-standby", "192.0.2.7", "--offer", pond))
        replay, kept = self.kept_by("m.tacreplay")
        # A replay that has been continued has its settings in a chunk that is not compressed.
        data = (self.folder / replay).read_bytes()
        self.assertEqual([word in data for word in (b"--admit-standby", b"192.0.2.7", b"pond")],
                         [True, False, False])
        self.assertEqual((kept["--admit-standby"], kept["--offer"]), ("192.0.2.7", str(pond)))
        (self.folder / "m.tacreplay.tokens").unlink()
        self.assertEqual(set(self.kept_by("m.tacreplay")[1]), {"--bind", "--port"})

    def test_a_match_goes_on_after_a_power_cut_has_torn_its_end(self):
        self.stop(self.start("zombies", *COMPUTER, "--speed", 20), signal.SIGKILL)
        path = self.folder / "m.tacreplay"
        path.write_bytes(path.read_bytes()[:-9] + bytes(9))
        server = self.start("--resume", "m.tacreplay", "--ticks", 999, "--speed", "max")
        self.assert_verifies(server.finish())
        self.assertIn("power cut", server.errors)
