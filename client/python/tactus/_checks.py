"""Checks that turn a caller's arguments into values that the library takes, or else raise."""
from __future__ import annotations

import difflib
import math
import numbers
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, Union

import numpy as np

from ._native import ffi, lib
from .errors import NotFoundError, UsageError

INT_MIN, INT_MAX = -2**31, 2**31 - 1
MAX_SEATS: int = lib.TAC_LOBBY_SEATS

AnyPath = Union[str, "os.PathLike[str]"]
T = TypeVar("T")


def wrong_type(what: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {wanted}, not {type(value).__name__}")


def integer(value: Any, what: str, low: int = INT_MIN, high: int = INT_MAX) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(what, "an integer", value) from None
    if not low <= number <= high:
        shown = number if number.bit_length() <= 128 else "a number so large"
        raise UsageError(f"{what} must be from {low} to {high}, not {shown}")
    return int(number)


def flag(value: object, what: str) -> bool:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return bool(integer(value, what, 0, 1))
    raise wrong_type(what, "True or False", value)


def real(value: object, what: str, low: float, high: float) -> float:
    if not isinstance(value, numbers.Real):
        raise wrong_type(what, "a number", value)
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not low <= number <= high:
        raise UsageError(f"{what} must be from {low:g} to {high:g}, not {number:g}")
    return number


def c_text(value: object, what: str, size: int | None = None) -> bytes:
    """Returns a string as UTF-8, which with its terminator fits in `size` bytes."""
    if not isinstance(value, str):
        raise wrong_type(what, "a string", value)
    try:
        encoded = str.encode(value)
    except UnicodeEncodeError:
        raise UsageError(f"{what} is not valid Unicode") from None
    if b"\0" in encoded:
        raise UsageError(f"{what} holds a null character")
    if size is not None and len(encoded) >= size:
        raise UsageError(f"{what} is longer than {size - 1} bytes")
    return encoded


def c_optional_text(value: object, what: str) -> Any:
    """Returns a buffer for a descriptor, which the caller keeps alive, or NULL for None."""
    return ffi.NULL if value is None else ffi.new("char[]", c_text(value, what))


def c_path(value: object, what: str) -> bytes:
    if not isinstance(value, (str, os.PathLike)):
        raise wrong_type(what, "a path", value)
    try:
        encoded = os.fsencode(value)
    except UnicodeEncodeError:
        raise UsageError(f"{what} is not valid Unicode") from None
    if not encoded or b"\0" in encoded:
        raise UsageError(f"{what} is empty or holds a null character")
    return encoded


def c_output_path(value: object) -> bytes:
    """The path is absolute, since the file is named later, perhaps after a change of folder."""
    return os.path.join(os.getcwdb(), c_path(value, "the path"))


def several(value: Any, what: str) -> list[Any]:
    """Returns the items of a collection. A lone string or path counts as one item."""
    if isinstance(value, (str, os.PathLike)):
        return [value]
    if not isinstance(value, Iterable):
        raise wrong_type(what, "a list", value)
    return list(value)


def mapping(value: object, what: str) -> dict[Any, Any]:
    """Returns a copy of a dictionary, or an empty one for None."""
    if value is not None and not isinstance(value, Mapping):
        raise wrong_type(what, "a dictionary", value)
    return {} if value is None else dict(value)


def look_up(table: Mapping[str, T], name: object, what: str, owner: str = "the game") -> T:
    """Returns the entry with a name, or raises NotFoundError with the nearest name."""
    if not isinstance(name, str):
        raise wrong_type(f"the {what}", "a name", name)
    if name in table:
        return table[name]
    near = difflib.get_close_matches(name[:100], table, 1)
    advice = f"; did you mean '{near[0]}'?" if near else ""
    raise NotFoundError(f"{owner} has no {what} {name[:100]!r}{advice}")
