"""Nearest words, through an index from each context to the words of a space that have it.

The first searches read their part of the index that a load stores. Later ones, and those of recipes with other weights,
build the whole index in memory.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of, kernel
from depstore._ids import MOST_NEIGHBOURS, neighbour_floor, space_of
from depstore.compose._id_numbers import IdNumbers
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse

_STORED_SEARCHES = 30
"""So many take about half as long as building the index."""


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


class _Searches:
    """Those of one space, so far."""

    def __init__(self) -> None:
        self.stored, self.is_in_memory, self.building = 0, False, threading.Lock()


def candidates(model: Model, space: int) -> Array:
    """Whoever asks for them all will search often, so this builds the index."""
    return _whole_index(model, space).words


def is_in_memory(model: Model, space: int) -> bool:
    return _searches(model, space).is_in_memory


def nearest(model: Model, vector: Sparse, space: int, count: int, leave_out: Sequence[int]) -> Sparse:
    """The ids of the words with the highest positive cosines, best first, and those cosines."""
    index = _stored_part(model, space, vector.ids) or _whole_index(model, space)
    columns = index.numbering.find(vector.ids).astype(np.int64)
    scores = _scores(index.bounds, index.rows, index.weights, columns, vector.weights, vector.norm, len(index.words))
    rows = _best(scores, min(count + len(leave_out), len(scores)))
    for word in leave_out:
        rows = rows[index.words[rows] != word]
    rows = rows[:count]
    return Sparse(index.words[rows], np.minimum(scores[rows], 1))


def _searches(model: Model, space: int) -> _Searches:
    return model.remembered("searches", space, lambda _: [_Searches()], shared=True)


def _stored_part(model: Model, space: int, contexts: Array) -> _Index | None:
    searches = _searches(model, space)
    if searches.is_in_memory or searches.stored >= _STORED_SEARCHES or not model.weighs_as_indexed:
        return None
    words = model.remembered("indexed words", space, lambda _: [model.counts.indexed_words(space)], shared=True)
    searches.stored += 1
    ids, bounds, rows, weights = model.counts.indexed_holders(contexts)
    numbering = IdNumbers()
    unmatched = -2 - np.arange(len(ids))  # ids that no vector has, in place of the contexts of other spaces
    numbering.add(np.where(space_of(ids) == space, ids, unmatched))
    return _Index(words, numbering, np.append(0, bounds), rows, weights)


def _whole_index(model: Model, space: int) -> _Index:
    floor, searches = model.min_contexts, _searches(model, space)

    def build(_: object) -> list[_Index]:
        usual = neighbour_floor(model.counts.space_totals)
        words = model.counts.vocabulary(space, floor or usual, None if floor else MOST_NEIGHBOURS)
        rows = model.read_space(space, words)
        numbering = IdNumbers()
        columns = numbering.add(rows.contexts) + np.uint32(1)  # column 0 stays empty, for contexts that no word has
        column_bounds = bounds_of(np.bincount(columns, minlength=len(numbering) + 1))
        transposed = _transpose(rows.bounds, columns, rows.weights, column_bounds)
        searches.is_in_memory = True
        return [_Index(words, numbering, column_bounds, *transposed)]

    with searches.building:  # it is too large to build twice
        return model.remembered("neighbours", space, build, shared=True)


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


def _best(scores: Array, count: int) -> Array:
    """The places of the highest positive scores, best first. Of equal ones the earlier wins."""
    places = _contenders(scores, count)
    return places[np.argsort(-scores[places], kind="stable")[:count]]


@kernel
def _contenders(scores: Array, count: int) -> Array:
    # The highest score of each of `count` stretches: so many are at least the lowest of those.
    floor, stretch = np.inf, len(scores) // max(count, 1)
    for start in range(0, count * stretch, max(stretch, 1)):
        highest = 0.0
        for score in scores[start : start + stretch]:
            highest = max(highest, score)
        floor = min(floor, highest)
    places, size = np.empty(len(scores), np.int64), 0
    for place in range(len(scores)):
        if scores[place] >= floor and scores[place] > 0:
            places[size], size = place, size + 1
    return places[:size]
