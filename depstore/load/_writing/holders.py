"""The stored index of neighbours: the default recipe's vectors, turned round so that a context leads to its words."""

from collections.abc import Iterator

import numpy as np

from depstore._arrays import Array, Ragged, gather, run_bounds, sort_order
from depstore._ids import MOST_NEIGHBOURS, NOISE, POSITION, STORED_TOP, neighbour_floor, other_word
from depstore._words import SPACES
from depstore.load._merging.spool import Spool
from depstore.storage._holders import candidate_rows, holder_rows

CELL = np.dtype([("word", "i4"), ("slot", "i4"), ("place", "i4"), ("weight", "f4")])
"""`word` and `slot` are the halves of a context's id. `place` is its holder's among the candidates of their space."""


def candidates_by(word_contexts: Array, text_ranks: Array, spaces: Array, space_totals: Array) -> list[Array]:
    """Each space's possible neighbours, as the query `vocabulary` will give them."""
    ranked = np.lexsort((text_ranks, -word_contexts))
    ranked = ranked[word_contexts[ranked] >= neighbour_floor(space_totals.tolist())]
    return [ranked[spaces[ranked] == space][:MOST_NEIGHBOURS] for space in range(len(SPACES))]


class Holders:
    def __init__(self, spool: Spool, candidates: list[Array]) -> None:
        self._spool, self._candidates = spool, candidates
        self._places = np.full(np.concatenate(candidates).max(initial=0) + 2, -1, np.int32)
        """By id. The last stands for the ids beyond it."""
        for words in candidates:
            self._places[words] = np.arange(len(words))

    def add_vectors(self, words: Array, bounds: Array, contexts: Array, weights: Array) -> None:
        """Threads may add at once."""
        chosen = np.flatnonzero(self._places.take(words, mode="clip") >= 0)
        starts = bounds[chosen]
        ends = np.minimum(bounds[chosen + 1], starts + STORED_TOP)
        ids, scaled = gather(contexts, starts, ends).values, np.log1p(gather(weights, starts, ends).values / NOISE)
        owners, cells = np.repeat(np.arange(len(chosen)), ends - starts), np.empty(len(ids), CELL)
        cells["word"], cells["slot"] = other_word(ids), ids & POSITION
        cells["place"] = self._places[words[chosen]][owners]
        cells["weight"] = scaled / np.sqrt(np.bincount(owners, scaled * scaled))[owners]
        self._spool.add(cells)

    def rows(self) -> Iterator[Array]:
        """For `stored_holders`, once all vectors are added."""
        yield candidate_rows(self._candidates)
        yield from self._spool.parts(_rows)


def _rows(cells: Array) -> Array:
    cells = cells.take(sort_order(cells["word"], cells["slot"]))
    contexts = cells["word"].astype(np.int64) << 32 | cells["slot"]
    bounds = run_bounds(contexts)
    return holder_rows(contexts[bounds[:-1]], Ragged(bounds, cells["place"]), cells["weight"])
