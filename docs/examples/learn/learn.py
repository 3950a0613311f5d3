"""Learns to play duel against a random player, with NumPy alone.

usage: learn.py [REPLAY]

Each piece scores its allowed choices with one small matrix, and picks the best after adding noise.
The matrix starts as zeros, which plays at random. It is trained by the cross-entropy method: every
world plays a different guess at it, and the next guesses are drawn around the best ones.

Scores are whole numbers and the generator is NumPy's frozen one, so every machine prints the same.
"""
from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tactus

Array = NDArray[Any]

WORLDS, ELITE, GENERATIONS = 64, 12, 8
NOISE = 256  # the most that is added to a score
TEST_SEED = 1_000_000  # far from the seeds of the training

environment = tactus.Environment("duel", Path(__file__).with_name("environment.xml"))
random = np.random.RandomState(1)


def kind_of(choice: str) -> str:
    """Choices share their weights if they differ only in direction, unless they are steps."""
    return choice if choice.startswith("step") else choice.split(" way=")[0].split(" dx=")[0]


KINDS, KIND_OF_CHOICE = np.unique([kind_of(name) for name in environment.groups["jobs"].choices],
                                  return_inverse=True)
SHAPE = (len(environment.parts["pieces"].channels), len(KINDS))


def choose(weights: Array, pieces: Array, allowed: Array) -> Array:
    """Returns a choice for each piece. Every argument has a row for each of them."""
    scores = np.einsum("pc,pck->pk", pieces.astype(np.int64), weights)[:, KIND_OF_CHOICE]
    scores += random.randint(NOISE, size=scores.shape, dtype=np.int64)
    choices: Array = np.where(allowed, scores, np.iinfo(np.int64).min).argmax(axis=1)
    return choices


def play(batch: tactus.Batch, weights: Array) -> tuple[Array, Array]:
    """Plays an episode in each world with its own weights. Returns the rewards and the outcomes."""
    rewards, outcomes = np.zeros(batch.worlds), np.zeros(batch.worlds, int)
    playing = np.ones(batch.worlds, bool)
    pieces, masks = batch.observations["pieces"][:, 0], batch.masks["jobs"][:, 0]
    while playing.any():
        world, row = np.nonzero(masks[:, :, 1:].any(axis=2) & playing[:, None])
        batch.actions[:] = 0
        batch.actions[world, 0, row] = choose(weights[world], pieces[world, row], masks[world, row])
        batch.step()
        rewards += playing * batch.rewards[:, 0]
        outcomes += playing * batch.outcomes[:, 0]
        playing &= ~(batch.terminated | batch.truncated)[:, 0]
    return rewards, outcomes


def test(name: str, weights: Array) -> None:
    with environment.batch(100, ["agent", "random"], seed=TEST_SEED) as batch:
        _, outcomes = play(batch, np.broadcast_to(weights, (batch.worlds, *SHAPE)))
        print(f"{name}: won {np.sum(outcomes > 0)}, lost {np.sum(outcomes < 0)} "
              f"and drew {np.sum(outcomes == 0)} of {batch.worlds}")


def train() -> Array:
    mean = np.zeros(SHAPE, np.int64)
    with environment.batch(WORLDS, ["agent", "random"], seed=1) as batch:
        for generation in range(1, GENERATIONS + 1):
            guesses = mean + random.randint(-NOISE, NOISE + 1, (WORLDS, *SHAPE), dtype=np.int64)
            batch.reset()
            rewards, _ = play(batch, guesses)
            mean = guesses[np.argsort(-rewards, kind="stable")[:ELITE]].sum(axis=0) // ELITE
            print(f"generation {generation}: mean reward {rewards.mean():.1f}")
    return mean


def play_the_computer(weights: Array, path: str) -> None:
    """A coder gives the policy the same arrays in an ordinary match, or on a server."""
    coder = environment.coder(1)
    with environment.game.match(seed=1, computers={2: "easy"}) as match:
        match.record(path, names={1: "learner"})
        while not match.ended:
            coder.observe(match.view(1))
            pieces = coder.observation["pieces"]
            every = np.broadcast_to(weights, (len(pieces), *SHAPE))
            coder.act(choose(every, pieces, coder.mask["jobs"]), match)
            match.step(environment.frame_skip)
        print(f"against the easy computer: winner {match.winner}, on tick {match.tick}")


if __name__ == "__main__":
    test("before", np.zeros(SHAPE, np.int64))
    learnt = train()
    test("after", learnt)
    if len(sys.argv) > 1:
        play_the_computer(learnt, sys.argv[1])
