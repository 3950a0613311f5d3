"""Tactus in your own process: play matches, study replays and join servers.

    game = tactus.Game("skirmish")
    match = game.match(seed=1, computers=[1, 2])
    match.step(600)
    print(match.hash, match.table("Health.hp", owner=1))

docs/python.md in the source is the guide.
"""
from . import _native
from ._commands import Refusal
from ._tables import Table, rows
from ._values import ONE
from .client import Client
from .env import Batch, Coder, Environment, Group, Part
from .errors import (BusyError, ClosedError, ContentError, DifferentError, DiskError, Error,
                     LimitError, MalformedError, NetworkError, NotFoundError, RefusedError,
                     UsageError, VersionError)
from .game import Game, Param, shipped_games
from .lobby import Lobby, Message, Person, Seat
from .match import Match
from .replay import Replay
from .schema import Argument, Command, EntityType, Event, Field, Schema
from .view import Entity, View

__version__ = _native.text(_native.lib.tac_version())

__all__ = [
    "ONE", "Argument", "Batch", "BusyError", "Client", "ClosedError", "Coder", "Command",
    "ContentError", "DifferentError", "DiskError", "Entity", "EntityType", "Environment", "Error",
    "Event", "Field", "Game", "Group", "LimitError", "Lobby", "MalformedError", "Match", "Message",
    "NetworkError", "NotFoundError", "Param", "Part", "Person", "Refusal", "RefusedError", "Replay",
    "Schema", "Seat", "Table", "UsageError", "VersionError", "View", "rows", "shipped_games",
]
