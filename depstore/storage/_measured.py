"""A corpus's counts under a user's own measure, which is applied as they are read."""

from collections.abc import Callable

import numpy as np

from depstore._arrays import Array, bounds_of, joined
from depstore._ids import DETAIL, DOWN, UP, context_id, context_parts, space_of
from depstore.errors import UsageError
from depstore.storage._binary import whole_numbers
from depstore.storage._columns import columns_of, word_table
from depstore.storage._counts import StoredCounts
from depstore.storage._ranking import best_rows
from depstore.storage._snapshot import Snapshot

_WORDS_AT_ONCE = 500


class MeasuredCounts(StoredCounts):
    """All of a word's cells are read, since the measure may rank any of them first."""

    def __init__(self, snapshot: Snapshot, measure: Callable[[Array, Array, Array, Array], Array]) -> None:
        super().__init__(snapshot)
        self._measure = measure

    def top_contexts(self, words: Array, top: int) -> tuple[Array, Array, Array, Array]:
        batches = np.split(words, range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE))
        lengths, ids, weights, details = zip(*(self._top_contexts(batch, top) for batch in batches), strict=True)
        return (
            bounds_of(np.concatenate(lengths)),
            np.concatenate(ids),
            np.concatenate(weights),
            joined(list(details), DETAIL),
        )

    def _top_contexts(self, words: Array, top: int) -> tuple[Array, Array, Array, Array]:
        table = word_table(self._snapshot)
        owners, relations, directions, others, counts = self._cells(words)
        spaces = table.spaces[words[owners]]
        contexts = context_id(others, relations, directions, spaces)
        columns, totals = self._columns(contexts)
        weights = self._weighed(counts, words[owners], totals)
        best = best_rows(bounds_of(np.bincount(owners, minlength=len(words))), weights, counts, columns, top)
        details = np.empty(len(best.values), DETAIL)
        details["share"] = (totals / np.take(self.space_totals, spaces))[best.values]
        details["space"] = table.spaces[others[best.values]]
        return best.lengths, contexts[best.values], weights[best.values], details

    def _class_rows(self, contexts: Array, limit: int) -> list[tuple[int, int, Array, Array]]:
        """A context's members are the other words of its own word's cells."""
        table, rows = word_table(self._snapshot), []
        for context in contexts[contexts >= 0].tolist():
            word, relation, direction, space = context_parts(context)
            _, relations, directions, members, counts = self._cells(np.array([word]))
            kept = (relations == relation) & (directions == (UP if direction == DOWN else DOWN))
            kept &= table.spaces[members] == space
            members, counts = members[kept], counts[kept]
            weights = self._weighed(counts, members, np.full(len(counts), counts.sum()))
            best = best_rows(np.array([0, len(members)]), weights, counts, table.ranks[members], limit).values
            rows.append((context, int(counts.sum()), members[best], weights[best]))
        return rows

    def _cells(self, words: Array) -> list[Array]:
        """For each cell: its word's place among those asked, its relation, direction and other word, and its count."""
        return list(map(whole_numbers, self._fetch("cells", words=words)[0]))

    def _columns(self, contexts: Array) -> tuple[Array, Array]:
        """Each context's place in the order of their text, and its total."""
        places, totals = np.zeros((2, len(contexts)), np.int64)
        for space in np.unique(space_of(contexts)).tolist():
            columns, ours = columns_of(self._snapshot, space), space_of(contexts) == space
            places[ours] = columns.places(contexts[ours])
            totals[ours] = columns.totals[places[ours]]
        return places, totals

    def _weighed(self, counts: Array, words: Array, context_totals: Array) -> Array:
        table = word_table(self._snapshot)
        margins = counts, table.totals[words], context_totals, np.take(self.space_totals, table.spaces[words])
        if not len(counts):
            return np.zeros(0)
        try:
            weights = np.asarray(self._measure(*(each.astype(np.float64) for each in margins)), np.float64)
        except (TypeError, ValueError) as error:
            raise UsageError(
                f"The measure failed: {error}. It gets four numpy arrays: counts, word totals, context totals and "
                "space totals. Write it with numpy's functions, such as np.log, or wrap it in np.vectorize."
            ) from error
        if weights.shape != counts.shape or np.isnan(weights).any() or np.isposinf(weights).any():
            raise UsageError("The measure must return an array with one number for each count, and no NaN or infinity.")
        return weights
