"""Summing rows into distinct dependencies, each with its best examples."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, kernel, run_bounds, sort_order
from depstore.load._counting.excerpts import NO_EXAMPLE
from depstore.load._counting.tally import ROW_WITH_EXAMPLE

EXAMPLES_KEPT = 3
EXAMPLE = np.dtype([("sentence", ">i8"), ("places", ">i8")])
"""An example as stored. The view `examples` reads these 16 bytes."""


class Dependencies(NamedTuple):
    head: Array
    relation: Array
    dependent: Array
    counts: Array
    transitive: Array
    examples: Ragged

    def as_rows(self, dtype: np.dtype[np.void]) -> Array:
        """Rows whose sum is these dependencies."""
        everyone, some = np.arange(len(self.head)), np.flatnonzero(self.transitive)
        shown = np.repeat(everyone, self.examples.lengths) if dtype == ROW_WITH_EXAMPLE else everyone[:0]
        origins = np.concatenate([everyone, some, shown])
        rows = blank_rows(len(origins), dtype)
        rows["word"], rows["other"] = self.head[origins], self.dependent[origins]
        rows["relation"] = 2 * self.relation[origins]
        plain, transitive, examples = np.split(rows, [len(everyone), len(everyone) + len(some)])
        plain["count"] = self.counts - self.transitive
        transitive["count"] = self.transitive[some]
        transitive["relation"] += 1
        if len(examples):
            examples[["sentence", "places"]] = self.examples.values
        return rows


def blank_rows(length: int, dtype: np.dtype[np.void]) -> Array:
    rows = np.zeros(length, dtype)
    if dtype == ROW_WITH_EXAMPLE:
        rows["sentence"] = NO_EXAMPLE
    return rows


def compact(rows: Array) -> Array:
    """The fewest rows that say the same, sorted. A dependency's first row holds its count."""
    rows, bounds = _grouped(rows, rows["relation"])
    counts = np.add.reduceat(rows["count"], bounds[:-1])
    if rows.dtype != ROW_WITH_EXAMPLE:
        rows = rows.take(bounds[:-1])
        rows["count"] = counts
        return rows
    picks = _picks(rows, bounds)
    rows = rows.take(picks.values)
    rows["count"] = 0
    rows["count"][picks.bounds[:-1]] = counts
    return rows


def summed(rows: Array) -> Dependencies:
    """The distinct dependencies, sorted by head, relation and dependent."""
    rows, bounds = _grouped(rows, rows["relation"] >> 1)
    starts = bounds[:-1]
    examples = Ragged(np.zeros(len(bounds), np.int64), np.zeros(0, EXAMPLE))
    if rows.dtype == ROW_WITH_EXAMPLE:
        picks = _picks(rows, bounds)
        real = rows["sentence"][picks.values] != NO_EXAMPLE
        chosen = picks.values[real]
        examples = Ragged(bounds_of(real)[picks.bounds], np.empty(len(chosen), EXAMPLE))
        for name in ("sentence", "places"):
            examples.values[name] = rows[name][chosen]
    return Dependencies(
        rows["word"][starts],
        rows["relation"][starts] >> 1,
        rows["other"][starts],
        np.add.reduceat(rows["count"], starts),
        np.add.reduceat(rows["count"] * (rows["relation"] & 1), starts),
        examples,
    )


def _grouped(rows: Array, relation: Array) -> tuple[Array, Array]:
    order = sort_order(rows["word"], relation, rows["other"])
    rows = rows.take(order)
    return rows, run_bounds(rows["word"], relation[order], rows["other"])


def _picks(rows: Array, bounds: Array) -> Ragged:
    return Ragged(*_lowest(np.ascontiguousarray(rows["sentence"]), np.ascontiguousarray(rows["places"]), bounds))


@kernel
def _lowest(sentences: Array, places: Array, bounds: Array) -> tuple[Array, Array]:
    """In each group, the rows of the lowest distinct sentence keys, in order, each at its first place."""
    picks, pick_bounds = np.empty(len(sentences), np.int64), np.zeros(len(bounds), np.int64)
    count = 0
    for group in range(len(bounds) - 1):
        floor = -1
        for _ in range(min(EXAMPLES_KEPT, bounds[group + 1] - bounds[group])):
            best = -1
            for row in range(bounds[group], bounds[group + 1]):
                if sentences[row] > floor and (
                    best < 0 or (sentences[row], places[row]) < (sentences[best], places[best])
                ):
                    best = row
            if best >= 0:
                picks[count], floor = best, sentences[best]
                count += 1
        pick_bounds[group + 1] = count
    return pick_bounds, picks[:count]
