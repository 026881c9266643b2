"""Summing rows into distinct dependencies, each with all its hits."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, inlined, kernel, run_bounds, sort_order
from depstore.load._counting.tally import ROW
from depstore.load._merging.compacting import compact

HIT = np.dtype([("mark", ">i8"), ("place", ">i8")])
"""A hit of a dependency as stored: see "The sentences" in docs/architecture.md.

`mark` is its sentence's key and its surface, 32 bits each. `place` is its head's token, and 24 bits for its dependent.
"""
ROW_WITH_HIT = np.dtype([*ROW.descr, ("mark", "i8"), ("place", "i8")])
_NO_HIT = -1


class Dependencies(NamedTuple):
    head: Array
    relation: Array
    dependent: Array
    counts: Array
    transitive: Array
    hits: Ragged
    """Each one's, by rising mark."""

    def as_rows(self, dtype: np.dtype[np.void]) -> Array:
        """Rows whose sum is these dependencies."""
        everyone, some = np.arange(len(self.head)), np.flatnonzero(self.transitive)
        found = np.repeat(everyone, self.hits.lengths) if dtype == ROW_WITH_HIT else everyone[:0]
        origins = np.concatenate([everyone, some, found])
        rows = blank_rows(len(origins), dtype)
        rows["word"], rows["other"] = self.head[origins], self.dependent[origins]
        rows["relation"] = 2 * self.relation[origins]
        plain, transitive, hits = np.split(rows, [len(everyone), len(everyone) + len(some)])
        plain["count"] = self.counts - self.transitive
        transitive["count"] = self.transitive[some]
        transitive["relation"] += 1
        if len(hits):
            hits[["mark", "place"]] = self.hits.values
        return rows

    def commonest(self) -> Array:
        """For each, the first of its hits that has its commonest surface, counted from 0."""
        return _commonest(self.hits.bounds, self.hits.values["mark"] >> 4 & 0xFFFFFFF)


def blank_rows(length: int, dtype: np.dtype[np.void]) -> Array:
    rows = np.zeros(length, dtype)
    if dtype == ROW_WITH_HIT:
        rows["mark"] = _NO_HIT
    return rows


def summed(rows: Array) -> Dependencies:
    """The distinct dependencies, sorted by head, relation and dependent."""
    if rows.dtype == ROW_WITH_HIT:
        return _summed_with_hits(rows)
    # With the transitive bit last, a dependency's two rows come out next to each other.
    keys = np.empty(len(rows), ROW)
    keys["word"], keys["relation"], keys["count"] = rows["word"], rows["relation"] >> 1, rows["count"]
    keys["other"] = rows["other"] << 1 | rows["relation"] & 1
    keys = compact(keys)
    dependents = keys["other"] >> 1
    bounds = run_bounds(keys["word"], keys["relation"], dependents)
    counts, transitive = _sums(bounds, keys["count"].copy(), keys["other"] & 1)
    kept = np.flatnonzero(counts)
    starts, hits = bounds[kept], Ragged(np.zeros(len(kept) + 1, np.int64), np.zeros(0, HIT))
    head, relation = keys["word"][starts], keys["relation"][starts]
    return Dependencies(head, relation, dependents[starts], counts[kept], transitive[kept], hits)


def _summed_with_hits(rows: Array) -> Dependencies:
    rows = rows.take(sort_order(rows["word"], rows["relation"] >> 1, rows["other"]))
    bounds = run_bounds(rows["word"], rows["relation"] >> 1, rows["other"])
    starts = bounds[:-1]
    counts, transitive = _sums(bounds, rows["count"].copy(), rows["relation"] & 1)
    hit_bounds, pairs = _sorted_hits(bounds, rows["mark"].copy(), rows["place"].copy())
    hits = Ragged(hit_bounds, pairs.astype(">i8").ravel().view(HIT))
    if not counts.all():  # hits that came after their counts, and that the rules no longer find there
        kept = np.flatnonzero(counts)
        starts, counts, transitive, hits = starts[kept], counts[kept], transitive[kept], hits.select(kept)
    head, relation, dependent = rows["word"][starts], rows["relation"][starts] >> 1, rows["other"][starts]
    return Dependencies(head, relation, dependent, counts, transitive, hits)


@kernel
def _sums(bounds: Array, counts: Array, is_transitive: Array) -> tuple[Array, Array]:
    """Each group's count, and its transitive part. `np.add.reduceat` is slow on groups so short."""
    running = np.zeros((2, len(counts) + 1), np.int64)
    for row in range(len(counts)):
        running[0, row + 1] = running[0, row] + counts[row]
        running[1, row + 1] = running[1, row] + counts[row] * is_transitive[row]
    sums = np.empty((2, len(bounds) - 1), np.int64)
    for group in range(len(bounds) - 1):
        sums[0, group] = running[0, bounds[group + 1]] - running[0, bounds[group]]
        sums[1, group] = running[1, bounds[group + 1]] - running[1, bounds[group]]
    return sums[0], sums[1]


@inlined
def _shell_sort(pairs: Array, start: int, end: int) -> None:
    gap = 1
    while 9 * gap < end - start:
        gap = 3 * gap + 1
    while gap > 0:
        for row in range(start + gap, end):
            mark, place, hole = pairs[row, 0], pairs[row, 1], row
            while hole - gap >= start and (pairs[hole - gap, 0], pairs[hole - gap, 1]) > (mark, place):
                pairs[hole, 0], pairs[hole, 1] = pairs[hole - gap, 0], pairs[hole - gap, 1]
                hole -= gap
            pairs[hole, 0], pairs[hole, 1] = mark, place
        gap //= 3


@kernel
def _sorted_hits(bounds: Array, marks: Array, places: Array) -> tuple[Array, Array]:
    """The bounds of each group's hits, and their marks and places in rising order."""
    pairs, hit_bounds, count = np.empty((len(marks), 2), np.int64), np.zeros(len(bounds), np.int64), 0
    for group in range(len(bounds) - 1):
        for row in range(bounds[group], bounds[group + 1]):
            pairs[count, 0], pairs[count, 1] = marks[row], places[row]
            count += marks[row] != _NO_HIT
        hit_bounds[group + 1] = count
        if count - hit_bounds[group] > 1:
            _shell_sort(pairs, hit_bounds[group], count)
    return hit_bounds, pairs[:count]


@kernel
def _commonest(bounds: Array, surfaces: Array) -> Array:
    result = np.zeros(len(bounds) - 1, np.int32)
    counts, table = np.zeros(len(surfaces), np.int32), np.empty(4 * len(surfaces), np.int32)
    for group in range(len(result)):
        start, size = bounds[group], bounds[group + 1] - bounds[group]
        if size < 3:
            continue
        slots = 4
        while slots < 2 * size:
            slots *= 2
        table[:slots] = -1  # for each surface, its first hit
        for hit in range(size):
            slot = surfaces[start + hit] & (slots - 1)
            while table[slot] >= 0 and surfaces[start + table[slot]] != surfaces[start + hit]:
                slot = (slot + 1) & (slots - 1)
            if table[slot] < 0:
                table[slot] = hit
            counts[start + table[slot]] += 1
        for hit in range(size):
            if counts[start + hit] > counts[start + result[group]]:
                result[group] = hit
    return result
