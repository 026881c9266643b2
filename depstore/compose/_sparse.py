"""Sparse vectors over context ids.

Entries stay in the order in which they arose, and never in that of their ids, which depends on load order. So sums
add up in the same order, and ties break the same way, however the corpus was loaded.
"""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from depstore._arrays import Array, read_only
from depstore._checks import whole_number
from depstore._ids import other_word
from depstore._interrupts import interruptibly
from depstore.compose import _loops
from depstore.errors import UsageError


class Sparse:
    """Distinct ids and their weights. It is never changed, so vectors may share arrays.

    `+`, `-`, `*` and numpy's functions, such as `np.minimum`, work entry by entry; `*`, `/` and `**` take a number.
    An absent entry is 0, and a function is applied only where one of its vectors has an entry.
    """

    __slots__ = ("_norm", "_table", "ids", "weights")

    def __init__(self, ids: Array, weights: Array, table: Array | None = None) -> None:
        # The compiled loops check no bounds, so they must get these types and lengths.
        self.ids, self.weights = np.ascontiguousarray(ids, np.int64), np.ascontiguousarray(weights, np.float64)
        if self.ids.ndim != 1 or self.weights.shape != self.ids.shape:
            raise UsageError(f"A vector has one weight for each id, not {self.weights.shape} for {self.ids.shape}.")
        self._table, self._norm = table, -1.0

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Sparse of {len(self):,} entries>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Sparse, (self.ids, self.weights)

    def __add__(self, other: "Sparse") -> "Sparse":
        if not isinstance(other, Sparse):
            return NotImplemented
        return weighted_sum([(1, self), (1, other)]).nonzero()

    def __radd__(self, zero: int) -> "Sparse":
        """For `sum`, which starts from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __abs__(self) -> "Sparse":
        return self.reweighted(abs(self.weights))

    def __sub__(self, other: "Sparse") -> "Sparse":
        return self + -other

    def __neg__(self) -> "Sparse":
        return self.reweighted(-self.weights)

    def __mul__(self, other: "Sparse | float") -> "Sparse":
        if isinstance(other, Sparse):
            short, long = (self, other) if len(self) <= len(other) else (other, self)
            return short.reweighted(short.weights * long.at(short.ids)).nonzero()
        if not isinstance(other, int | float | np.number):
            return NotImplemented
        return self.reweighted(self.weights * float(other)).nonzero()

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Sparse":
        return self * (1 / float(divisor)) if isinstance(divisor, int | float | np.number) else NotImplemented

    def __pow__(self, power: float) -> "Sparse":
        kept = self.nonzero()
        return kept.reweighted(kept.weights**power)

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        vectors = [each.nonzero() for each in inputs if isinstance(each, Sparse)]
        if method != "__call__" or options or not all(isinstance(each, Sparse | Real) for each in inputs):
            return NotImplemented
        ids = weighted_sum([(1, vector) for vector in vectors]).ids
        weights = function(*(each.at(ids) if isinstance(each, Sparse) else each for each in inputs))
        return Sparse(ids, np.asarray(weights, np.float64)).nonzero()

    @property
    def nbytes(self) -> int:
        return (20 if len(self.ids) < _loops.SHORT else 32) * len(self.ids)

    @property
    def norm(self) -> float:
        if self._norm < 0:
            self._norm = _loops.length(self.weights)
        return self._norm

    @interruptibly
    def at(self, ids: Array) -> Array:
        """The weights of those ids, with 0 for each that is absent."""
        return _loops.weights_in(self._rows(np.ascontiguousarray(ids, np.int64)), self.weights)

    def dot(self, other: "Sparse") -> float:
        short, long = (other, self) if len(other.ids) <= len(self.ids) else (self, other)
        return _loops.dot(long._rows(short.ids), long.weights, short.weights)

    def less(self, part: "Sparse") -> "Sparse":
        """Take away one of the vectors that this one is the sum of. Entries that fall to 0 stay."""
        return _Rest(self, part)

    def cosine(self, other: "Sparse") -> float:
        """NaN if either is empty."""
        norms = self.norm * other.norm
        if not norms:
            return math.nan
        return 1.0 if self is other else min(self.dot(other) / norms, 1.0)

    def reweighted(self, weights: Array) -> "Sparse":
        """The same ids, with one new weight each."""
        return Sparse(self.ids, weights, self._table)

    def copy(self) -> "Sparse":
        """One that a user's code may change, since no cache holds its arrays."""
        return Sparse(self.ids.copy(), self.weights.copy(), self._shared_table())

    def read_only(self) -> "Sparse":
        """One through which this cannot be changed. numba compiles its loops a second time for such arrays."""
        view = Sparse(read_only(self.ids), read_only(self.weights), self._shared_table())
        view._norm = self.norm
        return view

    def where(self, kept: Array) -> "Sparse":
        """The entries for which an array of booleans is true."""
        if len(kept) != len(self.ids):
            raise UsageError(f"where takes one boolean for each of the {len(self.ids):,} entries, not {len(kept):,}.")
        return Sparse(self.ids.compress(kept), self.weights.compress(kept))

    def nonzero(self) -> "Sparse":
        return self if self.weights.all() else self.where(self.weights != 0)

    def positive(self) -> "Sparse":
        return self.where(self.weights > 0)

    def unit(self) -> "Sparse":
        return self.reweighted(self.weights / (self.norm or 1))

    @interruptibly
    def trimmed(self, count: int) -> "Sparse":
        """About the `count` strongest of positive entries, at length 1. It is quicker than `strongest`."""
        return Sparse(*_loops.trim(self.ids, self.weights, whole_number("count", count, 0)))

    @interruptibly
    def strongest(self, count: int) -> "Sparse":
        """At most `count` entries: those of highest weight."""
        if len(self) <= whole_number("count", count, 0):
            return self
        last = float(np.partition(self.weights, -count)[-count]) if count else math.inf
        return Sparse(*_loops.above(self.ids, self.weights, last, last, count))

    def ranked(self, count: int | None = None) -> "Sparse":
        """The same, best first."""
        kept = self if count is None else self.strongest(count)
        order = np.argsort(-kept.weights, kind="stable")
        return Sparse(kept.ids[order], kept.weights[order])

    def _shared_table(self) -> Array | None:
        if len(self.ids) >= _loops.SHORT:
            self._rows(self.ids[:0])  # builds the table, or each copy would build its own
        return self._table

    @interruptibly
    def _rows(self, ids: Array) -> Array:
        if len(self.ids) < _loops.SHORT:
            return _loops.rows_of(self.ids, ids)
        if self._table is None:
            self._table = _loops.index(self.ids)
        return _loops.rows_by_table(self._table, self.ids, ids)


class _Rest(Sparse):
    """A long sum less one of its parts. Most often only a few weights are asked for, which needs no copy."""

    __slots__ = ("_part", "_whole")

    def __init__(self, whole: Sparse, part: Sparse) -> None:
        self._whole, self._part, self.ids, self._table, self._norm = whole, part, whole.ids, None, -1.0

    def __getattr__(self, name: str) -> Array:
        if name != "weights":
            raise AttributeError(name)
        weights = self._whole.weights.copy()
        weights[self._rows(self._part.ids) - 1] -= self._part.weights
        self.weights = weights
        return weights

    def at(self, ids: Array) -> Array:
        return np.asarray(self._whole.at(ids) - self._part.at(ids))

    def _rows(self, ids: Array) -> Array:
        rows, self._table = self._whole._rows(ids), self._whole._table
        return rows


EMPTY = Sparse(np.zeros(0, np.int64), np.zeros(0))


@interruptibly
def summed(ids: Array, weights: Array) -> Sparse:
    """The vector of entries whose ids may repeat."""
    entries = Sparse(ids, weights)
    return Sparse(*_loops.total(entries.ids, entries.weights))


def weighted_sum(parts: Sequence[tuple[float, Sparse]]) -> Sparse:
    ids = np.concatenate([vector.ids for _, vector in parts])
    return summed(ids, np.concatenate([factor * vector.weights for factor, vector in parts]))


def other_words(vectors: Iterable[Sparse]) -> list[int]:
    """The ids of the words that the vectors' contexts name."""
    named = np.zeros(0, bool)
    for vector in vectors:
        words = other_word(vector.ids)
        if (room := int(words.max(initial=0)) + 1) > len(named):
            named = np.pad(named, (0, room))
        named[words] = True
    return list(np.flatnonzero(named).tolist())
