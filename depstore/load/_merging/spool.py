"""Grouping rows by word on disk: they go in in any order, and come out in parts that each hold whole words."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from depstore._arrays import Array, bounds_of, joined, kernel
from depstore._parallel import in_threads
from depstore.load._budget import Budget

_ROWS_A_READ = 4096
_Result = TypeVar("_Result")


class Spool:
    """Holds records whose first field is `word` in a nameless file, in runs that are ordered by bin.

    Threads may add at once. `shrink` may give fewer rows in place of those of a run.
    """

    def __init__(
        self, dtype: np.dtype[np.void], folder: Path, budget: Budget, shrink: Callable[[Array], Array] | None = None
    ) -> None:
        self.dtype = dtype
        self.added = 0
        self._budget, self._shrink = budget, shrink
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (`parts` closes it)
        self._file_lock, self._lock = threading.Lock(), threading.Lock()
        self._waiting: list[Array] = []
        self._runs: list[tuple[int, Array]] = []
        """Each one's place in the file, and the bounds of its bins."""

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
            if not self._runs:
                return
            bins = np.arange(max(len(bounds) for _, bounds in self._runs))
            before = np.asarray(sum(bounds.take(bins, mode="clip").astype(np.int64) for _, bounds in self._runs))
            # Each part reads a slice of every run, so with many runs the parts must grow.
            size = max(self._budget.rows // 2, min(_ROWS_A_READ * len(self._runs), self._budget.most_rows), 1)
            firsts = np.searchsorted(before, range(0, before[-1], size), "right") - 1
            cuts = [*np.unique(firsts).tolist(), len(bins)]
            yield from in_threads(lambda span: function(self._read(*span)), pairwise(cuts), self._budget.threads)

    def close(self) -> None:
        self._file.close()

    def _write(self, pieces: list[Array]) -> None:
        """This empties the list."""
        if not (size := sum(map(len, pieces))):
            return
        if self._shrink:
            pieces[:] = [self._shrink(joined(pieces, self.dtype))]
            size = len(pieces[0])
        bins = [_bins(piece["word"]) for piece in pieces]
        bounds = bounds_of(np.bincount(np.concatenate(bins)))
        rows, ends = np.empty((size, self.dtype.itemsize // 4), np.int32), bounds[:-1].copy()
        while pieces:
            _deal(pieces.pop().view(np.int32).reshape(-1, rows.shape[1]), bins.pop(), ends, rows)
        with self._file_lock:
            self._runs.append((self._file.seek(0, 2), bounds.astype(np.int32)))
            self._file.write(rows.data)

    def _read(self, low: int, high: int) -> Array:
        spans = np.array([bounds.take([low, high], mode="clip") for _, bounds in self._runs], np.int64)
        spans *= self.dtype.itemsize
        places = bounds_of(spans[:, 1] - spans[:, 0]).tolist()
        data = np.empty(places[-1], np.uint8)
        for (offset, _), start, (place, end) in zip(self._runs, spans[:, 0].tolist(), pairwise(places), strict=True):
            with self._file_lock:
                self._file.seek(offset + start)
                self._file.readinto(data.data[place:end])
        return data.view(self.dtype)


def _bins(words: Array) -> Array:
    """128 bins for each doubling of the id. Common words are met first, so these are about equally full."""
    logarithms = np.add(words, 1, dtype=np.float32).view(np.int32) - np.float32(1).view(np.int32)
    return np.asarray(logarithms >> 16)


@kernel
def _deal(rows: Array, bins: Array, ends: Array, dealt: Array) -> None:
    """Put each row at the end of its bin."""
    for row in range(len(rows)):
        place = np.uint64(ends[np.uint64(bins[row])])
        ends[np.uint64(bins[row])] += 1
        for column in range(rows.shape[1]):
            dealt[place, column] = rows[row, column]
