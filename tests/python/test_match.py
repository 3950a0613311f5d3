"""Local matches, and their views."""
import gc
import logging
import os
import threading
from pathlib import Path

import numpy as np

import tactus
from support import POND, PackageTest, listed


class Matches(PackageTest):
    def test_each_shipped_game_has_the_hash_of_tactus_run(self):
        self.assertIn("skirmish", tactus.shipped_games())
        for name in tactus.shipped_games():
            with self.subTest(name), tactus.Game(name).match(seed=7, computers=[1, 2]) as match:
                match.step(40)
                expected = self.run_tactus("run", name, "--seed", 7, "--ai", 2, "--ticks", 40)
                self.assertEqual((match.tick, match.hash), (expected["ticks"], expected["hash"]))

    def test_commands_and_inputs_give_the_hash_of_the_same_script(self):
        Path("script").write_text(
            "1 1 jump to=0.1,-7.00002 mood=cross onto=@snack after=fly units=@kermit\n"
            "1 2 jump to=3,4 units=4,5\n2 1 lean value=-0.25\n2 1 croak down=true\n"
            "2 1 aim x=1 y=2\n2 2 pay amount=3\n3 1 pay\n")
        match = self.pond.match(threads=2)
        match.give(1, "jump", units="kermit", to=(0.1, -7.00002), mood="cross", onto="@snack",
                   after="fly")
        match.give(2, "jump", units=np.array([4, 5]), to_x=np.float32(3), to_y=4, onto=None)
        self.assertEqual(match.step(), [])
        for name, value in ("lean", -0.25), ("croak", True), ("aim", (1, 2)):
            match.set_input(1, name, value)
        match.give(2, "pay", amount=np.int64(3))
        match.step()
        match.give(1, "pay")
        match.step(3)
        expected = self.run_tactus("run", POND, "--commands", "script", "--ticks", 5)
        self.assertEqual((match.hash, expected["refused"]), (expected["hash"], 0))

    def test_refusals_are_reported_for_ones_own_commands(self):
        match = self.pond.match(computers=[2])
        match.give(2, "pay", amount=11)
        match.give(1, "pay", amount=2)
        match.give(1, "fly-off", units=match.view().entities("frog", owner=2))
        theirs, dear = match.step(20)
        self.assertEqual(dear, tactus.Refusal(1, 2, "pay", (), {"amount": 11}, "not enough gold"))
        self.assertEqual((theirs.command, theirs.units), ("fly-off", (4, 5)))

    def test_a_command_that_no_state_could_make_right_raises(self):
        match = self.pond.match()
        for error, message, seat, command, arguments in [
                (tactus.NotFoundError, "did you mean 'jump'", 1, "jmup", {}),
                (tactus.NotFoundError, "did you mean 'amount'", 1, "pay", {"amont": 1}),
                (tactus.NotFoundError, "mean 'cross'", 1, "jump", {"to": (0, 0), "mood": "cros"}),
                (tactus.NotFoundError, "did you mean 'kermit'", 1, "fly-off", {"units": "kermet"}),
                (tactus.UsageError, "needs the argument 'to_y'", 1, "jump", {"to_x": 1}),
                (tactus.UsageError, "twice", 1, "jump", {"to_x": 1, "to": (1, 2)}),
                (tactus.UsageError, "to 32768, not nan", 1, "jump", {"to": (0, float("nan"))}),
                (tactus.UsageError, "takes no units", 1, "pay", {"units": [3]}),
                (tactus.UsageError, "from 1 to 2, not 3", 3, "pay", {}),
                (TypeError, "an integer, not float", 1, "pay", {"amount": 1.5})]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                match.give(seat, command, **arguments)

    def test_it_ends_with_a_winner(self):
        match = self.pond.match()
        match.give(2, "win")
        match.step(9)
        self.assertEqual((match.tick, match.ended, match.winner, match.view().winner),
                         (1, True, 2, 2))
        with self.assertRaisesRegex(tactus.UsageError, "has ended"):
            match.step()

    def test_it_stops_where_the_game_waits_for_its_player(self):
        match = self.manuals_game("waiting.md").match(seats=2, computers={2: "wise"})
        match.step(100)
        self.assertEqual((match.tick, match.waiting), (1, True))
        match.give(1, "take", stones=1)
        match.step(100)
        self.assertEqual((match.view().world["Table.stones"], match.waiting), (8, True))
        match.remove_computer(2)
        match.give(1, "take", stones=1)
        match.step(100)
        self.assertEqual(match.view().world["Table.turn"], 2)

    def test_a_copy_and_a_restored_match_go_on_alike_and_apart(self):
        match = self.pond.match(seed=5)
        match.step(3)
        match.give(1, "hatch", amount=2)
        copy, restored = match.copy(), self.pond.match(seed=6, seats=3)
        restored.restore(match)
        copy.step(4)
        restored.step(4)
        self.assertEqual(match.tick, 3)
        match.step(4)
        self.assertEqual([(copy.hash, copy.seed), (restored.hash, restored.seed)],
                         [(match.hash, 5)] * 2)
        self.assertEqual(len(restored.view().entities("frog")), 5)
        with self.assertRaisesRegex(tactus.UsageError, "same Game"):
            restored.restore(tactus.Game(POND).match())

    def test_events_are_those_of_the_whole_last_step(self):
        match = self.pond.match(events=True)
        match.give(1, "jump", units=3, to=(0, 1.5), mood="cross")
        match.step(3)
        self.assertCountEqual(listed(match.events(), "tick", "event", "sender"),
                              [(1, "splash", 3), (1, "ripple", 3)])
        self.assertEqual(listed(match.events("ripple"), "mood"), [("cross",)])
        match.give(1, "jump", units=3, to=(0, 2.5))
        match.step()
        self.assertEqual(listed(match.events("splash"), "tick", "size"), [(4, 2.5)])
        self.assertEqual(listed(match.view(2).events(), "event", "size"), [("splash", 2.5)])

    def test_logs_and_failed_asserts_are_logged(self):
        match = self.pond.match()
        match.give(1, "pay", amount=10)
        with self.assertLogs("tactus", logging.INFO) as logs:
            match.step()
        self.assertRegex("\n".join(logs.output), r"INFO.*paid 10\nWARNING.*Purse.gold > 0")

    def test_a_second_thread_is_turned_away_and_a_closed_match_raises(self):
        match, raised = self.pond.match(), []

        def intrude():
            for use in match.step, match.close:
                try:
                    use()
                except tactus.BusyError:
                    raised.append(use.__name__)

        def units_read_within_the_call():
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join()
            yield 3

        match.give(1, "fly-off", units=units_read_within_the_call())
        self.assertEqual(raised, ["step", "close"])
        match.close()
        match.close()
        self.assertRaisesRegex(tactus.ClosedError, "the match is closed", match.step)

    def test_a_recording_survives_a_fork_and_a_change_of_folder(self):
        match = self.pond.match()
        match.record("m.tacreplay")
        if not (child := os.fork()):
            try:
                self.assertRaises(tactus.BusyError, match.step)
                del match
                os._exit(0)
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        match.step(2)
        self.assertFalse(Path("m.tacreplay").exists())
        Path("elsewhere").mkdir()
        os.chdir("elsewhere")
        del match
        self.assertEqual(tactus.Replay("../m.tacreplay").last_tick, 2)


class Views(PackageTest):
    def test_values_come_as_python_has_them_or_raw(self):
        match = self.pond.match()
        match.give(1, "jump", units=3, to=(1, -2.25), mood="cross", onto=6, after="fly")
        match.give(2, "fly-off", units=4)
        for amount in 2, 3:
            match.give(2, "pay", amount=amount)
        match.step()
        view = match.view()
        for field, expected in {
                "id": [3, 0, 5], "owner": [1, 0, 2], "Position.x": [1.5, 0, 0.5],
                "Frog.mood": ["cross", "calm", "calm"], "Frog.wet": [True, False, True],
                "Frog.legs": [4] * 3, "Frog.call": ["ribbit"] * 3, "Frog.friend": [6, 0, 0],
                "Frog.prey": ["fly", None, None]}.items():
            self.assertEqual(view.column("frog", field).tolist(), expected, field)
            if "." in field:
                self.assertEqual(view.entity("kermit")[field], expected[0], field)
                self.assertEqual(view.table(field, types="frog")[field].tolist(), expected[::2])
        self.assertEqual(view.column("frog", "Position.y", raw=True)[0], -2.25 * tactus.ONE)
        self.assertEqual(view.column("player", "Purse.ledger").tolist(), [[0, 0, 0], [2, 3, 0]])
        self.assertEqual(view.lengths("player", "Purse.ledger").tolist(), [0, 2])
        self.assertEqual(view.seat_entity(2)["Purse.ledger"].tolist(), [2, 3])
        self.assertEqual([row["Purse.ledger"].tolist()
                          for row in tactus.rows(view.table("Purse.ledger"))], [[], [2, 3]])
        self.assertEqual(listed(view.table("Position.x"), "id", "type", "owner"),
                         [(6, "fly", 0), (3, "frog", 1), (5, "frog", 2)])
        self.assertEqual(listed(view.table("Weather.age"), "type", "Weather.age"), [("world", 1)])
        self.assertEqual((4 in view, 5 in view, "Frog" in view.entity(6)), (False, True, False))
        self.assertEqual((view.entity(3).name, view.entities(owner=0)), ("kermit", [6]))
        with self.assertRaisesRegex(tactus.UsageError, "no type has Purse.gold and Position.x"):
            view.table("Purse.gold", "Position.x")

    def test_a_seat_sees_its_own_secrets_and_remembers_what_fog_hides(self):
        match = self.pond.match()
        self.assertEqual([match.view(seat).column("player", "Purse.gold").tolist()
                          for seat in (1, 2, None)], [[10, 0], [0, 10], [10, 10]])
        match = self.manuals_game("fog.md").match()
        fort = match.view().entity("fort")
        self.assertEqual(match.view(1).entities("fort"), [])
        match.step(26)
        self.assertEqual(match.view(1).remembered.tolist(), [fort.id])

    def test_an_array_is_not_a_copy_and_keeps_its_tick_whatever_happens(self):
        match = tactus.Game(POND).match()
        match.step()
        view = match.view()
        kept = view.column("frog", "Position.x", raw=True)[1:]
        self.assertTrue(np.shares_memory(kept, view.column("frog", "Position.x", raw=True)))
        with self.assertRaises(ValueError):
            kept.flags.writeable = True
        del view
        for _ in range(3):
            match.give(1, "hatch", amount=5000)
            match.step()
            match.view()
        match.close()
        del match
        gc.collect()
        self.assertEqual(kept.tolist(), [tactus.ONE // 2] * 2)

    def test_the_memory_of_a_view_that_nothing_holds_is_used_again(self):
        match = self.pond.match()
        first = match.view().column("frog", "id").ctypes.data
        blocker = self.pond.match().view()
        self.assertEqual(match.view().column("frog", "id").ctypes.data, first)
        self.assertNotEqual(blocker.column("frog", "id").ctypes.data, first)

    def test_a_finalizer_in_a_cycle_gets_exceptions_and_not_freed_memory(self):
        outcomes = []

        class Holder:
            def __del__(self):
                for use in self.game.match, self.match.step, self.view.entities:
                    try:
                        use()
                    except tactus.ClosedError:
                        outcomes.append("closed")
                    else:
                        outcomes.append("worked")
                outcomes.append(self.ids.tolist())

        holder = Holder()
        holder.itself, holder.game = holder, tactus.Game(POND)
        holder.match = tactus.Game(POND).match()
        holder.view, holder.ids = holder.match.view(), holder.match.view().column("frog", "id")
        del holder
        gc.collect()
        self.assertEqual(outcomes, ["closed"] * 3 + [[3, 4, 5]])
