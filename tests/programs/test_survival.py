"""The replay of a real server: while it is written, after a kill, and on a disk that fills."""
import csv
import io
import resource
import time

from test_network import NetworkTest


class Survival(NetworkTest):
    def wait_for_tick(self, name, tick):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            time.sleep(0.05)
            if self.recorded_ticks(name) >= tick:
                return
        self.fail(f"{name} never reached tick {tick}")

    def test_a_killed_server_leaves_a_replay_that_verifies_and_resumes(self):
        server = self.serve("--players", 1, "--ai", 1, "--speed", 4, "--record", "live.tacreplay")
        bot = self.seated_bot("--sync", "lockstep", "--corrupt", 110)
        server.until("started")
        self.wait_for_tick("live.tacreplay", 20)
        self.assertEqual(self.result("replay", "dump", "live.tacreplay", "--tick", 20)["tick"], 20)
        reached = bot.until("corrupted")["tick"]
        server.child.kill()
        server.child.wait()

        info = self.result("replay", "info", "live.tacreplay")
        self.assertEqual((info["complete"], info["damage"]), (False, []))
        self.assertGreaterEqual(info["ticks"], reached - 20)
        self.assertEqual(self.result("replay", "verify", "live.tacreplay")["hash"], info["hash"])
        self.result("run", "--resume", "live.tacreplay", "--ticks", 999, "--record", "on.tacreplay")
        self.assertEqual(self.result("replay", "verify", "on.tacreplay")["ticks"], 999)

    def test_a_disk_that_fills_is_foretold_and_reported_and_the_match_goes_on(self):
        server = self.serve("--players", 1, "--param", "count=1000", "--speed", 5, "--ticks", 450,
                            "--record", "live.tacreplay")
        whole = self.result("run", "zombies", "--ai", 1, "--param", "count=1000", "--ticks", 330,
                            "--record", "like.tacreplay")
        room = (self.folder / whole["replay"]).stat().st_size
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (room, room))
        self.assertEqual(self.bot().finish()["ticks"], 450)
        finished = server.finish(status=3)
        self.assertEqual((finished["event"], finished["ticks"]), ("finished", 450))
        self.assertIn(f"error: {finished['error']}", server.errors)
        self.assertIn("will fill the disk within 1 minute", server.errors)
        self.assertIn("The match goes on", server.errors)
        verified = self.result("replay", "verify", "live.tacreplay")
        self.assertTrue(200 < verified["ticks"] < 450 and not verified["complete"], verified)

    def test_joins_and_leaves_round_trip_and_names_stay_text(self):
        name = '=1+"2",<b>'
        server = self.serve("--players", 2, "--speed", 10, "--ticks", 300, "--record",
                            "live.tacreplay")
        self.seated_bot("--name", name)
        leaver = self.seated_bot()
        server.until("started")
        self.wait_for_tick("live.tacreplay", 20)
        leaver.child.terminate()
        finished = server.finish()

        script = self.tactus("replay", "commands", "live.tacreplay").stdout
        self.assertRegex(script, r"\n\d+ 2 leave\n")
        self.assertEqual(
            self.result("run", "zombies", "--commands", self.write("s.txt", script))["hash"],
            finished["hash"])
        self.assertEqual(self.result("replay", "info", "live.tacreplay")["seat_names"][0], name)
        rows = csv.DictReader(
            io.StringIO(self.tactus("replay", "stats", "live.tacreplay", "--csv").stdout))
        self.assertEqual(next(rows)["name"], "'" + name)
