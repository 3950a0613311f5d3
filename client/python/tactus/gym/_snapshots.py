"""Copies of a batch's observations that never change, and cost much less than copying them all."""
from __future__ import annotations

import weakref
from collections import deque

import numpy as np

from .._native import ffi, lib
from .._values import Array
from ..env import Batch
from ._shared import Observation

# A loop usually holds one or two observations while it asks for the next.
_KEPT_COPIES = 4
_FLOAT = np.dtype(np.float32)


class _Copy:
    """Memory for the observations of every world. The engine rewrites only what is out of date."""

    def __init__(self, batch: Batch) -> None:
        parts = {name: np.empty_like(part[:, 0], order="C")
                 for name, part in batch.observations.items()}
        self._parts = [(name, part.data.cast("B").toreadonly(), part.shape)
                       for name, part in parts.items()]
        self.pointers = ffi.new("float *[]", [ffi.from_buffer("float[]", part)
                                              for part in parts.values()])
        self.versions = ffi.new("uint64_t[]", batch.worlds)
        self._loans: list[weakref.ref[Array]] = []

    def is_lent(self) -> bool:
        for loan in self._loans:
            if loan() is not None:
                return True
        return False

    def lend(self) -> Observation:
        """Every view of a part keeps its flat array alive, since that one's base is no array."""
        observations, self._loans = {}, []
        for name, memory, shape in self._parts:
            flat = np.frombuffer(memory, _FLOAT)
            self._loans.append(weakref.ref(flat))
            observations[name] = flat.reshape(shape)
        return observations


class Snapshots:
    """Makes read-only copies of the observations of a batch that has one agent in each world."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._copies: deque[_Copy] = deque(maxlen=_KEPT_COPIES)

    def take(self) -> Observation:
        """Reuses the memory of an earlier copy, if nothing refers to any of that."""
        batch = self._batch
        with batch._guard:
            for copy in self._copies:
                if not copy.is_lent():
                    break
            else:
                copy = _Copy(batch)
                self._copies.append(copy)
            lib.tac_env_batch_copy_observations(batch._batch, copy.pointers, copy.versions)
            return copy.lend()
