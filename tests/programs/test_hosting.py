"""What a host and its players do besides playing, between real processes on loopback."""
import json
import os
import signal
import struct
import threading
import time
from unittest import mock

from test_network import LOOPBACK, NetworkTest

PROBE = b"\xff\xffTACTUS?"


def enet_connect(number):
    """The first datagram of an ENet connection, with two channels."""
    return struct.pack(">HHBBHHBB10I", 0x8FFF, 0, 0x82, 0xFF, 1, 0, 0xFF, 0xFF,
                       1200, 65536, 2, 0, 0, 5000, 2, 2, number, 0)


class Hosting(NetworkTest):
    def status(self, *words, status=0):
        return self.result("status", f"{LOOPBACK}:{self.port}", *words, status=status)

    def test_a_password_file_is_utf_8_or_has_a_byte_order_mark(self):
        self.serve("--password", "sésame")
        for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-32":
            with self.subTest(encoding):
                secret = self.write("secret", "sésame\r\nmore".encode(encoding))
                self.assertEqual(self.status("--password-file", secret)["clients"], [])
        secret = self.write("secret", "sésame".encode("cp1252"))
        self.assertRegex(self.status("--password-file", secret, status=2)["error"],
                         "^secret:1:2: .*save it as UTF-8")

    def test_status_and_a_password_that_is_never_printed(self):
        secret = ("--password-file", self.write("secret", "open sesame\n"))
        server = self.serve("--speed", 5, *secret)
        self.assertIn("needs a password", self.status(status=3)["error"])
        self.assertIn("password is wrong", self.bot("--password", "x").finish(status=3)["error"])
        bot = self.seated_bot("--name", "ada", *secret)
        server.until("started")
        while not (health := self.status(*secret))["tick"]:
            pass
        ada, = health["clients"]
        self.assertEqual((ada["seat"], ada["name"], ada["sync"]), (1, "ada", "mirror"))
        self.assertLessEqual({"round_trip_ms", "loss", "backlog_ticks"}, set(ada))
        self.assertGreater(min(ada["bytes_sent"], ada["bytes_received"], health["tick_max_us"]), 0)
        server.child.send_signal(signal.SIGINT)
        replay = (self.folder / server.finish()["replay"]).read_bytes()
        bot.finish()
        self.assertNotIn("sesame", json.dumps(server.events) + server.errors + repr(replay))

    def test_only_a_password_from_the_environment_may_go_unused_and_that_is_said(self):
        server = self.serve("--ticks", 5, "--speed", "max")
        self.assertIn("has no password", self.bot("--password", "x").finish(status=3)["error"])
        with mock.patch.dict(os.environ, TACTUS_PASSWORD="x"):
            bot = self.bot()
        self.assertEqual(bot.finish()["ticks"], server.finish()["ticks"])
        self.assertEqual(bot.errors.count("the server has no password"), 1)

    def test_a_restarted_bot_has_its_seat_back_and_fetches_the_replay(self):
        server = self.serve("--players", 2, "--speed", 5, "--stand-in")
        self.seated_bot()
        bot = self.seated_bot("--token-file", "token")
        server.until("started")
        bot.end()
        again = self.bot("--token-file", "token", "--save-replay", "mine.tacreplay")
        self.assertEqual(again.until("joined")["seat"], 2)
        spectator = self.seated_bot("--spectate", "--sync", "lockstep")
        server.child.send_signal(signal.SIGINT)
        finished = server.finish()
        again.finish()
        self.assertEqual(spectator.finish()["hash"], finished["hash"])
        self.assertEqual((self.folder / "mine.tacreplay").read_bytes(),
                         (self.folder / finished["replay"]).read_bytes())
        self.assertEqual((self.folder / "token").stat().st_mode & 0o777, 0o600)

    def test_the_computer_plays_the_seat_of_one_who_has_left(self):
        server = self.serve("--stand-in", "--speed", 20, "--ticks", 400)
        bot = self.bot()
        server.until("started")
        bot.child.send_signal(signal.SIGINT)
        script = self.tactus("replay", "commands", server.finish()["replay"]).stdout
        self.assertRegex(script, r"1 leave\n *\d+ +1 join\n *\d+ +1 \w+ .*units=")

    def test_a_delayed_spectator_says_so_and_sees_the_end(self):
        server = self.serve("--players", 1, "--spectator-delay", 60, "--speed", 5)
        self.seated_bot()
        server.until("started")
        spectator = self.bot("--spectate", "--sync", "lockstep")
        self.assertEqual(spectator.until("delayed")["seconds"], 60)
        server.child.send_signal(signal.SIGINT)
        self.assertEqual(spectator.finish()["hash"], server.finish()["hash"])

    def test_a_desync_leaves_a_bundle_that_shows_the_same_difference(self):
        server = self.serve("--ticks", 200, "--speed", "max")
        self.bot("--corrupt", 140).finish()
        server.finish()
        desync, = server.all("desync")
        difference = self.result("replay", "verify", desync["bundle"], status=1)["difference"]
        for key in ("tick", "entity", "component", "field"):
            self.assertEqual(difference[key], desync[key])

    def test_the_server_returns_to_the_lobby_and_records_each_match(self):
        server = self.serve("--ticks", 30, "--speed", "max", "--after-match", "lobby",
                            "--record", "m.tacreplay")
        bot = self.bot("--stay", "--sync", "lockstep")
        for replay in ("m.tacreplay", "m-2.tacreplay"):
            finished = server.until("finished")
            self.assertEqual((finished["replay"], finished["hash"]),
                             (replay, bot.until("finished")["hash"]))
        bot.end()
        self.assert_verifies(finished)
        self.assertEqual(len(server.all("joined")), 1)

    def test_people_take_over_a_recorded_match_from_any_tick(self):
        self.result("run", "zombies", "--ai", 2, "--ticks", 100, "--record", "old.tacreplay")
        before = (self.folder / "old.tacreplay").read_bytes()
        server = self.launch("--resume", "old.tacreplay", "--at", 37, "--players", 1,
                             "--ticks", 80, "--speed", "max")
        self.port = server.until("listening")["port"]
        bot = self.bot("--sync", "lockstep")
        finished = server.finish()
        self.assertEqual((bot.finish()["hash"], bot.all("joined")[0]["tick"]),
                         (finished["hash"], 37))
        self.assert_verifies(finished)
        self.assertEqual(*(self.result("replay", "dump", replay, "--tick", 37)["hash"]
                           for replay in ("old.tacreplay", finished["replay"])))
        self.assertEqual((self.folder / "old.tacreplay").read_bytes(), before)

    def test_a_match_is_resumed_without_its_tokens_but_not_with_damaged_ones(self):
        server = self.serve("--players", 2, "--speed", 5, "--record", "m.tacreplay")
        bots = [self.seated_bot("--name", name) for name in ("ada", "bo")]
        while not self.recorded_ticks("m.tacreplay"):
            time.sleep(0.1)
        self.assertIn("m.tacreplay",
                      self.launch("--resume", "m.tacreplay").finish(status=2)["error"])
        for process in (server, *bots):
            process.end()
        self.write("m.tacreplay.tokens", "scribble")
        self.assertIn("damaged", self.launch("--resume", "m.tacreplay").finish(status=2)["error"])
        (self.folder / "m.tacreplay.tokens").unlink()
        last = self.recorded_ticks("m.tacreplay") + 20
        server = self.launch("--resume", "m.tacreplay", "--ticks", last, "--speed", "max")
        self.port = server.until("listening")["port"]
        self.assertEqual([self.bot("--name", name).until("joined")["seat"]
                          for name in ("bo", "ada")], [2, 1])
        self.assert_verifies(server.finish())
        self.assertIn("gives out the seats", server.errors)

    def test_a_flood_of_attempts_to_connect_keeps_nobody_out(self):
        server = self.serve("--speed", 5)
        player = self.seated_bot()
        own, over, flooded = self.own_socket(), threading.Event(), threading.Event()

        def flood():
            number = 0
            while not over.wait(0.02):
                for number in range(number + 1, number + 101):
                    own.sendto(enet_connect(number), (LOOPBACK, self.port))
                if number >= 500:
                    flooded.set()

        thread = threading.Thread(target=flood)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(over.set)
        flooded.wait()
        own.settimeout(30)
        self.assertTrue(own.recv(2000), "the server takes them for real attempts")
        spectator = self.seated_bot("--spectate")
        over.set()
        server.child.send_signal(signal.SIGINT)
        self.assertEqual({process.finish()["ticks"] for process in (player, spectator)},
                         {server.finish()["ticks"]})
        self.assertEqual(player.all("reconnecting") + server.all("left"), [])

    def test_an_answer_to_a_probe_is_no_larger_than_the_probe(self):
        self.serve("--name", "n" * 63)
        own = self.own_socket()
        own.settimeout(30)
        for size in range(len(PROBE) + 8, 321):
            own.sendto((PROBE + size.to_bytes(8, "big")).ljust(size, b"\0"), (LOOPBACK, self.port))
            if size % 64 == 0:
                time.sleep(0.02)  # so that the answers fit this socket's buffer
        size = 0
        while size < 320:
            answer = own.recv(2000)
            size = int.from_bytes(answer[len(PROBE):][:8], "big")
            self.assertLessEqual(len(answer), size)
            self.assertIn(b"n" * 63, answer)
