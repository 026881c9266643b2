"""A space's columns: all the contexts that its words have, in the order of their text."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, sort_order
from depstore._ids import POSITION, context_parts, other_word, space_of
from depstore.storage._binary import fetch_arrays, whole_numbers
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot


class WordTable(NamedTuple):
    """Columns that are indexed by word id."""

    ranks: Array
    """Each word's place in the order of their text."""
    spaces: Array
    totals: Array

    @property
    def nbytes(self) -> int:
        return 24 * len(self.ranks)


class Columns:
    def __init__(self, ids: Array, totals: Array) -> None:
        self.ids, self.totals = ids, totals
        """Each column's context, and how often the corpus has it."""
        self.nbytes = 32 * len(ids)

    def places(self, contexts: Array) -> Array:
        """Each context's column, or -1 if no word of the space has it."""
        if not len(self.ids):
            return np.full(len(contexts), -1)
        ids, places = self._by_id
        found = ids.searchsorted(contexts).clip(max=len(ids) - 1)
        return np.where(ids[found] == contexts, places[found], -1)

    @cached_property
    def _by_id(self) -> tuple[Array, Array]:
        places = sort_order(other_word(self.ids), self.ids & POSITION)
        return self.ids[places], places


def word_table(snapshot: Snapshot) -> WordTable:
    def read() -> WordTable:
        ids, spaces, totals = _arrays(snapshot, "word_table")
        table = np.zeros((3, ids.max(initial=0) + 1), np.int64)
        table[:, ids] = np.arange(len(ids)), spaces, totals
        return WordTable(*table)

    return snapshot.cache.get("word table", read)


def columns_of(snapshot: Snapshot, space: int) -> Columns:
    def read() -> Columns:
        ids, totals = snapshot.cache.get("context table", lambda: np.stack(_arrays(snapshot, "context_table")))
        ids, totals = ids[space_of(ids) == space], totals[space_of(ids) == space]
        names = [name for _, name, _ in snapshot.rows("relations")]
        relation_ranks = np.argsort(sorted(range(len(names)), key=names.__getitem__))
        others, relations, directions, _ = context_parts(ids)
        order = sort_order(relation_ranks[relations], directions, word_table(snapshot).ranks[others])
        return Columns(ids[order], totals[order])

    return snapshot.cache.get(("columns", space), read)


def column_counts(snapshot: Snapshot) -> dict[int, int]:
    """How many columns each space has."""
    return snapshot.cache.get("column counts", lambda: dict(snapshot.rows("column_counts")))


def _arrays(snapshot: Snapshot, name: str) -> list[Array]:
    (row,) = fetch_arrays(snapshot.connection, query(name), snapshot.parameters())
    return list(map(whole_numbers, row))
