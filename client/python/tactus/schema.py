"""What a game declares: its types, fields, commands and events.

A `kind` is one of "int", "fixed", "bool", "entity", "type", "enum" and "text". A `number` is the
engine's own for the thing, as raw arrays hold it.
"""
from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import MappingProxyType
from typing import Any

from ._native import enum_names, ffi, lib, text
from ._values import Declaration, decode_one

_SENDS = enum_names("tac_send")


@dataclass(frozen=True)
class Field(Declaration):
    """A field. Its name is "Component.field"."""

    number: int
    capacity: int  #: the most items in a list, or 0 if it is not one
    shared: bool  #: it is stored once for each type, and never changes
    send: str  #: which clients are sent it: "all", "owner", "team" or "none"


@dataclass(frozen=True)
class Argument(Declaration):
    """An argument of a command or of an event. The limits and the default are a command's."""

    min: float | None = None  #: None unless the kind is "int" or "fixed"
    max: float | None = None
    required: bool = False  #: a command cannot leave it out
    default: Any = None
    component: str | None = None  #: what an entity or a type must have
    own: bool = False  #: an entity must belong to the seat that gives the command


@dataclass(frozen=True)
class EntityType:
    """A type of entity. The type numbered 0 is the world, which has one row."""

    name: str
    number: int
    components: tuple[str, ...]
    fields: Mapping[str, Field] = field(repr=False)


@dataclass(frozen=True)
class Command:
    """A kind of command."""

    name: str
    number: int
    arguments: tuple[Argument, ...]
    max_units: int  #: 0 if it is not given to units
    unit_component: str | None  #: what each of its units must have
    input: str | None  #: "button", "axis" or "pointer", if it sets an input


@dataclass(frozen=True)
class Event:
    """A kind of event."""

    name: str
    number: int
    arguments: tuple[Argument, ...]
    presentation: bool  #: it is part of its tick's state, and so views and clients have it


def names_from(name_at: Callable[[int], Any], first: int = 0) -> tuple[str, ...]:
    """Returns the C strings at each index, up to the first that is NULL or empty."""
    return tuple(itertools.takewhile(bool, (text(name_at(i)) for i in itertools.count(first))))


def _until_null(item_at: Callable[[int], Any]) -> list[Any]:
    return list(itertools.takewhile(bool, map(item_at, itertools.count())))


class _Reader:
    """Reads the declarations of a world, and of its content if that is given."""

    def __init__(self, world: Any, content: Any) -> None:
        self.world, self.content = world, content
        self.components = names_from(partial(lib.tac_component_name, world))
        self.type_names = names_from(partial(lib.tac_world_type_name, world))
        self.texts = ("", *names_from(partial(lib.tac_world_text, world), 1))
        self.fields = [self.field(number) for number in range(lib.tac_field_count(world))]

    def component(self, number: int) -> str | None:
        return self.components[number] if number >= 0 else None

    def kind_and_labels(self, kind: int,
                        label_at: Callable[[int], Any]) -> tuple[str, tuple[str, ...]]:
        labels = (names_from(label_at) if kind == lib.TAC_ENUM else
                  self.type_names if kind == lib.TAC_TYPE else
                  self.texts if kind == lib.TAC_TEXT else ())
        return text(lib.tac_kind_name(kind)), labels

    def field(self, number: int) -> Field:
        world = self.world
        component = self.components[lib.tac_field_component(world, number)]
        kind, labels = self.kind_and_labels(lib.tac_field_kind(world, number),
                                            partial(lib.tac_field_label, world, number))
        return Field(f"{component}.{text(lib.tac_field_name(world, number))}", kind, labels, number,
                     lib.tac_field_capacity(world, number), lib.tac_field_shared(world, number),
                     _SENDS[lib.tac_field_send(world, number)])

    def entity_type(self, number: int) -> EntityType:
        parts = list(itertools.takewhile(
            lambda part: part >= 0,
            map(partial(lib.tac_type_component, self.world, number), itertools.count())))
        fields: dict[str, Field] = {}
        count = ffi.new("int32_t *")
        for part in parts:
            first = lib.tac_component_fields(self.world, part, count)
            fields.update((item.name, item) for item in self.fields[first:first + count[0]])
        return EntityType(self.type_names[number], number,
                          tuple(self.components[part] for part in parts), MappingProxyType(fields))

    def declaration(self, argument: Any) -> Declaration:
        kind, labels = self.kind_and_labels(lib.tac_argument_kind(argument),
                                            partial(lib.tac_argument_label, argument))
        return Declaration(text(lib.tac_argument_name(argument)), kind, labels)

    def command_argument(self, argument: Any) -> Argument:
        plain = self.declaration(argument)
        is_number = plain.kind in ("int", "fixed")
        default = ffi.new("int32_t *")
        has_default = lib.tac_argument_default(argument, default)
        return Argument(
            plain.name, plain.kind, plain.labels,
            decode_one(plain, lib.tac_argument_min(argument)) if is_number else None,
            decode_one(plain, lib.tac_argument_max(argument)) if is_number else None,
            not (has_default or lib.tac_argument_optional(argument)),
            decode_one(plain, default[0]) if has_default else None,
            self.component(lib.tac_argument_component(argument)), lib.tac_argument_own(argument))

    def command(self, kind: int) -> Command:
        world = self.world
        arguments = _until_null(partial(lib.tac_command_argument, world, kind))
        return Command(text(lib.tac_command_name(world, kind)), kind,
                       tuple(map(self.command_argument, arguments)),
                       lib.tac_command_max_units(world, kind),
                       self.component(lib.tac_command_unit_component(world, kind)),
                       text(lib.tac_input_kind_name(lib.tac_command_input(world, kind))) or None)

    def event_arguments(self, component: int) -> list[Declaration]:
        if self.content:
            return [self.declaration(argument) for argument in
                    _until_null(partial(lib.tac_content_event_argument, self.content, component))]
        found: list[Declaration] = []
        while (number := lib.tac_event_argument_field(self.world, component, len(found))) >= 0:
            found.append(Declaration(text(lib.tac_field_name(self.world, number)),
                                     self.fields[number].kind, self.fields[number].labels))
        return found

    def events(self) -> list[Event]:
        found = []
        for component in range(len(self.components)):
            name = text(lib.tac_component_event(self.world, component))
            is_shown = lib.tac_event_is_shown(self.world, component)
            if name and (is_shown or self.content):
                arguments = (Argument(argument.name, argument.kind, argument.labels)
                             for argument in self.event_arguments(component))
                found.append(Event(name, component, tuple(arguments), is_shown))
        return found


@dataclass(frozen=True, eq=False)
class Schema:
    """A game's declarations, by name. A replay's or a client's has only the presentation events."""

    name: str
    tick_rate: int
    types: Mapping[str, EntityType] = field(repr=False)
    fields: Mapping[str, Field] = field(repr=False)
    commands: Mapping[str, Command] = field(repr=False)  #: those that a player can give
    events: Mapping[str, Event] = field(repr=False)
    #: "join" and "leave", which only a server gives
    server_commands: Mapping[str, Command] = field(repr=False)


def read_schema(world: Any, content: Any = None) -> Schema:
    """Copies the declarations of a tac_world."""
    def by_name(items: list[Any]) -> Mapping[str, Any]:
        return MappingProxyType({item.name: item for item in items})

    reader = _Reader(world, content)
    commands = [reader.command(kind) for kind in range(lib.tac_command_count(world))]
    return Schema(text(lib.tac_world_game(world)), lib.tac_world_tick_rate(world),
                  by_name([reader.entity_type(number) for number in range(len(reader.type_names))]),
                  by_name(reader.fields), by_name(commands[lib.TAC_COMMAND_FIRST_DECLARED:]),
                  by_name(reader.events()), by_name(commands[:lib.TAC_COMMAND_FIRST_DECLARED]))
