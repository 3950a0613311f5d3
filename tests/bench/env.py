"""Times a batch of environments in C, on one thread and on two, and the same loop through Python.

Both seats choose at random among what is allowed, and the first one's observations and masks are
written on every step. The contestants take turns, and each figure is the median of the rounds.
"""
import argparse
import importlib
import importlib.util
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import tactus


def time_loop(batch: tactus.Batch, step: Callable[[object], object], steps: int) -> float:
    began = time.perf_counter()
    for _ in range(steps):
        step(batch.sample())
    return batch.worlds * steps / (time.perf_counter() - began)


def play_round(game: str, worlds: int, steps: int) -> dict[str, float]:
    """Returns each contestant's steps a second. All of them play the same episodes."""
    program = Path(os.environ.get("TACTUS_BUILD", "build")) / "tests/bench/bench-env"
    output = subprocess.run([str(program), "--json", "--game", game, "--worlds", str(worlds),
                             "--steps", str(steps)], check=True, stdout=subprocess.PIPE).stdout
    one, two = (json.loads(line)["steps_per_second"] for line in output.splitlines())
    rates = {"C": one, "C, two threads": two}
    environment = tactus.Environment(game)
    with environment.batch(worlds, ["agent", "random"]) as batch:
        rates["Python, Batch"] = time_loop(batch, batch.step, steps)
    for copy in (False, True) if importlib.util.find_spec("gymnasium") else ():
        envs = importlib.import_module("tactus.gym").VectorEnv(
            environment, worlds, seats=["agent", "random"], copy=copy)
        envs.reset(seed=1)
        rates[f"Python, VectorEnv, copy={copy}"] = time_loop(envs.batch, envs.step, steps)
        envs.close()
    return rates


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench env", description=__doc__)
    parser.add_argument("--game", default="duel", help="a game for two seats (default: duel)")
    parser.add_argument("--worlds", type=int, default=64, help="how many worlds (default: 64)")
    parser.add_argument("--steps", type=int, default=4000, help="of each world (default: 4000)")
    parser.add_argument("--rounds", type=int, default=5, help="how many rounds (default: 5)")
    parser.add_argument("--json", action="store_true", help="print a line for each contestant")
    options = parser.parse_args()
    rounds = [play_round(options.game, options.worlds, options.steps)
              for _ in range(options.rounds)]
    for name in rounds[0]:
        rate = statistics.median(rates[name] for rates in rounds)
        ratio = statistics.median(rates[name] / rates["C"] for rates in rounds)
        if options.json:
            print(json.dumps({"name": name, "steps_per_second": rate, "ratio": ratio}))
        else:
            print(f"{name:30} {rate:9,.0f} steps a second, {ratio:.2f} times C's")


if __name__ == "__main__":
    main()
