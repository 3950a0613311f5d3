"""tactus.gym, the manual's section on learning, and the example that learns."""
import contextlib
import gc
import io
import re
import subprocess
import sys
import warnings
from unittest import mock

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import tactus
import tactus.gym
from support import POND, SOURCE, PackageTest

SHORT = {"seats": ["agent", "random"], "max_ticks": 25}


class Gym(PackageTest):
    def assert_same(self, first, second):
        if isinstance(first, dict):
            for name, value in first.items():
                self.assert_same(value, second[name])
        elif isinstance(first, np.ndarray) and first.dtype == object:
            for one, other in zip(first, second, strict=True):
                self.assert_same(one, other)
        else:
            np.testing.assert_array_equal(first, second)

    def test_gymnasiums_checker_passes_with_no_warning(self):
        specs = [f"tactus/{name}-v0" for name in ("Skirmish", "Arena", "Duel")]
        specs.append(gymnasium.envs.registration.EnvSpec("Pond-v0", tactus.gym.Env,
                                                         kwargs={"game": POND}))
        for spec in specs:
            with self.subTest(spec), warnings.catch_warnings(action="error"):
                check_env(gymnasium.make(spec).unwrapped)
                envs = gymnasium.make_vec(spec, 2)
                self.assertIn(envs.reset(seed=1)[0], envs.observation_space)
                self.assertIn(envs.step(envs.action_space.sample())[0], envs.observation_space)

    def test_the_vector_does_what_gymnasiums_own_does_with_single_ones(self):
        for mode in AutoresetMode:
            with self.subTest(mode):
                ours = gymnasium.make_vec("tactus/Duel-v0", 3, autoreset_mode=mode, threads=2,
                                          **SHORT)
                self.assertIsInstance(ours, tactus.gym.VectorEnv)
                theirs = gymnasium.make_vec("tactus/Duel-v0", 3, "sync", {"autoreset_mode": mode},
                                            **SHORT)
                both = ours, theirs
                self.assert_same(*(envs.reset(seed=4)[0] for envs in both))
                endings = 0
                for step in range(70):
                    actions = ours.batch.sample()[:, 0].copy()
                    results = [envs.step(actions) for envs in both]
                    for first, second in zip(*results):
                        self.assert_same(first, second)
                    self.assertEqual("final_obs" in results[0][4], "final_obs" in results[1][4])
                    ended = results[0][2] | results[0][3]
                    endings += ended.sum()
                    if mode is AutoresetMode.DISABLED and ended.any():
                        self.assertRaises(gymnasium.error.ResetNeeded, ours.step, actions)
                        self.assert_same(*(envs.reset(options={"reset_mask": ended})[0]
                                           for envs in both))
                    if step == 10:
                        self.assert_same(*(envs.reset(seed=[None, 8, 9], options={
                            "reset_mask": np.array([True, True, False])})[0] for envs in both))
                    np.testing.assert_array_equal(ours.action_masks(), theirs.call("action_masks"))
                self.assertEqual(endings, 6)

    def test_an_observation_of_the_vector_never_changes_while_anything_holds_it(self):
        envs = gymnasium.make_vec("tactus/Duel-v0", 3, threads=2, **SHORT)
        envs.reset(seed=1)
        holders = [lambda part: part, lambda part: part[1:].T, memoryview,
                   lambda part: np.lib.stride_tricks.as_strided(part)]
        kept, addresses = [], []
        for step in range(60):
            observations = envs.step(envs.batch.sample())[0]
            for name, part in observations.items():
                np.testing.assert_array_equal(part, envs.batch.observations[name][:, 0])
                self.assertTrue(part.flags.c_contiguous)
                self.assertRaises(ValueError, part.setflags, write=True)
            addresses.append(observations["board"].ctypes.data)
            if step < 32 and step % 4 == 0:
                held = holders[step // 8](observations["board" if step % 8 else "globals"])
                kept.append((held, np.array(held)))
        self.assertLessEqual(len(set(addresses[40:])), 3)
        envs.close()
        del envs, observations
        gc.collect()
        for held, before in kept:
            np.testing.assert_array_equal(held, before)

    def test_writable_observations_suit_a_wrapper_that_works_in_place(self):
        envs = gymnasium.wrappers.vector.FilterObservation(
            gymnasium.make_vec("tactus/Duel-v0", 2, writable=True), ["board", "globals"])
        envs.reset(seed=1)[0]["board"].fill(7)
        self.assertIn(envs.step(envs.action_space.sample())[0], envs.observation_space)
        self.assertRaises(tactus.UsageError, tactus.gym.VectorEnv, "duel", copy=False,
                          writable=True)

    def test_the_vector_takes_gymnasiums_limit_of_steps(self):
        envs = gymnasium.make_vec("tactus/Arena-v0", 1, max_episode_steps=3)
        envs.reset(seed=1)
        self.assertEqual([envs.step(envs.batch.sample())[3][0] for _ in range(4)],
                         [False, False, True, False])

    def test_a_vector_is_collected_quietly_and_spares_a_batch_that_is_held(self):
        with mock.patch("sys.unraisablehook") as hook:
            self.assertRaises(tactus.NotFoundError, tactus.gym.VectorEnv, "missing")
            batch = tactus.gym.VectorEnv("duel").batch
            gc.collect()
        hook.assert_not_called()
        self.assertFalse(batch.closed)

    def test_a_sample_under_the_mask_is_allowed(self):
        env = gymnasium.make("tactus/Arena-v0", params={"goal": 1})
        _, info = env.reset(seed=1)
        terminated = False
        while not terminated:
            _, reward, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
            self.assertEqual(info["refused"], 0)
        self.assertEqual(reward, 5 * info["outcome"])
        self.assertRaises(gymnasium.error.ResetNeeded, env.step, env.action_space.sample())

    def test_agents_leave_the_parallel_one_as_they_end(self):
        with open("race.xml", "w") as file:
            file.write("""<game seat-type="player" defeated="owner = 2 and tick >= 8">
              <types><type name="player"/></types><scenario name="s" min-seats="3"/>
              <commands><command name="win"><require test="tick > 8"/><end winner="owner"/>
              </command></commands></game>""")
        env = tactus.gym.ParallelEnv("race.xml")
        observations, infos = env.reset(seed=1)
        self.assertEqual(env.agents, ["seat_1", "seat_2", "seat_3"])
        for agent in env.agents:
            self.assertIn(observations[agent], env.observation_space(agent))
            self.assertIs(env.action_space(agent), env.action_space(agent))
        self.assertRaises(tactus.NotFoundError, env.step, {"seat_9": [0]})
        self.assertRaises(tactus.UsageError, env.step, {"seat_1": [0, 0]})
        self.assertRaises(tactus.UsageError, env.step, {"seat_1": [2]})
        self.assertEqual(env.step({})[4]["seat_1"]["action_mask"][0].tolist(), [1, 0])
        self.assertEqual(env.step({})[1:3], ({"seat_1": 0, "seat_2": -1, "seat_3": 0},
                                             {"seat_1": False, "seat_2": True, "seat_3": False}))
        self.assertEqual(env.batch.masks["seat"][0, 0, 0].tolist(), [True, True])
        self.assertEqual((env.agents, env.num_agents, env.max_num_agents),
                         (["seat_1", "seat_3"], 2, 3))
        self.assertEqual(env.step({"seat_3": np.ones(1, np.uint64)})[1],
                         {"seat_1": -1, "seat_3": 1})
        self.assertEqual(env.agents, [])
        self.assertRaises(gymnasium.error.ResetNeeded, env.step, {})

    def test_bad_arguments_raise(self):
        self.assertRaises(tactus.UsageError, tactus.gym.Env, "duel", seats=["agent", "agent"])
        self.assertRaises(tactus.UsageError, tactus.gym.Env, "duel", render_mode="human")
        self.assertRaises(tactus.UsageError, tactus.gym.Env, self.pond, scenario="day")
        envs = tactus.gym.VectorEnv("duel", 2)
        self.assertRaises(gymnasium.error.ResetNeeded, envs.step, envs.action_space.sample())
        self.assertRaises(tactus.UsageError, envs.reset, seed=[1])
        self.assertRaises(tactus.UsageError, envs.reset, options={"reset_mask": [1, 0]})
        envs.reset()
        self.assertRaises(TypeError, envs.step, None)
        self.assertRaises(tactus.UsageError, envs.step, np.full((2, 256), 86))
        envs.close()
        self.assertRaises(tactus.ClosedError, envs.step, envs.action_space.sample())

    def test_the_manuals_examples_run_and_print_what_they_say(self):
        page = (SOURCE / "docs/python.md").read_text(encoding="utf-8")
        examples = re.findall(r"```python\n(.*?)```", page.split("\n## Learning")[1], re.S)
        self.assertGreaterEqual(len(examples), 4)
        names = {}
        for example in examples:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(example, names)
            for line in re.findall(r"print\(.*\) +# (.*)", example):
                self.assertIn(line, printed.getvalue().splitlines())

    def test_the_example_learns_to_beat_a_random_player(self):
        example = SOURCE / "docs/examples/learn/learn.py"
        output = subprocess.run([sys.executable, example, "m.tacreplay"], check=True,
                                stdout=subprocess.PIPE, encoding="utf-8").stdout
        before, after = map(int, re.findall(r"won (\d+),", output))
        self.assertLess(before, 10)
        self.assertGreater(after, 80)
        manual = (SOURCE / "docs/python.md").read_text(encoding="utf-8")
        self.assertIn(re.search("after: .*", output)[0], manual)
        self.run_tactus("replay", "verify", "m.tacreplay")
