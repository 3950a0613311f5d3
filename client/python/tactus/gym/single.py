"""One world with one agent."""
from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import gymnasium

from .._checks import AnyPath
from .._values import Array
from ..env import Batch
from . import _shared
from ._shared import AnyGame, Observation


class Env(gymnasium.Env[Observation, Array]):
    """A Gymnasium environment, whose observation has an array for each part.

    An action has a choice for each actor. Each info has `action_mask`, `outcome` and `refused`.
    """

    metadata = {"render_modes": []}
    batch: Batch  #: of one world; it gives views and records episodes

    def __init__(self, game: AnyGame, *, declaration: AnyPath | None = None,
                 seats: Iterable[str] | None = None, max_ticks: int | None = None,
                 render_mode: str | None = None, **options: Any) -> None:
        """The arguments are those of Game, Environment and Environment.batch."""
        environment = _shared.load(game, declaration, render_mode, options)
        self.batch = _shared.start(environment, 1, seats, 1, max_ticks)
        self.observation_space = _shared.observation_space(environment)
        self.action_space = _shared.action_space(environment)
        self._is_seeded = self._is_running = False

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. The seed decides it, and all those that follow with no seed."""
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = _shared.fresh_seed(self.np_random)
        self.batch.reset(seed)
        self._is_seeded = self._is_running = True
        return _shared.observation_of(self.batch, 0), _shared.info_of(self.batch, 0)

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A choice that is masked does nothing, and one that is out of range raises UsageError."""
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode")
        batch = self.batch
        batch.step([action])
        terminated, truncated = bool(batch.terminated[0, 0]), bool(batch.truncated[0, 0])
        self._is_running = not (terminated or truncated)
        return (_shared.observation_of(batch, 0), float(batch.rewards[0, 0]), terminated, truncated,
                _shared.info_of(batch, 0))

    def action_masks(self) -> Array:
        """Returns a bool for each choice of each actor, in one flat array."""
        mask: Array = self.batch.flat_masks[0, 0]
        return mask.copy()

    def close(self) -> None:
        self.batch.close()
