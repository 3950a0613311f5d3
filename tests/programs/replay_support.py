"""What the tests of `tactus run` and `tactus replay` share. tests/replay/bank.xml is their game.

With two seats, entities 1 and 2 are the seats, 3 is alice, 4 and 5 are seat 1's other clerks, and
6 and 7 are seat 2's.
"""
from support import SOURCE, ProgramTest

BANK = (SOURCE / "tests" / "replay" / "bank.xml").read_text()

# Seat 1's gold is 10, then 40 from tick 5, 15 from tick 20 and 115 from tick 130. It wins at 150.
DAY = """\
seats 2
5 1 deposit amount=30
7 2 spend amount=11
9 2 hire kind=guard
20 1 spend amount=25
25 1 paint colour=blue shiny=true size=-2.5 friend=6 units=@alice,4
30 2 leave
40 2 join
60 2 dismiss units=6
130 1 deposit amount=100
150 1 win
"""


class ReplayTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("bank.xml", BANK)

    def edited(self, *replacements, name="edited.xml"):
        """A copy of the game, given pairs of old and new text."""
        text = BANK
        for old, new in zip(replacements[::2], replacements[1::2]):
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.write(name, text)

    def play(self, script, *words, game="bank.xml", status=0):
        return self.result("run", game, "--commands", self.write("script.txt", script), *words,
                           status=status)

    def record(self, name="day.tacreplay", *words, script=DAY, game="bank.xml"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.hash = self.play(script, "--record", name, *words, game=game)["hash"]
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def entities(self, name, tick, *words):
        dump = self.result("replay", "dump", name, "--tick", tick, *words)
        return {entity["id"]: entity for entity in dump["entities"]}

    def gold(self, name, tick):
        return self.entities(name, tick)[1]["components"]["Purse"]["gold"]

    def script_of(self, name):
        """The lines of the replay's script that are commands."""
        lines = self.tactus("replay", "commands", name).stdout.splitlines()
        return [line for line in lines if line[:1].isdigit()]

    def assert_has(self, found, **members):
        self.assertEqual({key: found[key] for key in members}, members)
