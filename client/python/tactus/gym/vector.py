"""Many worlds with one agent each."""
from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from .._checks import INT_MAX, AnyPath, flag, integer, wrong_type
from .._values import Array
from ..env import Batch
from ..errors import UsageError
from . import _shared
from ._shared import AnyGame, Observation
from ._snapshots import Snapshots


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Array, Array]):
    """A Gymnasium vector environment, whose step is one call of the engine.

    World n plays the episodes that an Env would with the seed `seed` + n. The infos have `outcome`
    and `refused`, and `action_masks` gives the masks.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}
    batch: Batch  #: it gives views, samples allowed actions and records episodes

    def __init__(self, game: AnyGame, num_envs: int = 1, *, declaration: AnyPath | None = None,
                 seats: Iterable[str] | None = None, max_ticks: int | None = None, threads: int = 1,
                 autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, copy: bool = True,
                 writable: bool = False, max_episode_steps: int | None = None,
                 render_mode: str | None = None, **options: Any) -> None:
        """The arguments are those of Game, Environment and Environment.batch.

        Observations are read-only arrays that never change. With `writable` they are ordinary
        copies, which is slower. With `copy=False`, observations and masks are the batch's own
        read-only arrays, which the next step overwrites. `max_episode_steps` is Gymnasium's way to
        shorten an episode.
        """
        self._mode, self._copies = AutoresetMode(autoreset_mode), flag(copy, "copy")
        self._is_writable = flag(writable, "writable")
        if self._is_writable and not self._copies:
            raise UsageError("observations can be writable only if they are copies")
        self.metadata = {**self.metadata, "autoreset_mode": self._mode}
        environment = _shared.load(game, declaration, render_mode, options)
        if max_episode_steps is not None:
            steps = integer(max_episode_steps, "max_episode_steps", 1, INT_MAX)
            max_ticks = min(environment.max_ticks if max_ticks is None else
                            integer(max_ticks, "max_ticks"), steps * environment.frame_skip)
        batch = self.batch = _shared.start(environment, num_envs, seats, threads, max_ticks)
        self.num_envs = self.batch.worlds
        self.single_observation_space = _shared.observation_space(environment)
        self.single_action_space = _shared.action_space(environment)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._parts = {name: part[:, 0] for name, part in self.batch.observations.items()}
        self._snapshots = Snapshots(batch)
        self._rewards, self._terminated, self._truncated, self._outcomes, self._refused = (
            array[:, 0] for array in
            (batch.rewards, batch.terminated, batch.truncated, batch.outcomes, batch.refused))
        self._everyone: Array = np.ones(self.num_envs, np.bool_)
        self._is_seeded = False

    def _observations(self) -> Observation:
        if self._is_writable:
            return {name: part.copy() for name, part in self._parts.items()}
        return self._snapshots.take() if self._copies else dict(self._parts)

    def _infos(self, worlds: Array) -> dict[str, Any]:
        return {"outcome": self._outcomes.copy(), "_outcome": worlds.copy(),
                "refused": self._refused.copy(), "_refused": worlds.copy()}

    def reset(self, *, seed: int | list[int | None] | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode in each world, or in those for which options["reset_mask"] is true."""
        worlds = np.asarray((options or {}).get("reset_mask", self._everyone))
        if worlds.dtype != np.bool_ or worlds.shape != (self.num_envs,):
            raise UsageError(f"reset_mask must be an array of {self.num_envs} bools")
        if not isinstance(seed, list):
            super().reset(seed=seed)
        if not self._is_seeded:
            self.batch.reset(_shared.fresh_seed(self.np_random))
            self._is_seeded = True
        if isinstance(seed, list):
            self.batch.reset([item or 0 for item in seed], self._has_seed(seed) & worlds)
            self.batch.reset(None, ~self._has_seed(seed) & worlds)
        else:
            self.batch.reset(seed, worlds)
        return self._observations(), self._infos(worlds)

    def _has_seed(self, seeds: list[int | None]) -> Array:
        if len(seeds) != self.num_envs:
            raise UsageError(f"seed must have {self.num_envs} items, not {len(seeds)}")
        return np.array([seed is not None for seed in seeds])

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """A choice that is masked does nothing, and one that is out of range raises UsageError."""
        if actions is None:
            raise wrong_type("the actions", "an array of integers", actions)
        if not self._is_seeded or (self._mode is AutoresetMode.DISABLED and
                                   (self._terminated | self._truncated).any()):
            raise gymnasium.error.ResetNeeded("call reset() to start an episode in every world")
        self.batch.step(actions)
        rewards = self._rewards.astype(np.float64)
        terminated, truncated = self._terminated.copy(), self._truncated.copy()
        infos = self._infos(self._everyone)
        if self._mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            infos = self._restart(ended)
        return self._observations(), rewards, terminated, truncated, infos

    def _restart(self, ended: Array) -> dict[str, Any]:
        """Starts the next episodes at once, and returns infos that hold the ends of the last."""
        last: Array = np.full(self.num_envs, None, object)
        for world in np.flatnonzero(ended):
            last[world] = {name: part[world].copy() for name, part in self._parts.items()}
        final = {"final_obs": last, "_final_obs": ended.copy(),
                 "final_info": self._infos(ended), "_final_info": ended.copy()}
        self.batch.reset(None, ended)
        return {**self._infos(self._everyone), **final}

    def action_masks(self) -> Array:
        """Returns, for each world, a bool for each choice of each actor."""
        masks: Array = self.batch.flat_masks[:, 0]
        return masks.copy() if self._copies else masks

    def close_extras(self, **kwargs: Any) -> None:
        self.batch.close()

    def __del__(self) -> None:
        """Leaves the batch to close itself, which it does only when and where that is safe.

        Gymnasium would close it here, even in a forked process, or if it had never been made.
        """
