"""Checks that turn a caller's arguments into values that the library takes, or else raise."""
from __future__ import annotations

import difflib
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, Union

from .errors import NotFoundError, UsageError

INT_MIN, INT_MAX = -2**31, 2**31 - 1
MAX_SEATS = 64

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


def c_text(value: object, what: str) -> bytes:
    if not isinstance(value, str):
        raise wrong_type(what, "a string", value)
    try:
        encoded = str.encode(value)
    except UnicodeEncodeError:
        raise UsageError(f"{what} is not valid Unicode") from None
    if b"\0" in encoded:
        raise UsageError(f"{what} holds a null character")
    return encoded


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


def several(value: Any, what: str) -> list[Any]:
    """Returns the items of a collection. A lone string or path counts as one item."""
    if isinstance(value, (str, os.PathLike)):
        return [value]
    if not isinstance(value, Iterable):
        raise wrong_type(what, "a list", value)
    return list(value)


def look_up(table: Mapping[str, T], name: object, what: str, owner: str = "the game") -> T:
    """Returns the entry with a name, or raises NotFoundError with the nearest name."""
    if not isinstance(name, str):
        raise wrong_type(f"the {what}", "a name", name)
    if name in table:
        return table[name]
    near = difflib.get_close_matches(name[:100], table, 1)
    advice = f"; did you mean '{near[0]}'?" if near else ""
    raise NotFoundError(f"{owner} has no {what} {name[:100]!r}{advice}")
