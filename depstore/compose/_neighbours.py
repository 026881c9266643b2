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
    scores = _scores(index.bounds, index.rows, index.weights, columns, vector.unit().weights, len(index.words))
    found = Sparse(index.words, scores).strongest(count + len(leave_out)).positive()
    for word in leave_out:
        found = found.where(found.ids != word)
    found = found.ranked(count)
    return found.reweighted(np.minimum(found.weights, 1))


def _index(model: Model, space: int) -> _Index:
    floor = model.min_contexts

    def build(_: object) -> list[_Index]:
        usual = min(sum(model.counts.space_totals) // _CELLS_FOR_EACH_CONTEXT, _HIGHEST_FLOOR)
        words = model.counts.vocabulary(space, floor or usual, None if floor else _VOCABULARY)
        rows = model.read_rows(words)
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
def _scores(bounds: Array, rows: Array, weights: Array, columns: Array, query: Array, size: int) -> Array:
    scores = np.zeros(size)
    for place in range(len(columns)):
        factor = query[place]
        for cell in range(np.uint64(bounds[columns[place]]), np.uint64(bounds[columns[place] + 1])):
            scores[rows[cell]] += factor * weights[cell]
    return scores
