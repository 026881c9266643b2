"""Array tools that the loader and the composition engine share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from depstore._folders import can_write, writable_cache_folder
from depstore._ids import DIMENSIONS
from depstore._loop_cache import LoopCache

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_CACHE_LINE = 64
MIX = np.uint64(0x9E3779B97F4A7C15)
"""2⁶⁴ over the golden ratio. Multiplying by it spreads a number's bits, for a hash."""


def kernel(function: _Function) -> _Function:
    """Compile a loop on first use and cache it on disk. It runs without the GIL, so threads use all cores."""
    return _compiled(function, nogil=True)


def brief(function: _Function) -> _Function:
    """A kernel of a few microseconds. It keeps the GIL, since getting it back from another thread takes longer."""
    return _compiled(function)


def inlined(function: _Function) -> _Function:
    """A kernel's helper. A real call would count references to each of its arrays, which costs more than its work."""
    return _compiled(function, forceinline=True)


def summing(function: _Function) -> _Function:
    """A kernel that may add floats in any order, and so many at once. One machine always takes the same order."""
    return _compiled(function, nogil=True, fastmath={"reassoc"})


def borrowing(function: _Function) -> _Function:
    """A kernel or helper that makes no array, and so need not count references: in a hot loop that is half its time."""
    return _compiled(function, nogil=True, forceinline=True, _nrt=False)


def _compiled(function: _Function, **options: bool | set[str]) -> _Function:
    """numba caches beside the source. Under a read-only install it is given our cache, if there is one to write in."""
    usual, compiled = numba.config.CACHE_DIR, numba.njit(error_model="numpy", **options)(function)
    try:
        if not usual and not can_write(Path(function.__code__.co_filename).with_name("__pycache__")):
            numba.config.CACHE_DIR = str(writable_cache_folder() / "compiled")
        compiled._cache = LoopCache(function)
    except (OSError, RuntimeError):
        pass
    finally:
        numba.config.CACHE_DIR = usual
    return cast(_Function, compiled)


class Ragged(NamedTuple):
    """Rows of unequal length: row i is `values[bounds[i] : bounds[i + 1]]`."""

    bounds: Array
    values: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.bounds)

    def select(self, rows: Array) -> "Ragged":
        return gather(self.values, self.bounds[rows], self.bounds[rows + 1])


def bounds_of(lengths: Array | Sequence[int]) -> Array:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def grown(array: Array, size: int) -> Array:
    """The array, or if it has fewer rows a copy with room to spare, filled up with zeros."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def zero_factors(rows: int) -> Array:
    """A table of factors whose rows each fill two of the CPU's cache lines, where numpy's would lie across three."""
    raw = np.zeros(rows * DIMENSIONS + _CACHE_LINE, np.int8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + rows * DIMENSIONS].reshape(rows, DIMENSIONS)


def joined(pieces: list[Array], dtype: DTypeLike) -> Array:
    """`np.concatenate`, which copies records field by field, but as bytes."""
    return np.concatenate([np.zeros(0, np.uint8), *(piece.view(np.uint8) for piece in pieces)]).view(dtype)


def run_bounds(*columns: Array) -> Array:
    """The bounds of the runs of rows that are equal in all columns."""
    starts = np.ones(len(columns[0]) + 1, bool)
    starts[1:-1] = False
    for column in columns:
        starts[1:-1] |= column[1:] != column[:-1]
    return np.flatnonzero(starts)


def sort_order(*columns: Array) -> Array:
    """The order that sorts rows of integers, the first column first. It is not stable."""
    if not len(columns[0]):
        return np.zeros(0, np.int64)
    packed, room = np.zeros(len(columns[0]), np.int64), 63
    for column in columns:
        low = int(column.min())
        bits = (int(column.max()) - low).bit_length()
        room -= bits
        if room < 0:
            return np.lexsort(columns[::-1])
        packed <<= bits
        packed += column
        packed -= low
    index_bits = len(packed).bit_length()
    if index_bits > room:
        return np.argsort(packed)
    packed <<= index_bits  # numpy sorts values several times as fast as it argsorts them
    packed |= np.arange(len(packed))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed


def gather(values: Array, starts: Array, ends: Array) -> Ragged:
    """Copy the slices `values[start:end]` next to each other."""
    bounds = bounds_of(ends - starts)
    gathered = np.empty(bounds[-1], values.dtype)
    copy_slices(values, starts, gathered, bounds[:-1], ends - starts)
    return Ragged(bounds, gathered)


def copy_slices(source: Array, starts: Array, target: Array, places: Array, lengths: Array) -> None:
    """For each i, copy `lengths[i]` items from `source[starts[i]:]` to `target[places[i]:]`."""
    raw = read_only(source.view(np.uint8))  # one compiled version then serves every caller
    start, place, length = (np.ascontiguousarray(column, np.int64) for column in (starts, places, lengths))
    _copy_bytes(raw, start, target.view(np.uint8), place, length, source.itemsize)


@kernel
def _copy_bytes(source: Array, starts: Array, target: Array, places: Array, lengths: Array, size: int) -> None:
    for row in range(len(starts)):
        old, new = source[starts[row] * size :], target[places[row] * size :]
        for offset in range(lengths[row] * size):
            new[offset] = old[offset]
