"""Tables, which are dictionaries of arrays of one length. The library gathers their rows."""
from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Union

import numpy as np

from ._checks import MAX_SEATS, flag, integer, look_up, several
from ._native import Handle, call, ffi, lib
from ._values import Array, Declaration, copy_array, decode
from .errors import UsageError
from .schema import Command, Event, Schema

Table = dict[str, Array]
Names = Union[str, Iterable[str], None]

_FIXED = Declaration("", "fixed", ())


def rows(table: Mapping[str, Array]) -> Iterator[dict[str, Any]]:
    """Goes through a table's rows, as dictionaries of plain Python values."""
    names = list(table)
    columns = [np.asarray(table[name]).tolist() for name in names]
    return (dict(zip(names, row)) for row in zip(*columns))


def choose(declared: Mapping[str, Any], names: Names, what: str) -> list[Any]:
    """Returns the declarations with these names, or all of them for None."""
    if names is None:
        return list(declared.values())
    found = [look_up(declared, name, what) for name in several(names, f"the {what}s")]
    return list({item.name: item for item in found}.values())


def _names_by_number(kinds: Iterable[Any]) -> Declaration:
    names = {kind.number: kind.name for kind in kinds}
    return Declaration("", "enum", tuple(names.get(n, "") for n in range(max([0, *names]) + 1)))


class Dataset:
    """A tac_dataset. Each subclass turns one kind of them into a table."""

    def __init__(self, kind: int, kinds: Sequence[Any], fields: Sequence[Any] = (),
                 owner: int | None = None, seat: int | None = None) -> None:
        # To the library no kinds means all of them, so it is given one that nothing has.
        c_kinds = ffi.new("int32_t[]", [item.number for item in kinds] or [-1])
        c_fields = ffi.new("int32_t[]", [item.number for item in fields])
        desc = ffi.new("tac_dataset_desc *", {
            "kind": kind, "fields": c_fields, "field_count": len(c_fields), "kinds": c_kinds,
            "kind_count": len(c_kinds), "filters_owner": owner is not None,
            "owner": 0 if owner is None else integer(owner, "the owner", 0, MAX_SEATS),
            "viewer": seat or 0})
        self.handle = Handle(lib.tac_dataset_create(desc), lib.tac_dataset_destroy)

    def add_world(self, world: Any) -> None:
        call(lib.tac_dataset_add_world, self.handle.pointer, world)

    def clear(self) -> None:
        lib.tac_dataset_clear(self.handle.pointer)

    def _column(self, number: int) -> Array:
        dataset = self.handle.pointer
        return copy_array(lib.tac_dataset_column(dataset, number),
                          lib.tac_dataset_row_count(dataset))

    def _lists(self, number: int, declaration: Declaration, raw: bool) -> Array:
        count = ffi.new("int32_t *")
        pointer = lib.tac_dataset_items(self.handle.pointer, number, count)
        items = decode(declaration, copy_array(pointer, count[0]), raw)
        ends = np.cumsum(self._column(number)).tolist()
        lists = np.empty(len(ends), dtype=object)
        for row, (start, end) in enumerate(zip([0, *ends], ends)):
            lists[row] = items[start:end]
        return lists

    def _add_arguments(self, table: Table, kinds: Sequence[Command | Event], numbers: Array,
                       first_column: int, raw: bool) -> None:
        """Adds a column for each name of argument. A row whose kind lacks it gets NaN or None."""
        uses: dict[str, list[tuple[int, int, Declaration]]] = {}
        for kind in kinds:
            for index, argument in enumerate(kind.arguments):
                uses.setdefault(argument.name, []).append((kind.number, index, argument))
        most = max((len(kind.arguments) for kind in kinds), default=0)
        stored = [self._column(first_column + index) for index in range(most)]
        for name, found in uses.items():
            parts = []
            for number, index, declaration in found:
                chosen = numbers == number
                parts.append((chosen, decode(declaration, stored[index][chosen], raw)))
            types = {part.dtype for _, part in parts}
            column: Array
            if len(found) == len(kinds) and len(types) == 1:
                column = np.empty(len(numbers), types.pop())
            elif all(one.kind in "if" for one in types):
                column = np.full(len(numbers), np.nan)
            else:
                column = np.full(len(numbers), None, dtype=object)
            for chosen, part in parts:
                column[chosen] = part
            while name in table:
                name += "_"
            table[name] = column


class Entities(Dataset):
    def __init__(self, schema: Schema, fields: Sequence[str], types: Names, owner: int | None,
                 seat: int | None = None) -> None:
        self._schema = schema
        self._fields = choose(schema.fields, fields, "field")
        chosen = choose(schema.types, types, "type")
        holders = [item for item in chosen if all(f.name in item.fields for f in self._fields)]
        if chosen and not holders:
            names = " and ".join(field.name for field in self._fields)
            raise UsageError(f"{'no type' if types is None else 'none of those types'} has {names}")
        super().__init__(lib.TAC_DATASET_ENTITIES, holders, self._fields, owner, seat)

    def table(self, raw: bool) -> Table:
        raw = flag(raw, "raw")
        types = Declaration("", "enum", tuple(self._schema.types))
        table = {"tick": self._column(lib.TAC_DATASET_TICK), "id": self._column(lib.TAC_DATASET_ID),
                 "type": decode(types, self._column(lib.TAC_DATASET_TYPE), raw),
                 "owner": self._column(lib.TAC_DATASET_OWNER)}
        for number, field in enumerate(self._fields, lib.TAC_DATASET_FIELD):
            table[field.name] = (self._lists(number, field, raw) if field.capacity else
                                 decode(field, self._column(number), raw))
        return table


class Commands(Dataset):
    def __init__(self, schema: Schema, names: Names) -> None:
        self._kinds = choose({**schema.server_commands, **schema.commands}, names, "command")
        super().__init__(lib.TAC_DATASET_COMMANDS, self._kinds)

    def table(self, raw: bool) -> Table:
        raw = flag(raw, "raw")
        numbers = self._column(lib.TAC_DATASET_COMMAND)
        codes = ffi.typeof("tac_refusal").elements
        verdicts = Declaration("", "enum", tuple(
            codes[n].removeprefix("TAC_").removeprefix("REFUSED_").lower() for n in sorted(codes)))
        table = {"tick": self._column(lib.TAC_DATASET_TICK),
                 "seat": self._column(lib.TAC_DATASET_SEAT),
                 "command": decode(_names_by_number(self._kinds), numbers, raw),
                 "verdict": decode(verdicts, self._column(lib.TAC_DATASET_REFUSAL), raw),
                 "units": self._lists(lib.TAC_DATASET_UNITS, _FIXED, raw=True)}
        self._add_arguments(table, self._kinds, numbers, lib.TAC_DATASET_ARGUMENT, raw)
        return table


class Events(Dataset):
    def __init__(self, schema: Schema, names: Names, shown: bool, seat: int | None = None) -> None:
        self._declared = {name: event for name, event in schema.events.items()
                          if event.presentation or not shown}
        self._what = "presentation event" if shown else "event"
        self._names = None if names is None else several(names, "the events")
        super().__init__(lib.TAC_DATASET_SHOWN_EVENTS if shown else lib.TAC_DATASET_EVENTS,
                         choose(self._declared, self._names, self._what), seat=seat)

    def table(self, raw: bool, names: Names = None) -> Table:
        """Returns the events that have been gathered, or those of them that have these names."""
        raw = flag(raw, "raw")
        kinds = choose(self._declared, self._names if names is None else names, self._what)

        def column(number: int) -> Array:
            return self._column(lib.TAC_DATASET_EVENT + number)

        numbers = column(lib.TAC_EVENTS_KIND)
        table = {"tick": self._column(lib.TAC_DATASET_TICK),
                 "event": decode(_names_by_number(kinds), numbers, raw),
                 "sender": column(lib.TAC_EVENTS_SENDER), "target": column(lib.TAC_EVENTS_TARGET),
                 "sender_x": decode(_FIXED, column(lib.TAC_EVENTS_X), raw),
                 "sender_y": decode(_FIXED, column(lib.TAC_EVENTS_Y), raw),
                 "dropped": column(lib.TAC_EVENTS_DROPPED) != 0}
        self._add_arguments(table, kinds, numbers,
                            lib.TAC_DATASET_EVENT + lib.TAC_EVENTS_ARGUMENT, raw)
        wanted = np.isin(numbers, [kind.number for kind in kinds])
        return table if wanted.all() else {name: values[wanted] for name, values in table.items()}
