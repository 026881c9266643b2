"""All the direct vectors of a space as one matrix, sparse or reduced."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import csr_array

from depstore._arrays import Array
from depstore._checks import checked_choice, whole_number
from depstore._session import Session
from depstore._tables import Table
from depstore._words import SPACES, Context, Word
from depstore.exchange._column_names import spellings_of
from depstore.results import Candidate
from depstore.storage._columns import columns_of
from depstore.storage._counts import StoredCounts
from depstore.workbench._collocations import candidate_table
from depstore.workbench._composer import Composer, Options

_SPARE_DIMENSIONS, _ITERATIONS = 20, 4
_COLUMNS_AT_ONCE = 32


class Matrix(NamedTuple):
    values: Any
    """A `scipy.sparse.csr_array`. A row holds the weights of a word's top R contexts."""
    rows: list[Word]
    """Those with the most contexts first, and then by text."""
    columns: list[Context]
    """All the contexts of the space: `Corpus.columns`."""

    def __repr__(self) -> str:
        return f"<{len(self.rows):,} words × {len(self.columns):,} contexts, {self.values.nnz:,} weights>"


def column_names(session: Session, space: str) -> list[Context]:
    ids = columns_of(session.snapshot, SPACES.index(checked_choice("space", space, SPACES))).ids
    return spellings_of(session.lexicon).contexts(ids)


def vocabulary(session: Session, space: str, min_contexts: int) -> Table[Candidate]:
    return candidate_table(session.lexicon.entries(_word_ids(session, space, min_contexts).tolist()))


def _word_ids(session: Session, space: str, min_contexts: int) -> Array:
    number = SPACES.index(checked_choice("space", space, SPACES))
    fewest = whole_number("min_contexts", min_contexts, 0, (1 << 31) - 1)
    return StoredCounts(session.snapshot).vocabulary(number, fewest, None)


def read_matrix(session: Session, space: str, min_contexts: int, options: Options) -> Matrix:
    words = _word_ids(session, space, min_contexts)
    model, columns = (
        Composer.for_direct_vectors(session, options).model,
        columns_of(session.snapshot, SPACES.index(space)),
    )
    rows = model.read_rows(words)
    values = csr_array((rows.weights, columns.places(rows.contexts), rows.bounds), shape=(len(words), len(columns.ids)))
    values.sort_indices()
    return Matrix(values, session.lexicon.words(words.tolist()), column_names(session, space))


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
