"""Many words' vectors side by side in two arrays, so that a class of thousands is summed in one call."""

import threading
from collections.abc import Callable

import numpy as np

from depstore.arrays import Array

Fetch = Callable[[Array], tuple[Array, Array, Array]]
"""From word ids to their vectors: bounds, context ids, weights."""
_BATCH = 20_000


class Shelf:
    """It only grows, so what `rows` returned stays valid while other threads add to it."""

    def __init__(self) -> None:
        self._ids, self._weights, self._size = np.zeros(0, np.int64), np.zeros(0), 0
        self._starts, self._ends = np.zeros(0, np.int64), np.zeros(0, np.int64)
        """By word id. Rows start at 1, so a start of 0 means that the word is not here."""
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        return 16 * self._size

    def rows(self, words: Array, fetch: Fetch) -> tuple[Array, Array, Array, Array]:
        """The shelf's context ids and weights, and where each word's start and end."""
        with self._lock:
            room = int(words.max(initial=0)) + 1
            self._starts, self._ends = _grown(self._starts, room), _grown(self._ends, room)
            if not (starts := self._starts[words]).all():
                missing = np.unique(words[starts == 0])
                for first in range(0, len(missing), _BATCH):
                    self._add(missing[first : first + _BATCH], fetch)
                starts = self._starts[words]
            return self._ids, self._weights, starts, self._ends[words]

    def _add(self, words: Array, fetch: Fetch) -> None:
        bounds, ids, weights = fetch(words)
        start = max(self._size, 1)
        self._size = start + len(ids)
        self._ids, self._weights = _grown(self._ids, self._size), _grown(self._weights, self._size)
        self._ids[start : self._size], self._weights[start : self._size] = ids, weights
        self._starts[words], self._ends[words] = start + bounds[:-1], start + bounds[1:]


def _grown(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    larger = np.zeros(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger
