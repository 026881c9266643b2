"""The subjects of clauses with an object, as a relation of their own."""

from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._checks import ALL
from depstore._ids import context_id, context_parts
from depstore.storage._counts import StoredCounts, ragged
from depstore.storage._snapshot import Snapshot

TRANSITIVE = (1 << 28) - 1
"""An id that no stored relation has."""


class TransitiveCounts(StoredCounts):
    """Other counts, and the classes of the relation `TRANSITIVE`. Those are ranked by the corpus's measure."""

    def __init__(self, snapshot: Snapshot, others: StoredCounts) -> None:
        super().__init__(snapshot)
        self._others = others

    def top_contexts(self, words: Array, top: int) -> tuple[Array, Array, Array, Array]:
        return self._others.top_contexts(words, top)

    def members(self, contexts: Array) -> tuple[Array, Array]:
        ours = _is_transitive(contexts)
        found = dict(self._fetch("members", contexts=contexts[~ours]))
        found |= {context: words for context, _, words, _ in self._class_rows(contexts[ours], ALL)}
        return ragged([found[context] for context in contexts.tolist()])

    def in_vectors(self, contexts: Array) -> Array:
        """Vectors do not tell the subjects of transitive clauses from other subjects."""
        if not (ours := _is_transitive(contexts)).any():
            return contexts
        subject = next(id for id, name, _ in self._snapshot.rows("relations") if name == "nsubj")
        other, _, direction, space = context_parts(contexts)
        return np.where(ours, context_id(other, subject, direction, space), contexts)

    def _class_rows(self, contexts: Array, limit: int) -> list[tuple[Any, ...]]:
        ours, snapshot = _is_transitive(contexts), self._snapshot
        rows = self._others._class_rows(contexts[~ours], limit)
        if not ours.any():
            return rows
        stored = self.in_vectors(contexts[ours]).tolist()
        asked = dict(zip(stored, contexts[ours].tolist(), strict=True))
        settings = {"measure": snapshot.state.measure, "space_totals": list(self.space_totals), "limit": limit}
        return rows + [
            (asked[context], total, np.array(words or (), np.int64), np.array(weights or ()))
            for context, total, words, weights in snapshot.rows("transitive_members", contexts=stored, **settings)
        ]


def _is_transitive(contexts: Array) -> Array:
    return np.asarray(context_parts(contexts)[1] == TRANSITIVE)
