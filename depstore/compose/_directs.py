"""Direct vectors of one corpus under one recipe, read on demand and cached."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._caching import Cache
from depstore.compose import _parameters
from depstore.compose._counts import Counts
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse
from depstore.phrases._phrase import Entry


class Direct(NamedTuple):
    raw: Sparse
    """The word's top contexts and their weights, best first."""
    scaled: Sparse
    spaces: Array
    """The space of each context's other word."""
    generality: float
    """How much of the vector lies on common contexts."""

    @property
    def nbytes(self) -> int:
        return 25 * len(self.spaces)


class Directs:
    def __init__(self, counts: Counts, cache: Cache, recipe: Recipe) -> None:
        self.counts, self.cache, self.recipe = counts, cache, recipe
        self.top = recipe.top or counts.top
        self.vector_kind = f"{self.top} {recipe.scaling}"

    def directs(self, words: Sequence[int]) -> list[Direct]:
        return self.cache.get_many(self.vector_kind, words, self._read_directs)

    def direct(self, word: int) -> Direct:
        return self.cache.find((self.vector_kind, word)) or self.directs([word])[0]

    def vector(self, entry: Entry) -> Sparse:
        return self.direct(entry.id).scaled

    def scaled(self, bounds: Array, weights: Array) -> Array:
        """The recipe's weights for rows of `Counts.top_contexts`."""
        if self.recipe.scaling == "raw":
            return weights
        if self.recipe.scaling == "log":
            return np.asarray(np.log1p(weights))
        weights = np.log1p(weights / _parameters.NOISE)
        weights /= np.repeat(np.sqrt(_row_sums(bounds, weights * weights)), np.diff(bounds))
        return weights

    def _read_directs(self, words: list[int]) -> Iterable[Direct]:
        bounds, ids, weights, details = self.counts.top_contexts(np.array(words), self.top)
        scaled, spaces = self.scaled(bounds, weights), details["space"]
        generality = _row_sums(bounds, scaled * np.sqrt(details["share"])).tolist()
        for row, general in zip(map(slice, bounds[:-1].tolist(), bounds[1:].tolist()), generality, strict=True):
            raw = Sparse(ids[row].copy(), weights[row].copy())  # a view would keep the whole batch in memory
            yield Direct(raw, raw.reweighted(scaled[row].copy()), spaces[row].copy(), general)


def _row_sums(bounds: Array, values: Array) -> Array:
    sums, filled = np.zeros(len(bounds) - 1), bounds[1:] > bounds[:-1]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled])
    return sums
