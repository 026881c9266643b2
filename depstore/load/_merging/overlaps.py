"""Telling text that a corpus already holds from sentences that merely recur.

Sources are compared by the fingerprints of their sentences, in any order. A few shared ones prove nothing, so a
source repeats others only if the corpus has most of it, if it has most of another source, or if it starts where another
ends.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, joined, run_bounds
from depstore.load._counting.wording import LENGTH_BITS

_TELLING_SENTENCES, _TELLING_WORDS = 3, 12
"""So many different sentences, or one fewer with so many words, make a text more than a stock phrase."""
_MANY_SENTENCES = 30
"""So many do, even if they all recur elsewhere."""
_LONG_SENTENCES, _LONG = 10, 6
"""What an overlap in part must have: so many different sentences of so many words."""
FEW_SENTENCES = 10
"""A source with fewer may be all stock phrases, such as a signature."""
_FILES_A_COINCIDENCE = 50
_SIEVE_SHIFT = 44


class Overlap(NamedTuple):
    repeated: Array
    """For each sentence, whether the corpus holds it already."""
    holders: list[int]
    """The sources that do."""

    @classmethod
    def none(cls, text: Array) -> "Overlap":
        return cls(np.zeros(len(text), bool), [])


def are_coincidences(overlaps: list[Overlap]) -> bool:
    """For a load's sources of `FEW_SENTENCES`. Among many, some match by chance; parts and copies come in bulk."""
    return _FILES_A_COINCIDENCE * sum(bool(overlap.holders) for overlap in overlaps) <= len(overlaps)


class Holdings:
    """The sentences that count in a corpus, by source. `all_texts` is all that will be added or asked about."""

    def __init__(self, all_texts: Iterable[Array]) -> None:
        every = joined([np.ascontiguousarray(text) for text in all_texts], np.int64)
        every.sort()
        self._shared = np.append(np.unique(every[1:][every[1:] == every[:-1]]), np.iinfo(np.int64).max)
        self._may_be_shared = np.zeros(1 << 64 - _SIEVE_SHIFT, bool)  # spares most sentences the search
        self._may_be_shared[self._shared >> _SIEVE_SHIFT] = True
        self._counts = np.zeros(len(self._shared), np.int64)
        self._first_holders = np.full(len(self._shared), -1, np.int64)
        self._texts: dict[int, Array] = {}

    def add(self, source: int, text: Array) -> None:
        self._texts[source] = np.concatenate([self._texts[source], text]) if source in self._texts else text
        places = self._places(text)
        places = places[places >= 0]
        np.add.at(self._counts, places, 1)
        self._first_holders[places[self._first_holders[places] < 0]] = source

    def take_out(self, source: int) -> Array:
        text = self._texts.pop(source)
        places = self._places(text)
        np.subtract.at(self._counts, places[places >= 0], 1)
        return text

    def has_all(self, text: Array) -> bool:
        """Whether the corpus holds the whole text, and it is more than a stock phrase."""
        return bool(self._held(text, self._places(text)).all()) and self._is_telling(text)

    def overlap(self, text: Array, *, is_part: bool = False) -> Overlap:
        """`is_part` says that the text comes with others, and that the corpus holds them all."""
        places = self._places(text)
        held = self._held(text, places)
        sources, shares = np.unique(self._first_holders[places[held]], return_counts=True)
        others = {source: self._texts[source] for source in sources.tolist() if source in self._texts}
        if others and held.all():
            is_their_union = len(text) == sum(map(len, others.values())) and text.min() != text.max()
            if is_part or is_their_union or self._is_telling(text):
                return Overlap(held, list(others))
        if len(others) == 0 or np.count_nonzero(held) < _TELLING_SENTENCES - 1:
            return Overlap.none(text)

        likely = [
            source
            for source, share in zip(sources.tolist(), shares.tolist(), strict=True)
            if source in others and (share >= _LONG_SENTENCES or 2 * share >= len(others[source]))
        ]
        values, left = np.unique(text[held], return_counts=True)
        taken, holders = [], []
        for source in sorted(likely, key=lambda source: -len(others[source])):
            common = self._repeated_part(text, others[source], _common(values, left, others[source]))
            if len(common):
                np.subtract.at(left, np.searchsorted(values, common), 1)
                taken.append(common)
                holders.append(source)
        repeated = among(text, joined(taken, np.int64)) if taken else np.zeros(len(text), bool)
        rest = text[held & ~repeated]
        if 2 * len(rest) >= np.count_nonzero(~repeated) and self._is_long(rest):  # from many small sources
            return Overlap(held, list(others))
        return Overlap(repeated, sorted(holders))

    def _repeated_part(self, text: Array, other: Array, common: Array) -> Array:
        """Those of the two texts' common sentences that are no coincidence."""
        if len(common) == len(other) and self._is_telling(other):
            return common
        if not self._is_long(common):
            return common[:0]
        if 2 * len(common) >= min(len(text), len(other)):
            return common
        for earlier, later in ((other, text), (text, other)):
            for length in (np.flatnonzero(later[: len(common)] == earlier[-1])[::-1] + 1).tolist():
                if np.array_equal(earlier[-length:], later[:length]) and self._is_long(later[:length]):
                    return common[among(common, later[:length])]
        return common[:0]

    def _is_telling(self, text: Array) -> bool:
        """Whether a text that is held whole is more than some stock phrases."""
        peculiar = self._peculiar(text)
        if len(peculiar) == _TELLING_SENTENCES - 1 and (peculiar & LENGTH_BITS).sum() >= _TELLING_WORDS:
            return True
        return len(peculiar) >= _TELLING_SENTENCES or len(np.unique(text)) >= _MANY_SENTENCES

    def _is_long(self, text: Array) -> bool:
        """Whether a part of a text is enough to show an overlap."""
        return int(np.count_nonzero(self._peculiar(text) & LENGTH_BITS >= _LONG)) >= _LONG_SENTENCES

    def _peculiar(self, text: Array) -> Array:
        """The different sentences of a text that is held, without those that recur elsewhere in the corpus.

        If most of them recur, so may the rest, as in a list of names that is read out again and again.
        """
        values, counts = np.unique(text, return_counts=True)
        peculiar = values[self._counts[self._places(values)] <= counts]
        return peculiar if 2 * len(peculiar) >= len(values) else values[:0]

    def _held(self, text: Array, places: Array) -> Array:
        """For each sentence, whether the corpus has it at least as often as the text has had it so far."""
        held = places >= 0
        held[held] = _ranks(text[held]) < self._counts[places[held]]
        return held

    def _places(self, text: Array) -> Array:
        """Each sentence's place among those that occur more than once, or -1."""
        places, likely = np.full(len(text), -1), np.flatnonzero(self._may_be_shared[text >> _SIEVE_SHIFT])
        found = np.searchsorted(self._shared, text[likely])
        places[likely] = np.where(self._shared[found] == text[likely], found, -1)
        return places


def among(text: Array, others: Array) -> Array:
    """For each sentence, whether it is one of the others. Each of those stands for one, the earliest."""
    others = np.sort(others)
    return np.asarray(_ranks(text) < np.searchsorted(others, text, "right") - np.searchsorted(others, text))


def _ranks(text: Array) -> Array:
    """For each sentence, how often it has come before."""
    order = np.argsort(text, kind="stable")
    bounds, ranks = run_bounds(text[order]), np.empty(len(text), np.int64)
    ranks[order] = np.arange(len(text)) - np.repeat(bounds[:-1], np.diff(bounds))
    return ranks


def _common(values: Array, counts: Array, other: Array) -> Array:
    """The sentences that `other` shares with a text that has those counts of those sorted values."""
    other_values, other_counts = np.unique(other, return_counts=True)
    places = np.searchsorted(values, other_values).clip(max=len(values) - 1)
    shared = np.where(values[places] == other_values, np.minimum(counts[places], other_counts), 0)
    return np.repeat(other_values, shared)
