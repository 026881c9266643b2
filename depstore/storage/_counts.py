"""A snapshot's vectors and classes as arrays: the `Counts` that composition reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from depstore._arrays import Array, bounds_of, joined
from depstore._ids import CLASS_SIZE, DETAIL, STORED_TOP
from depstore.errors import UsageError
from depstore.storage._binary import array_elements, fetch_arrays
from depstore.storage._factors import Factors
from depstore.storage._holders import read_candidates, read_holders
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot, prepares

_CELLS_AT_ONCE = 1 << 19
_NO_WORDS = np.zeros(0, np.int64)


class StoredCounts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.top, self.space_totals = snapshot.state.top, snapshot.state.space_totals
        self._factors: list[Factors] = []

    def top_contexts(self, words: Array, top: int) -> tuple[Array, Array, Array, Array]:
        if top > max(self.top, STORED_TOP):
            raise UsageError(
                f"The corpus keeps {max(self.top, STORED_TOP)} contexts a word. Run reweigh with top={top}."
            )
        lengths = np.zeros(len(words), np.int64)
        columns = [np.zeros(0, np.int64)], [np.zeros(0)], [np.zeros(0, DETAIL)]
        step = max(1, _CELLS_AT_ONCE // top)
        for start in range(0, len(words), step):
            ((sizes, ids, weights, details),) = self._fetch("top_contexts", words=words[start : start + step], top=top)
            lengths[start : start + step] = sizes
            columns[0].append(array_elements(ids or b"", np.int64))
            columns[1].append(array_elements(weights or b"", np.float64))
            columns[2].append(np.frombuffer(details or b"", DETAIL))
        ids, weights, details = (joined(pieces, pieces[0].dtype) for pieces in columns)
        return bounds_of(lengths), ids, weights, details

    def best_members(self, contexts: Array, limit: int) -> tuple[Array, Array, Array, Array]:
        found = {context: row for context, *row in self._class_rows(contexts, limit)}
        totals, members, weights = zip(
            *(found.get(context, (0, None, None)) for context in contexts.tolist()), strict=True
        )
        return *ragged(members), ragged(weights)[1].astype(np.float64), np.array(totals)

    def members(self, contexts: Array) -> tuple[Array, Array]:
        found = dict(self._fetch("members", contexts=contexts))
        return ragged([found[context] for context in contexts.tolist()])

    def distinct_contexts(self, words: Array) -> Array:
        return self._array("distinct_contexts", words=words)

    def vocabulary(self, space: int, min_contexts: int, limit: int | None) -> Array:
        return self._array("vocabulary", space=space, min_contexts=min_contexts, limit=limit)

    def indexed_words(self, space: int) -> Array:
        return read_candidates(self._snapshot, space)

    def indexed_holders(self, contexts: Array) -> tuple[Array, Array, Array, Array]:
        return read_holders(self._snapshot, contexts)

    def factors(self) -> Factors:
        """Always the same one, even if threads race or the cache forgets: each fills only its own arrays' rows."""
        if not self._factors:
            self._factors.append(Factors(self._snapshot))
        return self._factors[0]

    def _class_rows(self, contexts: Array, limit: int) -> list[tuple[Any, ...]]:
        """Those of the contexts that the corpus has, each with its total, its best members and their weights."""
        return self._fetch(
            "best_members", contexts=contexts, limit=min(limit, (1 << 31) - 1), is_stored=limit <= CLASS_SIZE
        )

    def _array(self, name: str, **parameters: Any) -> Array:
        return np.asarray(self._fetch(name, **parameters)[0][0], np.int64)

    def _fetch(self, name: str, **parameters: Any) -> list[tuple[Any, ...]]:
        return fetch_arrays(
            self._snapshot.connection, query(name), self._snapshot.parameters(**parameters), prepare=prepares(name)
        )


def ragged(rows: Sequence[Array | None]) -> tuple[Array, Array]:
    arrays = [_NO_WORDS if row is None else row for row in rows]
    return bounds_of([len(array) for array in arrays]), np.concatenate([_NO_WORDS, *arrays])
