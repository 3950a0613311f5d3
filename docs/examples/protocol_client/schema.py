"""Parses a game's schema and lays out each type's columns, as state-format.md specifies."""
from dataclasses import dataclass
from typing import Any

import msgpack  # type: ignore[import]

INT, FIXED, BOOL, ENTITY, TYPE = range(5)
SEND_ALL, SEND_NONE = 0, 2
ID, OWNER = 0, 1  # the first two columns of every table

MATCH = ["Match", [
    ["seats", INT, [], SEND_ALL, False, 0, -1],
    ["ended", BOOL, [], SEND_ALL, False, 0, -1],
    ["winner", INT, [], SEND_ALL, False, 0, -1],
    ["last_id", INT, [], SEND_NONE, False, 0, -1],
    ["id_span", INT, [], SEND_ALL, False, 0, -1],
    ["present", BOOL, [], SEND_ALL, False, 64, -1],
    ["entities", ENTITY, [], SEND_ALL, False, 64, -1]]]
JOIN_AND_LEAVE = [["join", 0, -1, 0, []], ["leave", 0, -1, 0, []]]


@dataclass
class Kind:
    """The data type of a field or an argument, which says how to interpret its 32 bits."""

    number: int
    labels: list[str]

    def parse(self, word: str) -> int:
        if word in self.labels:
            return self.labels.index(word)
        return round(float(word) * 65536) if self.number == FIXED else int(word)

    def show(self, value: int) -> object:
        if self.number == BOOL:
            return bool(value)
        if self.labels:
            return self.labels[value]
        return value / 65536 if self.number == FIXED else value


@dataclass
class Field:
    number: int
    name: str  # Component.field
    kind: Kind
    send: int
    shared: bool
    capacity: int
    advances: int


@dataclass
class Column:
    name: str
    in_view: bool = True
    kind: Kind | None = None  # None for ids, owners, switch bits and list lengths
    capacity: int = 0  # nonzero for a list's items; the previous column holds the lengths
    advanced_by: int | None = None  # the column that is added to this one to predict it

    @property
    def width(self) -> int:
        return self.capacity or 1


@dataclass
class Type:
    name: str
    components: list[int]
    columns: list[Column]


@dataclass
class Command:
    name: str
    max_units: int
    units_have: int
    arguments: list[Kind]


def lay_out(parts: list[list[Field]]) -> list[Column]:
    columns = [Column("id"), Column("owner")]
    columns += [Column(f"switches {first}") for first in range(0, len(parts), 32)]
    stored = [field for part in parts for field in part if not field.shared]
    places = {}  # maps each field that is not a list to its column number
    for field in stored:
        in_view = field.send != SEND_NONE
        if field.capacity:
            columns.append(Column(f"length of {field.name}", in_view))
        else:
            places[field.number] = len(columns)
        columns.append(Column(field.name, in_view, field.kind, field.capacity))
    for field in stored:
        if field.number in places and field.advances in places and field.advances != field.number:
            columns[places[field.advances]].advanced_by = places[field.number]
    return columns


class Schema:
    def __init__(self, packed: bytes) -> None:
        _, _, components, types, _, commands, *_ = msgpack.unpackb(packed)
        self.type_names = ["none"] + [name for name, *_ in types[1:]]
        fields = self.number_fields([MATCH, *components])
        self.types = [
            Type(name, [part[0] for part in parts], lay_out([fields[part[0]] for part in parts]))
            for name, parts, *_ in types]
        self.commands = [
            Command(name, max_units, units_have,
                    [self.kind(kind, labels) for _, kind, labels, *_ in arguments])
            for name, max_units, units_have, _, arguments, *_ in JOIN_AND_LEAVE + commands]

    def kind(self, number: int, labels: list[str]) -> Kind:
        return Kind(number, {BOOL: ["false", "true"], TYPE: self.type_names}.get(number, labels))

    def number_fields(self, components: list[Any]) -> list[list[Field]]:
        numbered: list[list[Field]] = []
        for component, fields, *_ in components:
            numbered.append([
                Field(number, f"{component}.{name}", self.kind(kind, labels), send, shared,
                      capacity, advances)
                for number, (name, kind, labels, send, shared, capacity, advances, *_)
                in enumerate(fields, start=sum(map(len, numbered)))])
        return numbered
