"""Small games whose scripts say what the rules must give."""
from support import ProgramTest


class RulesTest(ProgramTest):
    def play(self, game, script):
        """Every expectation must hold, under the paranoid twin, and the replay must verify.

        Returns the tick and the reason of each command that was refused.
        """
        *events, result = self.lines(
            "run", self.write("game.xml", game), "--commands", self.write("script.txt", script),
            "--ticks", max(int(line.split()[0]) for line in script.strip().splitlines()),
            "--paranoid", "--record", "match.tacreplay", "--overwrite")
        self.assertEqual(result["expectations"], script.count(" expect "))
        self.tactus("replay", "verify", "match.tacreplay")
        return [(event["tick"], event["reason"]) for event in events if event["event"] == "refused"]

    def assert_same_state(self, game, script, other):
        """The two scripts give the same hash on each of the first ticks."""
        self.write("game.xml", game)
        for ticks in (3, 4, 8):
            hashes = [
                self.result("run", "game.xml", "--commands", self.write("script.txt", text),
                            "--ticks", ticks, "--paranoid")["hash"] for text in (script, other)
            ]
            self.assertEqual(hashes[0], hashes[1], f"at tick {ticks}")
