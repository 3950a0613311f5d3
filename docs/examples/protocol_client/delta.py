"""Decodes deltas and snapshots, as state-format.md specifies."""
from collections.abc import Iterator
from itertools import accumulate

from schema import ID, Schema
from view import Table, View

BLOCK_VALUES = 256
# POSITIONS and CODES are masks of a block's mode byte. Each is followed by values that it can give.
POSITIONS, NO_POSITIONS, ALL_POSITIONS, LISTED = 3, 0, 1, 2
CODES, ONE_CORRECTION, ONE_VALUE, STEPS = 12, 4, 8, 12
ADVANCED = 16


def wrap(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.place = 0

    def byte(self) -> int:
        self.place += 1
        return self.data[self.place - 1]

    def varint(self) -> int:
        value = shift = 0
        while (byte := self.byte()) & 128:
            value |= (byte & 127) << shift
            shift += 7
        return value | byte << shift

    def signed(self) -> int:
        zigzag = self.varint()
        return zigzag >> 1 ^ -(zigzag & 1)

    def until_zero(self) -> Iterator[int]:
        return iter(self.varint, 0)


def read_positions(reader: Reader, mode: int, count: int) -> list[int]:
    if mode & POSITIONS == NO_POSITIONS:
        return []
    if mode & POSITIONS == ALL_POSITIONS:
        return list(range(count))
    if mode & POSITIONS == LISTED:
        return [reader.byte() for _ in range(reader.byte())]
    bitmap = [reader.byte() for _ in range(0, count, 8)]
    return [position for position in range(count) if bitmap[position // 8] >> position % 8 & 1]


def read_corrected(reader: Reader, mode: int, predictions: list[int]) -> list[int]:
    """Reads the codes, and returns the correct value for each wrong prediction."""
    if not predictions:
        return []
    if mode & CODES == ONE_VALUE:
        return [reader.signed()] * len(predictions)
    if mode & CODES == ONE_CORRECTION:
        codes = [reader.signed()] * len(predictions)
    else:
        codes = [reader.signed() for _ in predictions]
    if mode & CODES == STEPS:
        return list(accumulate(codes))
    return [prediction + code if code else 0 for prediction, code in zip(predictions, codes)]


def apply_block(reader: Reader, table: Table, column: int, first: int) -> None:
    span = slice(first, first + BLOCK_VALUES)
    old = table.values[column][span]
    new = old.copy()
    mode = reader.byte()
    if mode & ADVANCED:
        advanced_by = table.type.columns[column].advanced_by
        if advanced_by is None:
            raise ValueError("nothing advances this column")
        new = [value + step for value, step in zip(old, table.values[advanced_by][span])]
    missed = read_positions(reader, mode, len(new))
    for position, value in zip(missed, read_corrected(reader, mode, [new[at] for at in missed])):
        new[position] = value
    table.values[column][span] = map(wrap, new)
    if column == ID:
        for row, was in enumerate(old, start=first):
            if was and not table.values[ID][row]:
                table.clear(row)


def apply_tables(reader: Reader, view: View) -> None:
    for type_plus_one in reader.until_zero():
        table = view.tables[type_plus_one - 1]
        table.resize(reader.varint())
        for column_plus_one in reader.until_zero():
            block = -1
            for gap in reader.until_zero():
                block += gap
                apply_block(reader, table, column_plus_one - 1, block * BLOCK_VALUES)


def apply_delta(view: View, delta: bytes) -> None:
    """Raises IndexError or ValueError if the delta does not fit the view."""
    view.tick += 1
    apply_tables(Reader(delta), view)


def restore(schema: Schema, snapshot: bytes) -> View:
    reader, view = Reader(snapshot), View(schema)
    view.tick = reader.varint()
    apply_tables(reader, view)
    return view
