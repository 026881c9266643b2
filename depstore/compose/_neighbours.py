"""Nearest words, through an index from each context to the words of a space that have it."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of, kernel
from depstore.compose._id_numbers import IdNumbers
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse

_VOCABULARY = 50_000
_CELLS_FOR_EACH_CONTEXT, _HIGHEST_FLOOR = 1_000_000, 100
"""Unless a recipe sets `min_contexts`, a neighbour needs one context for each million of the corpus's cells, up to
the paper's 100, and must be among the 50,000 with most. In a large corpus the rest are mostly typos and mistags."""


class _Index(NamedTuple):
    words: Array
    numbering: IdNumbers
    bounds: Array
    rows: Array
    weights: Array
    """Of unit vectors, in single precision."""

    @property
    def nbytes(self) -> int:
        return self.numbering.nbytes + 8 * len(self.rows)


def candidates(model: Model, space: int) -> Array:
    return _index(model, space).words


def nearest(model: Model, vector: Sparse, space: int, count: int, leave_out: Sequence[int]) -> Sparse:
    """The ids of the words with the highest positive cosines, best first, and those cosines."""
    index = _index(model, space)
    columns = index.numbering.find(vector.ids).astype(np.int64)
    scores = _scores(index.bounds, index.rows, index.weights, columns, vector.weights, vector.norm, len(index.words))
    rows = _best(scores, min(count + len(leave_out), len(scores)))
    for word in leave_out:
        rows = rows[index.words[rows] != word]
    rows = rows[:count]
    return Sparse(index.words[rows], np.minimum(scores[rows], 1))


def _index(model: Model, space: int) -> _Index:
    floor = model.min_contexts

    def build(_: object) -> list[_Index]:
        usual = min(sum(model.counts.space_totals) // _CELLS_FOR_EACH_CONTEXT, _HIGHEST_FLOOR)
        words = model.counts.vocabulary(space, floor or usual, None if floor else _VOCABULARY)
        rows = model.read_space(space, words)
        numbering = IdNumbers()
        columns = numbering.add(rows.contexts) + np.uint32(1)  # column 0 stays empty, for contexts that no word has
        column_bounds = bounds_of(np.bincount(columns, minlength=len(numbering) + 1))
        transposed = _transpose(rows.bounds, columns, rows.weights, column_bounds)
        return [_Index(words, numbering, column_bounds, *transposed)]

    with model.remembered("building neighbours", space, lambda _: [threading.Lock()]):  # it is too large to build twice
        return model.remembered("neighbours", space, build)


@kernel
def _transpose(bounds: Array, columns: Array, weights: Array, column_bounds: Array) -> tuple[Array, Array]:
    rows, units, places = np.empty(len(columns), np.uint32), np.empty(len(columns), np.float32), column_bounds.copy()
    for row in range(len(bounds) - 1):
        square = 0.0
        for cell in range(bounds[row], bounds[row + 1]):
            square += weights[cell] * weights[cell]
        for cell in range(bounds[row], bounds[row + 1]):
            place = places[columns[cell]]
            rows[place], units[place] = row, weights[cell] / np.sqrt(square)
            places[columns[cell]] += 1
    return rows, units


@kernel
def _scores(bounds: Array, rows: Array, weights: Array, columns: Array, query: Array, norm: float, size: int) -> Array:
    scores, starts, ends = np.zeros(size), bounds[columns], bounds[columns + 1]  # all at once, memory is quicker
    for place in range(len(columns)):
        factor = query[place] / (norm or 1.0)
        for cell in range(np.uint64(starts[place]), np.uint64(ends[place])):
            scores[rows[cell]] += factor * weights[cell]
    return scores


@kernel
def _best(scores: Array, count: int) -> Array:
    """The places of the highest positive scores, best first. Of equal ones the earlier wins."""
    # The highest score of each of `count` stretches: so many are at least the lowest of those.
    floor, stretch = np.inf, len(scores) // max(count, 1)
    for start in range(0, count * stretch, max(stretch, 1)):
        highest = 0.0
        for score in scores[start : start + stretch]:
            highest = max(highest, score)
        floor = min(floor, highest)
    places = np.flatnonzero((scores >= floor) & (scores > 0))
    return places[np.argsort(-scores[places], kind="mergesort")[:count]]
