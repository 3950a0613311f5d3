"""Matches between real processes, on loopback."""
import json
import signal
import socket
import subprocess
import threading
import time

from support import SERVER, TACTUS, ProgramTest

LOOPBACK = "127.0.0.1"


class Process:
    """A program that runs beside the test and prints events."""

    def __init__(self, test, words, flags=("--json",)):
        self.test = test
        self.events = []
        self.errors = ""
        self.child = subprocess.Popen([*map(str, words), *flags], cwd=test.folder,
                                      stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                      encoding="utf-8")
        self.watchdog = threading.Timer(test.patience_seconds, self.child.kill)
        self.watchdog.start()
        test.addCleanup(self.end)

    def end(self):
        self.watchdog.cancel()
        self.child.kill()
        with self.child:
            pass

    def until(self, name):
        for line in self.child.stdout:
            self.events.append(json.loads(line))
            if self.events[-1]["event"] == name:
                return self.events[-1]
        return self.test.fail(f"no {name} event: {self.events} {self.child.stderr.read()}")

    def result(self, status=0):
        """Waits for it to exit, and returns its last line."""
        self.events += [json.loads(line) for line in self.child.stdout]
        self.errors = self.child.stderr.read()
        self.test.assertEqual(self.child.wait(), status, f"{self.events} {self.errors}")
        return self.events[-1]

    def finish(self, status=0):
        """The same, for a program whose every line is an event."""
        self.result(status)
        self.test.assertTrue(all("event" in event for event in self.events), self.events)
        return self.events[-1]

    def all(self, name):
        return [event for event in self.events if event.get("event") == name]


class NetworkTest(ProgramTest):
    port = 0
    patience_seconds = 60

    def setUp(self):
        super().setUp()
        self.began = time.monotonic()

    def launch(self, *words, port=0):
        return Process(self, [SERVER, *words, "--bind", LOOPBACK, "--port", port])

    def serve(self, *words):
        server = self.launch("zombies", *words)
        self.port = server.until("listening")["port"]
        return server

    def bot(self, *words):
        return Process(self, [TACTUS, "bot", f"{LOOPBACK}:{self.port}", *words])

    def seated_bot(self, *words):
        bot = self.bot(*words)
        bot.until("joined")
        return bot

    def own_socket(self):
        own = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(own.close)
        own.bind((LOOPBACK, 0))
        return own

    def recorded_ticks(self, replay):
        """Of a replay that is being written. It is 0 until there is one to read."""
        self.assertLess(time.monotonic(), self.began + self.patience_seconds)
        done = subprocess.run([TACTUS, "replay", "info", replay, "--json"], cwd=self.folder,
                              capture_output=True, check=False)
        return 0 if done.returncode else json.loads(done.stdout)["ticks"]

    def assert_verifies(self, finished):
        verified = self.result("replay", "verify", finished["replay"])
        self.assertEqual((verified["ok"], verified["ticks"], verified["hash"]),
                         (True, finished["ticks"], finished["hash"]))
        self.assertTrue(self.result("replay", "info", finished["replay"])["complete"])


class Village(NetworkTest):
    def test_a_predicting_bot_keeps_its_player_from_tick_to_tick(self):
        self.write("game.xml", """<game name="keys" tick-rate="60">
            <inputs><axis name="x" bot-weight="9"/><axis name="y" bot-weight="9"/></inputs>
            </game>""")
        server = self.launch("game.xml", "--players", 1, "--ticks", 180, "--record", "m.tacreplay")
        self.port = server.until("listening")["port"]
        self.assertEqual(self.bot("--lag", 50).finish()["sync"], "predict")
        server.finish()
        # A player that started afresh on each tick would only ever give its first values.
        given = {(line["command"], line["arguments"]["value"])
                 for line in self.lines("replay", "commands", "m.tacreplay")
                 if line.get("command") in ("x", "y")}
        self.assertGreater(len(given), 2)

    def test_it_runs_with_both_kinds_of_client(self):
        server = self.launch("village", "--players", 2, "--ticks", 700, "--speed", "max")
        self.port = server.until("listening")["port"]
        mirror, lockstep = self.seated_bot(), self.bot("--sync", "lockstep")
        finished = server.finish()
        self.assertEqual(lockstep.finish()["hash"], finished["hash"])
        for result in (mirror.finish(), lockstep.events[-1]):
            self.assertEqual((result["ticks"], result["desyncs"]), (700, 0))
        self.assert_verifies(finished)


class Matches(NetworkTest):
    def test_server_lockstep_bot_and_verify_end_on_one_hash(self):
        for pace in ("deadline", "strict"):
            server = self.serve("--players", 2, "--ai", 1, "--ticks", 300, "--speed", "max",
                                "--pace", pace, "--scenario", "outbreak", "--param", "spacing=80")
            mirror = self.seated_bot("--name", 'Zoë "q"')
            lockstep = self.bot("--sync", "lockstep", "--simd", "off")
            finished = server.finish()
            self.assertEqual([event["event"] for event in server.events],
                             ["listening", "joined", "joined", "started", "finished"])
            self.assertEqual([(event["seat"], event["name"]) for event in server.all("joined")],
                             [(1, 'Zoë "q"'), (2, "player 2")])
            self.assertEqual(lockstep.finish()["hash"], finished["hash"])
            for result in (mirror.finish(), lockstep.events[-1]):
                self.assertEqual((result["ticks"], result["desyncs"]), (300, 0))
                self.assertGreater(result["commands_sent"], 10)
                self.assertGreater(result["udp_bytes_received"], result["bytes_received"])
            self.assert_verifies(finished)

    def test_strict_pace_gives_the_same_match_for_the_same_seeds(self):
        def play(sync, seed):
            server = self.serve("--seed", 5, "--ticks", 200, "--pace", "strict", "--speed", "max")
            self.bot("--sync", sync, "--seed", seed).finish()
            return server.finish()["hash"]
        first = play("mirror", 1)
        self.assertEqual(play("lockstep", 1), first)
        self.assertNotEqual(play("mirror", 2), first)

    def test_computer_seats_play_as_they_do_offline(self):
        match = ["--ai", 3, "--seed", 11, "--ticks", 200]
        finished = self.serve("--players", 0, "--speed", "max", "--tracks", "none", *match).finish()
        self.assertEqual(finished["hash"], self.result("run", "zombies", *match)["hash"])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_each_match_has_a_fresh_seed_and_replay(self):
        servers = [self.serve("--players", 0, "--ai", 1, "--ticks", 0) for _ in range(2)]
        self.assertEqual([server.finish()["ticks"] for server in servers], [0, 0])
        for key in ("seed", "replay"):
            self.assertNotEqual(servers[0].events[0][key], servers[1].events[0][key])

    def test_losses_to_a_limit_are_warned_of_once(self):
        game = self.write("full.xml", """<game name="full">
            <components><component name="Log"><field name="items" type="int" max="2"/>
              <push field="items" value="tick"/></component></components>
            <types><type name="log"><component class="Log"/></type></types>
            <scenario name="main"><spawn type="log"/></scenario></game>""")
        server = self.launch(game, "--players", 0, "--ticks", 9, "--speed", "max")
        server.finish()
        self.assertEqual(server.errors.count("the list was full"), 1)
        self.assertIn("at tick 3", server.errors)

    def test_a_corrupted_bot_is_found_out_and_repaired(self):
        server = self.serve("--players", 3, "--ticks", 200, "--speed", "max")
        bots = [self.seated_bot("--corrupt", 40), self.seated_bot("--corrupt", 200, "--sync",
                                                                  "lockstep")]
        healthy_mirror = self.bot()
        finished = server.finish()
        found = {event["seat"]: event for event in server.all("desync")}
        self.assertEqual([(seat, found[seat]["tick"]) for seat in sorted(found)],
                         [(1, 40), (2, 200)])
        for seat, bot in enumerate(bots, 1):
            self.assertEqual(bot.finish()["desyncs"], 1)
            for key in ("tick", "entity", "component", "field"):
                self.assertEqual(found[seat][key], bot.all("corrupted")[0][key])
        self.assertEqual(bots[1].events[-1]["hash"], finished["hash"])
        self.assertEqual(healthy_mirror.finish()["desyncs"], 0)

    def test_messages_of_many_packets_cross_both_ways(self):
        server = self.serve("--scenario", "field", "--param", "count=50000", "--players", 2,
                            "--ticks", 5, "--speed", "max", "--tracks", "none")
        bots = [self.bot(), self.bot("--corrupt", 2)]
        server.finish()
        self.assertEqual(bots[0].finish()["hash"], bots[1].finish()["hash"])
        self.assertGreater(bots[0].events[-1]["bytes_received"], 500000)
        self.assertEqual(server.all("desync")[0]["entity"], bots[1].all("corrupted")[0]["entity"])


class Endings(NetworkTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))

    def test_a_hang_up_is_ignored_under_nohup(self):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        server = self.serve("--ticks", 20, "--speed", "max")
        server.child.send_signal(signal.SIGHUP)
        self.bot().finish()
        self.assertEqual(server.finish()["ending"], "ticks")

    def test_a_fresh_name_does_not_look_like_an_option(self):
        game = self.write("odd.xml", '<game name="-a/b"/>')
        self.assert_verifies(self.launch(game, "--players", 0, "--ticks", 1).finish())

    def test_a_signal_ends_the_match_with_a_complete_replay(self):
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            server = self.serve("--speed", 20)
            bot = self.bot("--sync", "lockstep", "--corrupt", 10)
            server.until("desync")
            server.child.send_signal(stop)
            finished = server.finish()
            self.assertEqual((bot.finish()["hash"], bot.events[-1]["ending"]),
                             (finished["hash"], "stopped"))
            self.assert_verifies(finished)

    def test_a_signal_before_the_start_leaves_no_replay(self):
        server = self.serve("--players", 2)
        bot = self.seated_bot()
        server.child.send_signal(signal.SIGINT)
        self.assertIsNone(server.finish()["replay"])
        self.assertIn("before the match began", bot.finish(status=3)["error"])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_match_outlives_a_bot_that_leaves_and_one_that_is_killed(self):
        server = self.serve("--players", 3, "--pace", "strict", "--speed", 5, "--timeout", 2)
        leaver, killed = self.seated_bot(), self.seated_bot()
        stayer = self.bot("--sync", "lockstep")
        server.until("started")
        leaver.child.send_signal(signal.SIGINT)
        self.assertEqual(server.until("left")["seat"], 1)
        self.assertEqual(leaver.finish()["ending"], "left")
        killed.child.kill()
        left = server.until("left")
        self.assertEqual(left["seat"], 2)
        time.sleep(0.3)
        server.child.send_signal(signal.SIGINT)
        finished = server.finish()
        self.assertGreater(finished["ticks"], left["tick"])
        self.assertEqual(stayer.finish()["hash"], finished["hash"])
        self.assert_verifies(finished)

    def test_an_empty_match_can_be_made_to_end(self):
        server = self.serve("--when-empty", "end")
        bot = self.seated_bot()
        server.until("started")
        bot.child.send_signal(signal.SIGTERM)
        self.assert_verifies(server.finish())

    def test_a_bot_notices_a_server_that_has_died(self):
        server = self.serve()
        bot = self.seated_bot("--timeout", 2)
        server.child.kill()
        self.assertIn("lost the server", bot.finish(status=3)["error"])


class BadInput(NetworkTest):
    def test_a_port_in_use_is_named_and_leaves_no_replay(self):
        port = self.own_socket().getsockname()[1]
        error = self.launch("zombies", port=port).finish(status=3)["error"]
        self.assertIn(f"{port}: the port is in use", error)
        self.assertEqual(list(self.folder.iterdir()), [])
        kept = self.write("kept.tacreplay", "precious")
        self.launch("zombies", "--record", kept, "--overwrite", port=port).finish(status=3)
        self.assertEqual((self.folder / kept).read_text(), "precious")

    def test_a_server_that_does_not_answer(self):
        self.port = self.own_socket().getsockname()[1]
        self.assertIn(f"{self.port}: no answer", self.bot("--timeout", 1).finish(status=3)["error"])

    def test_a_latecomer_and_stray_datagrams_disturb_nobody(self):
        server = self.serve("--speed", 5)
        bot = self.bot("--sync", "lockstep")
        server.until("started")
        stray = self.own_socket()
        for datagram in (b"", b"\0", b"\xff" * 64, bytes(range(256)) * 4, b"x" * 60000):
            stray.sendto(datagram, (LOOPBACK, self.port))
        self.assertIn("already started", self.bot().finish(status=3)["error"])
        server.child.send_signal(signal.SIGINT)
        self.assertEqual(server.finish()["hash"], bot.finish()["hash"])
        self.assertEqual((len(server.all("refused")), server.all("left")), (1, []))

    def test_a_replay_is_not_overwritten_unasked(self):
        kept = self.write("kept.tacreplay", "precious")
        server = self.launch("zombies", "--record", kept)
        self.assertNotEqual(server.child.wait(), 0)
        self.assertIn("--overwrite", server.child.stderr.read())
        self.assertEqual((self.folder / kept).read_text(), "precious")

    def test_bad_usage(self):
        for words, phrase in ((["--speed", "0"], "--speed"), (["--speed", "fast"], "--speed"),
                              (["--delay", 3], "--pace strict"), (["--players", 0], "seat"),
                              (["--players", 40, "--ai", 25], "the limit is 64")):
            self.assertIn(phrase, self.launch("zombies", *words).finish(status=2)["error"])
        for port in ("0", "65536", "", "x"):
            self.assertIn("HOST:PORT", self.result("bot", f"{LOOPBACK}:{port}", status=2)["error"])
        self.port = self.own_socket().getsockname()[1]
        self.assertIn("control codes", self.bot("--name", "a\x1b").finish(status=2)["error"])
