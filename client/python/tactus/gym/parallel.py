"""One world with several agents."""
from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from .._checks import AnyPath, look_up, mapping
from .._values import Array
from ..env import Batch
from . import _shared
from ._shared import AnyGame, Observation

Infos = dict[str, dict[str, Any]]


class ParallelEnv:
    """An environment with the methods of PettingZoo's ParallelEnv. It does not need PettingZoo.

    The agents are named "seat_1", "seat_2" and so on. Each has the spaces and the infos of an Env.
    """

    metadata = {"name": "tactus", "render_modes": [], "is_parallelizable": True}
    render_mode = None
    batch: Batch  #: of one world; it gives views and records episodes
    possible_agents: list[str]
    agents: list[str]  #: those that have not terminated or been truncated

    def __init__(self, game: AnyGame, *, declaration: AnyPath | None = None,
                 seats: Iterable[str] | None = None, max_ticks: int | None = None,
                 render_mode: str | None = None, **options: Any) -> None:
        """The arguments are those of an Env. By default, every seat that is needed is an agent."""
        environment = _shared.load(game, declaration, render_mode, options)
        everyone = ["agent"] * max(environment.game.min_seats, 1)
        self.batch = environment.batch(1, everyone if seats is None else seats, max_ticks=max_ticks)
        self.possible_agents = [f"seat_{seat}" for seat in self.batch.agent_seats]
        self.agents = []
        self._numbers = {name: number for number, name in enumerate(self.possible_agents)}
        self.observation_spaces = {name: _shared.observation_space(environment)
                                   for name in self._numbers}
        self.action_spaces = {name: _shared.action_space(environment) for name in self._numbers}
        self._is_seeded = False

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> ParallelEnv:
        return self

    def observation_space(self, agent: str) -> spaces.Dict:
        return look_up(self.observation_spaces, agent, "agent", "the environment")

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return look_up(self.action_spaces, agent, "agent", "the environment")

    def _observe(self) -> tuple[dict[str, Observation], Infos]:
        numbers = {name: self._numbers[name] for name in self.agents}
        return ({name: _shared.observation_of(self.batch, n) for name, n in numbers.items()},
                {name: _shared.info_of(self.batch, n) for name, n in numbers.items()})

    def reset(self, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[dict[str, Observation], Infos]:
        """Starts an episode. The seed decides it, and all those that follow with no seed."""
        if seed is None and not self._is_seeded:
            seed = _shared.fresh_seed(np.random.default_rng())
        self.batch.reset(seed)
        self._is_seeded = True
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(self, actions: Mapping[str, Array]) -> tuple[
            dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is given no action does nothing. One that ends is reported once more."""
        if not self.agents:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode")
        batch = self.batch
        rows: Array = np.zeros(batch.actions.shape, np.int32)
        for name, action in mapping(actions, "the actions").items():
            number = look_up(self._numbers, name, "agent", "the environment")
            batch.environment._copy_actions(action, rows[0, number], ())
        batch.step(rows)
        observations, infos = self._observe()
        rewards, terminated, truncated = (
            {name: array[0, self._numbers[name]].item() for name in self.agents}
            for array in (batch.rewards, batch.terminated, batch.truncated))
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return observations, rewards, terminated, truncated, infos

    def render(self) -> None:
        """Does nothing. Use `batch.record`, and watch the replay."""

    def close(self) -> None:
        self.batch.close()
