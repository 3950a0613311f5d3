"""Converting between Python's values and the engine's, which are all 32-bit integers."""
from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._checks import INT_MAX, INT_MIN, c_text, flag, integer, look_up, real
from ._native import ffi, lib, text
from .errors import NotFoundError

ONE: int = lib.TAC_ONE
Array = NDArray[Any]


@dataclass(frozen=True)
class Declaration:
    """What fields and arguments have in common."""

    name: str
    kind: str
    #: The names that the raw values of an enum, a type or a text stand for.
    labels: tuple[str, ...] = field(repr=False)


def _is_labelled(declaration: Declaration) -> bool:
    return declaration.kind in ("enum", "type", "text")


def decode_one(declaration: Declaration, value: int) -> Any:
    if _is_labelled(declaration):
        is_named = int(declaration.kind == "type") <= value < len(declaration.labels)
        return declaration.labels[value] if is_named else None
    return (value / ONE if declaration.kind == "fixed" else
            bool(value) if declaration.kind == "bool" else value)


def decode(declaration: Declaration, values: Array, raw: bool = False) -> Array:
    """Does what decode_one does to a whole array. Where nothing changes, it returns that array."""
    decoded: Array = values
    if raw:
        return values
    if declaration.kind == "fixed":
        decoded = values / ONE
    elif declaration.kind == "bool":
        decoded = values != 0
    elif _is_labelled(declaration):
        names = np.array([*declaration.labels, None], dtype=object)
        is_named = (values >= int(declaration.kind == "type")) & (values < len(names) - 1)
        decoded = names[np.where(is_named, values, -1)]
    return decoded


def encode_fixed(value: object, what: str) -> int:
    """Rounds to the nearest step, and a half away from zero, as a script's reader does."""
    number = real(value, what, INT_MIN / ONE, -INT_MIN / ONE)
    return min(int(math.copysign(math.floor(abs(number) * ONE + 0.5), number)), INT_MAX)


def encode_entity(world: Any, value: object, what: str) -> int:
    """Takes an id, an Entity, None, or a name that the scenario gave."""
    if not isinstance(value, str):
        return 0 if value is None else integer(value, what)
    name = value[1:] if value.startswith("@") else value
    entity: int = lib.tac_world_named(world, c_text(name, what))
    if not entity:
        names: dict[str, None] = {}
        while known := text(lib.tac_world_entity_name(world, len(names))):
            names[known] = None
        look_up(names, name, "entity named", "the scenario")
        raise NotFoundError(f"the entity named {name!r} is not alive")
    return entity


def encode(world: Any, declaration: Declaration, value: object, what: str) -> int:
    kind = declaration.kind
    if kind == "fixed":
        return encode_fixed(value, what)
    if kind == "bool":
        return int(flag(value, what))
    if kind == "entity":
        return encode_entity(world, value, what)
    if kind == "type" and value is None:
        return 0
    if _is_labelled(declaration) and isinstance(value, str):
        numbers = {label: number for number, label in enumerate(declaration.labels)}
        return look_up(numbers, value, "type" if kind == "type" else "value",
                       "the game" if kind == "type" else what)
    return integer(value, what)


def copy_array(pointer: Any, count: int) -> Array:
    """Returns a copy of some of the library's 32-bit values."""
    values = np.empty(count, np.int32)
    if count:
        ffi.memmove(values, pointer, values.nbytes)
    return values


class _Loan:
    """Shows NumPy some of the library's memory. An array keeps this, and so the owner, alive."""

    __slots__ = ("__array_interface__", "_owner")

    def __init__(self, interface: dict[str, object], owner: object) -> None:
        self.__array_interface__, self._owner = interface, owner


def lend_array(pointer: Any, shape: tuple[int, ...], strides: tuple[int, ...],
               owner: object) -> Array:
    """Returns a read-only array over memory that stays as it is for as long as `owner` lives.

    The strides count values.
    """
    if not all(shape):
        empty = np.empty(shape, np.int32)
        empty.flags.writeable = False
        return empty
    return np.asarray(_Loan({
        "version": 3, "typestr": np.dtype(np.int32).str, "shape": shape,
        "strides": tuple(4 * stride for stride in strides),
        "data": (int(ffi.cast("uintptr_t", pointer)), True)}, owner))
