"""Sparse vectors over context ids.

Entries stay in the order in which they arose, and never in that of their ids, which depends on load order. So every
sum adds up in the same order, and every tie breaks the same way, however the corpus was loaded.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from depstore.arrays import Array, bounds_of, inlined, kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)


class Sparse:
    """Distinct ids and their weights. It is never changed, so vectors may share arrays."""

    __slots__ = ("_table", "ids", "weights")

    def __init__(self, ids: Array, weights: Array, table: Array | None = None) -> None:
        self.ids, self.weights, self._table = ids, weights, table

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def nbytes(self) -> int:
        return 32 * len(self.ids)

    @property
    def norm(self) -> float:
        return math.sqrt(_square(self.weights))

    def at(self, ids: Array) -> Array:
        """The weights of those ids, with 0 for each that is absent."""
        return _look_up(self._indexed(), self.ids, self.weights, ids)

    def less(self, part: "Sparse") -> "Sparse":
        """Take away one of the vectors that this one is the sum of. Entries that fall to 0 stay."""
        return self.reweighted(_subtract(self._indexed(), self.ids, self.weights, part.ids, part.weights))

    def reweighted(self, weights: Array) -> "Sparse":
        return Sparse(self.ids, weights, self._table)

    def where(self, kept: Array) -> "Sparse":
        return Sparse(self.ids.compress(kept), self.weights.compress(kept))

    def positive(self) -> "Sparse":
        return self.where(self.weights > 0)

    def unit(self) -> "Sparse":
        return self.reweighted(self.weights / (self.norm or 1))

    def strongest(self, count: int) -> "Sparse":
        """At most `count` entries: those of highest weight."""
        return self if len(self) <= count else Sparse(*_above(self.ids, self.weights, _kth(self.weights, count), count))

    def ranked(self, count: int | None = None) -> "Sparse":
        """The same, best first."""
        kept = self if count is None else self.strongest(count)
        order = np.argsort(-kept.weights, kind="stable")
        return Sparse(kept.ids[order], kept.weights[order])

    def times(self, other: "Sparse") -> "Sparse":
        short, long = (self, other) if len(self) <= len(other) else (other, self)
        return short.reweighted(short.weights * long.at(short.ids)).positive()

    def _indexed(self) -> Array:
        if self._table is None:
            self._table = _index(self.ids)
        return self._table


EMPTY = Sparse(np.zeros(0, np.int64), np.zeros(0))


def cosine(a: Sparse, b: Sparse) -> float:
    """NaN if either is empty."""
    norms = a.norm * b.norm
    if not norms:
        return math.nan
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    return min(float(short.weights @ long.at(short.ids)) / norms, 1.0)


def weighted_sum(parts: Sequence[tuple[float, Sparse]]) -> Sparse:
    bounds = bounds_of([len(vector) for _, vector in parts])
    ids = np.concatenate([vector.ids for _, vector in parts])
    weights = np.concatenate([vector.weights for _, vector in parts])
    return sum_rows(ids, weights, bounds[:-1], bounds[1:], np.array([factor for factor, _ in parts], np.float64))


def sum_rows(ids: Array, weights: Array, starts: Array, ends: Array, factors: Array) -> Sparse:
    """The sum of the slices `[start:end]`, each times its factor. Ids may repeat within a slice."""
    return Sparse(*_sum(ids, weights, starts, ends, factors))


def number(ids: Array) -> tuple[Sparse, Array]:
    """A vector that gives each distinct id a number from 1, and each of the ids' numbers."""
    distinct = sum_rows(ids, np.ones(len(ids)), np.array([0]), np.array([len(ids)]), np.ones(1))
    numbering = distinct.reweighted(np.arange(1.0, len(distinct) + 1))
    return numbering, numbering.at(ids).astype(np.int32)


def other_words(vectors: Iterable[Sparse]) -> list[int]:
    """The ids of the words that the vectors' contexts name."""
    named = np.zeros(0, bool)
    for vector in vectors:
        words = vector.ids >> 32
        if (room := int(words.max(initial=0)) + 1) > len(named):
            named = np.pad(named, (0, room))
        named[words] = True
    return list(np.flatnonzero(named).tolist())


def _kth(weights: Array, count: int) -> float:
    return float(np.partition(weights, -count)[-count]) if count else math.inf


@kernel
def _square(weights: Array) -> float:
    total = 0.0
    for weight in weights:
        total += weight * weight
    return total


@kernel
def _above(ids: Array, weights: Array, floor: float, count: int) -> tuple[Array, Array]:
    """The entries above the floor, and as many of the first on it as make up the count."""
    ties = count
    for weight in weights:
        ties -= weight > floor
    kept_ids, kept_weights, size = np.empty(count + 1, np.int64), np.empty(count + 1), 0
    for row in range(len(ids)):
        kept_ids[size], kept_weights[size] = ids[row], weights[row]
        size += weights[row] > floor
        if weights[row] == floor and ties:
            size, ties = size + 1, ties - 1
    return kept_ids[:size], kept_weights[:size]


@inlined
def _new_table(size: int) -> Array:
    slots = 8
    while slots < 3 * size:
        slots *= 2
    return np.zeros(slots, np.uint32)


@inlined
def _slot(table: Array, ids: Array, wanted: int) -> np.uint64:
    """Where the table has an id's row (counted from 1), or else has room for it."""
    mask = np.uint64(len(table) - 1)
    slot = (np.uint64(wanted ^ (wanted >> 29)) * _MIX) >> np.uint64(32) & mask
    while table[slot] and ids[table[slot] - np.uint32(1)] != wanted:
        slot = (slot + np.uint64(1)) & mask
    return np.uint64(slot)


@kernel
def _index(ids: Array) -> Array:
    table = _new_table(len(ids))
    for row in range(len(ids)):
        table[_slot(table, ids, ids[row])] = row + 1
    return table


@kernel
def _look_up(table: Array, ids: Array, weights: Array, wanted: Array) -> Array:
    found = np.empty(len(wanted))
    for place in range(len(wanted)):
        row = table[_slot(table, ids, wanted[place])]
        found[place] = weights[row - np.uint32(1)] if row else 0.0
    return found


@kernel
def _subtract(table: Array, ids: Array, weights: Array, part_ids: Array, part_weights: Array) -> Array:
    rest = weights.copy()
    for place in range(len(part_ids)):
        row = table[_slot(table, ids, part_ids[place])]
        if row:
            rest[row - np.uint32(1)] -= part_weights[place]
    return rest


@kernel
def holders(ids: Array, starts: Array, ends: Array, wanted: Array) -> Array:
    """Whether each slice holds the id that is wanted of it."""
    found = np.zeros(len(starts), np.bool_)
    for part in range(len(starts)):
        for row in range(starts[part], ends[part]):
            if ids[row] == wanted[part]:
                found[part] = True
                break
    return found


@kernel
def _sum(ids: Array, weights: Array, starts: Array, ends: Array, factors: Array) -> tuple[Array, Array]:
    most = 0
    for part in range(len(starts)):
        most += ends[part] - starts[part]
    table, summed_ids, sums, size = _new_table(most), np.empty(most, np.int64), np.empty(most), 0
    for part in range(len(starts)):
        for row in range(np.uint64(starts[part]), np.uint64(ends[part])):
            slot = _slot(table, summed_ids, ids[row])
            if table[slot]:
                sums[table[slot] - np.uint32(1)] += factors[part] * weights[row]
            else:
                summed_ids[size], sums[size] = ids[row], factors[part] * weights[row]
                size += 1
                table[slot] = size
    return summed_ids[:size], sums[:size]
