"""The words that get factors, in an order that does not depend on their ids."""

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.texts import Texts
from depstore.storage._ranking import text_ranks

MOST_WORDS = 60_000
"""A rank must fit 16 bits."""
_WELL_ATTESTED = 20
_FEWEST_FITTED = 640


def batches(ranks: Array, size: int) -> list[Array]:
    return [ranks[start : start + size] for start in range(0, len(ranks), size)]


def nth_largest(values: Array, n: int) -> float:
    """It is 0 if there are fewer values."""
    return float(np.sort(values)[-n]) if len(values) >= n else 0


class Ranked:
    """The commonest words, by count and then by text. A word's rank is its place among them, from 0."""

    def __init__(self, texts: Texts, counts: Array, spaces: Array) -> None:
        rivals = np.flatnonzero(counts >= max(nth_largest(counts, MOST_WORDS), 1))
        by_text = text_ranks(texts[rivals])
        order = np.lexsort((by_text, -counts[rivals]))[:MOST_WORDS]
        self.ids, self.text_ranks = rivals[order], by_text[order]
        self.counts, self.spaces = counts[self.ids], spaces[self.ids]
        self.total = int(counts.sum())
        self.rank_of = np.full(len(counts), -1, np.int32)
        """By id: -1 for the other words."""
        self.rank_of[self.ids] = np.arange(len(self.ids))

    def __len__(self) -> int:
        return len(self.ids)

    def to_fit(self, ranks: Array, most: int) -> Array:
        """The first of these words: the well attested ones, or in a small corpus enough for all dimensions."""
        attested = int(np.count_nonzero(self.counts[ranks] >= _WELL_ATTESTED))
        return ranks[: min(max(attested, _FEWEST_FITTED), most)]
