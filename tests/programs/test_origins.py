"""Matching entities by where they came from, when a change to a game shifts their ids."""
import shutil

from replay_support import ReplayTest
from support import SOURCE

GAME = """<game name="farm" seat-type="player">
  <components>
    <component name="Egg">
      <field name="mark" type="int"/><field name="friend" type="entity"/>
    </component>
    <component name="Lay"><spawn type="egg" when="tick % 40 = 10"/></component>
    <component name="Luck">
      <field name="draw" type="int"/><set field="draw" to="random(0, 1000000)" when="tick = 70"/>
    </component>
  </components>
  <types>
    <type name="player"/><type name="flag"/>
    <type name="egg"><component class="Egg"/></type>
    <type name="hen"><component class="Egg"/><component class="Lay"/></type>
  </types>
  <commands>
    <command name="buy"><spawn type="egg"/></command>
    <command name="mark">
      <units has="Egg"/><arg name="n" type="int"/><arg name="friend" type="entity" optional="true"/>
      <set field="Egg.mark" to="n"/><set field="Egg.friend" to="friend"/>
    </command>
  </commands>
  <scenario name="day" min-seats="1">
    <spawn type="hen" name="queen" owner="1"/>
    <spawn type="hen" owner="1"><component class="Egg"><mark value="1"/></component></spawn>
  </scenario>
</game>"""

# The seat is 1 and the hens are 2 and 3. They lay 4 and 5 on tick 10, and 7 and 8 on tick 50.
SCRIPT = """ticks 80
5 1 mark n=3 friend=2 units=3
20 1 buy
20 1 mark n=6 friend=5 units=6
60 1 mark n=7 friend=8 units=4,7
"""

FLAG = '<spawn type="flag"/>'
IN_SCENARIO = ('<spawn type="hen" name', FLAG + '<spawn type="hen" name')
IN_COMPONENT = ('name="Lay">', 'name="Lay"><spawn type="flag" when="tick = 10"/>')
IN_COMMAND = ('"buy">', '"buy">' + FLAG)
LUCKY = ('<type name="egg">', '<type name="egg"><component class="Luck"/>')


class Farm(ReplayTest):
    def farm(self, *replacements, name="new.xml"):
        text = GAME
        for old, new in zip(replacements[::2], replacements[1::2]):
            self.assertIn(old, text)
            text = text.replace(old, new, 1)
        return self.write(name, text)

    def record_farm(self, *replacements, name="day.tacreplay", words=(), script=SCRIPT):
        return self.record(name, "--overwrite", *words, script=script,
                           game=self.farm(*replacements, name="farm.xml"))

    def verify(self, name, game, *words, status=0):
        return self.result("replay", "verify", name, "--game", game, *words, status=status)

    def test_a_decorative_spawn_passes_and_is_the_only_difference(self):
        full = self.record_farm()
        small = self.record_farm(name="small.tacreplay", words=("--tracks", "commands"))
        for change, count, tick in (IN_SCENARIO, 1, 0), (IN_COMPONENT, 2, 10), (IN_COMMAND, 1, 20):
            game = self.farm(*change)
            for name in full, small:
                self.assert_has(self.verify(name, game), ok=True, ticks=80, id_drift=None,
                                new_entities=[{"type": "flag", "count": count, "first_tick": tick}])
            self.assert_has(self.verify(full, game, "--by-id", status=1), cause="game", ticks=tick)
        self.assertIn("80 ticks, and the only difference is 1 new entity of type flag",
                      self.tactus("replay", "verify", full, "--game", game, "--paranoid").stdout)
        self.assertNotIn("new_entities", self.verify(full, "farm.xml"))

    def test_an_entity_is_known_by_its_name_or_placement_among_others_of_its_type(self):
        name = self.record_farm()
        hen = '<spawn type="hen" owner="1"/>'
        found = self.verify(name, self.farm(IN_SCENARIO[0], hen + IN_SCENARIO[0]))
        self.assertEqual([(new["type"], new["count"]) for new in found["new_entities"]],
                         [("hen", 1), ("egg", 2)])
        queen = '<spawn type="hen" name="queen" owner="1"/>'
        swapped = self.farm(queen, "", "</scenario>", queen + "</scenario>")
        self.assert_has(self.verify(name, swapped), new_entities=[])

    def test_a_real_change_is_still_found_with_the_recorded_ids(self):
        name = self.record_farm()
        for change, expected in [
            (('to="n"', 'to="if(n = 7, 70, n)"'), {"tick": 60, "entity": 4, "actual": 70}),
            (('to="friend"', 'to="if(n = 7, @queen, friend)"'), {"expected": 8, "actual": 2}),
            (("= 10", "= 11"), {"tick": 10, "entity": 4, "field": "alive", "expected": True}),
        ]:
            found = self.verify(name, self.farm(*IN_SCENARIO, *change), status=1)
            self.assert_has(found, cause="game", id_drift=None)
            self.assert_has(found["difference"], **expected)

    def test_a_draw_that_changes_with_an_id_is_told_from_a_change_to_the_rules(self):
        name = self.record_farm(*LUCKY)
        found = self.verify(name, self.farm(*LUCKY, *IN_COMMAND), "--paranoid")
        self.assert_has(found["id_drift"], tick=70, entity=6, component="Luck")
        self.assertIn("the shifted ids alone would send this match another way",
                      self.tactus("replay", "verify", name, "--game", "new.xml").stdout)
        later = "</scenario>", '<trigger at="75"><end/></trigger></scenario>'
        found = self.verify(name, self.farm(*LUCKY, *IN_COMMAND, *later), status=1)
        self.assertEqual((found["id_drift"]["tick"], found["difference"]["tick"]), (70, 75))

    def test_a_replay_that_starts_midway_keeps_the_ids_that_it_has(self):
        self.result("replay", "cut", self.record_farm(*LUCKY), "--from", 15, "-o", "late.tacreplay")
        found = self.verify("late.tacreplay", self.farm(*LUCKY, *IN_SCENARIO, *IN_COMMAND))
        self.assertEqual(found["new_entities"], [{"type": "flag", "count": 1, "first_tick": 20}])

    def test_a_new_spawn_of_the_same_type_does_not_take_the_place_of_an_old_one(self):
        name = self.record_farm()
        shell = '<spawn type="egg" %s><component class="Egg"><mark value="99"/></component></spawn>'
        for where, when, tick in ('"buy">', "", 20), ('name="Lay">', 'when="tick = 10"', 10):
            found = self.verify(name, self.farm(where, where + shell % when))
            self.assertEqual([(new["type"], new["first_tick"]) for new in found["new_entities"]],
                             [("egg", tick)])

    def test_rerecord_gives_each_command_to_the_same_entity_even_if_it_comes_late_or_early(self):
        for laying in "= 10", "= 13", "= 7":
            name = self.record_farm()
            game = self.farm(*IN_SCENARIO, *IN_COMMAND, "= 10", laying)
            self.assert_has(self.result("replay", "rerecord", name, "--game", game), replaced=True,
                            newly_refused=0)
            self.assertEqual(self.script_of(name), [
                "5 1 mark n=3 friend=3 units=4", "20 1 buy", "20 1 mark n=6 friend=6 units=8",
                "60 1 mark n=7 friend=10 units=5,9"
            ])
            self.assertNotIn("new_entities", self.verify(name, game))

    def test_rerecord_names_a_command_whose_entity_has_no_match(self):
        game = self.farm(*IN_SCENARIO, '"buy"><spawn type="egg"/>', '"buy">' + FLAG)
        self.assert_has(
            self.result("replay", "rerecord", self.record_farm(), "--game", game, status=1),
            newly_refused=1, unmatched=1,
            unmatched_commands=["20 1 mark n=6 friend=5 units=6: entity 6 (egg) has no match"])

    def test_a_renamed_type_whose_ids_stay_keeps_its_commands(self):
        name = self.record_farm()
        game = self.write("new.xml", GAME.replace('"egg"', '"ovum"'))
        self.assert_has(self.result("replay", "rerecord", name, "--game", game), newly_refused=0)

    def test_a_sandboxs_edits_follow_their_entities(self):
        script = ("ticks 9\n1 1 edit-spawn type=egg owner=1 x=0 y=0\n"
                  "1 1 edit entity=3 field=Egg-friend index=0 value=4\n3 1 edit-remove entity=4\n"
                  "4 1 undo\n")
        name = self.record_farm(words=("--param", "sandbox=true"), script=script)
        self.assert_has(self.verify(name, self.farm(*IN_SCENARIO)), id_drift=None)


class Skirmish(ReplayTest):
    def skirmish(self, *edits):
        shutil.copytree(SOURCE / "shared/games/skirmish", self.folder / "new", dirs_exist_ok=True)
        banner = '<types><type name="banner"><component class="Position"/></type>'
        for name, old, new in ("types.xml", "<types>", banner), *edits:
            text = (self.folder / "new" / name).read_text()
            self.assertIn(old, text)
            self.write("new/" + name, text.replace(old, new, 1))
        return "new"

    def test_a_match_survives_spawns_in_its_scenario_map_component_and_command(self):
        self.result("run", "skirmish", "--scenario", "fords", "--ai", 2, "--ticks", 700, "--tracks",
                    "commands", "--record", "m.tacreplay")
        banner = '<spawn type="banner"/>'
        game = self.skirmish(
            ("game.xml", 'public-starts="true"/>', 'public-starts="true"/>' + banner),
            ("maps/fords.tmx", '<object id="2" ',
             '<object id="900" type="banner" x="9" y="9"><point/></object><object id="2" '),
            ("production.xml", '<spawn type="item">', banner + '<spawn type="item">'),
            ("commands.xml", '<spawn type="kind">', banner + '<spawn type="kind">'))
        words = "m.tacreplay", "--game", game
        found = self.result("replay", "verify", *words)
        self.assertEqual([new["type"] for new in found["new_entities"]], ["banner"])
        self.assertGreater(found["new_entities"][0]["count"], 4)
        self.assertIsNotNone(found["id_drift"])
        by_id = self.result("replay", "rerecord", *words, "--by-id", status=1)
        self.assertGreater(by_id["newly_refused"], 5)
        self.assert_has(self.result("replay", "rerecord", *words), replaced=True, newly_refused=0)


class Release(ReplayTest):
    def test_a_replay_of_1_0_survives_a_spawn_that_comes_first(self):
        shutil.copytree(SOURCE / "tests/compat/game", self.folder / "new")
        shutil.copy(SOURCE / "tests/compat/1.0/game.tacreplay", self.folder)
        text = (self.folder / "new/game.xml").read_text()
        self.write("new/game.xml", text.replace("<types>", '<types><type name="flag"/>').replace(
            '<spawn type="keeper"', FLAG + '<spawn type="keeper"'))
        words = "game.tacreplay", "--game", "new", "--mod", "new/add-on.xml"
        # Travel has a new revision, so that is a difference with or without the flag.
        plain = self.result("replay", "verify", *words[:2], SOURCE / "tests/compat/game",
                            *words[3:], status=1)
        self.assert_has(self.result("replay", "verify", *words, status=1),
                        difference=plain["difference"],
                        new_entities=[{"type": "flag", "count": 1, "first_tick": 0}])
        self.result("replay", "rerecord", *words, "--by-id", status=1)
        self.assert_has(self.result("replay", "rerecord", *words), replaced=True, newly_refused=0)
