"""Races the zombies game's field scenario against the same game written by hand on EnTT.

Each side is a process, and they take short turns, so that a machine whose speed drifts still gives
a fair ratio. It exits with 1 if the sides did not do the same work.
"""
import argparse
import contextlib
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

PEER = "EnTT"
BEHAVIOURS = ("Wander", "Pursue", "Shoot", "Evade")
FULL_HEALTH = 100
TICKS_PER_TURN = 500_000  # of one entity
WARM_UP_TICKS = 100
Row = dict[str, Any]

# What each of our sides adds to the command line. A served one records in a temporary folder.
SIDES: dict[str, list[str]] = {
    "Tactus": [],
    "2 threads": ["--threads", "2"],
    "simd off": ["--simd", "off"],
    "served": ["--record", "served.tacreplay"],
}


class Case(NamedTuple):
    entities: int
    spacing: int
    sides: tuple[str, ...] = ("Tactus",)


SUITES = {
    "main": [Case(100, 60, ("Tactus", "2 threads")), Case(1000, 60, ("Tactus", "2 threads")),
             Case(10_000, 60, ("Tactus", "2 threads", "simd off")),
             Case(100_000, 60, ("Tactus", "2 threads", "served")),
             Case(10_000, 200), Case(10_000, 20), Case(10_000, 6)],
    "scale": [Case(1000, 30), Case(10_000, 30), Case(100_000, 30),
              Case(1_000_000, 30, ("Tactus", "2 threads"))],
}


class Side:
    """One process, and what it has reported of each turn."""

    def __init__(self, name: str, process: "subprocess.Popen[str]") -> None:
        self.name = name
        self.process = process
        self.turns: list[Row] = []

    def play(self, ticks: int) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), f"{ticks}\n".encode())
        line = self.process.stdout.readline()
        if not line:
            sys.exit(f"The side '{self.name}' stopped, with status {self.process.wait()}.")
        self.turns.append(json.loads(line))

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def command_of(name: str, case: Case) -> list[str]:
    folder = Path(os.environ.get("TACTUS_BUILD", "build")).resolve() / "tests" / "bench"
    if name == PEER:
        return [str(folder / "bench-entt"), str(case.entities), str(case.spacing)]
    return [str(folder / "bench-field"), "--param", f"count={case.entities}",
            "--param", f"spacing={case.spacing}", *SIDES[name]]


def percentile(values: list[float], fraction: float) -> float:
    return sorted(values)[math.ceil(fraction * len(values)) - 1]


def summarise(case: Case, side: Side, peer: Side) -> Row:
    """The first turn is the warm-up. A ratio compares two sides' medians within one turn."""
    turns = side.turns[1:]
    ticks = [ns for turn in turns for ns in turn["ns"]]
    ratios = [statistics.median(theirs["ns"]) / statistics.median(ours["ns"])
              for ours, theirs in zip(turns, peer.turns[1:])]
    shares = {name: statistics.mean(turn[name] for turn in turns) / case.entities
              for name in (*BEHAVIOURS, "health")}
    shares["health"] /= FULL_HEALTH
    sent = turns[-1]["mirror_bytes"] - side.turns[0]["mirror_bytes"]
    return {
        "count": case.entities, "spacing": case.spacing, "side": side.name, "ticks": len(ticks),
        "ns_per_entity": statistics.median(ticks) / case.entities,
        "median_ms": statistics.median(ticks) / 1e6,
        "mean_ms": statistics.mean(ticks) / 1e6,
        "p99_ms": percentile(ticks, 0.99) / 1e6,
        "ratio": statistics.median(ratios),
        "ratio_quartiles": [percentile(ratios, 0.25), percentile(ratios, 0.75)],
        "peak_mb": side.peak_megabytes(),
        "mirror_bytes": sent / len(ticks) / case.entities if sent else None,
        "shares": shares,
        "hash": None if sent or side is peer else f"{turns[-1]['hash']:016x}",
    }


def race(case: Case, turns: int) -> list[Row]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        sides = [Side(name, stack.enter_context(subprocess.Popen(
            command_of(name, case), cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            text=True))) for name in (PEER, *case.sides)]
        for side in sides:
            side.play(WARM_UP_TICKS)
        for _ in range(turns):
            for side in sides:
                side.play(min(max(TICKS_PER_TURN // case.entities, 3), 100))
        rows = [summarise(case, side, sides[0]) for side in sides]
    return rows


def differences(rows: list[Row]) -> list[str]:
    """How one case's sides did other work than the peer, which is first, or than one another. They
    draw different random numbers, so a small crowd is allowed more."""
    peer = rows[0]
    allowed = 0.01 + 1.5 / math.sqrt(peer["count"])
    found = [f"{name} is {share:.3f} for {row['side']} and {peer['shares'][name]:.3f} for {PEER}"
             for row in rows for name, share in row["shares"].items()
             if abs(share - peer["shares"][name]) > allowed]
    if len({row["hash"] for row in rows if row["hash"]}) > 1:
        found.append("the hashes differ")
    return [f"{peer['count']} at spacing {peer['spacing']}: {text}" for text in found]


HEADING = ("   count spacing side      ns/entity  median ms    p99 ms  ratio (quartiles)  peak MB"
           "  % Wander Pursue Shoot Evade health")


def table_line(row: Row) -> str:
    low, high = row["ratio_quartiles"]
    ratio = "" if row["side"] == PEER else f"{row['ratio']:.2f} ({low:.2f}-{high:.2f})"
    shares = "".join(f"{100 * share:7.1f}" for share in row["shares"].values())
    sent = f"  {row['mirror_bytes']:.2f} bytes to a mirror" if row["mirror_bytes"] else ""
    return (f"{row['count']:8} {row['spacing']:7} {row['side']:10}{row['ns_per_entity']:9.1f}"
            f"{row['median_ms']:11.4f}{row['p99_ms']:10.4f}  {ratio:17}{row['peak_mb']:9.1f}"
            f" {shares}{sent}")


def plot(rows: list[Row], path: Path) -> None:
    """A bar for each of our sides: its ratio to the peer, with the quartiles."""
    bars = "".join(
        f"\"{row['count']:,}, spacing {row['spacing']}"
        f"{'' if row['side'] == 'Tactus' else ', ' + row['side']}\" {row['ratio']:.2f} "
        f"{row['ratio_quartiles'][0]:.2f} {row['ratio_quartiles'][1]:.2f}\n"
        for row in rows if row["side"] != PEER)
    count = bars.count("\n")
    script = f"""$bars << END\n{bars}END
        set terminal svg size 720,{80 + 24 * count} font "sans-serif,13" background "white"
        unset key; set border 1; set tics nomirror; set ytics scale 0; set grid xtics
        set xlabel "Speed, as a multiple of the same game on {PEER}"
        set xrange [0:*]; set yrange [{count - 0.4}:-0.6]
        set arrow from 1, graph 0 to 1, graph 1 nohead front dashtype 2
        plot $bars using 2:0:(0):2:($0-0.35):($0+0.35):ytic(1) with boxxyerror \\
                 fill solid noborder linecolor "#5b8fc7", \\
             $bars using 2:0:3:4 with xerrorbars pointtype 0 linecolor "black"
        """
    path.write_bytes(subprocess.run(["gnuplot"], input=script.encode(), stdout=subprocess.PIPE,
                                    check=True).stdout)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench field", description=__doc__)
    parser.add_argument("--suite", choices=[*SUITES, "all"], default="main",
                        help="scale goes up to a million entities (default: main)")
    parser.add_argument("--count", type=positive, help="race only this many zombies")
    parser.add_argument("--spacing", type=positive, default=60, help="with --count (default: 60)")
    parser.add_argument("--side", choices=SIDES, action="append",
                        help="with --count; may be repeated (default: Tactus)")
    parser.add_argument("--turns", type=positive, default=21, help="for each side (default: 21)")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each side")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the ratios as SVG")
    options = parser.parse_args()
    if options.plot and not options.plot.parent.is_dir():
        parser.error(f"there is no folder {options.plot.parent}")

    cases = [case for name, suite in SUITES.items() if options.suite in (name, "all")
             for case in suite]
    if options.count:
        cases = [Case(options.count, options.spacing, tuple(options.side or ["Tactus"]))]
    if not options.json:
        print(HEADING)
    rows: list[Row] = []
    faults: list[str] = []
    for case in cases:
        raced = race(case, options.turns)
        for row in raced:
            print(json.dumps(row) if options.json else table_line(row), flush=True)
        rows += raced
        faults += differences(raced)
    if options.plot:
        plot(rows, options.plot)
    for fault in faults:
        print(f"Not the same work: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
