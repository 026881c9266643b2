"""Words' vectors as the loop that makes senses reads them: each context beside the rows of its factors."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, zero_factors
from depstore._ids import other_word
from depstore._words import SPACES
from depstore.compose._loops import index, rows_by_table
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse

CELL = np.dtype([("context", "i8"), ("weight", "f4"), ("other", "u2"), ("class_row", "u2"), ("space", "u1")])
"""`other` is the row of the context's other word among the factors, and `space` is that word's. Row 0 is all zeros."""
_NO_SPACE = len(SPACES)
"""That of an other word which may not be a class's member."""


class Classes(NamedTuple):
    """The contexts that have class factors, from row 1. The typical ones come first, space by space."""

    contexts: Array
    factors: Array
    typical_bounds: Array
    topics: Array
    """For each typical context, the topic factor of its other word."""
    table: Array

    @property
    def nbytes(self) -> int:
        return 2 * self.factors.nbytes

    def typical(self, space: int) -> Array:
        return self.contexts[self.typical_bounds[space] : self.typical_bounds[space + 1]]


def classes_of(model: Model) -> Classes:
    def read(_: object) -> list[Classes]:
        factors, spaces = model.counts.factors(), range(len(SPACES))
        parts = [*map(factors.typical, spaces), *map(factors.common, spaces)]
        contexts = np.concatenate([[-1], *(ids for ids, _ in parts)])
        rows = zero_factors(len(contexts))
        rows[1:] = np.concatenate([classes for _, classes in parts])
        bounds = 1 + bounds_of([len(parts[space][0]) for space in spaces])
        topics = zero_factors(bounds[-1])
        topics[:] = factors.topics[factors.rows(other_word(contexts[: bounds[-1]]))]
        return [Classes(contexts, rows, bounds, topics, index(contexts[1:]))]

    return model.remembered("class factors", None, read, shared=True)


def cells_of(model: Model, words: list[int], extras: Sequence[Sparse] = ()) -> Ragged:
    """The words' vectors and then the others, each at length 1. Only the former can give a class its members."""

    def read(missing: list[int]) -> Iterable[Array]:
        directs = model.directs(missing)
        bounds, cells = _cells(model, [each.vector for each in directs])
        cells["space"] = np.concatenate([each.spaces for each in directs])
        if model.min_contexts:
            others, places = np.unique(other_word(cells["context"]), return_inverse=True)
            cells["space"][model.counts.distinct_contexts(others)[places] < model.min_contexts] = _NO_SPACE
        return (cells[start:end].view(np.uint8).copy() for start, end in pairwise(bounds.tolist()))

    # They name rows that were filled in one copy of the factors, and the cache may make another.
    parts: list[Any] = model.all_remembered(f"cells {model.counts.factors().copy_number}", words, read, shared=True)
    lengths = [len(each) // CELL.itemsize for each in parts]
    if extras:
        parts.append(_cells(model, extras).values.view(np.uint8))
        lengths += map(len, extras)
    # numpy would let go of the GIL for each part, and then wait for it while another thread composes.
    return Ragged(bounds_of(lengths), np.frombuffer(bytearray().join(parts), CELL))


def _cells(model: Model, vectors: Sequence[Sparse]) -> Ragged:
    classes, contexts = classes_of(model), np.concatenate([each.ids for each in vectors])
    cells = np.empty(len(contexts), CELL)
    cells["context"], cells["space"] = contexts, _NO_SPACE
    cells["weight"] = np.concatenate([each.weights / (each.norm or 1) for each in vectors])
    cells["other"] = model.counts.factors().rows(other_word(contexts))
    cells["class_row"] = rows_by_table(classes.table, classes.contexts[1:], contexts)
    return Ragged(bounds_of([len(each) for each in vectors]), cells)
