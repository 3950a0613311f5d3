#!/usr/bin/python3
"""A mirror client that shares no code with Tactus. It prints what happens as lines of JSON.

    tactus-server zombies --ticks 100 --bind 127.0.0.1 &
    docs/examples/protocol_client/client.py 127.0.0.1:8228 --command 'move 12 7.5' --dump 100

It needs Debian's python3-argon2, python3-dissononce, python3-enet, python3-msgpack, python3-xxhash
and python3-zstandard.
"""
import argparse
import json
import math
import secrets
import sys
from contextlib import closing
from pathlib import Path

import msgpack  # type: ignore[import]
import zstandard

from delta import apply_delta, restore
from link import STREAM, Link, Message
from schema import Schema
from view import View

MIRROR, PLAYER, SPECTATOR = 0, 0, 1
IN_LOBBY, READY = 0, 0


def report(event: str, **details: object) -> None:
    print(json.dumps({"event": event, **details}), flush=True)


class Match:
    """The client's state for one `match` message. A later `match` message replaces it."""

    def __init__(self, link: Link, options: argparse.Namespace, round_number: int, seat: int,
                 sequence: int, schema: Schema) -> None:
        self.link, self.options = link, options
        self.round, self.seat, self.sequence, self.schema = round_number, seat, sequence, schema
        self.view = View(schema)
        self.loaded = self.started = self.in_step = False
        self.last_tick = math.inf
        self.hashes_matched = 0

    def take_keyframe(self, expected: int, snapshot: bytes) -> None:
        self.view = restore(self.schema, zstandard.decompress(snapshot))
        if self.view.hash() != expected:
            raise ValueError(f"the keyframe of tick {self.view.tick} has the wrong hash")
        report("restored" if self.loaded else "joined", seat=self.seat, tick=self.view.tick)
        if not self.loaded:
            self.link.send(Message.LOADED, self.round, 0)
            if self.options.leave_after is not None:
                self.end_at(self.view.tick + self.options.leave_after)
        self.loaded = self.in_step = True
        self.accept_state()

    def take_delta(self, tick: int, expected: int, delta: bytes) -> None:
        if not self.in_step:
            return
        try:
            apply_delta(self.view, delta)
            if tick == self.options.corrupt:
                self.view.tables[0].column("Match.winner")[0] += 1
            self.in_step = self.view.hash() == expected
        except (IndexError, ValueError):
            self.in_step = False
        if self.in_step:
            self.accept_state()
        else:
            report("desync", tick=tick)
            self.link.send(Message.DESYNC, tick, self.round, channel=STREAM)
            self.link.send(Message.EVIDENCE, tick, b"", channel=STREAM)

    def accept_state(self) -> None:
        self.hashes_matched += 1
        if self.view.tick in self.options.dump:
            report("view", tick=self.view.tick, entities=self.view.describe())
        self.take_turn()

    def take_turn(self) -> None:
        if self.started and self.in_step:
            while self.options.command:
                self.give(*self.options.command.pop(0).split())
            self.link.send(Message.TURN, self.view.tick)

    def give(self, name: str, *words: str) -> None:
        """Sends the named command to all of the seat's units that can carry it out."""
        shapes = [(command.name, len(command.arguments)) for command in self.schema.commands]
        if (name, len(words)) not in shapes:
            raise ValueError(f"the game has no command '{name}' with {len(words)} arguments")
        kind = shapes.index((name, len(words)))
        command = self.schema.commands[kind]
        arguments = [argument.parse(word) for argument, word in zip(command.arguments, words)]
        units = self.view.units(self.seat, command.units_have)[:command.max_units]
        self.sequence += 1
        self.link.send(Message.COMMAND, self.sequence, self.view.tick, [kind, arguments, units])
        report("gave", sequence=self.sequence, tick=self.view.tick, command=name, units=units)

    def end_at(self, tick: int) -> None:
        self.last_tick = min(self.last_tick, tick)

    def is_over(self) -> bool:
        return self.in_step and self.view.tick >= self.last_tick


def get_ready(link: Link, person: int, record: bytes) -> None:
    lobby = msgpack.unpackb(record)
    stage, edition, people = lobby[1], lobby[4], lobby[16]
    if stage == IN_LOBBY and any(who == person and not ready for who, _, _, _, ready, *_ in people):
        link.send(Message.REQUEST, READY, 0, 0, 1, "", b"", edition)


def first_line(path: Path | None) -> str | None:
    return path.read_text(encoding="utf-8").partition("\n")[0] if path else None


def play(link: Link, options: argparse.Namespace) -> Match:
    role = SPECTATOR if options.spectate else PLAYER
    link.shake_hands(first_line(options.token_file) or secrets.token_hex(16),
                     first_line(options.password_file))
    link.send(Message.JOIN, MIRROR, options.name, role, 0, "", False, 0, 0)
    person, match = 0, None
    while not (match and match.is_over()):
        match link.receive():
            case [Message.GOODBYE, _, reason, *_]:
                raise ConnectionError(reason)
            case [Message.WELCOME, given, *_]:
                person = given
            case [Message.LOBBY, record, *_]:
                get_ready(link, person, record)
            case [Message.MATCH, round_number, _, seat, _, _, _, sequence, packed, *_]:
                schema = Schema(zstandard.decompress(packed))
                match = Match(link, options, round_number, seat, sequence, schema)
            case [Message.KEYFRAME, _, expected, snapshot, *_] if match:
                match.take_keyframe(expected, snapshot)
            case [Message.START, *_] if match:
                match.started = True
                match.take_turn()
            case [Message.DELTA, tick, expected, delta, *_] if match:
                match.take_delta(tick, expected, delta)
            case [Message.REFUSAL, sequence, code, reason, *_]:
                report("refused", sequence=sequence, code=code, reason=reason)
            case [Message.END, tick, *_] if match:
                match.end_at(tick)
    return match


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("server", metavar="HOST:PORT")
    parser.add_argument("--name", default="")
    parser.add_argument("--password-file", type=Path, metavar="FILE")
    parser.add_argument("--token-file", type=Path, metavar="FILE",
                        help="take back the seat of the client that saved this token")
    parser.add_argument("--spectate", action="store_true")
    parser.add_argument("--command", action="append", default=[], metavar="'NAME VALUE...'",
                        help="give this on the first turn, to every unit that can take it")
    parser.add_argument("--dump", action="append", default=[], type=int, metavar="TICK",
                        help="print every entity of the view at this tick")
    parser.add_argument("--leave-after", type=int, metavar="TICKS",
                        help="leave this long after joining")
    parser.add_argument("--corrupt", type=int, metavar="TICK",
                        help="change a value of the view at this tick, to be repaired")
    options = parser.parse_args()
    address, _, port = options.server.partition(":")
    try:
        with closing(Link(address, int(port or 8228))) as link:
            match = play(link, options)
    except (OSError, ValueError) as error:
        report("error", error=str(error))
        return 1
    view = match.view
    report("finished", ticks=view.tick, hash=f"{view.hash():016x}",
           hashes_matched=match.hashes_matched, winner=view.tables[0].column("Match.winner")[0])
    return 0


if __name__ == "__main__":
    sys.exit(main())
