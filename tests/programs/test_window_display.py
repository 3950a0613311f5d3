"""The window under Xvfb, worked by real mouse and key events. Nothing here opens the LAN list."""
import json
import signal
import subprocess
import unittest

from support import SERVER, ProgramTest
from window_support import HAS_DISPLAY, Window

BLUE, VERMILION = (0x56, 0xb4, 0xe9), (0xd5, 0x5e, 0x00)
SMALL = (960, 540)


def beside(place, x, y):
    return {"x": place["x"] + x, "y": place["y"] + y}


def colours_round(window, place, reach=14):
    colour = window.pixels()
    return {colour(place["x"] + x, place["y"] + y)
            for x in range(-reach, reach) for y in range(-reach, reach)}


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Display(ProgramTest):
    def open(self, name, *words):
        window = Window(self.folder / name, *words, size=SMALL)
        self.addCleanup(window.close)
        return window

    def commands(self, window):
        """Those of the window's replay, as (seat, command, arguments, units)."""
        path, = window.folder.glob("tactus/replays/*.tacreplay")
        self.assertTrue(self.result("replay", "verify", path)["ok"])
        return [(line["seat"], line["command"], line["arguments"], line["units"])
                for line in self.lines("replay", "commands", path) if "command" in line]

    def host_and_join(self):
        host = self.open("host", "play", "--name", "Ada", "--bind", "127.0.0.1", "--port", 0,
                         "--seed", 4)
        host.click("Host a match")
        host.click("Skirmish")
        host.click("Next")
        guest = self.open("guest", "play", host.shows("lobby")["address"], "--name", "Борис")
        guest.control("Not ready")
        guest.click("Say something")
        guest.type("good luck")
        host.says("good luck")
        host.click("Start")
        for window in (host, guest):
            window.until(lambda screen: screen.get("tick", 0) > 1)
        return host, guest

    def test_two_windows_play_a_match_and_one_scrubs_back_through_its_replay(self):
        host, guest = self.host_and_join()
        hall, = host.entities("town_centre")
        self.assertIn(BLUE, colours_round(host, hall))
        self.assertIn(VERMILION, colours_round(guest, guest.entities("town_centre")[0]))
        self.assertEqual(host.entities("worker", 2), [])

        workers = sorted(worker["id"] for worker in host.entities("worker"))
        mine = min(host.entities("mine"), key=lambda place: abs(place["y"] - hall["y"]))
        host.drag(beside(hall, -150, -150), beside(hall, 150, 150))
        host.until(lambda screen: screen["selected"] == 5)
        host.click(mine, 3)
        host.key("h")
        host.click(hall)
        host.says("That ground is occupied.")
        host.key("h")
        host.click(beside(hall, 20, -95))
        host.until(lambda _: host.entities("house"))
        guest.click(guest.entities("town_centre")[0])
        guest.click("Worker")
        host.key("Return")
        host.type("well played")
        guest.says("well played")

        guest.key("Escape")
        guest.click("Leave the match")
        guest.click("Give up, but stay to watch")
        host.shows("result")
        guest.control("Watch the replay")
        given = self.commands(host)
        self.assertEqual(given, self.commands(guest))
        given = [command for command in given if command[1] not in ("join", "leave")]
        self.assertEqual([command[:2] for command in given if command[2].get("kind") != "house"],
                         [(1, "gather"), (2, "train"), (2, "resign")])
        self.assertEqual(given[0][2:], ({"target": mine["id"], "queued": False}, workers))
        self.assertIn((1, "build", "house", workers),
                      [(seat, name, told.get("kind"), ids) for seat, name, told, ids in given])

        host.click("Watch the replay")
        line = host.control("Timeline")
        host.key(*["bracketright"] * 3)
        host.control("Play")
        host.key("v", "Home")
        house = host.until(lambda _: host.entities("house"))[0]
        self.assertTrue(any(blue > green for _, green, blue in colours_round(host, house, 6)))
        host.drag(beside(line, 0, 6), beside(line, -line["width"] // 2, 6))
        host.until(lambda screen: screen["tick"] == 0 and not host.entities("house"))
        self.assertFalse(any(blue > green for _, green, blue in colours_round(host, house, 6)))

    def test_a_hosted_match_outlives_its_hosts_window_who_can_come_back(self):
        host, guest = self.host_and_join()
        self.assertEqual(host.close(), 0)
        left = guest.screen["tick"]
        guest.until(lambda screen: screen["tick"] > left + 10)
        host = self.open("host", "play", "--name", "Ada")
        host.click("Rejoin")
        self.assertEqual(host.until(lambda screen: screen.get("seat")), 1)

    def test_a_match_is_saved_resumed_and_taken_over(self):
        window = self.open("alone", "play", "zombies", "--name", "Ada", "--ai", 1)
        window.until(lambda screen: screen.get("tick", 0) > 4)
        window.key("q")
        window.click(beside(window.entities("survivor", 1)[0], 0, 60), 3)
        window.key("Escape")
        window.click("Save")
        window.type("Before the night")
        window.control("Saved")
        saved = window.screen["tick"]
        window.click("Leave the match")
        window.click("Leave")
        window.click("Resume a match")
        window.click("Before the night")
        window.click("Resume")
        window.click("Start")
        self.assertGreaterEqual(window.shows("match")["tick"], saved)
        window.close()

        save, = window.folder.glob("tactus/saves/*.tacreplay")
        self.assertEqual([folder.stat().st_mode & 0o777 for folder in save.parents[:2]],
                         [0o700, 0o700])
        self.assertEqual(self.result("replay", "info", save)["ticks"], saved)
        self.assertIn("1 move", self.tactus("replay", "commands", save).stdout)
        window = self.open("watcher", "watch", save)
        window.click("Take over from here")
        window.click("Play as computer 2")
        self.assertEqual(window.shows("match")["seat"], 2)

    def test_options_override_the_settings_for_one_run_and_are_not_stored(self):
        path = self.folder / "alone/tactus/settings/settings.json"
        path.parent.mkdir(parents=True)
        path.write_text('{"name": "Ada", "volume": 40, "keys": {"menu": "insert"}}')
        window = self.open("alone", "play", "zombies", "--name", "Bob", "--volume", 0)
        window.shows("match")
        window.xdotool("key", "Insert")
        window.click("Settings")
        window.click("Scroll at the edges")
        self.assertEqual(window.close(), 0)
        self.assertEqual(json.loads(path.read_text()), {
            "name": "Ada", "volume": 40, "keys": {"menu": "insert"}, "edge_scrolling": False})

    def test_a_match_that_is_taken_over_has_neither_its_servers_speed_nor_its_last_tick(self):
        path = self.folder / "computers.tacreplay"
        subprocess.run([SERVER, "zombies", "--players", "0", "--ai", "2", "--ticks", "200",
                        "--speed", "max", "--bind", "127.0.0.1", "--port", "0", "--hidden",
                        "--record", path], capture_output=True, check=True)
        window = self.open("watcher", "watch", path)
        window.click("Take over from here")
        window.click("Play as computer 2")
        window.until(lambda screen: screen.get("seat") == 2)
        log, = window.folder.glob("tactus/logs/*.log")
        self.assertNotRegex(log.read_text(), "--speed|--ticks")

    def test_a_match_is_recorded_where_asked_and_never_over_another(self):
        path = self.folder / "mine.tacreplay"
        window = self.open("alone", "play", "zombies", "--ticks", 10, "--record", path)
        window.until(lambda screen: screen.get("tick") == 10)
        window.until(lambda _: self.result("replay", "info", path)["complete"])
        self.assertEqual(self.result("replay", "verify", path)["ticks"], 10)
        refusal = self.tactus("play", "zombies", "--record", path, status=2)
        self.assertIn("exists already", refusal.stderr)

    def test_a_replay_that_needs_a_module_says_so_and_cannot_be_taken_over(self):
        self.tactus("new", "g", "--native")
        replay = self.folder / "g/replays/first.tacreplay"
        window = self.open("without", "watch", replay)
        window.says("takes Drift from a module")
        window.click("Timeline")
        self.assertEqual(window.screen["holdup"], "To simulate Drift, give its --module.")
        self.assertNotIn("Take over from here", [c["label"] for c in window.screen["controls"]])
        window = self.open("with", "watch", replay, "--module", self.folder / "g/module.so")
        window.control("Take over from here")
        self.assertEqual(window.screen["holdup"], "")

    def test_a_game_that_needs_a_module_says_so(self):
        self.write("g.xml", "<game name='g'><types><type name='t'><component class='Drift'/></type>"
                            "</types><scenario name='s'/></game>")
        window = self.open("without", "play", self.folder / "g.xml")
        self.assertIn("'Drift'; one in C needs its --module",
                      window.shows("menu")["message"])

    def test_a_spectator_is_told_of_lag_and_a_lost_server_leads_to_the_menu(self):
        server = subprocess.Popen([SERVER, "village", "--players", "0", "--bind", "127.0.0.1",
                                   "--port", "0", "--tracks", "none", "--json"],
                                  stdout=subprocess.PIPE, cwd=self.folder)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        port = json.loads(server.stdout.readline())["port"]
        window = self.open("watcher", "watch", f"127.0.0.1:{port}", "--timeout", 2)
        window.until(lambda _: window.entities("sheep"))
        window.key("space")
        window.click("Catch up")
        server.send_signal(signal.SIGSTOP)
        window.until(lambda screen: "server" in screen["holdup"])
        self.assertIn("silent for 2 s", window.shows("menu")["message"])
        window.click("OK")
        window.control("Sandbox")
