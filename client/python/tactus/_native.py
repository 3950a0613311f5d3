"""The library, and the rules for calling it safely.

`lib` has every function and constant of the public headers, and releases the interpreter's lock for
each call. The library ends the process if it is misused, so check each argument first (_checks.py).
"""
from __future__ import annotations

import logging
import os
import threading
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from . import errors
from ._declarations import LIBRARY, ffi

__all__ = ["Guard", "Handle", "Resource", "call", "enum_names", "exception", "ffi", "lib", "logger",
           "share_symbols", "text"]

logger = logging.getLogger("tactus")

_PATH = str(Path(__file__).with_name(LIBRARY))
try:
    lib: Any = ffi.dlopen(_PATH)
except OSError as failure:
    raise ImportError(f"{failure}. Tactus needs these libraries from the system: ENet, expat, "
                      "Jansson, libsodium, msgpack-c, xxHash, zlib and zstd") from None

_EXCEPTIONS: dict[int, type[errors.Error]] = {
    lib.TAC_ERROR_USAGE: errors.UsageError,
    lib.TAC_ERROR_CONTENT: errors.ContentError,
    lib.TAC_ERROR_MALFORMED: errors.MalformedError,
    lib.TAC_ERROR_VERSION: errors.VersionError,
    lib.TAC_ERROR_LIMIT: errors.LimitError,
    lib.TAC_ERROR_NOT_FOUND: errors.NotFoundError,
    lib.TAC_ERROR_DISK: errors.DiskError,
    lib.TAC_ERROR_NETWORK: errors.NetworkError,
    lib.TAC_ERROR_REFUSED: errors.RefusedError,
    lib.TAC_ERROR_DIFFERENT: errors.DifferentError,
}


def share_symbols() -> None:
    """Makes the library's functions global in the process, where a module looks for them."""
    ffi.dlopen(_PATH, ffi.RTLD_NOW | ffi.RTLD_GLOBAL)


def text(pointer: Any) -> str:
    """Returns a C string as text, or "" for NULL."""
    return str(ffi.string(pointer), "utf-8", "replace") if pointer else ""


def enum_names(name: str) -> dict[int, str]:
    """Returns the last word of each member of a C enumeration, in lower case, by its value."""
    members = ffi.typeof(name).elements
    return {value: member.rpartition("_")[2].lower() for value, member in members.items()}


def exception(error: Any, place: str = "") -> errors.Error:
    """Returns the exception for a tac_error. `place`, such as a path, goes before its message."""
    message = text(error.message)
    is_placed = not place or place in message
    return _EXCEPTIONS.get(error.status, errors.Error)(
        message if is_placed else f"{place}: {message}")


def call(function: Callable[..., Any], *arguments: Any, place: str = "") -> Any:
    """Calls a function whose last argument is a tac_error, and raises that if it fails."""
    error = ffi.new("tac_error *")
    result = function(*arguments, error)
    if not result:
        raise exception(error, place)
    return result


def _release(destroy: Callable[[Any], object], pointer: Any, _needs: tuple[object, ...]) -> None:
    destroy(pointer)


class Handle:
    """Owns one of the library's objects, and destroys it when the handle is freed or collected.

    `needs` are the handles and buffers that must outlive the object. The finalizer holds them, and
    not the handle, so they outlive it even when all of them are garbage in one cycle. They must not
    refer back to the handle. Keep the handle, and not only its pointer, while a call uses it.
    """

    __slots__ = ("_pointer", "_finalizer", "__weakref__")

    def __init__(self, pointer: Any, destroy: Callable[[Any], object], *needs: object) -> None:
        self._pointer = pointer
        self._finalizer = weakref.finalize(self, _release, destroy, pointer, needs)
        # A daemon thread may still be in the library when the interpreter exits.
        self._finalizer.atexit = False

    @property
    def pointer(self) -> Any:
        # The collector runs finalizers first, so a __del__ in the same cycle can still get here.
        if not self._finalizer.alive:
            raise errors.ClosedError("the object has been freed")
        return self._pointer

    def free(self) -> None:
        """Destroys the object now, unless that has been done."""
        self._finalizer()

    def __reduce__(self) -> str:
        raise TypeError("an object that the engine holds cannot be pickled or copied this way")


class Guard:
    """`with guard:` admits one thread at a time to an open object, and raises for any other use."""

    __slots__ = ("_what", "_lock", "_process", "is_closed")

    def __init__(self, what: str) -> None:
        self._what = what
        self._lock = threading.Lock()
        self._process = 0
        self.is_closed = False

    def bind_to_process(self) -> None:
        """Refuses forked processes too, which lack this one's threads and must spare its files."""
        self._process = os.getpid()

    def __enter__(self) -> None:
        if self._process and self._process != os.getpid():
            raise errors.BusyError(f"the {self._what} belongs to the process that made it")
        if not self._lock.acquire(False):
            raise errors.BusyError(f"the {self._what} is in use; it is for one thread at a time")
        if self.is_closed:
            self._lock.release()
            raise errors.ClosedError(f"the {self._what} is closed")

    def __exit__(self, *_exception: object) -> None:
        self._lock.release()


def _close(guard: Guard, cleanup: ExitStack) -> None:
    with suppress(errors.ClosedError), guard:
        guard.is_closed = True
        cleanup.close()


def _abandon(guard: Guard, cleanup: ExitStack) -> None:
    with suppress(errors.BusyError):
        _close(guard, cleanup)


_Self = TypeVar("_Self", bound="Resource")


class Resource:
    """The base of what can be closed. It also closes when it is collected, or when Python exits."""

    def __init__(self, what: str) -> None:
        # Every call that uses a pointer is made under the guard.
        self._guard = Guard(what)
        # Its callbacks run last to first. They must not refer to this object.
        self._cleanup = ExitStack()
        weakref.finalize(self, _abandon, self._guard, self._cleanup)

    def _own(self, pointer: Any, destroy: Callable[[Any], object], *needs: object) -> Any:
        """Returns the pointer, and destroys it on closing. `needs` are kept until then."""
        self._cleanup.callback(_release, destroy, pointer, needs)
        return pointer

    @property
    def closed(self) -> bool:
        """Whether it has been closed."""
        return self._guard.is_closed

    def close(self) -> None:
        """Finishes any file that it writes, and frees it. Its views and arrays stay valid."""
        _close(self._guard, self._cleanup)

    def __enter__(self: _Self) -> _Self:
        with self._guard:
            return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be pickled")
