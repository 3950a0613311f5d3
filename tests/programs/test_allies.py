"""What allies share and send: skirmish's tribute, and the mistakes in a look's declarations."""
from support import ProgramTest


def game(look, send="team", command="<command name='pay'/>"):
    return ("<game seat-type='player'><components><component name='Purse'>"
            f"<field name='gold' type='int' send='{send}'/></component></components><types>"
            "<type name='player'><component class='Purse'/></type></types>"
            f"<commands>{command}</commands><scenario name='s'/><look>{look}</look></game>")


class Allies(ProgramTest):
    def check(self, text, status=0):
        self.write("game.xml", text)
        done = self.tactus("check", "game.xml", status=status)
        return done.stdout + done.stderr

    def test_skirmish_sends_gold_and_wood_only_to_a_living_ally(self):
        self.write("script", """\
2 1 tribute ally=2 gold=150 wood=20
2 expect seat(1).Stock.gold = 50 and seat(2).Stock.gold = 350
2 expect seat(1).Stock.wood = 180 and seat(2).Stock.wood = 220
3 1 tribute ally=2 gold=51
4 1 tribute ally=2 wood=181
5 1 tribute ally=3 gold=1
6 1 tribute ally=1 gold=1
7 1 tribute ally=64 gold=1
8 1 tribute ally=2
9 2 resign
22 1 tribute ally=2 gold=1
23 2 tribute ally=1 gold=1
23 expect seat(1).Stock.gold = 50 and seat(2).Stock.gold = 350
""")
        lines = self.lines("run", "skirmish", "--scenario", "crossroads", "--players", 3,
                           "--param", "teams=1,1,2", "--commands", "script", "--ticks", 23)
        self.assertEqual([line["reason"] for line in lines[:-1]], [
            "there is not enough gold", "there is not enough wood", *["that is not an ally"] * 3,
            "there is nothing to send", "that ally is out of the match",
            "you are out of the match"])

    def test_a_figure_that_allies_are_not_sent_is_warned_of(self):
        figure = "<figure label='Gold' value='1' of='Purse.gold' allies='true'/>"
        self.assertIn("0 warnings", self.check(game(figure)))
        self.assertIn('give the field send="team"', self.check(game(figure, "owner")))

    def test_a_gift_takes_no_units(self):
        gift = "<gift command='pay'/>"
        self.assertIn("0 mistakes", self.check(game(gift)))
        self.assertIn("'pay' must take no units", self.check(
            game(gift, command="<command name='pay'><units has='Purse'/></command>"), status=1))
