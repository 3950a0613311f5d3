"""An action game in a real window, played with held keys and the mouse."""
import unittest

from support import SOURCE, ProgramTest
from window_support import HAS_DISPLAY, Window

GAME, FIGHTER = SOURCE / "docs/examples/shooter", "fighter"
MOVE_X, AIM, FIRE = "move_x", "aim", "fire"


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Controls(ProgramTest):
    def play(self, *options):
        self.replay = self.folder / "match.tacreplay"
        window = Window(self.folder / "window", "play", GAME, "--record", self.replay, *options,
                        size=(960, 540))
        self.addCleanup(window.close)
        window.until(lambda screen: screen.get("tick", 0) > 5 and window.entities(FIGHTER, 1))
        return window

    def pass_ticks(self, window, count):
        start = window.screen["tick"]
        window.until(lambda screen: screen["tick"] >= start + count)

    def finish(self, window):
        """Ends the match, and returns seat 1's commands by name, each as (tick, arguments)."""
        self.pass_ticks(window, 30)
        window.key("Escape")
        window.click("Leave the match")
        window.click("End it and see the results")
        window.control("Watch the replay")
        self.assertTrue(self.result("replay", "verify", self.replay)["ok"])
        given = {}
        for line in self.lines("replay", "commands", self.replay):
            if line.get("seat") == 1 and "command" in line:
                given.setdefault(line["command"], []).append((line["tick"], line["arguments"]))
        return given

    def test_a_hold_its_release_and_the_aim_reach_the_replay(self):
        window = self.play()
        self.assertNotIn("Minimap", [control["label"] for control in window.screen["controls"]])
        window.send("mousemove", 300, 400, "keydown", "d")
        self.pass_ticks(window, 60)  # long enough for the key to repeat
        window.xdotool("keyup", "d")
        self.pass_ticks(window, 30)
        window.send("click", 1)
        self.pass_ticks(window, 10)
        window.send("mousemove", 700, 150, "click", 1)
        given = self.finish(window)

        (pressed, right), (released, centred) = given[MOVE_X]
        self.assertEqual((right, centred), ({"value": 1}, {"value": 0}))
        self.assertGreater(released - pressed, 40)
        self.assertEqual([told["down"] for _, told in given[FIRE]], [True, False] * 2)
        first, second = ([told for tick, told in given[AIM] if tick <= shot + 2][-1]
                         for shot, told in given[FIRE] if told["down"])
        self.assertTrue(second["x"] > first["x"] and second["y"] < first["y"], (first, second))
        # The mouse stood still during the hold, so it was the camera that moved the aim.
        self.assertGreater(sum(pressed < tick < released for tick, _ in given[AIM]), 3)

    def test_a_game_with_inputs_is_predicted_over_a_bad_link_unless_told_otherwise(self):
        window = self.play("--lag", 100, "--loss", 2)
        window.until(lambda screen: screen["tick"] >= screen["verified_tick"] + 5)
        window.until(lambda screen: screen["rollbacks"])
        window.key("d")
        self.assertEqual([told["value"] for _, told in self.finish(window)[MOVE_X]], [1, 0])
        window.close()
        self.assertNotIn("verified_tick", self.play("--sync", "mirror", "--overwrite").screen)
