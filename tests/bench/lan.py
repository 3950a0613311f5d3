"""Measures a crowded server, and rejoining a large match, with real processes on loopback.

It exits with 1 if a figure misses its target.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("TACTUS_BUILD", "build")).resolve()
TACTUS, SERVER = BUILD / "client" / "tactus", BUILD / "server" / "tactus-server"
TICK_RATE = 20
REJOINS = 10
# No field is for its owner alone, so everyone shares one view. Every entity moves on every tick.
SHARED_VIEW = """<game name="drift" tick-rate="20">
  <components><component name="Drift">
    <field name="x" type="fixed"/><field name="y" type="fixed"/>
    <set field="x" to="Drift.x + random(-0.02, 0.02)"/>
    <set field="y" to="Drift.y + random(-0.02, 0.02)"/>
  </component></components>
  <types><type name="mote"><component class="Drift"/></type></types>
  <scenario name="main"><spawn type="mote" count="5000"/></scenario>
</game>"""


class Stage(ExitStack):
    """A folder, and the programs that run in it. All of them go when it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = self.enter_context(tempfile.TemporaryDirectory())
        self.address = ""

    def start(self, *words: object) -> "subprocess.Popen[bytes]":
        child = self.enter_context(
            subprocess.Popen([*map(str, words), "--json"], cwd=self.folder, stdout=subprocess.PIPE))
        self.callback(child.kill)
        return child

    def serve(self, *words: object) -> "subprocess.Popen[bytes]":
        server = self.start(SERVER, *words, "--bind", "127.0.0.1", "--port", 0)
        self.address = f"127.0.0.1:{until(server, 'listening')['port']}"
        return server

    def bot(self, *words: object) -> "subprocess.Popen[bytes]":
        return self.start(TACTUS, "bot", self.address, *words)

    def status(self) -> Any:
        return json.loads(self.start(TACTUS, "status", self.address).communicate()[0])


def until(child: "subprocess.Popen[bytes]", name: str) -> Any:
    for event in map(json.loads, child.stdout or ()):
        if event["event"] == name:
            return event
    sys.exit(f"{child.args!r} ended with no {name} event")


def processor_seconds(child: "subprocess.Popen[bytes]") -> float:
    """Of all its threads, in the kernel too."""
    fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def crowd(label: str, game: list[str], seconds: int) -> bool:
    with Stage() as stage:
        Path(stage.folder, "drift.xml").write_text(SHARED_VIEW, encoding="utf-8")
        server = stage.serve(*game, "--players", 64, "--seed", 1)
        stage.start(BUILD / "tests" / "bench" / "crowd", stage.address)
        until(server, "started")
        time.sleep(2)
        first, began, spent = stage.status(), time.monotonic(), processor_seconds(server)
        time.sleep(seconds)
        last, elapsed = stage.status(), time.monotonic() - began
        cores = (processor_seconds(server) - spent) / elapsed
    rate = (last["tick"] - first["tick"]) / elapsed
    clients = [client for client in last["clients"] if client["sync"] == "mirror"]
    sent = sum(c["bytes_sent"] for c in clients) - sum(c["bytes_sent"] for c in first["clients"])
    behind = max(client["backlog_ticks"] for client in clients)
    print(f"{label}: {len(clients)} mirrors of 5,000 entities, {rate:.1f} ticks a second, "
          f"{cores:.2f} of a core, {sent / elapsed / 1e6:.1f} MB/s; a tick takes "
          f"{last['tick_mean_us'] / 1000:.1f} ms (99%: {last['tick_p99_us'] / 1000:.1f}), "
          f"and the last client is {behind} behind", flush=True)
    # The two readings may each fall just beside a tick.
    return bool(len(clients) == 128 and rate >= TICK_RATE - 2 / elapsed and cores < 1
                and behind < TICK_RATE)


def rejoin(minute: int) -> bool:
    """From starting the bot's process to its holding the world, with the right hash."""
    times = []
    with Stage() as stage:
        stage.start(TACTUS, "run", "zombies", "--scenario", "field", "--param", "count=10000",
                    "--players", 1, "--ticks", minute * 60 * TICK_RATE, "--tracks", "commands",
                    "--record", "aged.tacreplay").communicate()
        server = stage.serve("--resume", "aged.tacreplay", "--at", minute * 60 * TICK_RATE)
        bot = stage.bot("--token-file", "token")
        until(server, "started")
        for _ in range(REJOINS):
            time.sleep(0.23)
            bot.kill()
            began = time.monotonic()
            bot = stage.bot("--token-file", "token")
            tick = until(bot, "joined")["tick"]
            times.append(1000 * (time.monotonic() - began))
    print(f"rejoin: 10,000 entities at minute {minute} (tick {tick}), "
          f"{sorted(times)[REJOINS // 2]:.0f} ms, and at worst {max(times):.0f}", flush=True)
    return max(times) < 1000


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench lan", description=__doc__)
    parser.add_argument("--only", choices=["crowd", "rejoin"])
    parser.add_argument("--seconds", type=int, default=15, help="for which the crowd is measured")
    arguments = parser.parse_args()
    met = []
    if arguments.only != "rejoin":
        field = ["zombies", "--scenario", "field", "--param", "count=5000"]
        met += [crowd("one view", ["drift.xml"], arguments.seconds),
                crowd("a view for each seat", field, arguments.seconds)]
    if arguments.only != "crowd":
        met += [rejoin(1), rejoin(60)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
