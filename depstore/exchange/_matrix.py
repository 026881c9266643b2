"""All the direct vectors of a space as one matrix, sparse or reduced."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import csr_array

from depstore._arrays import Array
from depstore._ids import context_parts
from depstore._words import DIRECTIONS, Context, Word
from depstore.load._writing.ranking import text_ranks
from depstore.storage._counts import StoredCounts
from depstore.storage._snapshot import Snapshot

_SPARE_DIMENSIONS, _ITERATIONS = 20, 4
_COLUMNS_AT_ONCE = 32


class Matrix(NamedTuple):
    values: Any
    """A `scipy.sparse.csr_array`. A row holds the weights of a word's top R contexts."""
    rows: list[Word]
    """Those with the most contexts first, and then by text."""
    columns: list[Context]
    """The contexts that some row has, sorted."""

    def __repr__(self) -> str:
        return f"<{len(self.rows):,} words × {len(self.columns):,} contexts, {self.values.nnz:,} weights>"


def read_matrix(snapshot: Snapshot, space: int, min_contexts: int) -> Matrix:
    counts = StoredCounts(snapshot)
    members = counts.vocabulary(space, min_contexts, None)
    bounds, ids, weights, _ = counts.top_contexts(members, counts.top)
    words = {id: Word(lemma, pos) for id, lemma, pos in snapshot.rows("words_by_text")}
    names = [name for _, name, _ in snapshot.rows("relations")]

    word_ranks = np.zeros(max(words, default=0) + 1, np.int64)
    word_ranks[list(words)] = np.arange(len(words))
    contexts, columns = np.unique(ids, return_inverse=True)
    others, relations, directions, _ = context_parts(contexts)
    order = np.lexsort((word_ranks[others], directions, text_ranks(names)[relations]))
    values = csr_array((weights, np.argsort(order)[columns], bounds), shape=(len(members), len(contexts)))
    values.sort_indices()
    parts = zip(*(each[order].tolist() for each in (relations, directions, others)), strict=True)
    labels = [Context(names[relation], DIRECTIONS[direction], words[other]) for relation, direction, other in parts]
    return Matrix(values, [words[id] for id in members.tolist()], labels)


def reduced(values: Any, dimensions: int, seed: int) -> Array:
    """UΣ of the truncated SVD of the rows, as unit vectors on log(1 + weight). No row may be empty.

    It is randomized subspace iteration on the rows' Gram matrix, so it never holds a vector for each context.
    The result is exact when there are hardly more rows than dimensions; dimensions past the rank are zero.
    """
    rows = values.log1p()
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    rows = rows.astype(np.float32)
    count = rows.shape[0]

    def gram_times(basis: Array) -> Array:
        starts = range(0, basis.shape[1], _COLUMNS_AT_ONCE)
        return np.hstack([rows @ (rows.T @ basis[:, start : start + _COLUMNS_AT_ONCE]) for start in starts])

    width = min(count, dimensions + _SPARE_DIMENSIONS)
    basis: Array = np.random.default_rng(seed).standard_normal((count, width), np.float32)
    for _ in range(_ITERATIONS):
        basis = qr(gram_times(basis), mode="economic", overwrite_a=True)[0]
    squares, rotation = eigh(basis.T @ gram_times(basis))
    vectors = basis @ (rotation * np.sqrt(squares.clip(0)))[:, ::-1][:, :dimensions]
    return np.pad(vectors, ((0, 0), (0, dimensions - vectors.shape[1])))
