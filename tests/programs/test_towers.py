"""The manual's tower defence can be won and lost, and its commands cannot be cheated."""
from support import SOURCE, ProgramTest

GAME = SOURCE / "docs/examples/towers"


class Towers(ProgramTest):
    def test_it_has_no_warnings(self):
        self.assertEqual(self.result("check", GAME)["warnings"], [])

    def test_the_script_wins_and_its_replay_verifies(self):
        won = self.result("run", GAME, "--commands", GAME / "win.txt", "--record", "won.tacreplay")
        self.assertEqual((won["winner"], won["refused"], won["expectations"]), (1, 0, 1))
        verified = self.lines("replay", "verify", "won.tacreplay", "--game", GAME)[0]
        self.assertEqual((verified["ok"], verified["hash"]), (True, won["hash"]))

    def test_the_seats_are_one_team_whatever_the_lobby_says(self):
        self.write("script", "seats 2\n1 expect friends(1, 2)\n")
        self.tactus("run", GAME, "--commands", "script", "--param", "teams=2,0", "--ticks", 1)

    def test_doing_nothing_loses_to_the_tenth_creep(self):
        lost = self.result("run", GAME, "--record", "lost.tacreplay")
        self.assertEqual((lost["ended"], lost["winner"]), (True, None))
        siege = self.result("replay", "dump", "lost.tacreplay")["world"]["Siege"]
        self.assertEqual(siege["lives"], 0)

    def test_a_plot_is_built_on_once_and_a_tower_sold_once(self):
        self.write("script", """ticks 3
            1 1 build kind=bow x=7.2 y=9.9
            1 2 build kind=bow x=7.8 y=9
            1 2 build kind=bow x=6 y=9
            1 2 build kind=cannon x=3 y=3
            1 2 build kind=frost x=4 y=3
            2 1 sell units=5
            2 1 sell units=5
            2 expect seat(1).Purse.gold = 120 - 40 + 20
            3 2 build kind=bow x=3 y=3
            3 2 build kind=bow x=7 y=9
            3 expect seat(2).Purse.gold = 0 and count(t in Tower) = 2
            """)
        lines = self.lines("run", GAME, "--commands", "script", "--paranoid")
        self.assertEqual([line["reason"] for line in lines[:-1]],
                         ["a tower stands there already", "a tower cannot stand on the road",
                          "you lack the gold", "none of those units is alive",
                          "a tower stands there already"])
