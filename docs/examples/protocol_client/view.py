"""Stores and hashes one seat's view of the world, as state-format.md specifies."""
import struct
from collections.abc import Iterator

import xxhash

from schema import ID, OWNER, Schema, Type

DIGEST_VALUES = 1024


def digests(values: list[int]) -> Iterator[int]:
    for first in range(0, len(values), DIGEST_VALUES):
        run = values[first:first + DIGEST_VALUES]
        yield xxhash.xxh3_64_intdigest(struct.pack(f"<{len(run)}i", *run))


class Table:
    """The entities of one type. Columns that a view leaves out stay as zeros."""

    def __init__(self, of: Type) -> None:
        self.type = of
        self.rows = 0
        self.values: list[list[int]] = [[] for _ in of.columns]

    def column(self, name: str) -> list[int]:
        return self.values[[column.name for column in self.type.columns].index(name)]

    def resize(self, rows: int) -> None:
        for column, values in zip(self.type.columns, self.values):
            del values[rows * column.width:]
            values += [0] * (rows * column.width - len(values))
        self.rows = rows

    def clear(self, row: int) -> None:
        for column, values in zip(self.type.columns, self.values):
            values[row * column.width:(row + 1) * column.width] = [0] * column.width

    def items(self, number: int, row: int) -> list[int]:
        first = row * self.type.columns[number].capacity
        return self.values[number][first:first + self.values[number - 1][row]]

    def describe(self, row: int) -> dict[str, object]:
        entity: dict[str, object] = {
            "id": self.values[ID][row], "type": self.type.name, "owner": self.values[OWNER][row]}
        for number, column in enumerate(self.type.columns):
            if column.kind and column.in_view:
                show = column.kind.show
                entity[column.name] = (list(map(show, self.items(number, row))) if column.capacity
                                       else show(self.values[number][row]))
        return entity

    def column_digests(self, number: int) -> Iterator[int]:
        if not self.type.columns[number].capacity:
            yield from digests(self.values[number])
            return
        for first in range(0, self.rows, DIGEST_VALUES):
            rows = range(first, min(first + DIGEST_VALUES, self.rows))
            yield from digests([item for row in rows for item in self.items(number, row)])


class View:
    def __init__(self, schema: Schema) -> None:
        self.tick = 0
        self.tables = [Table(of) for of in schema.types]

    def hash(self) -> int:
        words = [self.tick]
        for type_number, table in enumerate(self.tables):
            if table.rows:
                words.append(type_number << 32 | table.rows)
                for number, column in enumerate(table.type.columns):
                    if column.in_view:
                        words += table.column_digests(number)
        return xxhash.xxh3_64_intdigest(struct.pack(f"<{len(words)}Q", *words))

    def describe(self) -> list[dict[str, object]]:
        return [table.describe(row) for table in self.tables
                for row, entity in enumerate(table.values[ID]) if entity]

    def units(self, seat: int, component: int) -> list[int]:
        """Returns the ids of the seat's entities that have the component; -1 matches all."""
        return [entity for table in self.tables if component in (-1, *table.type.components)
                for entity, owner in zip(table.values[ID], table.values[OWNER])
                if entity > 0 and owner == seat]
