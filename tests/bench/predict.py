"""Plays an action game with real processes, through a relay on loopback that delays and drops
datagrams, and measures how it feels to each player.

It exits with 1 if a figure misses its target. The targets are for the default link.
"""
import argparse
import json
import random
import select
import socket
import subprocess
import sys
import time
from collections import deque
from pathlib import Path

from lan import BUILD, Stage

SHOOTER = Path(__file__).resolve().parents[2] / "docs" / "examples" / "shooter"
ROUND_TRIP_MS, LOSS_PERCENT = 100, 2.0
MOST_INPUT_TICKS, LONGEST_STALL_MS, LEAST_ON_TIME_SHARE = 2, 60, 0.99
HEADER_BYTES = 28  # of IPv4 and UDP
Address = tuple[str, int]


class Relay:
    """It has a socket for each player, which passes datagrams both ways."""

    def __init__(self, stage: Stage, players: int, round_trip_ms: int, loss: float) -> None:
        host, port = stage.address.split(":")
        self.server = (host, int(port))
        self.delay, self.loss = round_trip_ms / 2000, loss / 100
        self.sockets = [stage.enter_context(socket.socket(type=socket.SOCK_DGRAM))
                        for _ in range(players)]
        for own in self.sockets:
            own.bind(("127.0.0.1", 0))
        self.clients: dict[socket.socket, Address] = {}
        self.held: deque[tuple[float, socket.socket, bytes, Address]] = deque()
        self.bytes_up = self.bytes_down = 0

    def read(self, own: socket.socket) -> None:
        data, sender = own.recvfrom(65536)
        if sender == self.server:
            self.bytes_down += len(data) + HEADER_BYTES
            to = self.clients[own]
        else:
            self.bytes_up += len(data) + HEADER_BYTES
            self.clients[own], to = sender, self.server
        if random.random() >= self.loss:
            self.held.append((time.monotonic() + self.delay, own, data, to))

    def pump(self) -> None:
        wait = max(self.held[0][0] - time.monotonic(), 0) if self.held else 0.05
        for own in select.select(self.sockets, [], [], wait)[0]:
            self.read(own)
        while self.held and self.held[0][0] <= time.monotonic():
            _, own, data, to = self.held.popleft()
            own.sendto(data, to)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench predict", description=__doc__)
    parser.add_argument("game", nargs="?", default=str(SHOOTER),
                        help="a game's name or folder (default: the manual's shooter)")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--round-trip", type=int, default=ROUND_TRIP_MS, metavar="MS")
    parser.add_argument("--loss", type=float, default=LOSS_PERCENT, metavar="PERCENT",
                        help="each way")
    parser.add_argument("--seconds", type=int, default=300, help="unless the game ends sooner")
    parser.add_argument("--param", action="append", default=[], metavar="NAME=VALUE",
                        help="set one of the game's parameters; may be repeated")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    game = Path(arguments.game).resolve() if Path(arguments.game).exists() else arguments.game
    with Stage() as stage:
        stage.serve(game, "--players", arguments.players,
                    *(word for param in arguments.param for word in ("--param", param)))
        relay = Relay(stage, arguments.players, arguments.round_trip, arguments.loss)
        players: list["subprocess.Popen[bytes]"] = [
            stage.start(BUILD / "tests" / "bench" / "action-client",
                        f"127.0.0.1:{own.getsockname()[1]}", arguments.seconds)
            for own in relay.sockets]
        began = next_check = time.monotonic()
        while time.monotonic() < next_check or any(p.poll() is None for p in players):
            if time.monotonic() >= next_check:
                next_check += 0.5
            relay.pump()
        elapsed = time.monotonic() - began
        if any(player.returncode for player in players):
            return 2
        results = [json.loads(player.communicate()[0]) for player in players]

    input_ticks = max(result["input_ticks"] for result in results)
    stall_ms = max(result["stall_ms"] for result in results)
    on_time = min(result["on_time_share"] for result in results)
    per_player = 1000 * elapsed * len(results)
    print(f"{len(results)} players for {elapsed:.0f} s, at a round trip of {arguments.round_trip} "
          f"ms and {arguments.loss:g}% loss each way; the worst player's figures:\n"
          f"  an input is shown in {input_ticks:.2f} ticks (99th percentile of "
          f"{min(result['inputs'] for result in results)})\n"
          f"  the world stands still for at most {stall_ms} ms\n"
          f"  {100 * on_time:.2f}% of inputs run on the predicted tick\n"
          f"  {max(result['rollbacks'] for result in results)} rollbacks, and an input delay of "
          f"{max(result['delay_ticks'] for result in results)} ticks at the end\n"
          f"each player sends {relay.bytes_up / per_player:.1f} kB/s and is sent "
          f"{relay.bytes_down / per_player:.1f}, with UDP's and IP's headers")
    met = (input_ticks <= MOST_INPUT_TICKS and stall_ms <= LONGEST_STALL_MS
           and on_time >= LEAST_ON_TIME_SHARE)
    is_default = (arguments.round_trip, arguments.loss) == (ROUND_TRIP_MS, LOSS_PERCENT)
    return 0 if met or not is_default else 1


if __name__ == "__main__":
    sys.exit(main())
