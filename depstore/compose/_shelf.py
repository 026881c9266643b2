"""Many words' vectors side by side, so that whole classes are summed in one call."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from depstore._arrays import Array, bounds_of, grown, kernel
from depstore._checks import whole_number
from depstore._parallel import in_threads
from depstore.compose._id_numbers import IdNumbers
from depstore.compose._loops import trim
from depstore.compose._sparse import EMPTY, Sparse
from depstore.errors import UsageError

Fetch = Callable[[Array], tuple[Array, Array, Array]]
"""From word ids to their vectors: bounds, context ids, weights."""
_BATCH, _SUMS_AT_ONCE = 2_000, 64
_MOST_WORDS = 1 << 31


class Shelf:
    """A shelf only grows. What a thread has read of it therefore stays valid while others add to it."""

    def __init__(self) -> None:
        self._columns, self._size = np.zeros(0, np.uint32), 1
        self._weights: Array = np.zeros(0)
        """They take the type of the first that are fetched."""
        self._starts, self._ends = np.zeros(0, np.int64), np.zeros(0, np.int64)
        """By word id. Rows start at 1, so a start of 0 means that the word is not here."""
        self._contexts = IdNumbers()
        self._lock, self._fetching = threading.Lock(), threading.Lock()
        self._scratch, self._mark = threading.local(), object()

    @property
    def nbytes(self) -> int:
        return self._size * (4 + self._weights.itemsize) + self._contexts.nbytes

    def row(self, word: int, fetch: Fetch) -> Sparse:
        (start,), (end,) = self._places(np.array([word]), fetch)
        return Sparse(self._contexts.ids[self._columns[start:end]], self._weights[start:end].astype(np.float64))

    def holders(self, words: Array, contexts: Array, fetch: Fetch) -> Array:
        """Whether each word's vector has the context beside it."""
        starts, ends = self._places(words, fetch)
        with self._lock:
            wanted = self._contexts.add(contexts)
        return _holds(self._columns, starts, ends, wanted)

    def sums(
        self, groups: Sequence[Sparse], fetch: Fetch, keep: int = 0, extras: Sequence[Sparse] = (), share: float = 0
    ) -> list[Sparse]:
        """For each group of word ids and factors, the weighted sum of their vectors.

        Each of `extras` is then added to its sum, at `share` times the sum's length. With `keep`, a result is cut
        to about that many entries and brought to length 1.
        """
        if not groups:
            return []
        bounds, words, factors = _joined([group.ids for group in groups], [group.weights for group in groups])
        factors, keep = np.maximum(factors, 0), whole_number("keep", keep, 0)
        starts, ends = self._places(words, fetch)
        results: list[Sparse] = []
        for first in range(0, len(groups), _SUMS_AT_ONCE):
            some = slice(first, first + _SUMS_AT_ONCE)
            added = extras[some] or [EMPTY] * len(groups[some])
            extra = _joined([self._columns_of(each) for each in added], [each.weights for each in added])
            with self._lock:
                columns, weights, ids = self._columns, self._weights, self._contexts.ids
            rows = (columns, weights, starts, ends, factors, bounds[first : some.stop + 1])
            results += (
                _Sum(self._mark, *each)
                for each in _sums(*rows, *extra, share, keep, ids, self._zeros(len(ids), weights))
            )
        return results

    def _columns_of(self, vector: Sparse) -> Array:
        if isinstance(vector, _Sum) and vector.shelf is self._mark:
            return vector.columns
        if not len(vector):
            return self._columns[:0]
        with self._lock:
            return self._contexts.add(vector.ids)

    def _zeros(self, width: int, like: Array) -> Array:
        """This thread's dense vector, which kernels leave as they found it."""
        zeros: Array | None = getattr(self._scratch, "zeros", None)
        if zeros is None or len(zeros) < width or zeros.dtype != like.dtype:
            zeros = self._scratch.zeros = np.zeros(max(width, 1), like.dtype)
        return zeros

    def _places(self, words: Array, fetch: Fetch) -> tuple[Array, Array]:
        if len(self._missing(words)):
            with self._fetching:  # threads that have their words go on meanwhile
                missing = np.unique(self._missing(words))
                batches = np.split(missing, range(_BATCH, len(missing), _BATCH)) if len(missing) else []
                fetched = in_threads(fetch, batches, 2, waits=True) if len(batches) > 1 else map(fetch, batches)
                for batch, rows in zip(batches, fetched, strict=True):  # the server reads one while we number another
                    self._add(batch, *rows)
        with self._lock:
            return self._starts[words], self._ends[words]

    def _missing(self, words: Array) -> Array:
        with self._lock:
            room = int(words.max(initial=0)) + 1
            if room > _MOST_WORDS or words.min(initial=0) < 0:
                raise UsageError("This takes words, such as a class's members. These ids are not those of words.")
            self._starts, self._ends = grown(self._starts, room), grown(self._ends, room)
            return words.compress(self._starts[words] == 0)

    def _add(self, words: Array, bounds: Array, ids: Array, weights: Array) -> None:
        with self._lock:
            start, end = self._size, self._size + len(ids)
            self._weights = self._weights.astype(weights.dtype, copy=False)
            self._columns, self._weights = grown(self._columns, end), grown(self._weights, end)
            self._columns[start:end], self._weights[start:end], self._size = self._contexts.add(ids), weights, end
            self._ends[words], self._starts[words] = start + bounds[1:], start + bounds[:-1]


class _Sum(Sparse):
    """A sum that remembers its columns, for when it is added to another."""

    __slots__ = ("columns", "shelf")

    def __init__(self, shelf: object, columns: Array, ids: Array, weights: Array) -> None:
        super().__init__(ids, weights)
        self.shelf, self.columns = shelf, columns


def _joined(keys: list[Array], weights: list[Array]) -> tuple[Array, Array, Array]:
    return bounds_of([len(each) for each in keys]), np.concatenate(keys), np.concatenate(weights)


@kernel
def _holds(columns: Array, starts: Array, ends: Array, wanted: Array) -> Array:
    found = np.zeros(len(starts), np.bool_)
    for row in range(len(starts)):
        for cell in range(np.uint64(starts[row]), np.uint64(ends[row])):
            found[row] |= columns[cell] == wanted[row]
    return found


@kernel
def _sums(
    columns: Array,
    weights: Array,
    starts: Array,
    ends: Array,
    factors: Array,
    groups: Array,
    extra_groups: Array,
    extra_columns: Array,
    extra_weights: Array,
    share: float,
    keep: int,
    ids: Array,
    sums: Array,
) -> list[tuple[Array, Array, Array]]:
    """`sums` is all zeros, before and after. No term is negative, so a zero marks a column as not yet met."""
    met, totals = np.empty(len(ids) + 1, np.int64), np.empty(len(ids) + 1)
    results = []
    for group in range(len(groups) - 1):
        size = np.uint64(0)
        for row in range(groups[group], groups[group + 1]):
            factor = weights.dtype.type(factors[row])
            for cell in range(np.uint64(starts[row]), np.uint64(ends[row])):
                column = met[size] = columns[cell]
                term = factor * weights[cell]
                size += np.uint64((sums[column] == 0) & (term != 0))
                sums[column] += term
        if extra_groups[group + 1] > extra_groups[group]:
            square = 0.0
            for place in range(size):
                square += sums[np.uint64(met[place])] ** 2
            scale = share * (np.sqrt(square) if square else 1.0)
            for cell in range(extra_groups[group], extra_groups[group + 1]):
                column = met[size] = extra_columns[cell]
                size += np.uint64((sums[column] == 0) & (size < len(ids)))
                sums[column] += scale * extra_weights[cell]
        for place in range(size):
            totals[place], sums[np.uint64(met[place])] = sums[np.uint64(met[place])], 0
        kept, kept_weights = (
            trim(met[:size], totals[:size], keep) if keep else (met[:size].copy(), totals[:size].copy())
        )
        kept_columns = np.empty(len(kept), np.uint32)
        for place in range(len(kept)):
            kept_columns[place], kept[place] = kept[place], ids[kept[place]]
        results.append((kept_columns, kept, kept_weights))
    return results
