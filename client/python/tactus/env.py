"""Environments for learning, as NumPy arrays. tactus.gym wraps them for Gymnasium."""
from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from ._checks import (MAX_SEATS, AnyPath, c_optional_text, c_path, flag, integer, several,
                      wrong_type)
from ._native import Handle, Resource, call, enum_names, ffi, lib, logger, text
from ._values import Array, decode_one
from .client import Client
from .errors import ContentError, DiskError, NotFoundError, UsageError
from .game import Game
from .match import Match
from .view import View, ViewMaker

_MAX_WORLDS = 65536
_MAX_THREADS = 1024
_MAX_SEED = 2**64 - 1


@dataclass(frozen=True)
class Part:
    """A part of an observation. Its last dimension is its channels."""

    name: str
    kind: str  #: "globals", "planes" or "entities"
    shape: tuple[int, ...]  #: (channels,), (height, width, channels) or (rows, channels)
    offset: int  #: of its first value in a flat observation
    channels: tuple[str, ...]
    low: tuple[float, ...]  #: this and `high` are the bounds of each channel
    high: tuple[float, ...]


@dataclass(frozen=True)
class Group:
    """Some actors, each of which picks one of the same choices. Choice 0 does nothing."""

    name: str
    part: str | None  #: whose cells or rows are the actors, or None if the seat is the only one
    actors: int
    choices: tuple[str, ...]
    action_offset: int  #: of its first actor in an action
    mask_offset: int  #: of its first value in a flat mask


def _read_part(part: Any) -> Part:
    kind = enum_names("tac_env_part_kind")[part.kind]
    channels = [part.channels[index] for index in range(part.channel_count)]
    outer = {"globals": (), "planes": (part.height, part.width), "entities": (part.height,)}[kind]
    return Part(text(part.name), kind, (*outer, len(channels)), part.offset,
                tuple(text(channel.name) for channel in channels),
                tuple(channel.low for channel in channels),
                tuple(channel.high for channel in channels))


def _read_group(env: Any, number: int) -> Group:
    layout = lib.tac_env_describe(env)
    group = layout.groups[number]
    name = ffi.new("char[]", 4096)
    choices = []
    for choice in range(group.choice_count):
        lib.tac_env_choice_name(env, number, choice, name, len(name))
        choices.append(text(name))
    return Group(text(group.name), text(layout.parts[group.part].name) if group.part >= 0 else None,
                 group.actor_count, tuple(choices), group.action_offset, group.mask_offset)


def _read_file(path: AnyPath) -> tuple[bytes, bytes]:
    name = c_path(path, "the declaration")
    try:
        with open(name, "rb") as file:
            return name, file.read()
    except OSError as error:
        kind = NotFoundError if isinstance(error, FileNotFoundError) else DiskError
        raise kind(f"cannot read {os.fsdecode(name)}: {error.strerror}") from None


def _unpickle(game: Game, file: tuple[bytes, bytes] | None) -> Environment:
    environment = Environment.__new__(Environment)
    environment._load(game, file)
    return environment


class Environment:
    """What an agent observes of a game, what it may do, and what it is rewarded for.

    It never changes, so any number of batches, coders and threads may share it. It can be pickled.
    """

    game: Game
    parts: Mapping[str, Part]
    groups: Mapping[str, Group]
    observation_size: int
    action_size: int  #: an action has a choice for each actor of each group, in order
    mask_size: int
    choice_counts: Array  #: of each actor in an action
    frame_skip: int  #: the ticks in a step
    max_ticks: int
    default_xml: str | None  #: the declaration, if it was made by default

    def __init__(self, game: Game | AnyPath, declaration: AnyPath | None = None) -> None:
        """Loads the <environment> in the file `declaration`.

        With no file, it is the game's own, or else the one that is shipped for a game of that name
        if it fits, or else a default. A mistake raises ContentError.
        """
        loaded = game if isinstance(game, Game) else Game(game)
        self._load(loaded, None if declaration is None else _read_file(declaration))

    def _load(self, game: Game, file: tuple[bytes, bytes] | None) -> None:
        def load(c_file: Any) -> Handle:
            return Handle(call(lib.tac_env_load, game._content.pointer, c_file),
                          lib.tac_env_destroy, game._content)

        if file:
            name, data = ffi.new("char[]", file[0]), ffi.from_buffer("uint8_t[]", file[1])
            self._handle = load(ffi.new("tac_file *", (name, (data, len(data)))))
        else:
            self._handle = load(ffi.NULL)
            shipped = lib.tac_shipped_game_file(game.name.encode(), b"environment.xml")
            if shipped and lib.tac_env_describe(self._handle.pointer).default_xml:
                try:
                    self._handle = load(shipped)
                except ContentError as error:
                    logger.warning("this game is not the shipped %s, so it has the default "
                                   "environment (%s)", game.name, error)
        self.game, self._file = game, file
        env = self._handle.pointer
        layout = lib.tac_env_describe(env)
        parts = [_read_part(layout.parts[index]) for index in range(layout.part_count)]
        groups = [_read_group(env, index) for index in range(layout.group_count)]
        self.parts = MappingProxyType({part.name: part for part in parts})
        self.groups = MappingProxyType({group.name: group for group in groups})
        self.observation_size, self.action_size = layout.observation_size, layout.action_size
        self.mask_size, self.frame_skip = layout.mask_size, layout.frame_skip
        self.max_ticks, self.default_xml = layout.max_ticks, text(layout.default_xml) or None
        self.choice_counts = _read_only(np.repeat([len(group.choices) for group in groups],
                                                  [group.actors for group in groups]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.game, self._file)

    def __repr__(self) -> str:
        return f"<Environment of {self.game.name}>"

    def split_observations(self, flat: Array) -> dict[str, Array]:
        """Returns each part of some flat observations, in its own shape and with no copy."""
        return {name: _slice(flat, part.offset, part.shape) for name, part in self.parts.items()}

    def split_masks(self, flat: Array) -> dict[str, Array]:
        """Returns each group of some flat masks as [..., actor, choice], with no copy."""
        return {name: _slice(flat, group.mask_offset, (group.actors, len(group.choices)))
                for name, group in self.groups.items()}

    def batch(self, worlds: int = 1, seats: Iterable[str] | None = None, *, seed: int = 1,
              threads: int = 1, max_ticks: int | None = None) -> Batch:
        """Starts some worlds that step together.

        Each of `seats` is "agent", "random", "idle", "computer" or "computer:LEVEL". By default the
        first is an agent, and the computer plays the others that the scenario needs. World n has
        the seed `seed` + n. `threads` changes no result.
        """
        return Batch(self, worlds, seats, seed=seed, threads=threads, max_ticks=max_ticks)

    def coder(self, seat: int) -> Coder:
        """Returns the observations and actions of one seat, for a policy that plays a match."""
        return Coder(self, seat)

    def _copy_actions(self, actions: object, out: Array, shapes: Iterable[tuple[int, ...]]) -> None:
        try:
            given = np.asarray(actions)
        except ValueError:
            raise wrong_type("the actions", "an array of integers", actions) from None
        if given.dtype.kind not in "iu":
            raise TypeError(f"the actions must be integers, not {given.dtype}")
        if given.shape != out.shape and given.shape not in shapes:
            raise UsageError(f"the actions must have the shape {out.shape}, not {given.shape}")
        # Only an array that might hold a bad choice is compared with each actor's own count.
        if given.min() < 0 or (given.max() >= self.choice_counts.min() and
                               (given >= self.choice_counts).any()):
            raise UsageError("an action has a choice that is out of its group's range")
        out[...] = given.reshape(out.shape)


def _slice(flat: Array, offset: int, shape: tuple[int, ...]) -> Array:
    return flat[..., offset:offset + math.prod(shape)].reshape(flat.shape[:-1] + shape)


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _read_seat(game: Game, seat: object) -> tuple[int, int]:
    if not isinstance(seat, str):
        raise wrong_type("a seat", "a string", seat)
    word, has_level, name = seat.partition(":")
    controls = {name: value for value, name in enum_names("tac_env_control").items()}
    if word not in controls or (has_level and word != "computer"):
        raise UsageError(f"a seat is agent, random, idle, computer or computer:LEVEL, not {seat!r}")
    level = ffi.new("int32_t *")
    if has_level:
        call(lib.tac_content_parse_levels, game._content.pointer,
             c_optional_text(name, "the level"), level, 1)
    return controls[word], level[0]


def _check_environment(environment: object) -> None:
    if not isinstance(getattr(environment, "_handle", None), Handle):
        raise wrong_type("the environment", "an Environment", environment)


class Batch(Resource):
    """Worlds of one game that step together. Environment.batch makes one.

    Its arrays are indexed [world, agent, ...]. They are read-only, and each step overwrites them,
    so copy what you keep. It is for one thread at a time.
    """

    environment: Environment
    worlds: int
    agent_seats: tuple[int, ...]  #: the seat of each agent
    observations: Mapping[str, Array]  #: float32, by part
    masks: Mapping[str, Array]  #: bool, by group, each [world, agent, actor, choice]
    flat_observations: Array  #: this and the next are the same memory, in one array each
    flat_masks: Array
    rewards: Array
    terminated: Array
    truncated: Array
    outcomes: Array  #: 1 for an agent that has won, -1 for one that has lost, and otherwise 0
    refused: Array  #: how many of the last step's choices were masked, or refused by the game

    def __init__(self, environment: Environment, worlds: int = 1,
                 seats: Iterable[str] | None = None, *, seed: int = 1, threads: int = 1,
                 max_ticks: int | None = None) -> None:
        """Does what `environment.batch` does."""
        _check_environment(environment)
        super().__init__("batch")
        game = environment.game
        words = (["agent", *["computer"] * (game.min_seats - 1)] if seats is None else
                 several(seats, "seats"))
        c_seats = ffi.new("tac_env_seat[]", [_read_seat(game, word) for word in words])
        self.environment, self._seat_count = environment, len(words)
        self.worlds = integer(worlds, "worlds", 1, _MAX_WORLDS)
        self.agent_seats = tuple(seat + 1 for seat, word in enumerate(words) if word == "agent")
        if not self.agent_seats or len(words) > MAX_SEATS:
            raise UsageError(f"a batch has up to {MAX_SEATS} seats, and at least one is an agent")
        desc = ffi.new("tac_env_batch_desc *", {
            "env": environment._handle.pointer, "world_count": self.worlds, "seats": c_seats,
            "seat_count": len(words), "seed": integer(seed, "the seed", 0, _MAX_SEED),
            "max_ticks": 0 if max_ticks is None else integer(max_ticks, "max_ticks", 1)})
        if integer(threads, "threads", 1, _MAX_THREADS) > 1:
            self._guard.bind_to_process()
            desc.host = self._own(lib.tac_pool_create(threads), lib.tac_pool_destroy)
        buffers = self._make_arrays(desc.buffers)
        self._batch = self._own(call(lib.tac_env_batch_create, desc), lib.tac_env_batch_destroy,
                                environment._handle, buffers)
        self._views = ViewMaker(game.schema)

    def _make_arrays(self, members: Any) -> list[Any]:
        """Fills in a tac_env_buffers, and returns what keeps its memory alive."""
        environment, shape = self.environment, (self.worlds, len(self.agent_seats))
        kept = []

        def make(member: str, c_type: str, dtype: type, *size: int) -> Array:
            array: Array = np.zeros(shape + size, dtype)
            kept.append(ffi.from_buffer(c_type + "[]", array))
            setattr(members, member, kept[-1])
            return _read_only(array)

        self.flat_observations = make("observations", "float", np.float32,
                                      environment.observation_size)
        self.flat_masks = make("masks", "uint8_t", np.bool_, environment.mask_size)
        self.rewards = make("rewards", "float", np.float32)
        self.terminated = make("terminated", "bool", np.bool_)
        self.truncated = make("truncated", "bool", np.bool_)
        self.outcomes = make("outcomes", "int32_t", np.int32)
        self.refused = make("refused", "int32_t", np.int32)
        self.observations = MappingProxyType(environment.split_observations(self.flat_observations))
        self.masks = MappingProxyType(environment.split_masks(self.flat_masks))
        actions: Array = np.zeros((*shape, environment.action_size), np.int32)
        self._actions, self._c_actions = actions.view(), ffi.from_buffer("int32_t[]", actions)
        self._short_shapes = [(self.worlds, environment.action_size)] if shape[1] == 1 else []
        return kept

    def __repr__(self) -> str:
        return f"<Batch of {self.worlds} worlds of {self.environment.game.name}>"

    @property
    def actions(self) -> Array:
        """The int32 array [world, agent, actor] that `step` reads. You may write to it."""
        return self._actions

    def step(self, actions: object = None) -> None:
        """Steps every world, in one call that releases the interpreter's lock.

        `actions` is checked and copied into `self.actions`. With one agent, it may be indexed
        [world, actor]. With None, that array is used as it is. A masked choice does nothing. A
        world whose agents have all terminated or been truncated starts its next episode instead.
        """
        with self._guard:
            if actions is not None and actions is not self._actions:
                self.environment._copy_actions(actions, self._actions, self._short_shapes)
            call(lib.tac_env_batch_step, self._batch, self._c_actions)

    def sample(self) -> Array:
        """Fills `self.actions` with random choices that the masks allow, and returns it."""
        with self._guard:
            lib.tac_env_batch_sample(self._batch, self._c_actions)
            return self._actions

    def reset(self, seed: int | Iterable[int] | None = None,
              worlds: Iterable[bool] | None = None) -> None:
        """Starts a new episode in every world, or in those for which `worlds` is true.

        `seed` is a seed for each world, or one from which they count up. With None, each world goes
        on to its next episode.
        """
        with self._guard:
            which = seeds = ffi.NULL
            if worlds is not None:
                which = ffi.new("bool[]", [flag(item, "an item of worlds")
                                           for item in self._one_each(worlds, "worlds")])
            if isinstance(seed, Iterable):
                seeds = ffi.new("uint64_t[]", [integer(item, "a seed", 0, _MAX_SEED)
                                               for item in self._one_each(seed, "seed")])
            elif seed is not None:
                first = integer(seed, "the seed", 0, _MAX_SEED)
                seeds = ffi.new("uint64_t[]", [(first + n) & _MAX_SEED for n in range(self.worlds)])
            call(lib.tac_env_batch_reset, self._batch, which, seeds)

    def _one_each(self, items: object, what: str) -> list[Any]:
        listed = several(items, what)
        if len(listed) != self.worlds:
            raise UsageError(f"{what} must have {self.worlds} items, not {len(listed)}")
        return listed

    def _world(self, world: object) -> int:
        return integer(world, "the world", 0, self.worlds - 1)

    def view(self, world: int = 0, seat: int | None = None) -> View:
        """Returns a world's present state: the whole of it, or what a seat sees."""
        with self._guard:
            sim = lib.tac_env_batch_sim(self._batch, self._world(world))
            viewer = None if seat is None else integer(seat, "the seat", 0, self._seat_count)
            return self._views.look(lib.tac_sim_world(sim), viewer)

    def hash(self, world: int = 0) -> str:
        """Returns the hash of a world's state, as `tactus run` prints it."""
        with self._guard:
            sim = lib.tac_env_batch_sim(self._batch, self._world(world))
            return f"{lib.tac_sim_hash(sim):016x}"

    def record(self, path: AnyPath, world: int = 0, *, previous: bool = False,
               overwrite: bool = False) -> None:
        """Saves a world's episode so far as a replay, or with `previous` the one before it."""
        with self._guard:
            which = self._world(world), flag(previous, "previous")
            draft = call(lib.tac_draft_create, c_path(path, "the path"),
                         flag(overwrite, "overwrite"))
            try:
                sink = ffi.new("tac_sink *", lib.tac_draft_sink(draft))
                call(lib.tac_env_batch_record, self._batch, *which, sink)
            except BaseException:
                lib.tac_draft_discard(draft)
                raise
            call(lib.tac_draft_commit, draft)


class Coder(Resource):
    """Lets a policy play one seat of a Match or a Client. Environment.coder makes one.

    Its arrays are those of one agent of a Batch, and each `observe` overwrites them.
    """

    environment: Environment
    seat: int
    observation: Mapping[str, Array]
    mask: Mapping[str, Array]
    flat_observation: Array
    flat_mask: Array

    def __init__(self, environment: Environment, seat: int) -> None:
        """Does what `environment.coder` does."""
        _check_environment(environment)
        super().__init__("coder")
        self.environment, self.seat = environment, integer(seat, "the seat", 1, MAX_SEATS)
        values: Array = np.zeros(environment.observation_size, np.float32)
        allowed: Array = np.zeros(environment.mask_size, np.bool_)
        buffers = ffi.from_buffer("float[]", values), ffi.from_buffer("uint8_t[]", allowed)
        self._coder = self._own(
            call(lib.tac_env_coder_create, environment._handle.pointer, self.seat, *buffers),
            lib.tac_env_coder_destroy, environment._handle, buffers)
        self._commands = self._own(lib.tac_commands_create(), lib.tac_commands_destroy)
        self._action_size = environment.action_size
        self.flat_observation, self.flat_mask = _read_only(values), _read_only(allowed)
        self.observation = MappingProxyType(environment.split_observations(self.flat_observation))
        self.mask = MappingProxyType(environment.split_masks(self.flat_mask))

    def observe(self, view: View) -> None:
        """Brings the arrays up to date with a view: the seat's own, or a whole state."""
        if not isinstance(view, View):
            raise wrong_type("the view", "a View", view)
        if view.seat not in (None, self.seat):
            raise UsageError(f"the coder is for seat {self.seat}, and the view is not")
        with self._guard:
            call(lib.tac_env_coder_observe, self._coder, view._world)

    def act(self, action: object, match: Match | Client) -> int:
        """Gives the commands that an action stands for in the last view that was observed.

        It returns how many of the action's choices were masked, and so did nothing.
        """
        if not isinstance(match, (Match, Client)):
            raise wrong_type("the match", "a Match or a Client", match)
        with self._guard:
            choices: Array = np.zeros(self._action_size, np.int32)
            self.environment._copy_actions(action, choices, ())
            lib.tac_commands_clear(self._commands)
            masked: int = lib.tac_env_coder_act(self._coder, ffi.from_buffer("int32_t[]", choices),
                                                self._commands)
            for index in range(lib.tac_commands_count(self._commands)):
                self._give(lib.tac_commands_at(self._commands, index), match)
            return masked

    def _give(self, command: Any, match: Any) -> None:
        kind = next(kind for kind in self.environment.game.commands.values()
                    if kind.number == command.kind)
        values = {argument.name: decode_one(argument, command.arguments[index])
                  for index, argument in enumerate(kind.arguments)}
        seat = (self.seat,) if isinstance(match, Match) else ()
        if kind.input:
            halves = tuple(values.values())
            match.set_input(*seat, kind.name, halves if len(halves) > 1 else halves[0])
        else:
            match.give(*seat, kind.name, [command.units[n] for n in range(command.unit_count)],
                       **values)
