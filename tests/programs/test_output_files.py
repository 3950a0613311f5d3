"""No program replaces a file unasked, or loses a recording to another program."""
import os
import resource
import shutil
import signal
import time

from test_network import NetworkTest

COMPUTER = ("--players", 0, "--ai", 1, "--record", "m.tacreplay")


class OutputFiles(NetworkTest):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def mode(self, name):
        return (self.folder / name).stat().st_mode & 0o777

    def record(self):
        server = self.serve(*COMPUTER, "--speed", 5)
        while not self.recorded_ticks("m.tacreplay"):
            time.sleep(0.05)
        return server

    def stop(self, server, status=0):
        server.child.send_signal(signal.SIGTERM)
        return server.finish(status)

    def test_each_output_needs_overwrite_to_replace_a_file(self):
        self.tactus("run", "zombies", "--ticks", 5, "--record", "in.tacreplay", "--profile", "out")
        trace = (self.folder / "out").read_bytes()
        for words in (["run", "zombies", "--ticks", 5, "--record"],
                      ["run", "zombies", "--ticks", 5, "--profile"],
                      ["replay", "strip", "in.tacreplay", "-o"],
                      ["replay", "expand", "in.tacreplay", "-o"],
                      ["replay", "cut", "in.tacreplay", "--to", 3, "-o"],
                      ["replay", "verify", "in.tacreplay", "--junit"]):
            with self.subTest(words):
                self.write("out", trace + b" ")
                self.assertIn("--overwrite", self.tactus(*words, "out", status=2).stderr)
                self.assertEqual((self.folder / "out").read_bytes(), trace + b" ")
                self.tactus(*words, "out", "--overwrite")
                self.assertNotEqual((self.folder / "out").read_bytes(), trace + b" ")
        self.assertEqual(self.names(), ["in.tacreplay", "out"])

    def test_a_file_under_the_name_of_the_tokens_is_not_replaced(self):
        self.write("m.tacreplay.tokens", "precious")
        self.assertIn("--overwrite", self.launch("zombies", *COMPUTER).finish(status=2)["error"])
        self.write("zombies-1.tacreplay.tokens", "precious")
        self.assertEqual(self.serve().events[0]["replay"], "zombies-2.tacreplay")

    def test_no_tool_replaces_a_live_recording_by_any_of_its_names(self):
        self.tactus("run", "zombies", "--ticks", 5, "--record", "in.tacreplay")
        server = self.record()
        os.symlink("m.tacreplay", self.folder / "soft")
        os.link(self.folder / "m.tacreplay", self.folder / "hard")
        for name in ("m.tacreplay", "soft", "hard"):
            for words in (["replay", "strip", "in.tacreplay", "-o"],
                          ["run", "zombies", "--ticks", 5, "--record"]):
                self.assertIn("still being written",
                              self.tactus(*words, name, "--overwrite", status=2).stderr)
        self.assert_verifies(self.stop(server))

    def test_a_lobby_holds_its_name_and_leaves_nothing_when_it_is_killed(self):
        servers = [self.serve("--record", "m.tacreplay"), self.serve(), self.serve()]
        self.assertEqual([server.events[0]["replay"] for server in servers[1:]],
                         ["zombies-1.tacreplay", "zombies-2.tacreplay"])
        self.tactus("run", "zombies", "--ticks", 5, "--record", "m.tacreplay", status=2)
        for server in servers:
            server.end()
        self.assertEqual(self.names(), [])
        self.serve("--record", "m.tacreplay")

    def test_a_name_that_is_taken_during_the_lobby_is_left_alone(self):
        server = self.serve("--record", "m.tacreplay", "--ticks", 10, "--speed", "max")
        self.write("m.tacreplay", "precious")
        self.bot().finish()
        self.assert_verifies(server.finish())
        self.assertEqual(self.names(), ["m-2.tacreplay", "m.tacreplay"])
        self.assertEqual((self.folder / "m.tacreplay").read_text(), "precious")

    def test_a_recording_that_is_removed_is_put_back(self):
        server = self.record()
        (self.folder / "m.tacreplay").unlink()
        while not self.recorded_ticks("m.tacreplay"):
            time.sleep(0.05)
        self.assert_verifies(self.stop(server))
        self.assertIn("taken or removed", server.errors)

    def test_a_recording_that_is_replaced_goes_on_under_another_name(self):
        server = self.record()
        os.replace(self.folder / self.write("other", "precious"), self.folder / "m.tacreplay")
        finished = self.stop(server)
        self.assert_verifies(finished)
        self.assertEqual(finished["replay"], "m-2.tacreplay")
        self.assertIn("m-2.tacreplay.tokens", self.names())
        self.assertEqual((self.folder / "m.tacreplay").read_text(), "precious")

    def test_a_recording_that_is_written_over_fails(self):
        server = self.record()
        shutil.copyfile(self.folder / self.write("other", "precious"), self.folder / "m.tacreplay")
        self.assertIn("written over", self.stop(server, status=3)["error"])

    def test_a_later_match_takes_the_next_free_name(self):
        self.write("m-2.tacreplay", "precious")
        server = self.serve("--ticks", 10, "--speed", "max", "--after-match", "lobby",
                            "--record", "m.tacreplay")
        self.bot("--stay")
        finished = [server.until("finished") for _ in range(3)]
        self.assertEqual([event["replay"] for event in finished],
                         ["m.tacreplay", "m-3.tacreplay", "m-4.tacreplay"])
        self.assert_verifies(finished[1])
        self.assertEqual((self.folder / "m-2.tacreplay").read_text(), "precious")

    def test_a_replay_is_private_until_it_is_complete(self):
        self.addCleanup(os.umask, os.umask(0o027))
        server = self.record()
        self.assertEqual((self.mode("m.tacreplay"), self.mode("m.tacreplay.tokens")),
                         (0o600, 0o600))
        self.stop(server)
        self.assertEqual((self.mode("m.tacreplay"), self.mode("m.tacreplay.tokens")),
                         (0o640, 0o600))
        fogged = self.launch("skirmish", "--players", 0, "--ai", 2)
        fogged.until("started")
        self.assertEqual(self.mode(self.stop(fogged)["replay"]), 0o600)

    def test_a_client_is_told_of_a_replay_that_was_cut_short_and_keeps_it(self):
        server = self.serve("--param", "count=1000", "--ticks", 200, "--speed", "max")
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (150000, 150000))
        bot = self.bot("--save-replay", "got.tacreplay")
        self.assertIn("incomplete", bot.finish(status=3)["error"])
        self.assertEqual(bot.all("saved"), [])
        self.assertEqual((self.folder / "got.tacreplay").read_bytes(),
                         (self.folder / server.finish(status=3)["replay"]).read_bytes())
        self.assertFalse(self.result("replay", "verify", "got.tacreplay")["complete"])
