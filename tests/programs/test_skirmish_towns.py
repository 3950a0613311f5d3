"""Skirmish's formations, walls, market, factions, second tier, disbanding and ruins."""
from test_skirmish_rules import Skirmish, spawn

RICH = ("--param", "gold=2000", "--param", "wood=2000")


def reasons(lines):
    return [line["reason"] for line in lines[:-1]]


class Armies(Skirmish):
    def test_an_army_marches_in_ranks_at_its_slowest_and_breaks_them_to_fight(self):
        self.holds(spawn("cavalry", 1, 10, 50, "rider") + spawn("archer", 1, 12, 50, "bow") +
                   spawn("catapult", 1, 14, 50, "engine") + spawn("worker", 2, 52, 54, "prey"), """
            2 1 attack-move units=@rider,@bow,@engine x=90 y=50 queued=false
            350 expect @engine.Position.x < @bow.Position.x < @rider.Position.x < 40
            500 expect @rider.Weapon.target = @prey and distance(@rider, @prey) < 1.5""")


class Walls(Skirmish):
    """Rock parts the map at y = 50, but for a gap from x = 40 to 44."""

    def setUp(self):
        super().setUp()
        rows = "".join("".join(".@"[y == 50 and not 40 <= x < 45] for x in range(100)) + "\n"
                       for y in range(100))
        self.write("open.map", "type octile\nheight 100\nwidth 100\nmap\n" + rows)

    def test_a_line_skips_rock_and_is_built_and_its_gate_passes_only_the_team(self):
        self.holds(spawn("worker", 1, 42, 48, "bob") + spawn("worker", 2, 30, 70, "foe") +
                   spawn("worker", 3, 42, 60, "ally") + spawn("barracks", 3, 80.5, 20.5), """
            2 1 build-line units=@bob kind=wall from=38,50 x=46 y=50
            2 expect count(w in wall) = 5 and seat(1).Stock.wood = 185 and reachable(@foe, @ann)
            450 expect sum(w in wall, w.Building.work) = 0 and @bob.Orders.order = none
            450 expect not reachable(@ally, @ann)
            451 1 make-gate units=14
            451 expect count(g in gate) = 1 and seat(1).Stock.wood = 180
            452 2 move units=@foe x=42 y=40 queued=false
            452 3 move units=@ally x=42 y=40 queued=false
            800 expect @ally.Position.y < 41 and 50 < @foe.Position.y < 53""",
                   "--param", "teams=1,2,1", "--players", 3)

    def test_a_line_stops_with_the_wood_and_a_bad_one_is_refused(self):
        lines = self.play("", """
            2 1 build-line units=@ann kind=wall from=70,20 x=75 y=20
            2 1 build-line units=@ann kind=wall from=15,15 x=55 y=15
            2 1 build-line units=@ann kind=wall from=-1,15 x=15 y=15
            2 1 build-line units=@ann kind=gate from=14,14 x=18 y=18
            2 1 build-line units=@ann kind=gate from=20,14 x=20 y=14
            2 expect count(g in gate where g.Position.x = g.Position.y) = 2
            2 expect seat(1).Stock.wood = 4""", "--param", "wood=20")
        self.assertEqual(reasons(lines), [
            "a wall needs clear ground that is in sight", "a line can have at most 40 pieces",
            "that is off the map", "there is not enough wood"])

    def test_soldiers_that_are_walled_out_break_in_and_go_on(self):
        walls = spawn("wall", 1, "40.5 + index", 50.5, count=5)
        for order in ("attack-move x=42 y=46", "attack target=@shed"):
            with self.subTest(order):
                self.holds(spawn("spearman", 2, "41 + index", 53, count=3) + walls +
                           spawn("house", 1, 46, 47, "shed"), f"""
                    2 2 {order} units=8,9,10 queued=false
                    2600 expect 2 <= count(w in wall) < 5 and @shed.Health.hp < 300""")

    def test_soldiers_that_have_a_way_leave_a_wall_alone(self):
        self.holds(spawn("spearman", 2, 42, 56, "spear") +
                   spawn("wall", 1, "40.5 + index", 50.5, count=4), """
            2 2 attack-move units=@spear x=42 y=40 queued=false
            300 expect sum(w in wall, w.Health.hp) = 800 and @spear.Position.y < 41""")

    def test_the_computer_breaks_through_a_wall(self):
        towns = (spawn("barracks", 1, 42.5, 42.5) + spawn("town_centre", 2, 42.5, 68.5) +
                 spawn("worker", 2, 42, 53))
        result = self.play(spawn("wall", 1, "40.5 + index", 50.5, count=5) +
                           spawn("spearman", 2, "36 + index % 8", "58 + int(index / 8)", count=24),
                           "10000 expect count(w in wall where w.owner = 1) = 5", "--players", 1,
                           "--ai", 1, "--ticks", 13000, "--param", "gold=0", towns=towns)
        self.assertEqual(result[-1]["winner"], 2)


class Trade(Skirmish):
    def test_each_trade_moves_everyones_price_which_then_drifts_back(self):
        lines = self.play(spawn("market", 1, 20.5, 20.5, "a") +
                          spawn("market", 1, 24.5, 20.5, "b") +
                          spawn("market", 2, 80.5, 80.5, "far"), """
            2 1 buy units=@a,@b
            2 expect seat(1).Stock.gold = 85 and seat(1).Stock.wood = 300
            3 1 buy units=@a
            4 2 sell units=@far
            4 expect seat(2).Stock.gold = 290 and seat(2).Stock.wood = 100
            5 2 sell units=@far
            5 expect seat(2).Stock.gold = 375 and world.Exchange.price = 95
            6 2 sell units=@far
            700 expect world.Exchange.price = 100""")
        self.assertEqual(reasons(lines), ["there is not enough gold", "there is not enough wood"])


class Factions(Skirmish):
    def test_each_has_its_own_units_and_the_second_tier_opens_the_best(self):
        lines = self.play(spawn("barracks", 2, 80.5, 80.5, "lodge") +
                          spawn("worker", 2, 85, 75, "bo"), """
            2 1 train units=@barracks kind=axeman
            2 1 train units=@barracks kind=knight
            2 2 train units=@lodge kind=spearman
            2 2 build units=@bo kind=tower x=88 y=75 queued=false
            3 1 train units=@hall kind=stronghold
            3 2 train units=@far_hall kind=stronghold
            1203 1 train units=@barracks kind=knight
            1203 2 train units=@lodge kind=berserker
            1763 expect count(u in knight) = 1 and count(u in berserker) = 1""",
                          "--param", "faction=kingdom,clans", *RICH)
        other = "your faction does not have that"
        self.assertEqual(reasons(lines), [other, "that needs an upgrade first", other, other])

    def test_only_the_clans_heal_and_plunder(self):
        hurt = '<component class="Health"><hp value="3"/></component>'
        self.holds(spawn("axeman", 2, 50, 20, "axe", more=hurt) +
                   spawn("spearman", 1, 50, 80, "spear", more=hurt) +
                   spawn("barracks", 1, 53.5, 20.5, more=hurt) +
                   spawn("barracks", 2, 53.5, 80.5, more=hurt), """
            100 expect seat(1).Tally.killed = 1 and seat(2).Tally.killed = 1
            100 expect seat(1).Stock.gold = 200 and seat(2).Stock.gold = 240
            1200 expect @axe.Health.hp = @axe.Health.max and @spear.Health.hp = 3""",
                   "--param", "faction=kingdom,clans")


class Endings(Skirmish):
    def test_cancel_takes_any_item_and_the_first_keeps_its_progress(self):
        lines = self.play("", """
            2 1 train units=@barracks kind=spearman
            2 1 train units=@barracks kind=archer
            2 1 train units=@barracks kind=cavalry
            100 1 cancel units=@barracks position=3
            100 1 cancel units=@barracks position=1
            100 expect seat(1).Stock.gold = 85 and @barracks.Queue.items[1] = cavalry
            321 expect count(u in spearman) = 1""")
        self.assertEqual(reasons(lines), ["there is nothing to cancel"])

    def test_disbanding_refunds_only_a_queue_and_a_site(self):
        self.holds("", """
            2 1 train units=@barracks kind=spearman
            2 1 train units=@barracks kind=archer
            2 1 build units=@ann kind=house x=15 y=15 queued=false
            4 1 disband units=@ann,@barracks,8
            4 expect not alive(@ann) and count(b in Building where b.owner = 1) = 1
            11 expect seat(1).Stock.gold = 200 and seat(1).Stock.wood = 200
            11 expect seat(1).Stock.population = 0 and seat(2).Tally.killed = 0""")

    def test_a_ruin_blocks_nothing_is_hidden_by_fog_and_goes_when_built_over(self):
        self.holds(spawn("worker", 1, 14, 20, "bob"), """
            2 1 disband units=@barracks
            4 expect count(r in ruin at (10.5, 20.5) where r.Area.width = 3 and not sees(2, r)) = 1
            4 expect reachable(@bob, 10.5, 20.5)
            5 1 build units=@bob kind=house x=11 y=20 queued=false
            100 expect count(r in ruin) = 0""")

    def test_only_a_seats_newest_ruins_remain(self):
        houses = ",".join(map(str, range(8, 48)))
        self.holds(spawn("house", 1, "10 + 2 * index", 40, count=40), f"""
            2 1 disband units={houses}
            200 expect count(r in ruin) = 32 and count(r in ruin where r.Position.x < 25) = 0""")
