"""The probability of each word of a space, as the filler of a slot once some other words are known."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore.compose._usage import Fillers, Place, Usage, fillers_of, topics, word_factors

# docs/method.md has the formulas that these stand in.
_DISCOUNT, _UNSEEN = 0.75, 10.0
_ELSEWHERE = 0.1
"""How far a word's uses in any relation count, beside those in the slot's."""
_LIKENESS, _HEAD_TOPIC, _OTHERS_TOPIC = 10.0, 3.0, 4.0
_AT_ONCE = 128


class Gap(NamedTuple):
    """A place to fill, and the other words that are known."""

    place: Place
    others: tuple[int, ...]


class _Vocabulary(NamedTuple):
    """A space's words. The first, which have factors, are *common*, and the rest *rare*."""

    words: Array
    numbers: Array
    """By id, each word's place in `words`, or -1."""
    topics: Array
    factors: Array
    """Those of the common words."""

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


class _Prior(NamedTuple):
    """How often a vocabulary's words stand in a relation, summing to 1."""

    shares: Array
    common: Array
    rare_sum: float
    rare_logs: float
    """The rare words' sums of p, and of p ln p."""

    @property
    def nbytes(self) -> int:
        return int(self.shares.nbytes + self.common.nbytes)


class _Weights(NamedTuple):
    """A place's weights, before other words have their say. They have none on the rare words."""

    logs: Array
    """Those of the common words."""
    prior: _Prior
    scale: float
    """An unseen rare word weighs so many times its prior."""
    seen: Array
    seen_weights: Array
    """The rare words that have filled the place, by rising number."""
    rare_sum: float
    rare_logs: float
    """The rare words' sums of w, and of w ln w."""

    def of_rare(self, numbers: Array) -> Array:
        weights: Array = self.scale * self.prior.shares[numbers]
        is_seen = np.isin(numbers, self.seen)
        weights[is_seen] = self.seen_weights[self.seen.searchsorted(numbers[is_seen])]
        return weights


def distribution(usage: Usage, gap: Gap) -> tuple[Array, Array]:
    """The ids of the words of the gap's space, and their probabilities."""
    vocabulary = _vocabulary(usage, gap.place.slot.space)
    if not len(vocabulary.words):
        return vocabulary.words, np.zeros(0)
    (logs,), (weights,) = _common_logs(usage, vocabulary, [gap])
    rare = weights.of_rare(np.arange(len(logs), len(vocabulary.words)))
    whole = np.concatenate([np.exp(logs), rare])
    return vocabulary.words, whole / whole.sum()


def surprisals(usage: Usage, gaps: Sequence[Gap], words: Sequence[int]) -> list[tuple[float, float]]:
    """In bits, each word's surprisal in its gap, and the gap's entropy. The rare words are summed by formula."""
    asked: dict[Gap, list[int]] = {}
    for index, gap in enumerate(gaps):
        asked.setdefault(gap, []).append(index)
    places = sorted({gap.place for gap in asked})
    fillers_of(usage, places)
    _priors(usage, places)
    results = [(math.nan, math.nan)] * len(gaps)
    for space in {place.slot.space for place in places}:
        vocabulary = _vocabulary(usage, space)
        ours = sorted(gap for gap in asked if gap.place.slot.space == space)
        for start in range(0, len(ours), _AT_ONCE):
            some = ours[start : start + _AT_ONCE]
            for gap, logs, weights in zip(some, *_common_logs(usage, vocabulary, some), strict=True):
                common = np.exp(logs)
                total = float(common.sum()) + weights.rare_sum
                entropy = math.log(total) - (float(common @ logs) + weights.rare_logs) / total
                for index in asked[gap]:
                    number = vocabulary.numbers[words[index]]
                    own = logs[number] if number < len(logs) else math.log(weights.of_rare(np.array([number]))[0])
                    results[index] = (math.log(total) - float(own)) / math.log(2), float(entropy) / math.log(2)
    return results


def _common_logs(usage: Usage, vocabulary: _Vocabulary, gaps: Sequence[Gap]) -> tuple[Array, list[_Weights]]:
    """For each gap, the logarithms of the common words' weights; and the weights of its place."""
    places = list(dict.fromkeys(gap.place for gap in gaps))
    weights = dict(zip(places, _weights(usage, vocabulary, places), strict=True))
    heard = np.array([topics(usage, gap.others).sum(0) / math.sqrt(len(gap.others) or 1) for gap in gaps])
    logs = _OTHERS_TOPIC * heard @ vocabulary.topics.T
    for row, gap in zip(logs, gaps, strict=True):
        numbers = vocabulary.numbers[list(gap.others)]
        row[numbers[(numbers >= 0) & (numbers < len(row))]] = 0  # a word is no reason to expect itself
        row += weights[gap.place].logs
    return logs, [weights[gap.place] for gap in gaps]


def _weights(usage: Usage, vocabulary: _Vocabulary, places: list[Place]) -> Iterable[_Weights]:
    fillers = fillers_of(usage, places)
    likeness = _LIKENESS * np.array([each.factor for each in fillers]) @ vocabulary.factors.T
    likeness += _HEAD_TOPIC * topics(usage, [place.slot.other for place in places]) @ vocabulary.topics.T
    for seen, prior, alike in zip(fillers, _priors(usage, places), likeness, strict=True):
        yield _smoothed(vocabulary, seen, prior, alike)


def _smoothed(vocabulary: _Vocabulary, fillers: Fillers, prior: _Prior, likeness: Array) -> _Weights:
    """Each count gives a little up, and all words share that by their prior and their likeness to the fillers."""
    common = prior.common * np.exp(likeness)
    given_up = np.minimum(fillers.counts, _DISCOUNT)
    scale = (math.fsum(given_up.tolist()) + _UNSEEN) / (float(common.sum()) + prior.rare_sum)
    common *= scale
    numbers, kept = vocabulary.numbers[fillers.words], fillers.counts - given_up
    is_common = numbers < len(common)
    common[numbers[is_common]] += kept[is_common]
    rare, kept = numbers[~is_common], kept[~is_common]
    unseen = scale * prior.shares[rare]
    seen = unseen + kept
    logs = scale * (prior.rare_logs + prior.rare_sum * math.log(scale)) + seen @ np.log(seen) - unseen @ np.log(unseen)
    return _Weights(np.log(common), prior, scale, rare, seen, scale * prior.rare_sum + kept.sum(), logs)


def _priors(usage: Usage, places: Sequence[Place]) -> list[_Prior]:
    def read(missing: list[tuple[int, int, int]]) -> Iterable[_Prior]:
        for (_, _, space), uses in zip(missing, usage.uses([key[:2] for key in missing]), strict=True):
            vocabulary = _vocabulary(usage, space)
            here, anywhere = uses[vocabulary.words], usage.totals[vocabulary.words]
            shares = here / (here.sum() or 1) + _ELSEWHERE * anywhere / anywhere.sum()
            shares /= shares.sum()
            common, rare = np.split(shares, [len(vocabulary.topics)])
            yield _Prior(shares, common.astype(np.float32), rare.sum(), rare @ np.log(rare))

    keys = [(slot.relation, slot.direction, slot.space) for slot, _ in places]
    return usage.cache.get_many("prior", keys, read)


def _vocabulary(usage: Usage, space: int) -> _Vocabulary:
    def read() -> _Vocabulary:
        words = np.flatnonzero((usage.spaces == space) & (usage.totals > 0))
        rows = usage.factors.rows(words)
        common = words[rows > 0][np.argsort(rows[rows > 0])]
        words = np.concatenate([common, words[rows == 0]])
        numbers = np.full(len(usage.spaces), -1)
        numbers[words] = np.arange(len(words))
        return _Vocabulary(words, numbers, topics(usage, common), word_factors(usage, common))

    return usage.cache.get(("fillers' vocabulary", space), read)
