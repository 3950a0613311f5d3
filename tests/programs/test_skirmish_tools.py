"""Tournaments, levels, teams, takeovers and a seat's view of a replay."""
from support import ProgramTest
from test_network import NetworkTest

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
        again = self.tactus("tournament", game, "--ai-level", "2,1", "--seed", 6, "--seeds", 2,
                            status=2)
        self.assertIn("seed-7-a.tacreplay exists already; --overwrite", again.stderr)
        self.assertEqual(len(list((self.folder / "tournament").iterdir())), 10)

    def test_equals_play_each_seed_once_and_an_unfinished_match_has_no_winner(self):
        game = self.write("race.xml", RACE)
        result = self.result("tournament", game, "--seeds", 4, "--ticks", 30, "--tracks", "none")
        self.assertEqual((result["matches"], result["decided"]), (4, 0))
        self.assertEqual([path.name for path in self.folder.iterdir()], [game])

    def test_what_makes_no_sense_is_refused_before_any_match(self):
        for words, cause in [
                (["skirmish", "--ai-level", "hardest"], "easy (1), normal (2), hard (3)"),
                (["village", "--ai-level", "1"], "has no <computer>"),
                (["skirmish", "--ai", 2, "--ai-level", "1,2,3"], "3 levels, for only 2 seats"),
                (["skirmish", "--ai", 13], "from 2 to 12 seats"),
                (["skirmish", "--param", "teams=red,blue"], "as in 1,1,2,2"),
                (["skirmish", "--param", "teams=2,2"], "needs at least 2 teams"),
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

    def test_a_dump_tells_what_is_remembered_from_what_is_seen(self):
        self.write("script", "1 1 move units=5 x=50 y=18 queued=false\n"
                             "1 1 move units=5 x=30 y=30 queued=true\n")
        self.result("run", "skirmish", "--scenario", "fords", "--commands", "script",
                    "--ticks", 600, "--record", "m.tacreplay")
        seen = self.result("replay", "dump", "m.tacreplay", "--seat", 1)["entities"]
        mines = {e["components"]["Position"]["x"]: e.get("remembered")
                 for e in seen if e["type"] == "mine"}
        self.assertEqual(mines, {11.5: None, 22.5: None, 54.5: True})
        plain = self.tactus("replay", "dump", "m.tacreplay", "--seat", 1).stdout
        self.assertIn("as last seen", plain)

    def test_two_easy_players_finish(self):
        result = self.result("run", "skirmish", "--ai", 2, "--ai-level", "easy", "--seed", 4,
                             "--ticks", 36000)
        self.assertTrue(result["winner"])


class Takeover(NetworkTest):
    def test_remote_bots_take_over_seats_whose_workers_hold_and_patrol(self):
        self.write("script", "2 1 hold units=4,5,6,7,8 queued=false\n"
                             "2 2 patrol units=10,11,12,13,14 x=70 y=70 queued=false\n")
        left = self.result("run", "skirmish", "--scenario", "fords", "--commands", "script",
                           "--ticks", 300, "--record", "left.tacreplay")
        self.assertEqual(left["refused"], 0)
        server = self.launch("--resume", "left.tacreplay", "--at", 300, "--ticks", 2500,
                             "--pace", "strict", "--delay", 2, "--speed", "max")
        self.port = server.until("listening")["port"]
        for bot in [self.seated_bot("--ai-level", "hard"), self.seated_bot()]:
            finished = bot.finish()
            self.assertEqual((finished["ticks"], finished["desyncs"]), (2500, 0))
        finished = server.finish()
        self.assert_verifies(finished)
        entities = self.result("replay", "dump", finished["replay"])["entities"]
        orders = {e["components"]["Orders"]["order"] for e in entities if e["type"] == "worker"}
        self.assertEqual(orders & {"hold", "patrol"}, set())
        for seat in entities[:2]:
            tally = seat["components"]["Tally"]
            self.assertTrue(tally["gathered"] > 300 and tally["built"] and tally["trained"], tally)
