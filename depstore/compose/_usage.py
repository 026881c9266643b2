"""What judging an event needs to know of a corpus, and the classes of its slots. No recipe has a say in it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from depstore._arrays import Array
from depstore._caching import Cache
from depstore._ids import FACTOR_LENGTH
from depstore.compose._counts import Factors
from depstore.compose._model import Slot
from depstore.phrases._phrase import Link, Phrase

_MANY_CLASSES = 20
_SMALL_CLASS = 5
"""A class whose members weigh so much in all says half of what a large one does."""
_WITHOUT_OBJECT = 0.1
"""What the subject of a clause with no object counts for, among the subjects of those that have one."""


class Usage(Protocol):
    """One unchanging state of a corpus."""

    cache: Cache
    spaces: Array
    totals: Array
    """By id, each word's space and how many dependencies it has."""
    relation_totals: dict[int, int]
    sentences: int
    """How many it has; 0 unless it keeps them all."""

    @property
    def factors(self) -> Factors: ...

    def classes(self, contexts: Array) -> Iterable[tuple[Array, Array, Array]]:
        """For each context: all its members in no order, their counts, and their counts in clauses with an object."""

    def uses(self, positions: Sequence[tuple[int, int]]) -> Iterable[Array]:
        """For each relation and direction: by id, how often each word has a context of that kind."""

    def sentence_keys(self, words: Sequence[int], limit: int) -> Iterable[Array]:
        """For each word, the keys of the sentences of its first hits, rising. A key is mostly a checksum."""

    def sentences_of_word(self, word: int, limit: int) -> list[Array]:
        """The words' ids in the sentences of its first hits. Function words are negative."""

    def sentences_of_pair(self, head: int, relation: int, dependent: int, limit: int) -> list[Array]: ...


class Place(NamedTuple):
    """A slot, which for a subject may be that of a clause with an object: a glass breaks, but breaks nothing."""

    slot: Slot
    is_transitive: bool = False


class Fillers(NamedTuple):
    """The words that have filled a place, by rising id."""

    words: Array
    counts: Array
    total: float
    factor: Array
    """The mean of their word factors, which is shorter if they are few or unlike."""

    @property
    def nbytes(self) -> int:
        return int(self.words.nbytes + self.counts.nbytes + self.factor.nbytes)

    def count_of(self, word: int) -> float:
        at = self.words.searchsorted(word)
        return float(self.counts[at]) if at < len(self.words) and self.words[at] == word else 0.0


def is_transitive(phrase: Phrase, link: Link) -> bool:
    """Whether the link is that of a subject, in a clause that has an object."""
    return link.name == "nsubj" and any(each.name == "obj" and each.head == link.head for each in phrase.links)


def topics(usage: Usage, words: Array | Sequence[int]) -> Array:
    """The words' topic factors, at length 1 or else 0."""
    return _floats(usage.factors.topics[usage.factors.rows(np.asarray(words, np.int64))])


def word_factors(usage: Usage, words: Array | Sequence[int]) -> Array:
    return _floats(usage.factors.words[usage.factors.rows(np.asarray(words, np.int64))])


def fillers_of(usage: Usage, places: Sequence[Place]) -> list[Fillers]:
    def read(missing: list[Place]) -> Iterable[Fillers]:
        asked: dict[Slot, list[Place]] = {}
        for place in missing:
            asked.setdefault(place.slot, []).append(place)
        if len(missing) > _MANY_CLASSES:  # they need most of the factors, which then come in one query
            usage.factors.rows(np.arange(len(usage.spaces)))
        classes = usage.classes(np.array([slot.id for slot in asked], np.int64))
        found = {
            place: _fillers(usage, place, *columns)
            for some, columns in zip(asked.values(), classes, strict=True)
            for place in some
        }
        return [found[place] for place in missing]

    return usage.cache.get_many("fillers", places, read)


def _fillers(usage: Usage, place: Place, words: Array, counts: Array, transitive: Array) -> Fillers:
    if place.is_transitive:
        counts = transitive + _WITHOUT_OBJECT * (counts - transitive)
    rows = usage.factors.rows(words)
    order = np.lexsort((counts, rows))  # so that no sum depends on the order of loading
    weights = np.log1p(counts[order], dtype=np.float32)
    factor = weights @ _floats(usage.factors.words[rows[order]]) / (weights.sum() + _SMALL_CLASS)
    by_id = np.argsort(words)
    return Fillers(words[by_id], counts[by_id], float(counts[order].sum()), factor)


def _floats(factors: Array) -> Array:
    return np.asarray(np.multiply(factors, 1 / FACTOR_LENGTH, dtype=np.float32))
