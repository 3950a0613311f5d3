"""What the three kinds of environment share: their options, spaces and infos."""
from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Union

import numpy as np
from gymnasium import spaces

from .._checks import AnyPath
from .._values import Array
from ..env import Batch, Environment
from ..errors import UsageError
from ..game import Game

AnyGame = Union[Environment, Game, AnyPath]
Observation = dict[str, Array]


def load(game: AnyGame, declaration: AnyPath | None, render_mode: str | None,
         options: Mapping[str, Any]) -> Environment:
    """`options` are those of Game."""
    if render_mode is not None:
        raise UsageError("an environment does not render; record an episode, and watch its replay")
    if not isinstance(game, (Environment, Game)):
        return Environment(Game(game, **options), declaration)
    if options or (isinstance(game, Environment) and declaration is not None):
        raise UsageError(f"a loaded {type(game).__name__} takes no option for loading it")
    return game if isinstance(game, Environment) else Environment(game, declaration)


def start(environment: Environment, worlds: int, seats: Iterable[str] | None, threads: int,
          max_ticks: int | None) -> Batch:
    """Starts a batch with one agent in each world."""
    batch = environment.batch(worlds, seats, threads=threads, max_ticks=max_ticks)
    if len(batch.agent_seats) > 1:
        batch.close()
        raise UsageError("only one seat may be an agent; for several, use ParallelEnv or a Batch")
    return batch


def fresh_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**62))


def observation_space(environment: Environment) -> spaces.Dict:
    def bounds(values: tuple[float, ...], shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(np.array(values, np.float32), shape).copy()

    return spaces.Dict({
        name: spaces.Box(bounds(part.low, part.shape), bounds(part.high, part.shape))
        for name, part in environment.parts.items()})


def action_space(environment: Environment) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(environment.choice_counts)


def observation_of(batch: Batch, agent: int) -> Observation:
    """Returns a copy of what an agent of the first world observes."""
    return {name: part[0, agent].copy() for name, part in batch.observations.items()}


def info_of(batch: Batch, agent: int) -> dict[str, Any]:
    """The mask is in the form that MultiDiscrete.sample takes."""
    mask = tuple(row for group in batch.masks.values() for row in group[0, agent].astype(np.int8))
    return {"action_mask": mask, "outcome": int(batch.outcomes[0, agent]),
            "refused": int(batch.refused[0, agent])}
