"""A server and its standby, on loopback. Only one of them may report a result."""
import os
import signal
import time
from unittest import mock

from test_network import LOOPBACK, NetworkTest


class Takeover(NetworkTest):
    def start(self, *words):
        server = self.serve("--admit-standby", LOOPBACK, "--record", "old.tacreplay", "--hidden",
                            "--password", "sesame", *words)
        standby = self.launch("--standby", f"{LOOPBACK}:{self.port}", "--timeout", 3,
                              "--record", "new.tacreplay", "--password", "sesame")
        standby.until("standby")
        return server, standby

    def suspend(self, server, standby):
        while not self.recorded_ticks("new.tacreplay"):
            time.sleep(0.05)
        server.child.send_signal(signal.SIGSTOP)
        return standby.until("listening")

    def assert_superseded(self, server):
        self.assertIn("no result", server.finish(status=3)["error"])
        self.assertEqual((len(server.all("superseded")), server.all("finished")), (1, []))
        self.assertFalse(self.result("replay", "verify", "old.tacreplay")["complete"])

    def test_a_server_that_wakes_stops_and_its_player_goes_to_the_standby(self):
        server, standby = self.start("--ticks", 60, "--speed", 2)
        bot = self.bot("--password", "sesame", "--sync", "lockstep")
        port = self.suspend(server, standby)["port"]
        server.child.send_signal(signal.SIGCONT)
        self.assert_superseded(server)
        self.tactus("discover", f"{LOOPBACK}:{port}", "--wait", 100, status=1)
        finished = standby.finish()
        self.assertEqual((finished["ticks"], finished["hash"]), (60, bot.finish()["hash"]))
        self.assert_verifies(finished)

    def test_a_server_that_is_resumed_beside_its_standby_stops(self):
        server, standby = self.start("--players", 0, "--ai", 1)
        self.suspend(server, standby)
        server.end()
        self.assert_superseded(self.launch("--resume", "old.tacreplay"))

    def test_a_server_whose_standby_dies_reports_its_result(self):
        server, standby = self.start("--players", 0, "--ai", 1, "--ticks", 40, "--timeout", 2)
        while not self.recorded_ticks("new.tacreplay"):
            time.sleep(0.05)
        standby.end()
        self.assert_verifies(server.finish())

    def test_an_open_match_stays_open_whatever_is_in_its_standbys_environment(self):
        server = self.serve("--players", 0, "--ai", 1, "--admit-standby", LOOPBACK, "--hidden")
        with mock.patch.dict(os.environ, TACTUS_PASSWORD="for another server"):
            standby = self.launch("--standby", f"{LOOPBACK}:{self.port}", "--timeout", 4,
                                  "--record", "new.tacreplay")
        port = self.suspend(server, standby)["port"]
        self.tactus("status", f"{LOOPBACK}:{port}")

    def test_a_standby_with_a_short_timeout_takes_over(self):
        server = self.serve("--players", 0, "--ai", 1, "--admit-standby", LOOPBACK, "--hidden")
        standby = self.launch("--standby", f"{LOOPBACK}:{self.port}", "--timeout", 2,
                              "--record", "new.tacreplay")
        self.assertGreater(self.suspend(server, standby)["tick"], 0)
