"""Batches and coders, which need no Gymnasium."""
import gc
import pickle
import random
import re
from pathlib import Path

import numpy as np

import tactus
from support import PATIENCE_SECONDS, POND, SOURCE, PackageTest
from test_junk import JUNK


class Environments(PackageTest):
    duel = tactus.Environment("duel")

    def test_the_arrays_are_shaped_and_named_as_declared(self):
        batch = self.duel.batch(3, ["agent", "agent"])
        board, channels = batch.observations["board"], self.duel.parts["board"].channels
        self.assertEqual((board.shape, board.dtype), ((3, 2, 16, 16, 17), np.float32))
        for agent, corner in enumerate([[[1, 1], [2, 2]], [[13, 13], [14, 14]]]):
            own = board[2, agent, ..., channels.index("own")]
            self.assertEqual(np.argwhere(own).tolist(), corner)
        names = np.array(self.duel.groups["jobs"].choices)
        self.assertEqual(names[batch.masks["jobs"][0, 0, 17, :13].nonzero()].tolist(), [
            "nothing", "step way=north", "step way=east", "step way=south", "harvest way=west"])
        self.assertRaises(ValueError, board.fill, 1)

        actions = np.zeros((3, 2, 256), int)
        actions[1, 0, 17] = names.tolist().index("step way=south")
        actions[2, 0, 17] = names.tolist().index("step way=west")
        batch.step(actions)
        self.assertEqual(batch.refused.tolist(), [[0, 0], [0, 0], [1, 0]])
        self.assertEqual(board[:, 1, 1, 1, channels.index("job=moving")].tolist(), [0, 1, 0])
        self.assertEqual(batch.view(1).entity(9)["Task.job"], "moving")

    def test_an_episode_is_saved_as_a_replay_that_verifies(self):
        batch = self.duel.batch(2, ["computer:hard", "agent"], threads=2)
        while not batch.terminated[1, 0]:
            batch.step(batch.sample())
        self.assertEqual((batch.outcomes[1, 0], batch.agent_seats), (-1, (2,)))
        last = batch.hash(1)
        batch.step()
        batch.record("lost.tacreplay", 1, previous=True)
        self.assertRaises(tactus.UsageError, batch.record, "lost.tacreplay")
        self.run_tactus("replay", "verify", "lost.tacreplay")
        self.assertEqual(self.run_tactus("replay", "info", "lost.tacreplay")["hash"], last)

    def test_a_seed_decides_a_world(self):
        batch, other = self.duel.batch(3, ["agent", "random"], seed=7), pickle.loads(
            pickle.dumps(self.duel)).batch(2, ["agent", "random"])
        other.reset([0, 9], [False, True])
        for _ in range(60):
            batch.step(batch.sample())
            other.step(other.sample()[:, 0].astype(np.uint8))
        self.assertEqual([other.hash(1) == batch.hash(n) for n in range(3)], [False, False, True])

    def test_a_coder_plays_a_match_as_the_batch_does(self):
        for environment in (self.duel, tactus.Environment("arena"), tactus.Environment("skirmish"),
                            tactus.Environment(POND)):
            with self.subTest(environment):
                batch = environment.batch(1, ["agent", "idle"])
                batch.record("start.tacreplay", overwrite=True)
                match = environment.game.match(seed=tactus.Replay("start.tacreplay").seed, seats=2)
                coder = environment.coder(1)
                for _ in range(12):
                    coder.observe(match.view(1))
                    np.testing.assert_array_equal(coder.flat_observation,
                                                  batch.flat_observations[0, 0])
                    np.testing.assert_array_equal(coder.flat_mask, batch.flat_masks[0, 0])
                    self.assertEqual(coder.act(batch.sample()[0, 0], match), 0)
                    batch.step()
                    match.step(environment.frame_skip)
                self.assertEqual(match.hash, batch.hash())

    def test_a_coder_plays_on_a_server(self):
        server = self.serve("skirmish", "--ai", 1, "--ticks", 40, "--pace", "strict", "--speed",
                            "max", "--timeout", 3600)
        with tactus.Client(server, record="live.tacreplay", timeout=PATIENCE_SECONDS) as client:
            client.step(timeout=PATIENCE_SECONDS)
            environment = tactus.Environment(client.game)
            coder = environment.coder(client.seat)
            move = environment.groups["orders"].choices.index("move bearing=0 queued=false")
            while not client.ended:
                coder.observe(client.view())
                self.assertEqual(coder.observation["own"][:, 0].sum(), 6)
                self.assertFalse(coder.observation["rivals"].any())
                coder.act(move * coder.mask["orders"][:, move], client)
                client.step(10, timeout=PATIENCE_SECONDS)
        self.assertGreaterEqual(tactus.Replay("live.tacreplay").commands("move")["seat"].tolist()
                                .count(coder.seat), 5)

    def test_a_declaration_may_be_a_file_or_a_default(self):
        default = tactus.Environment(POND)
        Path("env.xml").write_text(default.default_xml)
        copy = pickle.loads(pickle.dumps(tactus.Environment(self.pond, "env.xml")))
        self.assertEqual((copy.parts, copy.groups, copy.default_xml),
                         (default.parts, default.groups, None))
        Path("env.xml").write_text("<environment>\n<globals name='g'><feature name='f' value='x'/>"
                                   "</globals></environment>")
        with self.assertRaisesRegex(tactus.ContentError, "^env.xml:2:44: "):
            tactus.Environment(POND, "env.xml")
        self.assertRaises(tactus.NotFoundError, tactus.Environment, POND, "missing.xml")
        Path("other.xml").write_text('<game name="arena"/>')
        with self.assertLogs("tactus", "WARNING"):
            self.assertIsNotNone(tactus.Environment("other.xml").default_xml)

    def test_every_game_in_the_manual_has_an_environment(self):
        games = [game for page in SOURCE.glob("docs/*.md") for game in re.findall(
            r"```xml\n(<game (?:(?!```).)*</game>)\n```", page.read_text(encoding="utf-8"), re.S)
            if "<map " not in game and "<include " not in game]
        self.assertGreater(len(games), 20)
        for game in games:
            with self.subTest(game.splitlines()[0]):
                Path("game.xml").write_text(game.replace('"duel"', '"bout"', 1), encoding="utf-8")
                with tactus.Environment("game.xml").batch() as batch:
                    for _ in range(3):
                        batch.step(batch.sample())

    def test_bad_actions_raise_or_do_nothing(self):
        batch = self.duel.batch(1, ["agent", "idle"])
        for bad in np.full((1, 256), 86), np.full((1, 256), -1), np.full((1, 256), 2**32 + 1), [0]:
            self.assertRaises(tactus.UsageError, batch.step, bad)
        self.assertRaises(TypeError, batch.step, np.zeros((1, 256)))
        self.assertEqual(batch.view().tick, 0)
        batch.actions[:] = -2**31
        batch.step()
        self.assertEqual(batch.refused.tolist(), [[2]])
        self.assertRaises(tactus.UsageError, self.duel.batch, 1, ["agent", "computer:grand"])
        self.assertRaises(tactus.UsageError, self.duel.coder(1).observe, self.pond.match().view())
        self.assertRaises(tactus.UsageError, self.duel.coder(1).observe, batch.view(0, 2))

    def test_the_arrays_outlive_the_batch(self):
        batch = tactus.Environment("duel").batch()
        board = batch.observations["board"]
        before = board.copy()
        batch.close()
        self.assertRaises(tactus.ClosedError, batch.step)
        del batch
        gc.collect()
        np.testing.assert_array_equal(board, before)

    def test_junk_raises_and_never_crashes(self):
        batch, coder, match = self.duel.batch(2), self.duel.coder(1), self.duel.game.match()
        calls = [(tactus.Environment, [self.pond, None]), (tactus.Batch, [self.duel, 1, None]),
                 (tactus.Coder, [self.duel, 1]), (batch.step, [None]), (batch.reset, [1, None]),
                 (batch.view, [0, 1]), (batch.hash, [0]), (batch.record, ["out", 0]),
                 (coder.observe, [match.view()]), (coder.act, [[0] * 256, match]),
                 (lambda seed, ticks: self.duel.batch(seed=seed, max_ticks=ticks), [1, 1])]
        for function, good in calls:
            for place in range(len(good)):
                for junk in random.Random(place).sample(JUNK, 20):
                    try:
                        function(*good[:place], junk, *good[place + 1:])
                    except (tactus.Error, TypeError):
                        pass
        batch.step(batch.sample())
        self.assertGreater(batch.view().tick, 0)
