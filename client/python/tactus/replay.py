"""Reading a replay."""
from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from ._checks import INT_MAX, AnyPath, c_path, flag, integer, wrong_type
from ._native import Handle, Resource, call, ffi, lib, text
from ._tables import Commands, Dataset, Entities, Events, Names, Table
from .errors import UsageError
from .game import Game, Modules, bundle_bytes, game_of_bundle
from .match import Match
from .schema import Schema, read_schema
from .view import View, ViewMaker

# The ticks that one call into the library reads. Python sees Ctrl-C only between calls.
_TICKS_PER_CALL = 256


class Replay(Resource):
    """A recorded match. It is for one thread at a time.

    Where a method takes `first` and `last`, they are ticks, both are included, and they default to
    the whole replay.
    """

    path: str
    schema: Schema
    seed: int
    seats: int
    names: dict[int, str]  #: the players', by seat
    first_tick: int
    last_tick: int
    complete: bool  #: its recorder finished it

    def __init__(self, path: AnyPath, *, modules: Iterable[AnyPath] = ()) -> None:
        """Opens a replay. `modules` are needed only to simulate a game that has components in C."""
        super().__init__("replay")
        encoded = c_path(path, "the path")
        self.path = os.fsdecode(encoded)
        self._modules = Modules(modules)
        try:
            file = self._own(call(lib.tac_input_file_open, encoded), lib.tac_input_file_close)
            replay = self._replay = self._own(
                self._call(lib.tac_replay_open, lib.tac_input_file_storage(file)),
                lib.tac_replay_close)
        except BaseException:
            self.close()
            raise
        self._timeline = self._own(lib.tac_timeline_open(replay, self._desc()),
                                   lib.tac_timeline_destroy, self._modules)
        self.schema = read_schema(lib.tac_replay_empty_world(replay))
        self.seed = lib.tac_replay_seed(replay)
        self.seats = lib.tac_replay_seat_count(replay)
        self.names = {seat: text(lib.tac_replay_seat_name(replay, seat))
                      for seat in range(1, self.seats + 1)}
        self.first_tick = lib.tac_replay_first_tick(replay)
        self.last_tick = lib.tac_replay_last_tick(replay)
        self.complete = lib.tac_replay_complete(replay)
        self._views = ViewMaker(self.schema)
        self._game: Game | None = None

    def __repr__(self) -> str:
        return f"<Replay {self.path}>"

    def _call(self, function: Any, *arguments: Any) -> Any:
        return call(function, *arguments, place=self.path)

    def _desc(self, game: Game | None = None, host: Any = ffi.NULL) -> Any:
        if game is not None and not isinstance(game, Game):
            raise wrong_type("the game", "a Game", game)
        return ffi.new("tac_verify_desc *", {
            "natives": self._modules.natives, "host": host,
            "content": ffi.NULL if game is None else game._content.pointer})

    def _tick(self, tick: int | None, default: int) -> int:
        tick = default if tick is None else integer(tick, "the tick")
        self._call(lib.tac_replay_has_tick, self._replay, tick)
        return tick

    def _seat(self, seat: int | None, lowest: int = 1) -> int | None:
        seats = lib.tac_replay_seat_count(self._replay)
        return None if seat is None else integer(seat, "the seat", lowest, seats)

    def _frame(self, tick: int | None) -> Any:
        frame = ffi.new("tac_frame *")
        self._call(lib.tac_replay_frame, self._replay, self._tick(tick, self.last_tick), frame)
        return frame

    def _load_game(self) -> Game:
        if self._game is None:
            self._game = game_of_bundle(bundle_bytes(lib.tac_replay_bundle(self._replay)),
                                        self._modules.paths)
        return self._game

    @property
    def game(self) -> Game:
        """The game that the replay holds, with the scenario and parameters of the match."""
        with self._guard:
            return self._load_game()

    @property
    def winner(self) -> int | None:
        """The seat that had won by the last tick, if any had."""
        with self._guard:
            return self._frame(None).winner or None

    def hash(self, tick: int | None = None) -> str:
        """Returns the recorded hash of a tick, or of the last."""
        with self._guard:
            return f"{self._frame(tick).hash:016x}"

    def info(self) -> dict[str, Any]:
        """Returns what `tactus replay info --json` prints. It reads the whole file."""
        with self._guard:
            report = Handle(self._call(lib.tac_replay_describe, self._replay, self._desc(), False),
                            lib.tac_report_destroy)
            return dict(json.loads(text(lib.tac_report_json(report.pointer))))

    def verify(self, *, game: Game | None = None) -> None:
        """Simulates the match again, under its own game or under another version of that.

        Raises DifferentError, which names the first difference, or MalformedError for damage.
        """
        with self._guard:
            self._call(lib.tac_replay_verify, self._replay, self._desc(game))

    def view(self, tick: int | None = None, *, seat: int | None = None) -> View:
        """Seeks to a tick, or to the last, and returns the whole state or what a seat saw."""
        with self._guard:
            seat = self._seat(seat, 0)
            world = self._call(lib.tac_timeline_seek, self._timeline,
                               self._tick(tick, self.last_tick))
            return self._views.look(world, seat)

    def resume(self, tick: int | None = None, *, threads: int = 1, events: bool = False) -> Match:
        """Returns a match that goes on from a tick, or from the last, with no players yet."""
        with self._guard:
            tick, game = self._tick(tick, self.last_tick), self._load_game()
            match = Match.__new__(Match)
            match._start(game, threads, events, lambda host: self._call(
                lib.tac_match_resume, self._replay, tick, self._desc(game, host)))
            return match

    def _fill(self, dataset: Dataset, first: int | None, last: int | None, every: int = 1) -> None:
        every = integer(every, "every", 1, INT_MAX)
        first, last = self._tick(first, self.first_tick), self._tick(last, self.last_tick)
        if first > last:
            raise UsageError(f"the first tick, {first}, is after the last, {last}")
        span = every * max(_TICKS_PER_CALL // every, 1)
        for start in range(first, last + 1, span):
            self._call(lib.tac_dataset_add_replay, dataset.handle.pointer, self._replay,
                       self._timeline, start, min(start + span - 1, last), every)

    def table(self, *fields: str, types: Names = None, owner: int | None = None,
              seat: int | None = None, first: int | None = None, last: int | None = None,
              every: int = 1, raw: bool = False) -> Table:
        """Returns the rows of View.table for every tick, or for one in `every`.

        With `seat`, it has only what that seat saw.
        """
        with self._guard:
            dataset = Entities(self.schema, fields, types, owner, self._seat(seat))
            self._fill(dataset, first, last, every)
            return dataset.table(raw)

    def commands(self, *names: str, first: int | None = None, last: int | None = None,
                 raw: bool = False) -> Table:
        """Returns the commands, or those that have these names.

        The columns are tick, seat, command, verdict, units and one for each argument.
        """
        with self._guard:
            dataset = Commands(self.schema, names or None)
            self._fill(dataset, first, last)
            return dataset.table(raw)

    def events(self, *names: str, shown: bool = False, seat: int | None = None,
               first: int | None = None, last: int | None = None, raw: bool = False) -> Table:
        """Returns the events, or those that have these names, by simulating the match again.

        With `shown` it has only the presentation events, which it reads from the recorded state.
        With `seat` it has only those of them that reached that seat.
        """
        with self._guard:
            shown = flag(shown, "shown") or seat is not None
            dataset = Events(self.schema if shown else self._load_game().schema, names or None,
                             shown, self._seat(seat))
            self._fill(dataset, first, last)
            return dataset.table(raw)
