"""A row of records for each word, kept on disk."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of


class RowFile:
    """Rows go in once each, in any order, and come out in any other. Threads may share it."""

    def __init__(self, dtype: np.dtype[np.void], size: int, folder: Path) -> None:
        self._dtype = dtype
        self._offsets, self._lengths = np.zeros((2, size), np.int64)
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (see `close`)
        self._lock = threading.Lock()

    def put(self, ranks: Array, rows: Ragged) -> None:
        with self._lock:
            self._offsets[ranks] = self._file.seek(0, 2) + rows.bounds[:-1] * self._dtype.itemsize
            self._lengths[ranks] = rows.lengths
            self._file.write(rows.values.view(np.uint8).data)

    def get(self, ranks: Array) -> Ragged:
        """A row that was never put is empty."""
        bounds = bounds_of(self._lengths[ranks])
        values = np.empty(bounds[-1], self._dtype)
        data, cuts = values.view(np.uint8).data, (bounds * self._dtype.itemsize).tolist()
        with self._lock:
            for offset, start, end in zip(self._offsets[ranks].tolist(), cuts, cuts[1:], strict=False):
                self._file.seek(offset)
                self._file.readinto(data[start:end])
        return Ragged(bounds, values)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, what is left in the buffer fails again
            self._file.close()
