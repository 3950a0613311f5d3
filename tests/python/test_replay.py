"""Recording and reading replays."""
import random
from pathlib import Path

import pandas

import tactus
from support import POND, PackageTest, listed


class Replays(PackageTest):
    def record(self, path="m.tacreplay", **options):
        """Records 300 ticks, with commands on ticks 3 and 300, and returns the last hash."""
        with self.pond.match(seed=9) as match:
            match.record(path, names={2: "Ada"}, **options)
            match.step(2)
            match.give(1, "jump", units=3, to=(100, 2.5), mood="cross")
            match.give(2, "pay", amount=50)
            match.step(297)
            match.give(2, "jump", units=[4, 5], to=(0, 1))
            match.give(2, "win")
            match.step()
            return match.hash

    def test_a_recording_verifies_here_and_in_the_program(self):
        expected = self.record()
        with tactus.Replay("m.tacreplay") as replay:
            replay.verify()
            self.assertEqual((replay.seed, replay.names, replay.last_tick, replay.complete),
                             (9, {1: "", 2: "Ada"}, 300, True))
            self.assertEqual((replay.hash(), replay.winner, replay.info()["refused"]),
                             (expected, 2, 1))
            with self.assertRaisesRegex(tactus.DifferentError, "Position.x"):
                replay.verify(game=tactus.Game(POND, params={"speed": 1}))
        self.assertEqual(self.run_tactus("replay", "verify", "m.tacreplay")["hash"], expected)
        self.assertRaisesRegex(tactus.UsageError, "m.tacreplay", self.record)

    def test_it_seeks_and_gives_tables_with_or_without_a_state_track(self):
        for commands_only in False, True:
            self.record(overwrite=True, commands_only=commands_only)
            replay = tactus.Replay("m.tacreplay")
            views = [replay.view(tick) for tick in (200, 2, 3)]
            self.assertEqual([view.entity("kermit")["Position.x"] for view in views],
                             [199, 1, 100.5])
            self.assertEqual(replay.view(5, seat=1).seat_entity(2)["Purse.gold"], 0)

            path = pandas.DataFrame(replay.table("Position.x", owner=1, first=4, every=7))
            self.assertEqual(path["tick"].tolist(), list(range(4, 301, 7)))
            self.assertTrue((path["Position.x"] == 99 + path["tick"] / 2).all())
            self.assertEqual(len(replay.table()["id"]), 6 * 301)
            self.assertEqual(listed(replay.table("Purse.gold", seat=2, last=0), "Purse.gold"),
                             [(0,), (10,)])

            self.assertEqual(listed(replay.events("ripple"), "tick", "sender", "mood"),
                             [(3, 3, "cross"), (300, 4, "calm"), (300, 5, "calm")])
            self.assertEqual(listed(replay.events(shown=True, last=299), "tick", "event", "size"),
                             [(3, "splash", 2.5)])

    def test_commands_have_a_column_for_each_argument(self):
        self.record()
        replay = tactus.Replay("m.tacreplay")
        commands = replay.commands()
        self.assertEqual(listed(commands, "tick", "seat", "command", "verdict", "mood"),
                         [(3, 1, "jump", "accepted", "cross"), (3, 2, "pay", "condition", None),
                          (300, 2, "jump", "accepted", "calm"), (300, 2, "win", "accepted", None)])
        frame = pandas.DataFrame(commands)
        self.assertEqual(frame["amount"].fillna(-1).tolist(), [-1, 50, -1, -1])
        self.assertEqual([units.tolist() for units in frame["units"]], [[3], [], [4, 5], []])
        self.assertEqual(replay.commands("pay")["amount"].dtype, "int32")
        self.assertEqual(list(pandas.DataFrame(replay.commands("hatch")))[-2:], ["units", "amount"])

    def test_a_resumed_match_goes_on_as_the_recording_did(self):
        self.record()
        with tactus.Replay("m.tacreplay") as replay:
            match, expected = replay.resume(100), replay.hash(110)
            with self.assertRaisesRegex(tactus.Error, "m.tacreplay.*300"):
                replay.view(301)
        match.record("later.tacreplay")
        match.step(10)
        self.assertEqual(match.hash, expected)
        match.close()
        later = tactus.Replay("later.tacreplay")
        later.verify()
        self.assertEqual(sorted(set(later.table()["tick"])), list(range(100, 111)))

    def test_damage_raises_or_gives_the_recorded_values(self):
        self.record()
        whole = Path("m.tacreplay").read_bytes()
        uses = [lambda replay: replay.verify(), lambda replay: replay.hash(300),
                lambda replay: listed(replay.table("Frog.luck", last=300, every=50), "Frog.luck"),
                lambda replay: listed(replay.commands(last=300), "command"),
                lambda replay: listed(replay.events(first=290, last=300), "event"),
                lambda replay: replay.resume(299).hash]
        expected = [use(tactus.Replay("m.tacreplay")) for use in uses]
        generator, raised = random.Random(1), 0
        for attempt in range(24):
            damaged = bytearray(whole)
            place = generator.randrange(len(whole))
            damaged[place] ^= 1 << generator.randrange(8)
            Path("bad.tacreplay").write_bytes(damaged if attempt % 4 else whole[:place])
            for use, result in zip(uses, expected):
                try:
                    with tactus.Replay("bad.tacreplay") as replay:
                        self.assertEqual(use(replay), result, f"attempt {attempt}")
                except tactus.Error as error:
                    self.assertIn("bad.tacreplay", str(error))
                    raised += 1
        self.assertGreater(raised, 24)
        self.assertRaises(tactus.MalformedError, tactus.Replay, POND)
