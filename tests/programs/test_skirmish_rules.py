"""The rules of skirmish, played out in small scenarios of its own files."""
import shutil

from support import SOURCE, ProgramTest

COSTS = {"spearman": 60, "archer": 75, "cavalry": 100, "catapult": 300}


def spawn(kind, owner, x, y, name=None, count=1, more=""):
    named = f' name="{name}"' if name else ""
    return (f'<spawn type="{kind}" owner="{owner}" count="{count}"{named}>'
            f'<component class="Position"><x value="{x}"/><y value="{y}"/></component>'
            f'{more}</spawn>')


# Each seat has a town, so that the match goes on. Seat 1 also has a worker, a barracks and a mine.
TOWNS = (spawn("town_centre", 1, 10.5, 10.5, "hall") + spawn("worker", 1, 15, 10, "ann") +
         spawn("barracks", 1, 10.5, 20.5, "barracks") + spawn("mine", 0, 19.5, 10.5, "mine") +
         spawn("town_centre", 2, 90.5, 90.5, "far_hall"))


class Skirmish(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "shared/games/skirmish", self.folder / "skirmish")
        rows = "".join("." * 30 + ("@" if y < 4 else ".") + "." * 69 + "\n" for y in range(100))
        self.write("open.map", "type octile\nheight 100\nwidth 100\nmap\n" + rows)

    def play(self, spawns, script, *options, towns=TOWNS, ground="open.map"):
        """Returns every line of the run, in which each expectation must hold."""
        self.write("game.xml", '<game seat-type="player"><include file="skirmish/game.xml"/>'
                   f'<scenario name="test" min-seats="2"><map file="{ground}"/>{towns}{spawns}'
                   '</scenario></game>')
        lines = [line.strip() for line in script.strip().splitlines()]
        self.write("script", "\n".join(lines) + "\n")
        last = max(int(line.split()[0]) for line in lines)
        return self.lines("run", "game.xml", "--scenario", "test", "--commands", "script",
                          "--ticks", last, *options)

    def holds(self, *arguments, **named):
        self.assertEqual(self.play(*arguments, **named)[:-1], [])


class Counters(Skirmish):
    def fight(self, winner, losers, budget=1800):
        """From both sides of the map, so that neither the ids nor the ground decide it."""
        for seats in ((1, 2), (2, 1)):
            armies = ""
            for (kind, seat), (x, way) in zip(zip((winner, losers), seats), ((42, -1), (58, 1))):
                more = ('<component class="Travel"><x value="50"/><y value="Position.y"/>'
                        '</component><component class="Course"><mustering value="true"/>'
                        '</component>')
                armies += spawn(kind, seat, f"{x} + {way} * int(index / 8)", "46 + index % 8",
                                count=budget // COSTS[kind], more=more)
            with self.subTest(winner=winner, seat=seats[0]):
                self.holds(armies, f"""
                    1 expect sum(u in {winner}, u.Cost.gold + u.Cost.wood) = {budget}
                    1 expect sum(u in {losers}, u.Cost.gold + u.Cost.wood) = {budget}
                    1500 expect count(u in {losers}) = 0
                    1500 expect 3 * count(u in {winner}) >= {budget // COSTS[winner]}""")

    def test_spearmen_beat_cavalry(self):
        self.fight("spearman", "cavalry")

    def test_cavalry_beat_archers(self):
        self.fight("cavalry", "archer")

    def test_archers_beat_spearmen(self):
        self.fight("archer", "spearman")

    def test_catapults_beat_archers(self):
        self.fight("catapult", "archer")

    def test_cavalry_beat_catapults(self):
        self.fight("cavalry", "catapult")

    def test_a_catapult_outranges_a_tower_and_its_stone_takes_time_and_hurts_a_crowd(self):
        self.holds(spawn("catapult", 1, 40, 50, "engine") + spawn("tower", 2, 50, 50, "tower") +
                   spawn("worker", 2, 49, 51.5, "near") + spawn("worker", 1, 51, 51.5, "own"), """
            1 1 hold units=@own queued=false
            1 1 move units=@own x=20 y=80 queued=false
            20 expect count(s in stone) = 1 and @tower.Health.hp = 550
            45 expect count(s in stone) = 0 and @tower.Health.hp = 439 and @near.Health.hp = 17
            500 expect not alive(@tower) and @engine.Health.hp = 90""")


class Economy(Skirmish):
    def test_a_worker_carries_a_source_home_and_goes_on_to_the_next(self):
        small = '<component class="Source"><amount value="15"/></component>'
        self.holds(spawn("grove", 0, 15.5, 15.5, "first", more=small) +
                   spawn("grove", 0, 20.5, 17.5, "second", more=small), """
            2 1 gather units=@ann target=@first queued=false
            160 expect @first.Source.amount = 5
            250 expect seat(1).Stock.wood = 210
            1000 expect not alive(@first) and not alive(@second) and seat(1).Stock.wood = 230
            1000 expect @ann.Orders.order = none and seat(1).Tally.gathered = 30""")

    def test_a_worker_whose_source_ran_out_before_it_came_takes_another_of_that_kind(self):
        self.holds(spawn("grove", 0, 15.5, 15.5, "first") + spawn("grove", 0, 21.5, 17.5) +
                   '<trigger at="4"><remove entity="@first"/></trigger>', """
            2 1 rally units=@hall x=15 y=15
            2 1 train units=@hall kind=worker
            2 1 gather units=@ann target=@first queued=false
            800 expect count(w in worker where w.Orders.order = gather and w.Pack.kind = wood) = 2
            800 expect seat(1).Stock.wood >= 220 and @mine.Source.amount = 2600""")

    def test_soldiers_in_a_selection_leave_the_work_to_the_workers(self):
        self.holds(spawn("spearman", 1, 15, 12, "spear"), """
            2 1 gather units=@ann,@spear target=@mine queued=false
            3 expect @ann.Orders.order = gather and @spear.Orders.order = none
            4 1 build units=@ann,@spear kind=house x=15 y=15 queued=false
            6 expect @ann.Orders.order = build and @spear.Orders.order = none""")

    def test_a_site_gives_no_sight_until_work_on_it_begins(self):
        lines = self.play(spawn("worker", 1, 40, 40, "bob") + spawn("worker", 2, 54, 40, "spy"), """
            2 1 build units=@bob kind=house x=47 y=40 queued=false
            2 1 stop units=@bob
            5 expect count(h in house) = 1 and not sees(1, @spy)
            5 1 build units=@bob kind=house x=52 y=43 queued=false
            6 1 repair units=@bob target=10 queued=false
            90 1 move units=@bob x=20 y=40 queued=false
            250 expect sees(1, @spy) and sum(h in house, h.Building.work) > 0""")
        self.assertEqual([line["reason"] for line in lines[:-1]], ["that ground is not in sight"])

    def test_a_unit_trained_at_the_edge_comes_out_on_the_map(self):
        self.holds(spawn("barracks", 1, 1.5, 50.5, "edge") +
                   spawn("barracks", 1, 98.5, 1.5, "nook"), """
            2 1 rally units=@edge x=0 y=50.5
            2 1 rally units=@nook x=99.9 y=0
            2 1 train units=@edge,@nook kind=spearman
            321 expect count(u in spearman where on_map(u.Position.xy)) = 2
            400 1 move units=10,11 x=50 y=30 queued=false
            1100 expect count(u in spearman within 3 at (50, 30)) = 2""")

    def test_building_takes_work_and_a_house_makes_room(self):
        self.holds(spawn("worker", 1, 15, 12, "bob"), """
            2 1 build units=@ann,@bob kind=house x=15.2 y=14.9 queued=false
            2 expect seat(1).Stock.wood = 150 and count(h in house at (15, 15) where true) = 1
            150 expect seat(1).Stock.room = 10 and sum(h in house, h.Building.work) > 0
            240 expect seat(1).Stock.room = 18 and sum(h in house, h.Health.hp) = 300
            240 expect @ann.Orders.order = none and seat(1).Tally.built = 1""")

    def test_a_worker_repairs(self):
        self.holds('<set field="@barracks.Health.hp" to="860"/>', """
            2 1 repair units=@ann target=@barracks queued=false
            300 expect @barracks.Health.hp = 900 and @ann.Orders.order = none""")

    def test_a_queue_trains_in_turn_sends_to_the_rally_point_and_can_be_cancelled(self):
        self.holds("", """
            2 1 rally units=@hall x=19 y=11
            2 1 rally units=@barracks x=30 y=30
            2 1 train units=@hall kind=worker
            2 1 train units=@barracks kind=spearman
            2 1 train units=@barracks kind=cavalry
            2 expect seat(1).Stock.gold = 35 and seat(1).Stock.population = 4
            3 1 cancel units=@barracks
            3 expect seat(1).Stock.gold = 115 and seat(1).Stock.population = 3
            320 expect count(u in spearman) = 0
            321 expect count(u in spearman) = 1
            600 expect count(u in spearman within 1 at (30, 30)) = 1 and count(u in cavalry) = 0
            600 expect seat(1).Tally.gathered > 0""")

    def test_a_site_is_refunded_once_and_two_on_one_spot_cost_one(self):
        lines = self.play("", """
            2 1 build units=@ann kind=house x=15 y=15 queued=false
            2 1 build units=@ann kind=house x=16 y=15 queued=true
            3 expect count(h in house) = 1 and seat(1).Stock.wood = 150
            4 1 cancel units=8,8
            4 expect count(h in house) = 0 and seat(1).Stock.wood = 200
            4 expect seat(1).Tally.spent = 0 and seat(1).Tally.lost = 0""")
        self.assertEqual([line["reason"] for line in lines[:-1]], ["that ground is occupied"])

    def test_upgrades_apply_and_unlock(self):
        self.holds(spawn("spearman", 1, 40, 40, "spear") + spawn("house", 2, 70, 40, "house"), """
            2 1 train units=@barracks kind=blades
            2 1 train units=@hall kind=engineering
            901 expect seat(1).Upgrades.attack = 2 and length(seat(1).Upgrades.done) = 2
            902 1 train units=@barracks kind=catapult
            902 1 attack-move units=@spear x=68 y=40 queued=false
            1400 expect (300 - @house.Health.hp) % 5 = 0 and @house.Health.hp < 300
            1602 expect count(u in catapult) = 1""", "--param", "gold=999", "--param", "wood=999")


class Orders(Skirmish):
    def test_queued_orders_are_done_in_turn_and_an_immediate_one_replaces_them(self):
        self.holds(spawn("cavalry", 1, 40, 40, "rider"), """
            1 1 move units=@rider x=50 y=40 queued=false
            1 1 move units=@rider x=50 y=50 queued=true
            1 1 move units=@rider x=40 y=50 queued=true
            90 expect @rider.Position.x = 50 and @rider.Orders.queued = 1
            91 1 move units=@rider x=60 y=40 queued=false
            300 expect @rider.Position.x = 60 and @rider.Orders.order = none
            301 1 move units=@rider x=90 y=40 queued=false
            311 1 stop units=@rider
            400 expect @rider.Position.x < 62""")

    def test_a_patrol_fights_what_it_meets_and_goes_on(self):
        self.holds(spawn("cavalry", 1, 40, 40, "rider") + spawn("worker", 2, 50, 44, "prey"), """
            1 1 patrol units=@rider x=60 y=40 queued=false
            200 expect not alive(@prey) and @rider.Orders.order = patrol
            260 expect @rider.Position.x > 54
            380 expect @rider.Position.x < 46 and @rider.Orders.order = patrol""")

    def test_a_guard_goes_back_to_its_place_one_that_holds_stays_and_a_move_is_not_stopped(self):
        self.holds(spawn("cavalry", 1, 40, 40, "guard") + spawn("worker", 2, 46, 40, "prey") +
                   spawn("spearman", 1, 40, 70, "holder") + spawn("worker", 2, 43, 70, "safe") +
                   spawn("cavalry", 1, 30, 72, "runner"), """
            1 1 hold units=@holder queued=false
            1 1 move units=@runner x=70 y=72 queued=false
            400 expect not alive(@prey) and distance(@guard.Position.x - 40, 0) < 0.5
            400 expect @holder.Position.x = 40 and @safe.Health.hp = 35
            400 expect @runner.Position.x = 70""")

    def test_a_worker_defends_itself_and_goes_back_to_work(self):
        weak = '<component class="Health"><hp value="6"/></component>'
        self.holds(spawn("worker", 1, 60, 20, "bob") + spawn("mine", 0, 63.5, 20.5, "pit") +
                   spawn("worker", 2, 58, 20, "raider", more=weak), """
            2 1 gather units=@bob target=@pit queued=false
            2 2 attack units=@raider target=@bob queued=false
            100 expect not alive(@raider) and @bob.Health.hp < 35 and @bob.Orders.order = gather
            300 expect @bob.Pack.amount = 10""")

    def test_a_worker_that_holds_hits_back_from_where_it_is(self):
        self.holds(spawn("worker", 1, 60, 20, "bob") + spawn("worker", 2, 58, 20, "raider"), """
            2 1 hold units=@bob queued=false
            2 2 attack units=@raider target=@bob queued=false
            100 expect @raider.Health.hp < 35 and @bob.Position.x = 60
            100 expect @bob.Orders.order = hold""")

    def test_an_attack_chases_its_target_until_it_is_lost_and_then_the_next_order_runs(self):
        self.holds(spawn("spearman", 1, 40, 40, "spear") +
                   spawn("cavalry", 2, 46, 40, "rider"), """
            2 1 attack units=@spear target=@rider queued=false
            2 1 move units=@spear x=40 y=60 queued=true
            2 2 move units=@rider x=90 y=40 queued=false
            30 expect @spear.Orders.order = attack and @spear.Position.x > 42
            400 expect @spear.Position.y = 60 and @spear.Orders.order = none""")

    def test_a_town_centre_and_a_tower_shoot_back_at_archers(self):
        self.holds(spawn("archer", 2, 78, 50.5, "one") +
                   spawn("town_centre", 1, 69.5, 50.5, "fort") +
                   spawn("archer", 2, 78, 70, "two") + spawn("tower", 1, 70, 70, "tower"), """
            2 2 attack units=@one target=@fort queued=false
            2 2 attack units=@two target=@tower queued=false
            250 expect @fort.Health.hp < 2000 and not alive(@one)
            250 expect @tower.Health.hp < 550 and not alive(@two)""")

    def test_one_that_holds_shoots_back_at_a_building_that_it_can_reach(self):
        self.holds(spawn("archer", 1, 40, 50.5, "bow") +
                   spawn("town_centre", 2, 48.5, 50.5, "fort"), """
            1 1 hold units=@bow queued=false
            90 expect @fort.Health.hp < 2000 and @bow.Position.x = 40""")

    def test_every_order_that_is_accepted_is_kept_and_one_too_many_is_refused(self):
        orders = "".join(f"2 1 move units=@rider x={41 + i} y=40 queued=true\n" for i in range(17))
        lines = self.play(spawn("cavalry", 1, 40, 40, "rider"), orders + """\
            400 expect @rider.Position.x = 56 and @rider.Orders.order = none""")
        self.assertEqual([line["reason"] for line in lines[:-1]], ["no more orders can be queued"])

    def test_a_running_order_does_not_take_a_place_in_the_queue(self):
        orders = "".join(f"4 1 move units=@rider x={51 + i} y=40 queued=true\n" for i in range(16))
        self.holds(spawn("cavalry", 1, 40, 40, "rider"), orders + """\
            2 1 move units=@rider x=50 y=40 queued=false
            400 expect @rider.Position.x = 66 and @rider.Orders.order = none""")

    def test_one_command_moves_thousands_and_the_dead_among_them_do_not_spoil_it(self):
        units = ",".join(map(str, range(8, 3108)))
        self.holds(spawn("spearman", 1, "30 + index % 60", "25 + int(index / 60)", count=3000), f"""
            1 1 move units={units} x=50 y=50 queued=false
            2 expect count(u in spearman where u.Orders.order = move) = 3000""")


class Refusals(Skirmish):
    def test_each_has_its_reason_and_costs_nothing(self):
        cases = [
            ("move units=@foe x=1 y=1 queued=false", "is not yours"),
            ("move units=9999 x=1 y=1 queued=false", "none of those units is alive"),
            ("move units=@ann x=100 y=1 queued=false", "off the map"),
            ("patrol units=@ann x=5 y=-1 queued=false", "off the map"),
            ("attack units=@ann target=@far_hall queued=false", "that you can see"),
            ("attack units=@ann target=9999 queued=false", "that you can see"),
            ("attack units=@ann target=@hall queued=false", "not an enemy"),
            ("gather units=@ann target=@hall queued=false", "must have Source"),
            ("build units=@ann kind=house x=12 y=12 queued=false", "occupied"),
            ("build units=@ann kind=house x=19 y=12 queued=false", "occupied"),
            ("build units=@ann kind=house x=30 y=3 queued=false", "occupied"),
            ("build units=@ann kind=house x=27 y=9 queued=false", "occupied"),
            ("build units=@ann kind=house x=90 y=90 queued=false", "not in sight"),
            ("build units=@ann kind=house x=60 y=60 queued=false", "not in sight"),
            ("build units=@ann kind=town_centre x=18 y=18 queued=false", "not enough wood"),
            ("build units=@ann kind=structure x=15 y=15 queued=false", "cannot be built"),
            ("repair units=@ann target=@hall queued=false", "needs no work"),
            ("repair units=@ann target=@far_hall queued=false", "that you can see"),
            ("repair units=@ann target=@shed queued=false", "not your team's"),
            ("gather units=@ann target=@far_mine queued=false", "that you can see"),
            ("gather units=@spear target=@mine queued=false", "none of those units has"),
            ("build units=@spear kind=house x=15 y=15 queued=false", "none of those units has"),
            ("repair units=@spear target=@hall queued=false", "none of those units has"),
            ("build units=@ann kind=house x=-1 y=5 queued=false", "off the map"),
            ("build units=@ann kind=barracks x=0.2 y=12 queued=false", "off the map"),
            ("build units=@ann kind=worker x=15 y=15 queued=false", "must have Building"),
            ("attack-move units=@spear x=5 y=100 queued=false", "off the map"),
            ("attack units=@spear target=@mine queued=false", "must have Health"),
            ("rally units=@hall x=32767 y=5", "off the map"),
            ("move units=@hall x=5 y=5 queued=false", "none of those units has"),
            ("move units=@ann,@foe x=5 y=5 queued=false", "is not yours"),
            ("cancel units=@shed", "is not yours"),
            ("train units=@hall kind=archer", "not made here"),
            ("train units=@hall kind=house", "not made here"),
            ("train units=@barracks kind=catapult", "needs an upgrade"),
            ("train units=@barracks kind=mail", "not enough gold"),
            ("train units=@hall kind=worker", "no room"),
            ("cancel units=@hall", "nothing to cancel"),
        ]
        script = "".join(f"3 1 {command}\n" for command, _ in cases)
        lines = self.play(spawn("worker", 1, "27", "4 + index / 4.0", count=9) +
                          spawn("worker", 2, 27, 9, "foe") + spawn("house", 2, 10, 28, "shed") +
                          spawn("spearman", 1, 5, 5, "spear") +
                          spawn("mine", 0, 70.5, 70.5, "far_mine"),
                          script + "3 expect seat(1).Tally.spent = 0 and @ann.Orders.order = none",
                          "--param", "gold=150")
        self.assertEqual(len(lines) - 1, len(cases))
        for line, (command, reason) in zip(lines, cases):
            with self.subTest(command):
                self.assertIn(reason, line["reason"])


class Walls(Skirmish):
    """A wall at y = 50 parts the map, and seat 1's town is north of it."""

    def setUp(self):
        super().setUp()
        self.draw(lambda x, y: y == 50)

    def draw(self, is_wall):
        rows = "".join("".join(".@"[is_wall(x, y)] for x in range(100)) + "\n" for y in range(100))
        self.write("open.map", "type octile\nheight 100\nwidth 100\nmap\n" + rows)

    def test_a_unit_is_trained_on_its_own_side_and_not_into_a_pocket(self):
        pocket = {(39, 49), (41, 49)}
        self.draw(lambda x, y: y == 50 or (x, y) in pocket)
        self.holds(spawn("barracks", 1, 20.5, 48.5, "a") + spawn("barracks", 1, 40.5, 47.5, "b"),
                   """
            2 1 rally units=@a x=20.5 y=60
            2 1 rally units=@b x=40.5 y=60
            2 1 train units=@a,@b kind=spearman
            323 expect count(u in spearman where not blocked(u.Position.x, u.Position.y)) = 2
            450 expect count(u in spearman where reachable(u, @ann)) = 2""")

    def test_and_so_it_is_on_crossroads(self):
        """The first barracks seals a notch in the ridge at x = 66, and the second touches it."""
        self.holds(spawn("barracks", 1, 64.5, 8.5, "a") + spawn("barracks", 1, 64.5, 11.5, "b"), """
            2 1 rally units=@a,@b x=80 y=9
            2 1 train units=@a,@b kind=spearman
            345 expect count(u in spearman where u.Position.x < 66) = 2
            2000 expect count(u in spearman where u.Position.x > 75) = 2""",
                   towns="", ground="skirmish/maps/crossroads.tmx")

    def test_a_soldier_passes_over_a_foe_beyond_the_wall_and_an_archer_shoots_it(self):
        self.holds(spawn("spearman", 1, 30, 49, "spear") + spawn("worker", 2, 30, 52, "safe") +
                   spawn("house", 2, 36, 46, "near") + spawn("archer", 1, 60, 48, "bow") +
                   spawn("worker", 2, 60, 52, "shot"), """
            300 expect @near.Health.hp < 300 and @safe.Health.hp = 35 and not alive(@shot)""")

    def test_a_rider_rides_on_and_an_attack_that_cannot_be_made_ends(self):
        self.holds(spawn("cavalry", 1, 30, 49, "rider") + spawn("archer", 2, 33, 53, "bow") +
                   spawn("spearman", 1, 70, 47, "spear") + spawn("house", 2, 70, 54, "shed"), """
            2 1 attack-move units=@rider x=50 y=45 queued=false
            2 1 attack units=@spear target=@shed queued=false
            2 1 move units=@spear x=80 y=40 queued=true
            250 expect distance(@rider.Position.x, @rider.Position.y, 50, 45) < 1
            250 expect distance(@spear.Position.x, @spear.Position.y, 80, 40) < 1""")

    def test_a_worker_takes_the_depot_and_the_source_that_it_can_get_to(self):
        self.holds(spawn("worker", 1, 60, 47, "bob") + spawn("storehouse", 1, 60, 53) +
                   spawn("storehouse", 1, 60, 34) + spawn("mine", 0, 64.5, 53.5, "beyond") +
                   spawn("mine", 0, 55.5, 46.5), """
            2 1 gather units=@bob target=@beyond queued=false
            400 expect seat(1).Stock.gold = 210 and @beyond.Source.amount = 2600""")

    def test_a_site_with_no_way_to_it_is_refused_or_given_up_and_refunded(self):
        self.draw(lambda x, y: y == 50 and x != 40)
        shut = ('<trigger at="8"><spawn type="mine"><component class="Position">'
                '<x value="40.5"/><y value="50.5"/></component></spawn></trigger>')
        lines = self.play(spawn("worker", 1, 60, 48, "bob") + shut, """
            2 1 build units=@bob kind=house x=60 y=54 queued=false
            2 1 move units=@bob x=70 y=40 queued=true
            5 expect seat(1).Stock.wood = 150 and count(h in house) = 1
            30 1 build units=@bob kind=house x=63 y=53 queued=true
            250 expect seat(1).Stock.wood = 200 and count(h in house) = 0
            250 expect distance(@bob.Position.x, @bob.Position.y, 70, 40) < 1""")
        self.assertEqual([line["reason"] for line in lines[:-1]],
                         ["there is no way to that ground"])

    def test_a_catapult_backs_off_along_a_wall_or_shoots_something_else(self):
        self.holds(spawn("catapult", 1, 30, 49.5, "told") + spawn("house", 2, 30, 48, "close") +
                   spawn("catapult", 1, 70, 30, "free") + spawn("house", 2, 72, 30, "beside") +
                   spawn("house", 2, 70, 37, "far"), """
            2 1 attack units=@told target=@close queued=false
            100 expect @close.Health.hp < 300 and @far.Health.hp < 300 and @free.Position.x = 70
            700 expect count(h in house) = 0""")

    def test_the_computer_gathers_only_what_it_can_get_to_and_fears_no_foe_beyond_the_wall(self):
        town = (spawn("town_centre", 1, 10.5, 10.5) + spawn("town_centre", 2, 50.5, 58.5) +
                spawn("worker", 2, "48 + index", 54, count=3) + spawn("spearman", 2, 45, 60, "own"))
        self.holds(spawn("grove", 0, 50.5, 47.5) + spawn("mine", 0, 54.5, 47.5) +
                   spawn("mine", 0, 59.5, 61.5) + spawn("spearman", 1, 42, 48), """
            900 expect seat(2).Tally.gathered >= 100 and @own.Orders.y != 48""",
                   "--players", 1, "--ai", 1, towns=town)


class Endings(Skirmish):
    def test_a_match_with_one_team_is_refused(self):
        for teams, seats in (("1,1", 2), ("4,4,4,1", 3)):
            done = self.tactus("run", "skirmish", "--param", f"teams={teams}", "--ai", seats,
                               status=2)
            self.assertIn(f"needs at least 2 teams, and its {seats} seats make only 1", done.stderr)
        self.tactus("run", "skirmish", "--param", "teams=1,1", "--ai", 3, "--ticks", 1)

    def test_a_team_wins_when_the_last_rival_has_lost_its_mainstays_or_resigned(self):
        frail = '<component class="Health"><hp value="3"/></component>'
        result = self.play(
            spawn("barracks", 3, 50.5, 50.5, more=frail) + spawn("house", 3, 50, 80, "house") +
            spawn("barracks", 4, 80.5, 20.5) + spawn("spearman", 4, 53, 50), """
            5 1 resign
            21 expect seat(1).Standing.defeated and not alive(@ann) and not alive(@hall)
            41 expect seat(3).Standing.defeated and not alive(@house) and not world.Match.ended
            45 2 resign
            51 expect seat(1).Summary.victor and seat(4).Summary.killed = 1
            51 expect not seat(2).Summary.victor""", "--param", "teams=1,2,2,1", "--players", 4)
        self.assertEqual((result[-1]["winner"], result[-1]["ticks"]), (4, 51))

    def test_achievements(self):
        frail = ('<component class="Health"><hp value="1"/></component>'
                 '<component class="Weapon"><ready value="9999"/></component>')
        earned = "seat(1).Achievements.earned"
        self.holds(spawn("archer", 2, "50 + index % 10 * 0.1", "50 + index / 100.0", count=100,
                         more=frail) + spawn("cavalry", 1, 45, "42 + index", count=16), f"""
            1000 expect contains({earned}, archer_slayer) and length({earned}) = 1
            1001 2 resign
            1001 expect contains({earned}, unscathed) and contains({earned}, back_to_basics)
            1001 expect length(seat(2).Achievements.earned) = 0""")
        self.holds(spawn("catapult", 2, 10, 29), f"""
            2 1 train units=@barracks kind=cavalry
            451 2 resign
            451 expect world.Match.winner = 1 and length({earned}) = 0""")

    def test_hints_come_once_each_and_in_order(self):
        self.holds("", """
            1 expect length(seat(1).Hints.given) = 1 and contains(seat(1).Hints.given, gather)
            2 1 gather units=@ann target=@mine queued=false
            600 expect seat(1).Tally.gathered > 20 and length(seat(1).Hints.given) = 2
            600 expect seat(1).Hints.given[1] = train_workers""")
