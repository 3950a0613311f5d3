"""An evening on a LAN, played with two real windows on machines that are network namespaces."""
import unittest

from test_lan import LanTest
from window_support import HAS_DISPLAY, Window


def column(screen, key):
    return [player[key] for player in screen.get("players", [])]


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Evening(LanTest):
    def open(self, machine, name):
        window = Window(self.folder / name, "play", "--name", name, size=(640, 360),
                        options=("--software", "--rate", "8"), enter=machine.enter)
        self.addCleanup(window.close)
        return window

    def host(self, window):
        for label in ("Host a match", "Skirmish", "Next"):
            window.click(label)
        return window.shows("lobby")

    def join_from_the_list(self, window):
        window.click("Join a match")
        window.click("Ada's match")
        window.click("Join")

    def see_play(self, *windows):
        for seat, window in enumerate(windows, 1):
            window.until(lambda screen: screen["screen"] == "match" and screen["tick"] > 1)
            self.assertEqual(window.screen["seat"], seat)

    def resign(self, window):
        window.key("Escape")
        window.click("Leave the match")
        window.click("Give up, but stay to watch")

    def test_a_match_a_crash_a_return_by_the_list_the_results_and_a_rematch(self):
        attic, den = self.machine(1), self.machine(2)
        host, guest = self.open(attic, "Ada"), self.open(den, "Bo")
        self.host(host)
        self.join_from_the_list(guest)
        guest.click("Colour 2")
        guest.click("Mint")
        guest.click("Ready")
        host.until(lambda screen: column(screen, "ready") == [False, True])
        host.click("Start")
        self.see_play(host, guest)

        guest.process.kill()
        guest.close()
        guest = self.open(den, "Bo")
        self.join_from_the_list(guest)
        self.see_play(host, guest)

        self.resign(guest)
        for window in (host, guest):
            window.shows("result")
            window.until(lambda screen: column(screen, "wins") == [1, 0])
        guest.click("Say something")
        guest.type("one more")
        host.says("one more")
        guest.click("Rematch")
        host.until(lambda screen: screen["holdup"] == "Ready for a rematch: Bo.")
        host.click("Rematch")
        self.see_play(host, guest)
        self.assertEqual(column(guest.screen, "colour"), ["Sky blue", "Mint"])

        self.resign(host)
        guest.until(lambda screen: column(screen, "wins") == [1, 1])
        status = den.tactus("status", "10.0.1.1").result()
        self.assertEqual((status["matches_played"], [c["wins"] for c in status["clients"]]),
                         (2, [1, 1]))

        # The guest stays on the results, and that does not keep the host from hosting again.
        host.click("Main menu")
        host.click("Leave anyway")
        guest.until(lambda screen: screen["holdup"] == "The host has left.")
        self.assertEqual(guest.screen["screen"], "result")
        self.assertEqual(self.host(host)["matches_played"], 0)

        replays = sorted(host.folder.glob("tactus/replays/*.tacreplay"))
        played = [path for path in replays if path.stat().st_size]
        self.assertEqual([self.result("replay", "verify", path)["ok"] for path in played],
                         [True, True])

    def test_a_window_hosts_on_another_port_if_the_usual_one_is_in_use(self):
        attic = self.machine(1)
        attic.serve("zombies")
        self.assertNotRegex(self.host(self.open(attic, "Ada"))["address"], ":8228$")
