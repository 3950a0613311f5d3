"""What a client is told of a server's lobby."""
from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._native import enum_names, text

_STAGES, _ROLES, _PACES = map(enum_names, ("tac_room_stage", "tac_role", "tac_pace"))


@dataclass(frozen=True)
class Person:
    """Someone who is connected to the server."""

    id: int
    name: str
    role: str  #: "player", "spectator" or "standby"
    seat: int | None
    ready: bool
    away: bool  #: the connection is lost, and the seat is being kept


@dataclass(frozen=True)
class Seat:
    """One seat of the match."""

    name: str  #: its player's
    team: int | None
    open: bool
    computer: bool


@dataclass(frozen=True)
class Lobby:
    """Who is in a room, and what they play."""

    name: str
    stage: str  #: "lobby", "loading", "playing" or "over"
    game: str
    scenario: str
    params: Mapping[str, str]
    games: tuple[str, ...]  #: those that the host may choose
    pace: str  #: "deadline" or "strict"
    host: int | None  #: a person's id
    paused_by: int | None  #: a seat
    people: tuple[Person, ...]
    seats: Mapping[int, Seat]


@dataclass(frozen=True)
class Message:
    """Something that a client has been told."""

    kind: str  #: "chat", "denied" (a request), "reconnecting" or "reconnected"
    tick: int
    name: str  #: who wrote a line of chat
    text: str


def read_lobby(lobby: Any) -> Lobby:
    """Copies a tac_lobby."""
    setup = lobby.setup
    return Lobby(
        text(lobby.name), _STAGES[lobby.stage], text(setup.game), text(setup.scenario),
        {text(param.name): text(param.value) for param in setup.params[0:setup.param_count]},
        tuple(text(game.name) for game in lobby.games[0:lobby.game_count]), _PACES[lobby.pace],
        lobby.host or None, lobby.paused_by or None,
        tuple(Person(one.id, text(one.name), _ROLES[one.role], one.seat or None, one.ready,
                     one.away) for one in lobby.people[0:lobby.person_count]),
        {number: Seat(text(seat.name), seat.team or None, seat.open, seat.computer)
         for number, seat in enumerate(lobby.seats[0:lobby.seat_count], 1)})
