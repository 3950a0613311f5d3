"""Loading a game, and the choices that it offers."""
from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from ._checks import AnyPath, c_optional_text, c_path, c_text, mapping, several
from ._native import Handle, call, exception, ffi, lib, logger, share_symbols, text
from .errors import ContentError
from .match import Computers, Match
from .schema import Command, EntityType, Event, Field, Schema, names_from, read_schema


@dataclass(frozen=True)
class Param:
    """One of a game's parameters."""

    name: str
    kind: str
    value: str  #: the one that was given or else the default, as text
    labels: tuple[str, ...]  #: an enum's values
    about: str


def shipped_games() -> tuple[str, ...]:
    """Returns the names of the games that the library holds."""
    return names_from(lib.tac_shipped_game_name)


def param_text(value: object) -> str:
    """Writes a parameter's value as `--param` takes it."""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (float, np.floating)):
        return np.format_float_positional(value, trim="-")
    if isinstance(value, (list, tuple)):
        return ",".join(map(param_text, value))
    if not isinstance(value, (str, int, np.integer)):
        raise TypeError(f"a parameter's value cannot be a {type(value).__name__}")
    return str(value)


class Modules:
    """The built-in components, with those of the modules at some paths."""

    def __init__(self, paths: Iterable[AnyPath]) -> None:
        self.handle = Handle(lib.tac_modules_create(), lib.tac_modules_destroy)
        encoded = [c_path(path, "a module") for path in several(paths, "modules")]
        if encoded:
            share_symbols()
        for path in encoded:
            call(lib.tac_modules_load, self.handle.pointer, path)
        self.paths = [os.path.abspath(os.fsdecode(path)) for path in encoded]

    @property
    def natives(self) -> Any:
        return lib.tac_modules_natives(self.handle.pointer)


def bundle_bytes(bundle: Any) -> bytes:
    out = bytearray(lib.tac_bundle_write(bundle, ffi.NULL, 0))
    lib.tac_bundle_write(bundle, ffi.from_buffer(out), len(out))
    return bytes(out)


def game_of_bundle(data: bytes, modules: Iterable[AnyPath]) -> Game:
    """Loads the game that a replay, a server or a pickle holds."""
    loaded = Modules(modules)
    buffer = ffi.from_buffer("uint8_t[]", data)
    bundle = Handle(call(lib.tac_bundle_read, (buffer, len(buffer))), lib.tac_bundle_destroy)
    game = Game.__new__(Game)
    game._describe(call(lib.tac_bundle_load, bundle.pointer, loaded.natives), loaded)
    return game


class Game:
    """A game, loaded for one scenario and one set of parameters.

    It never changes, so any number of matches and threads may share it. It can be pickled, with all
    its files, to send it to another process.
    """

    name: str
    tick_rate: int  #: ticks in a second
    scenario: str
    scenarios: Mapping[str, str]  #: the description of each, by its name
    params: Mapping[str, Param]
    min_seats: int
    max_seats: int
    levels: tuple[str, ...]  #: of its computer player; with none, the computer plays at random
    schema: Schema
    types: Mapping[str, EntityType]  #: this and the next three are the schema's
    fields: Mapping[str, Field]
    commands: Mapping[str, Command]
    events: Mapping[str, Event]

    def __init__(self, game: AnyPath, *, scenario: str | None = None,
                 params: Mapping[str, object] | None = None, mods: Iterable[AnyPath] = (),
                 modules: Iterable[AnyPath] = ()) -> None:
        """Loads a shipped game, a folder that holds game.xml, or an XML file.

        `mods` are add-ons in XML. `modules` are shared libraries of components in C, whose code
        runs with your rights. A game's mistakes raise ContentError, and its warnings are logged.
        """
        path = c_path(game, "the game")
        name = c_optional_text(scenario, "the scenario")
        texts = [(ffi.new("char[]", c_text(key, "a parameter's name")),
                  ffi.new("char[]", c_text(param_text(value), "a parameter's value")))
                 for key, value in mapping(params, "params").items()]
        c_params = ffi.new("tac_param[]", texts)
        add_ons = [ffi.new("char[]", c_path(mod, "a mod")) for mod in several(mods, "mods")]
        loaded = Modules(modules)
        said: dict[bool, list[str]] = {False: [], True: []}

        def note(_context: Any, at: Any) -> None:
            said[at.is_warning].append(f"{text(at.file)}:{at.line}:{at.column}: "
                                       f"{text(at.message)}\n{text(at.excerpt)}".rstrip())

        report = ffi.callback("void(void *, const tac_diagnostic *)", note)
        desc = ffi.new("tac_content_desc *", {
            "natives": loaded.natives, "scenario": name, "params": c_params,
            "param_count": len(texts), "report": report})
        error = ffi.new("tac_error *")
        content = lib.tac_content_load_game(path, add_ons, len(add_ons), desc, error)
        if not content:
            raise ContentError("\n".join(said[False])) if said[False] else exception(error)
        self._describe(content, loaded)
        for warning in said[True]:
            logger.warning("%s", warning)

    def _describe(self, content: Any, modules: Modules) -> None:
        self._content = Handle(content, lib.tac_content_destroy, modules)
        self._modules = modules
        schema = self.schema = read_schema(lib.tac_content_empty_world(content), content)
        self.name, self.tick_rate = schema.name, schema.tick_rate
        self.types, self.fields = schema.types, schema.fields
        self.commands, self.events = schema.commands, schema.events
        self.min_seats = lib.tac_content_min_seats(content)
        self.max_seats = lib.tac_content_max_seats(content)
        self.levels = names_from(partial(lib.tac_content_level_name, content), 1)

        bundle = lib.tac_content_bundle(content)
        self.scenario = text(lib.tac_bundle_desc(bundle).scenario)
        handle = Handle(call(lib.tac_outline_read, bundle), lib.tac_outline_destroy, self._content)
        outline = handle.pointer
        self.scenarios = MappingProxyType({
            name: text(lib.tac_outline_scenario_about(outline, index))
            for index, name in enumerate(names_from(partial(lib.tac_outline_scenario, outline)))})
        self.params = MappingProxyType({
            name: Param(name, text(lib.tac_kind_name(lib.tac_outline_param_kind(outline, index))),
                        text(lib.tac_outline_param_value(outline, index)),
                        names_from(partial(lib.tac_outline_param_label, outline, index)),
                        text(lib.tac_outline_param_about(outline, index)))
            for index, name in enumerate(names_from(partial(lib.tac_outline_param_name, outline)))})

    def match(self, *, seed: int = 1, seats: int | None = None, computers: Computers = (),
              threads: int = 1, events: bool = False) -> Match:
        """Starts a match, at tick 0.

        `computers` lists the seats that the computer plays, or maps them to its levels. `seats`
        defaults to the fewest that those and the scenario allow. `threads` changes no result. With
        `events`, Match.events lists every event, which slows a game that has many.
        """
        return Match(self, seed=seed, seats=seats, computers=computers, threads=threads,
                     events=events)

    def __reduce__(self) -> tuple[Any, ...]:
        data = bundle_bytes(lib.tac_content_bundle(self._content.pointer))
        return game_of_bundle, (data, self._modules.paths)

    def __repr__(self) -> str:
        return f"<Game {self.name}, scenario {self.scenario}>"
