"""The subjects of clauses with an object, as a relation of their own."""

from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._ids import CLASS_SIZE, context_id, context_parts
from depstore.storage._counts import StoredCounts

TRANSITIVE = (1 << 28) - 1
"""An id that no stored relation has."""


class TransitiveCounts(StoredCounts):
    """The corpus's counts, and the classes of the relation `TRANSITIVE`."""

    def _class_rows(self, contexts: Array) -> list[tuple[Any, ...]]:
        other, relation, direction, space = context_parts(contexts)
        ours, snapshot = relation == TRANSITIVE, self._snapshot
        rows = super()._class_rows(contexts[~ours])
        if not ours.any():
            return rows
        subject = next(id for id, name, _ in snapshot.rows("relations") if name == "nsubj")
        stored = context_id(other, subject, direction, space)[ours].tolist()
        asked = dict(zip(stored, contexts[ours].tolist(), strict=True))
        settings = {"measure": snapshot.state.measure, "space_totals": list(self.space_totals), "limit": CLASS_SIZE}
        return rows + [
            (asked[context], total, np.array(words or (), np.int64), np.array(weights or ()))
            for context, total, words, weights in snapshot.rows("transitive_members", contexts=stored, **settings)
        ]
