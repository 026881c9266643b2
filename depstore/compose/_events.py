"""The plausibility of an event: how each word suits its slot, and how the participants go together."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import SPACE_NUMBER
from depstore.compose._model import Slot
from depstore.compose._shared_sentences import shared_keys
from depstore.compose._usage import Fillers, Place, Usage, fillers_of, is_transitive, topics, word_factors
from depstore.phrases._phrase import Entry, Link, Phrase

# docs/method.md has the formulas that these stand in.
_DEPENDENT_LIKENESS, _HEAD_LIKENESS, _COUNTS, _EVEN = 9.0, 5.0, 0.15, 1.0
_DEMAND = 0.3
"""The more alike a slot's fillers are, the more likeness it asks of a word: *drink* asks more than *have*."""
_TOPIC, _PRIOR_SENTENCES = 4.0, 0.15
_PEERS = 6.0
"""Words that can replace each other share sentences as conjuncts and in lists, which says nothing of an event."""
_LEAST = -0.7
"""Participants that never meet make an event unusual, but not absurd."""
_MISFIT, _PASSABLE = -1.6, -0.8
"""Company does not help a word that is unlike its slot's fillers: teachers go with schools, but eat none."""
_LATER = 3
"""The power of its number by which a participant counts."""

_MOST_HITS = 50_000
_MOST_HEARD = 8
"""A participant is set against so many before it at most, which keeps the time linear in a phrase's size."""
_CORE = ("nsubj", "obj", "iobj")
_NO_PARTICIPANTS = ("conj", "appos")


class _Profile(NamedTuple):
    """What is compared of a word."""

    topic: Array
    factor: Array
    keys: Array
    """Those of its sentences, rising and distinct."""
    last_key: int
    """Past this, a common word's keys were not read."""
    share: float
    """Of the corpus's sentences."""

    @property
    def nbytes(self) -> int:
        return int(self.keys.nbytes + self.topic.nbytes + self.factor.nbytes)


class _Strength(NamedTuple):
    """How two words suit a relation."""

    logarithm: float
    """At most 0."""
    tolerance: float
    """From 0 to 1: how far the other participants may speak for the dependent."""


def participants(phrase: Phrase, head: int) -> list[Link]:
    """The links to a word's known nouns: its subject, object and indirect object, and then the rest as listed."""
    links = [
        link
        for link, _, other in phrase.branches.get(head, ())
        if link.head == head and link.name not in _NO_PARTICIPANTS and phrase.entry(other).space == SPACE_NUMBER["NOUN"]
    ]
    return sorted(links, key=lambda link: _CORE.index(link.name) if link.name in _CORE else len(_CORE))


class Events:
    """Judges a batch of phrases. It reads at once all that they need, and works each part out only once."""

    def __init__(self, usage: Usage, phrases: Iterable[Phrase], *, both_subjects: bool = False) -> None:
        """`both_subjects` prepares `fit` to judge each subject both with an object and without."""
        self._usage = usage
        self._associations: dict[tuple[int, int], float] = {}
        self._strengths: dict[tuple[int, int, int, bool], _Strength] = {}
        entries, places = set(), set()
        for phrase in phrases:
            for link in phrase.known_links:
                entries |= {phrase.entry(link.head), phrase.entry(link.dependent)}
                places.update(_places(phrase, link, is_transitive(phrase, link)))
                if both_subjects and link.name == "nsubj":
                    places.update(_places(phrase, link, not is_transitive(phrase, link)))
        ordered = sorted(places)
        self._fillers = dict(zip(ordered, fillers_of(usage, ordered), strict=True))
        words = sorted(entries)
        found = usage.cache.get_many("profile", words, self._read_profiles)
        self._profiles = {entry.id: profile for entry, profile in zip(words, found, strict=True)}

    def plausibility(self, phrase: Phrase) -> float:
        """From 0 to 1, or NaN if it has no dependency between known words."""
        if not phrase.known_links:
            return math.nan
        fits = [self._strength(phrase, link, is_transitive(phrase, link)).logarithm for link in phrase.known_links]
        total = weights = 0.0
        for head in dict.fromkeys(link.head for link in phrase.known_links):
            links = participants(phrase, head)
            for number, link in enumerate(links):
                if earlier := _in_other_roles(link, links[max(0, number - _MOST_HEARD) : number]):
                    total += number**_LATER * self._coherence(phrase, link, earlier)
                    weights += number**_LATER
        return _score(sum(fits) / len(fits) + total / (weights or 1))

    def fit(self, phrase: Phrase, link: Link, *, transitive: bool = False, given: Sequence[Link] = ()) -> float:
        """The same for one dependency of a phrase: alone, or given some of its head's other participants."""
        others = _in_other_roles(link, given)
        coherence = self._coherence(phrase, link, others) if others else 0
        return _score(self._strength(phrase, link, transitive and link.name == "nsubj").logarithm + coherence)

    def _strength(self, phrase: Phrase, link: Link, transitive: bool) -> _Strength:
        key = (*phrase.ids_of(link), transitive)
        if key not in self._strengths:
            head, relation, dependent, _ = key
            heads, dependents = (self._fillers[place] for place in _places(phrase, link, transitive))
            per_million = 1e6 * heads.total / (self._usage.relation_totals.get(relation) or 1)
            suited = (
                _DEPENDENT_LIKENESS * self._likeness(dependent, dependents)
                + _HEAD_LIKENESS * self._likeness(head, heads)
                + _COUNTS * math.log1p(dependents.count_of(dependent))
            )
            usual = _COUNTS * (math.log1p(per_million / 2) + self._association(head, dependent))
            tolerance = min(max((suited - _MISFIT) / (_PASSABLE - _MISFIT), 0), 1)
            self._strengths[key] = _Strength(_log_sigmoid(suited + usual - _EVEN), tolerance)
        return self._strengths[key]

    def _likeness(self, word: int, fillers: Fillers) -> float:
        """A word that is too rare to have a factor is neither like the fillers nor unlike them."""
        factor, own = fillers.factor, self._profiles[word].factor
        return float(factor @ own) - _DEMAND * math.sqrt(factor @ factor) if own.any() else 0.0

    def _coherence(self, phrase: Phrase, link: Link, others: Sequence[Link]) -> float:
        """How a participant goes with others, as a logarithm: 0 if as by chance, and never over 1.31."""
        word, total = phrase.entry(link.dependent).id, 0.0
        for other in (phrase.entry(each.dependent).id for each in others):
            if other != word:
                alike = float(self._profiles[word].factor @ self._profiles[other].factor)
                association = self._association(word, other)
                total += association - min(_PEERS * max(alike, 0) ** 3, max(association, 0))
        gain = _log_sigmoid(max(total / len(others), _LEAST) - 1) - _log_sigmoid(-1)
        return gain * self._strength(phrase, link, is_transitive(phrase, link)).tolerance if gain > 0 else gain

    def _association(self, a: int, b: int) -> float:
        """The log of how many times more sentences two words share than by chance. Of rare words, their topics tell."""
        if a == b:
            return 0
        key = (a, b) if a < b else (b, a)
        if key not in self._associations:
            rare, common = self._profiles[a], self._profiles[b]
            if (rare.share, len(rare.keys)) > (common.share, len(common.keys)):
                rare, common = common, rare
            asked, shared = shared_keys(rare.keys, common.keys, common.last_key)
            by_topic = _PRIOR_SENTENCES * math.exp(_TOPIC * float(rare.topic @ common.topic))
            self._associations[key] = math.log((shared + by_topic) / (asked * common.share + _PRIOR_SENTENCES))
        return self._associations[key]

    def _read_profiles(self, entries: list[Entry]) -> Iterable[_Profile]:
        usage, words = self._usage, [entry.id for entry in entries]
        hits = usage.sentence_keys(words, _MOST_HITS) if usage.sentences else [np.zeros(0, np.uint32)] * len(words)
        for entry, topic, factor, keys in zip(
            entries, topics(usage, words), word_factors(usage, words), hits, strict=True
        ):
            is_new = np.ones(len(keys), bool)
            is_new[1:] = keys[1:] != keys[:-1]
            last_key = int(keys[-1]) if len(keys) == _MOST_HITS else np.iinfo(np.uint32).max
            share = entry.tokens * float(is_new.mean()) / usage.sentences if len(keys) else 0
            yield _Profile(topic, factor, keys[is_new], last_key, share)


def _places(phrase: Phrase, link: Link, transitive: bool) -> list[Place]:
    """That of the link's head, and then that of its dependent."""
    return [Place(Slot.filled_by(phrase, *side), transitive) for side in link.sides]


def _in_other_roles(link: Link, links: Sequence[Link]) -> list[Link]:
    return [each for each in links if each.name != link.name]


def _log_sigmoid(x: float) -> float:
    return -math.log1p(math.exp(-x))


def _score(logarithm: float) -> float:
    return 1 / (1 + math.exp(-2 * logarithm) / 4)
