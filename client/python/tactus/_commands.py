"""Building a tac_command from a name and keyword arguments."""
from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex, Union

import numpy as np

from ._checks import look_up, several
from ._native import ffi, text
from ._values import encode, encode_entity
from .errors import UsageError
from .schema import Command, Schema

AnyEntity = Union[SupportsIndex, str]
Units = Union[AnyEntity, Iterable[AnyEntity]]


@dataclass(frozen=True)
class Refusal:
    """A command that did not run, and why. It has changed nothing."""

    tick: int
    seat: int
    command: str
    units: tuple[int, ...]
    arguments: Mapping[str, object]  #: as they were given
    reason: str


class Given(NamedTuple):
    """A command that is ready for the library. `command` points into `units`."""

    command: Any
    units: Any
    name: str
    arguments: Mapping[str, object]

    def refusal(self, tick: int, reason: Any) -> Refusal:
        return Refusal(tick, self.command.seat, self.name, tuple(self.units), self.arguments,
                       reason if isinstance(reason, str) else text(reason))


def _pair(value: object, what: str) -> list[Any]:
    halves = [] if isinstance(value, str) else several(value, what)
    if len(halves) != 2:
        raise UsageError(f"{what} takes a pair of numbers")
    return halves


def _split_vectors(kind: Command, arguments: Mapping[str, object]) -> dict[str, object]:
    """Turns at=(1, 2) into at_x=1 and at_y=2. The spellings of the halves are a script's."""
    declared = {argument.name: argument for argument in kind.arguments}
    split: dict[str, object] = {}
    for name, value in arguments.items():
        stems = [name + "_", name, *([name[:-2]] if name.endswith("xy") else [])]
        stems = [stem for stem in stems if stem + "x" in declared and stem + "y" in declared]
        if name in declared or not stems:
            look_up(declared, name, "argument", f"the command '{kind.name}'")
            parts = {name: value}
        else:
            parts = dict(zip((stems[0] + "x", stems[0] + "y"), _pair(value, name)))
        if parts.keys() & split.keys():
            raise UsageError(f"the command '{kind.name}' is given '{name}' twice")
        split.update(parts)
    return split


def _unit_ids(world: Any, kind: Command, units: Any) -> list[int]:
    is_one = isinstance(units, str) or not isinstance(units, Iterable)
    listed = np.ravel(units).tolist() if isinstance(units, np.ndarray) else (
        [units] if is_one else list(units))
    if len(listed) > kind.max_units:
        raise UsageError(f"the command '{kind.name}' takes at most {kind.max_units} units"
                         if kind.max_units else f"the command '{kind.name}' takes no units")
    return [encode_entity(world, unit, "a unit") for unit in listed]


def build_command(schema: Schema, world: Any, seat: int, name: object, units: object,
                  arguments: Mapping[str, object]) -> Given:
    """Raises for what no state could make right. The engine judges the rest when it runs it."""
    kind = look_up(schema.commands, name, "command")
    split = _split_vectors(kind, arguments)
    values = []
    for argument in kind.arguments:
        if argument.required and argument.name not in split:
            raise UsageError(f"the command '{kind.name}' needs the argument '{argument.name}'")
        values.append(encode(world, argument, split.get(argument.name, argument.default),
                             f"the argument '{argument.name}'"))
    ids = ffi.new("tac_entity[]", _unit_ids(world, kind, units))
    command = ffi.new("tac_command *", {
        "kind": kind.number, "seat": seat, "argument_count": len(values), "arguments": values,
        "unit_count": len(ids), "units": ids})
    return Given(command, ids, kind.name, arguments)


def encode_input(schema: Schema, name: object, value: object) -> tuple[int, int, int]:
    """Returns an input's kind of command and its two values, as tac_inputs_set takes them."""
    inputs = {kind.name: kind for kind in schema.commands.values() if kind.input}
    kind = look_up(inputs, name, "input")
    what = f"the input '{kind.name}'"
    halves = _pair(value, what) if kind.input == "pointer" else [value]
    x, y, *_ = [*(encode(None, argument, half, what)
                  for argument, half in zip(kind.arguments, halves)), 0]
    return kind.number, x, y
