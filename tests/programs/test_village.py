"""The village's adventure: its director and quests, the villagers' memory, and the caravan."""
from support import SOURCE, ProgramTest

GAME = SOURCE / "shared/games/village"
# These are the ids with two seats. The villagers are 15 to 20, and the first is the miller.
MILLER, CAMP, HERO, RIVAL = 15, 49, 54, 55
RECORD, GOLD = f"entity({CAMP}).Record", f"entity({CAMP}).Purse.gold"
QUEST = f"{RECORD}.quest"
KINDS = ("hunt", "fetch", "escort", "supply")


def edit(tick, entity, field, value, index=0):
    command = "edit-fixed" if isinstance(value, float) else "edit"
    return f"{tick} 1 {command} entity={entity} field={field} index={index} value={value}\n"


def put(tick, entity, x, y):
    return edit(tick, entity, "Position-x", float(x)) + edit(tick, entity, "Position-y", float(y))


def set_standing(tick, villager, value):
    return edit(tick, villager, "Memory-standings", value)


def standing(villager, seat=1):
    return f"entity({villager}).Memory.standings[{seat - 1}]"


def meet(tick, command):
    """Puts the hero beside the miller, away from the other villagers, to carry out a command."""
    return (put(tick, MILLER, 25, 34) + put(tick, HERO, 26, 34)
            + f"{tick} 1 {command}={MILLER} units={HERO}\n")


def offer(kind):
    """Has the miller offer this kind on tick 100, as entity 56. Only the others have failed."""
    return set_standing(99, MILLER, 19) + "".join(
        edit(99, CAMP, "Record-failures", 1, index)
        for index, other in enumerate(KINDS) if other != kind)


def take(kind):
    """The hero takes the quest on tick 110. Its site is 6 to the west."""
    return (offer(kind) + edit(101, 56, "Quest-site_x", 20.0) + edit(101, 56, "Quest-site_y", 33.0)
            + meet(110, "talk to"))


class Adventure(ProgramTest):
    def play(self, script, *options, refused=0):
        last = max(int(line.split()[0]) for line in script.splitlines() if line.strip())
        self.write("script", script)
        result = self.result("run", GAME, "--commands", "script", "--players", 2, "--ticks", last,
                             "--param", "sandbox=true", *options)
        self.assertEqual((result["expectations"], result["refused"]),
                         (script.count(" expect "), refused))


class Game(Adventure):
    def test_it_has_no_warnings(self):
        self.assertEqual(self.result("check", "village")["warnings"], [])

    def test_a_fallen_hero_spills_its_spice_and_another_sets_out(self):
        self.play(edit(5, HERO, "Pack-spice", 3) + edit(5, HERO, "Health-hp", 0) + f"""
            5 expect not alive(entity({HERO})) and sum(s in sack, s.Pack.spice) = 3
            204 expect count(h in Hero where h.owner = 1) = 0
            206 expect entity({CAMP}).Camp.hero.Pack.spice = 3 and {GOLD} = 20""")


class Director(Adventure):
    def test_difficulty_sets_size_distance_and_reward(self):
        for difficulty, size, far, reward in ((1, 1, 12, 15), (5, 3, 28, 35)):
            self.play(f"""99 expect count(q in Quest) = 0
                100 expect {QUEST}.Quest.size = {size} and {QUEST}.Quest.reward = {reward}
                100 expect abs(distance(@bell, {QUEST}.Quest.site) - {far}) < 0.01
                100 expect count(q in Quest) = 2""", "--param", f"difficulty={difficulty}")

    def test_a_won_hunt_pays_and_after_a_rest_the_next_quest_is_harder_and_different(self):
        # Hunting has just been offered (-3), fetching has failed once (-2), and the others twice.
        self.play(take("hunt") + edit(111, CAMP, "Record-failures", 2, 2)
                  + edit(111, CAMP, "Record-failures", 2, 3) + put(112, HERO, 22, 33) + f"""
            111 expect {QUEST}.Progress.state = seeking and count(b in bandit) = 2
            290 expect {QUEST}.Progress.state = returning and count(b in bandit) = 0
            """ + set_standing(301, MILLER, 0) + meet(301, "talk to") + f"""
            301 expect {GOLD} = 40 and {RECORD}.level = 1 and {standing(MILLER)} = 25
            519 expect not alive({QUEST})
            520 expect {QUEST}.Quest.kind = fetch and {QUEST}.Quest.reward = 25
            520 expect abs(distance(@bell, {QUEST}.Quest.site) - 20) < 0.01
            520 expect entity(50).Record.level = 0""")

    def test_the_other_kinds_can_be_won(self):
        walk = f"112 1 walk x=20 y=33 units={HERO}\n"
        for kind, deed in (("fetch", walk), ("escort", walk),
                           ("supply", edit(112, HERO, "Pack-spice", 3))):
            with self.subTest(kind):
                self.play(take(kind) + deed + meet(180, "talk to") + f"""
                    111 expect {QUEST}.Quest.kind = {kind} and {QUEST}.Progress.state = seeking
                    179 expect {QUEST}.Progress.state = returning
                    181 expect {GOLD} = 40 and {RECORD}.wins = 1 and count(p in Prop) = 0
                    181 expect entity({HERO}).Pack.spice = {int(kind == "supply")}""")

    def test_a_lost_quest_makes_the_next_easier_and_later(self):
        # The pilgrim is entity 58. It dies on tick 120, and the quest sees that on tick 121.
        self.play(take("escort") + edit(120, 58, "Health-hp", 0) + f"""
            121 expect {RECORD}.failures[2] = 1 and {RECORD}.level = -1 and {GOLD} = 20
            121 expect {standing(MILLER)} = 18 - 8
            539 expect not alive({QUEST})
            540 expect {QUEST}.Quest.kind != escort and {QUEST}.Quest.reward = 15""")

    def test_ignored_offers_lapse_and_no_kind_is_repeated(self):
        # An offer stands for 1,200 ticks, and the next comes 100 later.
        self.play(f"""1300 expect not alive({QUEST}) and {RECORD}.level = 0
            2700 expect count(k in range(4) where contains({RECORD}.recent, quest_kind(k))) = 3""")

    def test_a_hurt_hero_gets_no_quest_but_a_salve_that_it_can_reach(self):
        # The hero is shut in a corner of the ruin, whose floor is from (52, 12) to (59, 19).
        for seed in range(1, 5):
            self.play(put(2, HERO, 52.5, 12.5) + edit(2, HERO, "Health-hp", 30) + f"""
                199 expect not alive({QUEST}) and not alive({RECORD}.loot)
                200 expect {RECORD}.loot.type = salve and {RECORD}.loot.Loot.heals = 50
                200 expect {RECORD}.loot.Position.x > 52 and {RECORD}.loot.Position.y > 12
                """, "--seed", seed)

    def test_nothing_is_placed_for_a_hero_who_could_reach_none_of_it(self):
        # A hoard lies 10 away, and the ruin's diagonal is shorter.
        self.play(put(2, HERO, 55, 15) + f"""
            800 expect not alive({QUEST}) and not alive({RECORD}.loot)
            800 expect entity(50).Record.loot.Purse.gold = 8
            800 expect abs(distance(entity({RIVAL}), entity(50).Record.loot) - 10) < 0.01
            800 1 walk x=40 y=30 units={HERO}""", refused=1)

    def test_a_hoard_is_taken_once_though_two_heroes_reach_it(self):
        # With difficulty 1, a hoard of 10 comes on tick 400, after two quests and the wolf.
        self.play(put(401, 59, 25, 34) + put(401, HERO, 25.7, 34) + put(401, RIVAL, 24, 34) + f"""
            401 expect {GOLD} = 30 and entity(50).Purse.gold = 20 and not alive(entity(59))
            """, "--param", "difficulty=1")


class Memory(Adventure):
    def test_a_blow_counts_in_full_for_its_victim_and_half_for_those_who_see_it(self):
        # Villager 16 is in the open, 17 is behind the wall of the hall, and 18 is too far.
        self.play(put(5, MILLER, 7, 22) + put(5, HERO, 8, 22) + put(5, 16, 12, 22)
                  + put(5, 17, 8, 17) + put(5, 18, 17, 22) + f"""
            5 1 attack foe={MILLER} units={HERO}
            6 expect {standing(MILLER)} = -30 and {standing(16)} = -15
            6 expect {standing(17)} = 0 and {standing(18)} = 0 and {standing(MILLER, 2)} = 0
            7 expect @miller.Routine.state = fleeing""")

    def test_gossip_halves_with_each_telling_and_standings_fade(self):
        row = "".join(put(tick, villager, 23 + 3 * index, 34) for tick in (25, 75)
                      for index, villager in enumerate((MILLER, 16, 17)))
        self.play(set_standing(24, MILLER, -40) + row + f"""
            25 expect {standing(MILLER)} = -40 and {standing(16)} = -20 and {standing(17)} = 0
            99 expect {standing(MILLER)} = -40 and {standing(16)} = -20 and {standing(17)} = -10
            100 expect {standing(MILLER)} = -39 and {standing(17)} = -9
            100 expect count(v in Memory where v.Memory.standings[1] != 0) = 0""")

    def test_gifts_earn_a_greeting_and_cheaper_bread(self):
        self.play(meet(5, "buy from") + meet(7, "give to") + meet(9, "give to") + f"""
            6 expect {GOLD} = 20 - 6
            8 expect {standing(MILLER)} = 10 and @miller.Routine.state = day
            11 expect {standing(MILLER)} = 20 and @miller.Routine.state = greeting and {GOLD} = 4
            """ + edit(12, HERO, "Health-hp", 50) + meet(12, "buy from") + f"""
            13 expect {GOLD} = 0 and entity({HERO}).Health.hp = 90
            """ + meet(14, "buy from") + f"""
            15 expect {GOLD} = 0 and entity({HERO}).Health.hp = 90
            40 expect @miller.Routine.state = day""")

    def test_those_who_distrust_a_player_neither_offer_nor_give_a_quest(self):
        self.play("".join(set_standing(99, villager, -20) for villager in range(15, 21))
                  + f"100 expect not alive({QUEST}) and alive(entity(50).Record.quest)")
        self.play(take("hunt") + set_standing(109, MILLER, -10)
                  + f"115 expect {QUEST}.Progress.state = offered")

    def test_a_hated_hero_is_reported_and_attacked(self):
        # The guard and the miller start 8 apart, and close by 0.4 each tick.
        self.play(set_standing(5, MILLER, -60) + put(5, MILLER, 18, 11) + put(5, HERO, 19, 11)
                  + put(5, "@guard", 10, 11) + f"""
            5 expect @miller.Routine.state = reporting and @guard.Sensor.target = none
            25 expect entity({HERO}).Hero.wanted_until > 600 and @militia.Squad.threat.type = hero
            400 expect not alive(entity({HERO})) and entity({RIVAL}).Health.hp = 100""")


class Caravan(Adventure):
    WHOLE = "not @caravan.Caravan.apart and count(m in Traveller) = 0"

    def test_it_comes_apart_at_10_and_joins_at_14(self):
        # It has gone less than 1 from (62, 2.5), and its members are 1.3 from it.
        self.play(put(2, HERO, 51.5, 2.5) + put(4, HERO, 52.5, 2.5) + put(6, HERO, 48.5, 2.5)
                  + put(8, HERO, 45.5, 2.5) + put(10, HERO, 48.5, 2.5) + f"""
            3 expect {self.WHOLE}
            4 expect count(m in Traveller) = 5 and length(@caravan.Caravan.kinds) = 0
            4 expect sum(m in Traveller, m.Health.hp) = 300 and sum(m in Pack, m.Pack.spice) = 30
            7 expect count(m in Traveller) = 5
            8 expect {self.WHOLE} and sum(hp in @caravan.Caravan.health, hp) = 300
            11 expect {self.WHOLE} and sum(n in @caravan.Caravan.cargo, n) = 30""")

    def test_sales_wounds_and_deaths_outlast_a_change_of_form(self):
        # The merchant is 56, the mules 57 and 58. One mule dies on the tick that they join.
        self.play(put(2, HERO, 63.5, 3.7) + f"""3 1 buy from=56 units={HERO}
            5 1 attack foe=56 units={HERO}
            7 1 walk x=45 y=11 units={HERO}
            """ + put(7, HERO, 45, 11) + edit(7, 57, "Health-hp", 0) + put(9, RIVAL, 56, 2.5) + f"""
            7 expect {self.WHOLE} and length(@caravan.Caravan.kinds) = 4
            7 expect sum(n in @caravan.Caravan.cargo, n) = 17 and {GOLD} = 16
            7 expect sum(s in sack, s.Pack.spice) = 12 and entity({HERO}).Pack.spice = 1
            9 expect count(m in Traveller) = 4 and count(m in mule) = 1
            9 expect sum(m in merchant, m.Health.hp) = 50 and sum(m in merchant, m.Pack.spice) = 5
            """)

    def test_it_keeps_its_pace_in_either_form(self):
        # It covers a sixteenth each tick.
        for escort in ("", put(2, HERO, 57, 8)):
            self.play(escort + f"""160 expect abs(@caravan.Position.y - 12.5) < 0.1
                160 expect count(m in Traveller within 2.5 of @caravan) = {5 if escort else 0}""")

    def test_it_leaves_at_the_end_of_its_round_only_if_it_has_sold_out(self):
        home = edit(1, "@caravan", "Journey-next", 0)
        self.play(home + "2 expect @caravan.Journey.next = 1")
        self.play(home + "".join(edit(1, "@caravan", "Caravan-cargo", 0, i) for i in range(3))
                  + "2 expect not alive(@caravan)")

    def test_outriders_answer_a_blow(self):
        self.play(put(2, HERO, 63.5, 3.7) + f"""3 1 attack foe=56 units={HERO}
            60 expect entity({HERO}).Health.hp < 100 and entity(59).Approach.target.type = hero""")

    def test_another_comes_a_day_after_the_last_member_dies(self):
        self.play(put(2, HERO, 56, 2.5) + "".join(
            edit(3, member, "Health-hp", 0) for member in range(56, 61)) + """
            4 expect count(c in Caravan) = 0 and sum(s in sack, s.Pack.spice) = 30
            203 expect count(c in Caravan) = 0
            205 expect count(c in Caravan) = 1""", "--param", "day=200")
