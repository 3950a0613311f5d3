"""Loading and describing games."""
import pickle
from pathlib import Path

import tactus
from support import BUILD, POND, PackageTest


class Games(PackageTest):
    def test_it_describes_types_fields_commands_and_events(self):
        game = self.pond
        self.assertEqual((game.name, game.tick_rate, game.min_seats, game.max_seats),
                         ("pond", 10, 2, 3))
        self.assertEqual((game.scenario, dict(game.scenarios)),
                         ("day", {"day": "In the sun.", "night": ""}))
        self.assertEqual(game.params["frogs"],
                         tactus.Param("frogs", "int", "2", (), "Seat 2's frogs."))
        self.assertEqual(list(game.types), ["world", "fly", "frog", "player"])
        self.assertEqual(list(game.types["fly"].fields), ["Position.x", "Position.y"])
        mood, ledger, gold = map(game.fields.get, ["Frog.mood", "Purse.ledger", "Purse.gold"])
        self.assertEqual((mood.kind, mood.labels, ledger.capacity, gold.send),
                         ("enum", ("calm", "cross"), 3, "owner"))
        amount, = game.commands["pay"].arguments
        self.assertEqual((amount.min, amount.max, amount.required, amount.default),
                         (1, 100, False, 1))
        jump = game.commands["jump"]
        self.assertEqual((jump.max_units, jump.unit_component, jump.input), (4, "Frog", None))
        self.assertEqual(game.commands["aim"].input, "pointer")
        self.assertNotIn("join", game.commands)
        self.assertEqual({name: (event.presentation, [(a.name, a.kind) for a in event.arguments])
                          for name, event in game.events.items()},
                         {"splash": (True, [("size", "fixed")]),
                          "ripple": (False, [("mood", "enum")])})

    def test_parameters_scenarios_and_mods_take_effect_and_survive_pickling(self):
        Path("mod.xml").write_text('<game><types><type name="newt"/></types></game>')
        game = tactus.Game(POND, params={"frogs": 5, "speed": 2**-14, "wet": False},
                           mods=["mod.xml"])
        Path("mod.xml").unlink()
        for each in game, pickle.loads(pickle.dumps(game)):
            match = each.match()
            match.step(2)
            self.assertIn("newt", each.types)
            frogs = match.table("Position.x", "Frog.wet", owner=2)
            self.assertEqual(frogs["Position.x"].tolist(), [2**-13] * 5)
            self.assertFalse(frogs["Frog.wet"].any())
        self.assertEqual(tactus.Game(POND, scenario="night").match().seats, 1)

    def test_mistakes_have_the_engines_messages(self):
        with self.assertRaisesRegex(tactus.NotFoundError, "did you mean 'zombies'"):
            tactus.Game("zombis")
        with self.assertRaisesRegex(tactus.Error, "frgos"):
            tactus.Game(POND, params={"frgos": 1})
        with self.assertRaisesRegex(tactus.UsageError, "takes from 2 to 3 seats, not 4"):
            self.pond.match(seats=4)
        Path("bad.xml").write_text('<game><types>\n<type name="a"><component class="Positon"/>'
                                   '</type>\n<type name="b"><component class="Moton"/></type>'
                                   '</types></game>')
        with self.assertRaisesRegex(tactus.ContentError,
                                    r"(?s)bad.xml:2:.*'Position'.*\^.*bad.xml:3:.*'Motion'"):
            tactus.Game("bad.xml")

    def test_a_module_serves_a_game_and_its_replay(self):
        module = BUILD / "docs/libdrift.so"
        if not module.exists():
            self.skipTest("the example module is built only with -Dtests=enabled")
        Path("game.xml").write_text(
            '<game><types><type name="leaf"><component class="Motion"/><component class="Drift"/>'
            '</type></types><scenario name="s"><spawn type="leaf"/></scenario></game>')
        with tactus.Game(".", modules=[module]).match() as match:
            match.record("m.tacreplay")
            match.step(5)
            self.assertEqual(match.table("Drift.turn_at")["Drift.turn_at"].tolist(), [41])
        tactus.Replay("m.tacreplay", modules=[module]).verify()
        with self.assertRaisesRegex(tactus.Error, "Drift"):
            tactus.Replay("m.tacreplay").verify()
