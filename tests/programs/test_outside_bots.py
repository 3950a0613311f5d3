"""tactus bot --exec."""
import json
import re
import shlex
import sys

from support import SOURCE
from test_network import NetworkTest


class Exec(NetworkTest):
    def python(self, source):
        return ["--exec", shlex.join([sys.executable, self.write("my bot.py", source)])]

    def test_the_manuals_program_moves_its_survivors(self):
        source = re.search(r"```python\n(.*?)```", (SOURCE / "docs/bots.md").read_text(), re.S)[1]
        server = self.serve("--ticks", 100, "--speed", "max", "--record", "m.tacreplay")
        finished = self.bot(*self.python(source), "--every", 20, "--wait", 2000).finish()
        server.finish()
        self.assertGreaterEqual(finished["commands_sent"], 9)
        self.assertIn(" 1 move x=100 y=100 units=",
                      self.tactus("replay", "commands", "m.tacreplay").stdout)

    def test_it_is_told_its_view_and_its_mistakes(self):
        source = ("import sys\nlog = open('log', 'w')\n"
                  "print('mvoe x=1', 'stop units=1', 'x' * (2 << 20), sep='\\n', flush=True)\n"
                  "for line in sys.stdin:\n"
                  "    log.write(line); log.flush(); '\"view\"' in line and print(flush=True)\n")
        server = self.serve("--ticks", 100, "--speed", "max", "--record", "m.tacreplay")
        self.bot(*self.python(source), "--every", 25, "--wait", 2000).finish()
        server.finish()
        said = [json.loads(line) for line in (self.folder / "log").read_text().splitlines()]
        self.assertEqual((said[0]["event"], said[0]["seat"]), ("start", 1))
        self.assertEqual(said[0]["commands"]["move"],
                         {"units": True, "arguments": {"x": "fixed", "y": "fixed"}})
        self.assertEqual(said[-1], {"event": "finished", "tick": 100, "winner": None})
        refusals = {line["line"]: line["reason"] for line in said if line["event"] == "refused"}
        self.assertEqual(sorted(refusals), [1, 2, 3])
        self.assertIn("did you mean 'move'", refusals[1])
        self.assertIn("limit of 1 MiB", refusals[3])
        view = [line for line in said if line["event"] == "view"][-1]
        dump = self.result("replay", "dump", "m.tacreplay", "--tick", view["tick"], "--seat", 1)
        self.assertEqual((view["entities"], view["world"]), (dump["entities"], dump["world"]))

    def test_slow_dead_and_babbling_programs_stall_nobody(self):
        server = self.serve("--players", 4, "--ticks", 200, "--speed", "max", "--pace", "strict",
                            "--timeout", 3600)
        healthy = self.seated_bot()
        others = [self.seated_bot("--exec", program) for program in ("sleep 600", "yes stop")]
        dead = self.bot("--exec", "read start; exit 7")
        for bot in [healthy, *others]:
            self.assertEqual(bot.finish()["ticks"], 200)
        dead.finish(status=3)
        self.assertIn("ended with status 7", dead.errors)
        server.finish()

    def test_the_raider_beats_the_easiest_level(self):
        self.patience_seconds = 240
        server = self.launch("skirmish", "--ai", 1, "--ai-level", "easy", "--seed", 3, "--speed",
                             "max",
                             "--pace", "strict", "--delay", 1, "--ticks", 40000, "--tracks", "none")
        self.port = server.until("listening")["port"]
        bot = self.bot("--exec", SOURCE / "docs/examples/raider.py", "--every", 100, "--wait", 2000)
        self.assertEqual(bot.finish()["winner"], 1)
        server.finish()
