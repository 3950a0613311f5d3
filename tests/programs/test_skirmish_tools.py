"""Tournaments, levels, teams and a seat's view of a replay."""
from support import ProgramTest

RACE = """<game name="race" seat-type="player">
  <components>
    <component name="Lane"><field name="steps" type="int"/></component>
    <component name="Runner"><send command="step" when="chance(0.9)"/></component>
  </components>
  <types>
    <type name="player"><component class="Lane"/></type>
    <type name="runner"><component class="Runner"/></type>
  </types>
  <commands>
    <command name="step">
      <add field="Lane.steps" value="1"/>
      <end winner="owner" when="Lane.steps = 20"/>
    </command>
  </commands>
  <computer>
    <level name="slow" type="runner" every="9"/>
    <level name="fast" type="runner" every="2"/>
  </computer>
</game>"""


class Tournament(ProgramTest):
    def test_levels_swap_sides_and_each_match_is_what_run_plays(self):
        game = self.write("race.xml", RACE)
        *matches, result = self.lines("tournament", game, "--ai-level", "fast,1", "--seeds", 5,
                                      "--seed", 7, "--jobs", 3)
        self.assertEqual([(m["seed"], m["levels"][0], m["winner"]) for m in matches[:3]],
                         [(7, "fast", 1), (7, "slow", 2), (8, "fast", 1)])
        self.assertEqual(result["levels"]["fast"],
                         {"played": 10, "won": 10, "rate": 1, "low": 0.7225, "high": 1})
        self.assertEqual(result["seats"]["2"],
                         {"played": 10, "won": 5, "rate": 0.5, "low": 0.2366, "high": 0.7634})
        alone = self.result("run", game, "--ai", 2, "--ai-level", "slow,fast", "--seed", 11)
        self.assertEqual(alone["hash"], matches[-1]["hash"])
        verified = self.lines("replay", "verify", "tournament")
        self.assertEqual(sorted(v["hash"] for v in verified), sorted(m["hash"] for m in matches))
        again = self.tactus("tournament", game, "--ai-level", "2,1", "--seed", 7, "--seeds", 1,
                            status=2)
        self.assertIn("--overwrite", again.stderr)

    def test_equals_play_each_seed_once_and_an_unfinished_match_has_no_winner(self):
        game = self.write("race.xml", RACE)
        result = self.result("tournament", game, "--seeds", 4, "--ticks", 30, "--tracks", "none")
        self.assertEqual((result["matches"], result["decided"]), (4, 0))
        self.assertEqual([path.name for path in self.folder.iterdir()], [game])

    def test_what_makes_no_sense_is_refused_before_any_match(self):
        for words, cause in [
                (["skirmish", "--ai-level", "hardest"], "easy (1), normal (2), hard (3)"),
                (["zombies", "--ai-level", "1"], "has no <computer>"),
                (["skirmish", "--ai", 13], "from 2 to 12 seats"),
                (["skirmish", "--param", "teams=red,blue"], "as in 1,1,2,2"),
                (["village", "--param", "teams=1,2"], "lacks the component Team")]:
            self.assertIn(cause, self.tactus("tournament", *words, status=2).stderr)


class Skirmish(ProgramTest):
    def test_the_generated_map_has_room_for_every_number_of_seats(self):
        for seats in range(2, 13):
            for seed in (1, 2):
                result = self.result("run", "skirmish", "--ai", seats, "--seed", seed, "--ticks", 2)
                self.assertEqual(result["entities"], 18 * seats)

    def test_a_battle_passes_paranoid_and_ends(self):
        result = self.result("run", "skirmish", "--scenario", "battle", "--param", "count=60",
                             "--paranoid")
        self.assertTrue(result["winner"])

    def test_a_match_passes_paranoid_and_can_be_seen_as_a_seat_saw_it(self):
        self.result("run", "skirmish", "--ai", 2, "--ai-level", "hard", "--ticks", 2400,
                    "--param", "gold=2000", "--record", "m.tacreplay")
        self.result("run", "--resume", "m.tacreplay", "--at", 2100, "--paranoid")
        whole, seen = (self.result("replay", "dump", "m.tacreplay", *words)["entities"]
                       for words in ([], ["--seat", 1]))
        self.assertEqual(*([e["id"] for e in view if e["owner"] == 1] for view in (whole, seen)))
        self.assertLess(len(seen), len(whole) - 10)
        stocks = [e["components"]["Stock"]["room"] for e in seen if e["type"] == "player"]
        self.assertTrue(stocks[0] and not stocks[1])
        self.tactus("replay", "dump", "m.tacreplay", "--seat", 3, status=2)
