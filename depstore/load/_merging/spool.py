"""An external sort by word: rows go in in any order, and come out in parts that each hold whole words."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from depstore._arrays import Array, joined, sort_order
from depstore._parallel import in_threads
from depstore.load._budget import Budget

_STRIDE = 512
"""Each run keeps the word of one row in so many, as its index."""
_Result = TypeVar("_Result")


def by_word(rows: Array) -> Array:
    return rows.take(sort_order(rows["word"]))


class Spool:
    """Holds records with a `word` field in sorted runs in a nameless file. Threads may add at once.

    `sort` orders a run by word, and may shrink it.
    """

    def __init__(
        self, dtype: np.dtype[np.void], folder: Path, budget: Budget, sort: Callable[[Array], Array] = by_word
    ) -> None:
        self.dtype = dtype
        self.added = 0
        self._budget, self._sort = budget, sort
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (`parts` closes it)
        self._file_lock, self._lock = threading.Lock(), threading.Lock()
        self._waiting: list[Array] = []
        self._runs: list[tuple[int, int, Array]] = []

    def add(self, rows: Array) -> None:
        with self._lock:
            self.added += len(rows)
            self._waiting.append(rows)
            if len(self._waiting) < 4096 and sum(map(len, self._waiting)) < self._budget.rows:
                return
            full, self._waiting = self._waiting, []
        self._write(full)

    def parts(self, function: Callable[[Array], _Result]) -> Iterator[_Result]:
        """Apply `function` to each part, on several threads, and yield the results in the order of the words.

        A part's rows are not sorted. This uses the spool up.
        """
        with self._file:
            self._write(self._waiting)
            self._waiting = []
            if not self._runs:
                return
            samples = np.sort(np.concatenate([index for _, _, index in self._runs]))
            # Each part reads a slice of every run, so with many runs the parts must grow.
            size = max(self._budget.rows // 2, min(8 * _STRIDE * len(self._runs), self._budget.most_rows))
            step = max(1, size // _STRIDE)
            cuts = [*np.unique(samples[::step]).tolist(), np.iinfo(np.int32).max]
            yield from in_threads(lambda span: function(self._read(*span)), pairwise(cuts), self._budget.threads)

    def close(self) -> None:
        self._file.close()

    def _write(self, pieces: list[Array]) -> None:
        rows = joined(pieces, self.dtype)
        pieces.clear()
        if len(rows):
            rows = self._sort(rows)
            with self._file_lock:
                self._runs.append((self._file.seek(0, 2), len(rows), rows["word"][::_STRIDE].copy()))
                self._file.write(rows.view(np.uint8).data)

    def _read(self, low: int, high: int) -> Array:
        pieces = []
        for offset, length, index in self._runs:
            first, last = np.searchsorted(index, [low, high]).tolist()
            start, end = max(first - 1, 0) * _STRIDE, min(last * _STRIDE, length)
            with self._file_lock:
                self._file.seek(offset + start * self.dtype.itemsize)
                rows = np.frombuffer(self._file.read((end - start) * self.dtype.itemsize), self.dtype)
            pieces.append(rows[slice(*np.searchsorted(rows["word"], [low, high]))])
        return joined(pieces, self.dtype)
