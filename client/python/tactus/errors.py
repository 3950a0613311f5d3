"""The exceptions that the package raises. There is one for each of the engine's statuses."""
from __future__ import annotations


class Error(Exception):
    """The base of them all. An argument of the wrong Python type raises TypeError instead."""


class UsageError(Error, ValueError):
    """An argument makes no sense."""


class ClosedError(UsageError):
    """The object has been closed."""


class BusyError(Error, RuntimeError):
    """Another thread is using the object, or it belongs to the parent of this process."""


class ContentError(Error):
    """A game's files have mistakes. The message shows each with its place."""


class MalformedError(Error):
    """A replay or a snapshot is damaged."""


class VersionError(Error):
    """This build lacks a format, a protocol or a component that is needed."""


class LimitError(Error):
    """Something is past one of the engine's limits."""


class NotFoundError(Error, LookupError):
    """There is no such file, name, entity or tick."""


class DiskError(Error, OSError):
    """A file cannot be read or written."""


class NetworkError(Error, ConnectionError):
    """The server cannot be reached."""


class RefusedError(Error):
    """The server has refused the client, or one of its requests."""


class DifferentError(Error):
    """A replay does not come out as it was recorded."""
