"""Playing a match in this process."""
from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

from ._checks import (MAX_SEATS, AnyPath, c_optional_text, c_output_path, c_text, flag, integer,
                      mapping, several, wrong_type)
from ._commands import Given, Refusal, Units, build_command, encode_input
from ._native import Handle, Resource, call, ffi, lib, logger, text
from ._tables import Entities, Events, Names, Table
from .errors import UsageError
from .view import View, ViewMaker

if TYPE_CHECKING:
    from .game import Game

Level = Union[str, int, None]
Computers = Union[Iterable[int], Mapping[int, Level]]

_MAX_TICK = 2_000_000_000
_MAX_THREADS = 1024


def _finish_recording(recorder: Any, draft: Any) -> None:
    try:
        call(lib.tac_recorder_finish, recorder)
    except BaseException:
        lib.tac_draft_discard(draft)
        raise
    call(lib.tac_draft_commit, draft)


class Match(Resource):
    """A match that you step yourself. Game.match makes one. It is for one thread at a time.

    The game's <log> messages go to the logger "tactus" as information. Failed <assert>s, overflows
    and anything that is dropped at a limit go there as warnings.
    """

    game: Game
    seed: int
    seats: int
    waiting: bool  #: the last step stopped because the game waits for a command that nobody gave
    _content: Handle

    def __init__(self, game: Game, *, seed: int = 1, seats: int | None = None,
                 computers: Computers = (), threads: int = 1, events: bool = False) -> None:
        """Does what `game.match` does."""
        from .game import Game  # That module imports this one.
        if not isinstance(game, Game):
            raise wrong_type("the game", "a Game", game)
        chosen = (dict(computers) if isinstance(computers, Mapping) else
                  dict.fromkeys(several(computers, "computers")))
        levels = {integer(seat, "a computer's seat", 1, MAX_SEATS): level
                  for seat, level in chosen.items()}
        desc = {"seed": integer(seed, "the seed", 0, 2**64 - 1),
                "seats": max([game.min_seats, *levels]) if seats is None else
                integer(seats, "seats")}
        self._start(game, threads, events, lambda host: self._create(host, desc))
        for seat, level in levels.items():
            self.set_computer(seat, level)

    def _create(self, host: Any, desc: dict[str, Any]) -> Any:
        complete = {**desc, "content": self._content.pointer, "host": host}
        return call(lib.tac_match_create, ffi.new("tac_sim_desc *", complete))

    def _start(self, game: Game, threads: int, events: bool, create: Callable[[Any], Any]) -> None:
        """Takes over the tac_match that `create` makes for a tac_host."""
        super().__init__("match")
        self.game, self._content, self._schema = game, game._content, game.schema
        self._threads = integer(threads, "threads", 1, _MAX_THREADS)
        self._events = Events(game.schema, None, shown=False) if flag(events, "events") else None
        self._event_list = self._own(lib.tac_event_list_create(), lib.tac_event_list_destroy)
        host = self._own(lib.tac_pool_create(self._threads), lib.tac_pool_destroy)
        if self._threads > 1:
            self._guard.bind_to_process()
        self._match = self._own(create(host), lib.tac_match_destroy, self._content)
        self._sim = lib.tac_match_sim(self._match)
        self._world = lib.tac_match_world(self._match)
        if self._events:
            lib.tac_sim_list_events(self._sim, self._event_list)
        self._views = ViewMaker(game.schema)
        self._given: list[Given] = []
        self._inputs: dict[int, list[tuple[int, int, int]]] = {}
        self._levels: dict[int, int] = {}
        self._is_recording = self.waiting = False
        self.seed = lib.tac_sim_seed(self._sim)
        self.seats = lib.tac_world_seat_count(self._world)
        self._log_messages(lib.tac_sim_log(self._sim))

    def __repr__(self) -> str:
        return f"<Match of {self.game.name}, seed {self.seed}{', closed' if self.closed else ''}>"

    def _seat(self, seat: object, lowest: int = 1) -> int:
        return integer(seat, "the seat", lowest, lib.tac_world_seat_count(self._world))

    # --- The state.

    @property
    def tick(self) -> int:
        """The last tick that has been computed."""
        with self._guard:
            return int(lib.tac_world_tick(self._world))

    @property
    def hash(self) -> str:
        """The hash of the whole state, as `tactus run` prints it."""
        with self._guard:
            return f"{lib.tac_match_hash(self._match):016x}"

    @property
    def ended(self) -> bool:
        """Whether the game's rules have ended the match."""
        with self._guard:
            return bool(lib.tac_world_ended(self._world))

    @property
    def winner(self) -> int | None:
        """The seat that has won, if any has."""
        with self._guard:
            return lib.tac_world_winner(self._world) or None

    def is_defeated(self, seat: int) -> bool:
        """Returns whether the game counts a seat as out of the match."""
        with self._guard:
            return bool(lib.tac_content_is_defeated(self._content.pointer, self._world,
                                                    self._seat(seat)))

    def view(self, seat: int | None = None) -> View:
        """Returns the present state: the whole of it, or what a seat sees, or 0 for a spectator."""
        with self._guard:
            return self._views.look(self._world, None if seat is None else self._seat(seat, 0))

    def table(self, *fields: str, types: Names = None, owner: int | None = None,
              raw: bool = False) -> Table:
        """Does what `view().table` does, but copies only these fields out of the state."""
        with self._guard:
            dataset = Entities(self._schema, fields, types, owner)
            dataset.add_world(self._world)
            return dataset.table(raw)

    def events(self, *names: str, raw: bool = False) -> Table:
        """Returns every event of the last call of `step`, or those that have these names."""
        with self._guard:
            if not self._events:
                raise UsageError("start the match with events=True to list its events")
            return self._events.table(raw, names or None)

    # --- Commands.

    def give(self, seat: int, command: str, /, units: Units = (), **arguments: object) -> None:
        """Queues a command from a seat for the next tick. `step` says if it is refused.

        A fixed takes any number, an enum or a type its name, and an entity an id, an Entity, its
        name in the scenario or None. A vector takes a pair.
        """
        with self._guard:
            self._given.append(build_command(self._schema, self._world, self._seat(seat), command,
                                             units, arguments))

    def set_input(self, seat: int, name: str, value: object) -> None:
        """Holds an input from the next tick on. Only a change becomes a command.

        A button takes a bool, an axis a number from -1 to 1, and a pointer a pair.
        """
        with self._guard:
            change = encode_input(self._schema, name, value)
            self._inputs.setdefault(self._seat(seat), []).append(change)

    def set_computer(self, seat: int, level: Level = None) -> None:
        """Lets the computer play a seat. `level` is a name, a number, or None for the default."""
        with self._guard:
            seat = self._seat(seat)
            name = level if level is None or isinstance(level, str) else str(
                integer(level, "the level"))
            number = ffi.new("int32_t *")
            call(lib.tac_content_parse_levels, self._content.pointer,
                 c_optional_text(name, "the level"), number, 1)
            lib.tac_match_set_computer(self._match, seat, number[0])
            self._levels[seat] = number[0]

    def remove_computer(self, seat: int) -> None:
        """Takes a seat back from the computer."""
        with self._guard:
            seat = self._seat(seat)
            lib.tac_match_set_computer(self._match, seat, lib.TAC_NONE)
            self._levels.pop(seat, None)

    # --- Stepping.

    def step(self, ticks: int = 1) -> list[Refusal]:
        """Computes some ticks, and returns those of your queued commands that were refused.

        It stops early if the match ends, or if the game waits for a command that no computer player
        gives. It raises UsageError if the match had already ended.
        """
        with self._guard:
            match, world = self._match, self._world
            ticks = integer(ticks, "ticks", 0, _MAX_TICK - lib.tac_world_tick(world))
            if lib.tac_world_ended(world):
                raise UsageError("the match has ended")
            if self._events:
                self._events.clear()
            refusals: list[Refusal] = []
            for _ in range(ticks):
                given = self._hand_over() if self._given or self._inputs else None
                self.waiting = not lib.tac_match_await_command(match)
                if self.waiting:
                    self._log_messages(lib.tac_match_take_computer_log(match))
                    break
                # Only a script or a replay among its sources could make a step fail.
                lib.tac_match_step(match, ffi.NULL)
                if given:
                    refusals = self._find_refusals(given)
                self._log_messages(lib.tac_sim_log(self._sim))
                if self._events:
                    call(lib.tac_dataset_add_events, self._events.handle.pointer, self._event_list,
                         lib.tac_world_tick(world))
                if lib.tac_world_ended(world):
                    break
            return refusals

    def _hand_over(self) -> dict[tuple[int, int], Given]:
        """Gives the library what is queued. Returns the commands by seat and sequence number."""
        given, self._given = self._given, []
        inputs, self._inputs = self._inputs, {}
        for seat, changes in inputs.items():
            held = Handle(lib.tac_inputs_create(self._world, seat), lib.tac_inputs_destroy)
            commands = Handle(lib.tac_commands_create(), lib.tac_commands_destroy)
            for change in changes:
                lib.tac_inputs_set(held.pointer, *change)
            lib.tac_inputs_flush(held.pointer, commands.pointer)
            for index in range(lib.tac_commands_count(commands.pointer)):
                lib.tac_match_give(self._match, lib.tac_commands_at(commands.pointer, index))
        return {(item.command.seat, lib.tac_match_give(self._match, item.command)): item
                for item in given}

    def _find_refusals(self, given: dict[tuple[int, int], Given]) -> list[Refusal]:
        commands = lib.tac_match_commands(self._match)
        ran, verdicts = lib.tac_commands_at(commands, 0), lib.tac_sim_verdicts(self._sim)
        tick = lib.tac_world_tick(self._world)
        refusals = []
        for index in range(lib.tac_commands_count(commands)):
            # A computer that shares the seat may repeat a number, but its commands come later.
            item = given.pop((ran[index].seat, ran[index].sequence), None)
            if item and verdicts[index].refusal:
                refusals.append(item.refusal(tick, verdicts[index].reason))
        return refusals

    def _log_messages(self, log: Any) -> None:
        for index in range(log.count):
            message = log.messages + index
            level = logging.WARNING if message.test else logging.INFO
            if logger.isEnabledFor(level):
                describe = (message, lib.TAC_FORMAT_ROUNDED)
                line = ffi.new("char[]", lib.tac_log_message_format(*describe, ffi.NULL, 0) + 1)
                lib.tac_log_message_format(*describe, line, len(line))
                logger.log(level, "%s", text(line))
        while notice := lib.tac_match_poll(self._match):
            logger.warning("%s", text(lib.tac_report_text(notice)).rstrip() or
                           text(lib.tac_report_warning(notice, 0)))

    # --- Copies and recording.

    def copy(self) -> Match:
        """Returns another match with the same state, seed and queued commands. It does not record.

        A computer player's memory is not state, so the copy's players start afresh from what they
        see, and may choose differently.
        """
        with self._guard:
            other = Match.__new__(Match)
            desc = {"seed": lib.tac_sim_seed(self._sim), "seats": self.seats,
                    "snapshot": lib.tac_sim_snapshot(self._sim)}
            other._start(self.game, self._threads, bool(self._events),
                         lambda host: other._create(host, desc))
            other._take_players(self)
            return other

    def restore(self, other: Match) -> None:
        """Makes this match a copy of another of the same Game. It is quicker than `copy`."""
        if not isinstance(other, Match):
            raise wrong_type("the other match", "a Match", other)
        if other._content is not self._content or other is self:
            raise UsageError("a match is restored from another match of the same Game object")
        with self._guard, other._guard:
            if self._is_recording:
                raise UsageError("a match that is being recorded cannot be restored")
            lib.tac_sim_copy(self._sim, other._sim)
            self.seed, self.seats = other.seed, other.seats
            if self._events:
                self._events.clear()
            self._take_players(other)

    def _take_players(self, other: Match) -> None:
        for seat in self._levels:
            lib.tac_match_set_computer(self._match, seat, lib.TAC_NONE)
        self._levels = dict(other._levels)
        for seat, level in self._levels.items():
            lib.tac_match_set_computer(self._match, seat, level)
        self._given = list(other._given)
        self._inputs = {seat: list(changes) for seat, changes in other._inputs.items()}
        self.waiting = other.waiting

    def __copy__(self) -> Match:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Match:
        return self.copy()

    def record(self, path: AnyPath, *, overwrite: bool = False, commands_only: bool = False,
               names: Mapping[int, str] | None = None) -> None:
        """Records the match from this tick on. The file appears when the match is closed.

        `commands_only` leaves out the state track. `names` are the players', by seat.
        """
        with self._guard:
            if self._is_recording:
                raise UsageError("the match is already being recorded")
            chosen = {seat: b"computer" for seat in self._levels}
            for seat, name in mapping(names, "names").items():
                chosen[self._seat(seat)] = c_text(name, "a name", lib.TAC_NAME_SIZE)
            texts = [ffi.new("char[]", chosen.get(seat + 1, b"")) for seat in range(MAX_SEATS)]
            c_names = ffi.new("const char *[]", texts)
            desc = ffi.new("tac_recorder_desc *", {
                "sim": self._sim, "seat_names": c_names,
                "commands_only": flag(commands_only, "commands_only")})
            draft = call(lib.tac_draft_create, c_output_path(path), flag(overwrite, "overwrite"))
            desc.sink = lib.tac_draft_sink(draft)
            recorder = lib.tac_recorder_create(desc)
            lib.tac_match_add_recorder(self._match, recorder)
            self._cleanup.callback(_finish_recording, recorder, draft)
            self._guard.bind_to_process()
            self._is_recording = True
