"""The cosines of every vector of one list with every vector of another."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import scipy

from depstore._arrays import Array, bounds_of
from depstore._interrupts import interruptibly
from depstore.compose._id_numbers import IdNumbers
from depstore.compose._sparse import EMPTY, Sparse

_BATCH = 256


@interruptibly
def cosines(rows: Sequence[Sparse], columns: Iterable[Sparse]) -> Array:
    """NaN where a vector is empty. Only `rows` are held in memory, so `columns` should have the longer vectors."""
    numbering = IdNumbers()
    numbers = numbering.add(np.concatenate([EMPTY.ids, *(row.ids for row in rows)])).astype(np.int32) + 1
    width = len(numbering) + 1  # number 0 gathers the contexts that no row has

    def matrix(vectors: Sequence[Sparse], places: Array) -> Any:
        weights = np.concatenate([EMPTY.weights, *(vector.unit().weights for vector in vectors)])
        cells = weights, places, bounds_of([len(each) for each in vectors])
        return scipy.sparse.csr_array(cells, shape=(len(vectors), width))

    by_context, rest, parts = matrix(rows, numbers).T.tocsr(), iter(columns), [np.zeros((0, len(rows)))]
    while batch := list(islice(rest, _BATCH)):
        places = numbering.find(np.concatenate([each.ids for each in batch])).astype(np.int32)
        parts.append((matrix(batch, places) @ by_context).toarray())
        parts[-1][[not each.norm for each in batch]] = np.nan
    found = np.concatenate(parts).T
    found[[not row.norm for row in rows]] = np.nan
    return found
