"""Measures seeking, verifying and size on one-hour replays, made in a temporary folder.

It needs about 1.5 GB of disk, and exits with 1 if a figure misses its target.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

TICK_RATE = 20
HOUR_TICKS = 3600 * TICK_RATE
KEYFRAME_TICKS = 10 * TICK_RATE


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory, which cannot read lower than Python's own
    result: Any


class Bench:
    def __init__(self, tactus: Path, folder: Path) -> None:
        self.tactus = tactus
        self.folder = folder
        self.missed = False

    def run(self, *words: object) -> Run:
        """Times the whole process, from its start to its exit."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen([str(self.tactus), *map(str, words), "--json"],
                                     cwd=self.folder, stdout=out, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            errors.seek(0)
            if child.returncode:
                sys.exit(f"tactus {words} failed: {errors.read()[-2000:].decode()}")
            return Run(seconds, usage.ru_maxrss * 1024 / 1e6, json.loads(out.readlines()[-1]))

    def show(self, label: str, value: float, unit: str, target: str = "") -> None:
        met = not target or (value < float(target[1:])) == (target[0] == "<")
        self.missed |= not met
        verdict = f"  (target {target}: {'met' if met else 'MISSED'})" if target else ""
        print(f"  {label:<44}{value:10.2f} {unit}{verdict}", flush=True)

    def megabytes(self, name: str) -> float:
        return (self.folder / name).stat().st_size / 1e6

    def forget(self, name: str) -> None:
        """Drops the file from the page cache."""
        with open(self.folder / name, "rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    def seeks(self, name: str, ticks: list[int], cold: bool) -> list[Run]:
        runs = []
        for tick in ticks:
            if cold:
                self.forget(name)
            runs.append(self.run("replay", "dump", name, "--tick", tick, "--entity", 1))
            assert runs[-1].result["tick"] == tick
        return runs

    def moving_hour(self) -> None:
        print("One hour of 2,000 moving entities")
        name = "field.tacreplay"
        made = self.run("run", "zombies", "--scenario", "field", "--param", "count=2000", "--ticks",
                        HOUR_TICKS, "--record", name)
        self.show("size", self.megabytes(name), "MB")
        self.show("simulating and recording", made.seconds, "s")

        # The tick before a keyframe is the farthest from one.
        dice = random.Random(1)
        ticks = [
            0, HOUR_TICKS, *dice.sample(range(HOUR_TICKS), 24),
            *dice.sample(range(KEYFRAME_TICKS - 1, HOUR_TICKS, KEYFRAME_TICKS), 24)
        ]
        self.forget(name)
        for cold in (True, False):
            if not cold:
                self.run("replay", "info", name)  # which reads it all
            runs = self.seeks(name, ticks, cold)
            times = [1000 * run.seconds for run in runs]
            cache = "uncached" if cold else "cached"
            self.show(f"open and seek, {cache}, median of {len(ticks)}", statistics.median(times),
                      "ms")
            self.show(f"open and seek, {cache}, slowest", max(times), "ms", "<100")
        self.show("open and seek, most memory", max(run.megabytes for run in runs), "MB", "<200")

        verified = self.run("replay", "verify", name)
        assert verified.result["hash"] == made.result["hash"]
        self.show("verify", 3600 / verified.seconds, "times real time", ">100")
        self.show("verify, memory", verified.megabytes, "MB")
        os.truncate(self.folder / name, (self.folder / name).stat().st_size - 1)
        self.show("open and seek with no index, cached",
                  1000 * self.seeks(name, [HOUR_TICKS - 1], False)[0].seconds, "ms")
        (self.folder / name).unlink()

    def busy_hour(self) -> None:
        """Each selection is a fresh random one in random order, and each place uses every bit."""
        seats, army = 8, 100
        print(
            f"One hour of {seats} seats of {army} units, 150 commands a minute each, to 8-16 units")
        setup = [
            "zombies", "--scenario", "outbreak", "--players", seats, "--param", f"survivors={army}",
            "--param", "side=4000"
        ]
        self.run("run", *setup, "--ticks", 0, "--record", "start.tacreplay")
        units = self.run("replay", "dump", "start.tacreplay", "--type",
                         "survivor").result["entities"]
        dice = random.Random(1)
        with open(self.folder / "busy.txt", "w", encoding="utf-8") as script:
            for seat in range(1, seats + 1):
                own = [str(unit["id"]) for unit in units if unit["owner"] == seat]
                for _ in range(150 * 60):
                    chosen = ",".join(dice.sample(own, dice.randint(8, 16)))
                    print(dice.randint(1, HOUR_TICKS), seat, f"move x={dice.uniform(0, 4000):.6f}",
                          f"y={dice.uniform(0, 4000):.6f} units={chosen}", file=script)
        made = self.run("run", *setup, "--commands", "busy.txt", "--ticks", HOUR_TICKS, "--tracks",
                        "commands", "--record", "busy.tacreplay")
        stripped = self.run("replay", "strip", "busy.tacreplay", "-o", "stripped.tacreplay").result
        assert stripped["commands"] == seats * 150 * 60
        assert self.run("replay", "verify",
                        "stripped.tacreplay").result["hash"] == made.result["hash"]
        self.show("as recorded with --tracks commands", self.megabytes("busy.tacreplay"), "MB")
        self.show("stripped", self.megabytes("stripped.tacreplay"), "MB", "<2.5")


def main() -> None:
    argparse.ArgumentParser("scripts/bench replay", description=__doc__).parse_args()
    tactus = Path(os.environ["TACTUS_BUILD"], "client", "tactus").resolve()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(tactus, Path(folder))
        bench.moving_hour()
        bench.busy_hour()
    sys.exit(bench.missed)


if __name__ == "__main__":
    main()
