"""Senses as the rows of a matrix: sparse over a space's columns, or dense by a fixed random projection."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import xxhash
from scipy.sparse import csr_array

from depstore._arrays import Array, inlined, kernel
from depstore._ids import context_parts
from depstore._words import SPACES
from depstore.compose._loops import index, slot_in
from depstore.exchange._column_names import ColumnNames, spellings_of
from depstore.exchange._tokens.senses import SenseRows
from depstore.phrases._lexicon import Lexicon
from depstore.storage._columns import columns_of

MOST_DIMENSIONS = 8192
_COPIES = 4
"""A context goes into so many dimensions. With one, two strong contexts that met there would fake a high cosine."""
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_context_parts = inlined(context_parts)


class SparseLayout:
    """The columns of one space."""

    def __init__(self, lexicon: Lexicon, space: int) -> None:
        self._ids = ids = columns_of(lexicon.snapshot, space).ids
        self._table = lexicon.snapshot.cache.get(("column table", space), lambda: index(ids))
        self.names: ColumnNames | None = ColumnNames(ids, spellings_of(lexicon))
        self.width = len(ids)

    def matrix(self, senses: SenseRows, rows: Array) -> Any:
        """A row's cells are not sorted, which would take as long as making them. SciPy sorts where it needs to."""
        starts, ends = senses.starts[rows], senses.ends[rows]
        size = int((ends - starts).sum())
        bounds, columns, weights = np.zeros(len(rows) + 1, np.int32), np.empty(size, np.int32), np.empty(size)
        _place(starts, ends, senses.ids, senses.weights, self._table, self._ids, bounds, columns, weights)
        return csr_array((weights[: bounds[-1]], columns[: bounds[-1]], bounds), shape=(len(rows), self.width))


class _Checksums(NamedTuple):
    words: Array
    relations: Array

    @property
    def nbytes(self) -> int:
        return self.words.nbytes


class DenseLayout:
    """A context's text alone chooses its dimensions and signs, so they are the same in every call and corpus."""

    def __init__(self, lexicon: Lexicon, dimensions: int) -> None:
        def read() -> _Checksums:
            words, relations = spellings_of(lexicon)
            names = (relations.get(id, "") for id in range(max(relations, default=0) + 1))
            return _Checksums(_checksums(words, seed=0), _checksums(names, seed=1))

        self._checksums = lexicon.snapshot.cache.get("checksums", read)
        self.names: ColumnNames | None = None
        self.width = dimensions

    def matrix(self, senses: SenseRows, rows: Array) -> Any:
        vectors = np.zeros((len(rows), self.width), np.float32)
        _project(senses.starts[rows], senses.ends[rows], senses.ids, senses.weights, *self._checksums, vectors)
        return vectors


Layouts = dict[int, SparseLayout | DenseLayout]
"""By space."""


def layouts_for(lexicon: Lexicon, space: int | None, dimensions: int | None) -> Layouts:
    spaces = range(len(SPACES)) if space is None else [space]
    return {each: DenseLayout(lexicon, dimensions) if dimensions else SparseLayout(lexicon, each) for each in spaces}


def _checksums(texts: Iterable[str], seed: int) -> Array:
    return np.array([xxhash.xxh3_64_intdigest(text.encode(), seed) for text in texts], np.uint64)


@kernel
def _place(
    starts: Array,
    ends: Array,
    ids: Array,
    weights: Array,
    table: Array,
    column_ids: Array,
    bounds: Array,
    columns: Array,
    kept: Array,
) -> None:
    """As in `Vector.to_scipy`, a context that is no column is left out."""
    size = np.uint64(0)
    for row in range(len(starts)):
        for cell in range(np.uint64(starts[row]), np.uint64(ends[row])):
            found = table[slot_in(table, column_ids, ids[cell])]
            if found:
                columns[size], kept[size] = found - 1, weights[cell]
                size += np.uint64(1)
        bounds[row + 1] = size


@kernel
def _project(
    starts: Array, ends: Array, ids: Array, weights: Array, words: Array, relations: Array, vectors: Array
) -> None:
    """Each copy of a context takes 16 bits of its checksum: 15 for a dimension, and one for the sign."""
    width, sums = np.uint64(vectors.shape[1]), np.empty(2 * vectors.shape[1])
    for row in range(len(starts)):
        sums[:] = 0
        for cell in range(np.uint64(starts[row]), np.uint64(ends[row])):
            other, relation, direction, space = _context_parts(ids[cell])
            if np.uint64(other) >= np.uint64(len(words)) or relation >= len(relations):  # a recipe made it up
                continue
            position = relations[np.uint64(relation)] + np.uint64(4 * direction + space)
            bits = (words[np.uint64(other)] ^ position) * _MIXERS[0]
            bits = (bits ^ (bits >> np.uint64(32))) * _MIXERS[1]
            bits ^= bits >> np.uint64(32)
            for _ in range(_COPIES):
                sums[(bits & np.uint64(0xFFFF)) * width >> np.uint64(15)] += weights[cell]
                bits >>= np.uint64(16)
        vector = sums[: vectors.shape[1]] - sums[vectors.shape[1] :]
        vectors[row] = vector * (1 / (np.sqrt((vector * vector).sum()) or 1.0))
