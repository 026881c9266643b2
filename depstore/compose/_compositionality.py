"""How far a pair of words keeps the company that each of them keeps elsewhere."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._ids import DIMENSIONS
from depstore.compose._usage import Usage, topics

_PAIR_SENTENCES, _WORD_SENTENCES = 100, 200
_BACK_OFF = 0.5
"""The cosine of the two words' own topics counts as so many sentences of the pair."""
_HEAD_WEIGHT = 1 / 3
"""A head's own company is broad, so its dependent tells more."""


class Literalness(NamedTuple):
    head: float
    dependent: float
    """From 0 to 1."""
    sentences: int
    """How many of the pair's were read."""

    @property
    def parts(self) -> tuple[float, float]:
        """What the head and the dependent add to the pair's compositionality."""
        return _HEAD_WEIGHT * self.head, (1 - _HEAD_WEIGHT) * self.dependent


def literalness(usage: Usage, ids: tuple[int, int, int]) -> Literalness:
    """For a head, a relation and a dependent."""
    return usage.cache.get(("literalness", ids), lambda: _literalness(usage, *ids))


def _literalness(usage: Usage, head: int, relation: int, dependent: int) -> Literalness:
    pair = (head, dependent)
    sentences = usage.sentences_of_pair(head, relation, dependent, _PAIR_SENTENCES) if usage.sentences else []
    together = _company(usage, sentences, pair)
    alike = float(np.dot(*topics(usage, pair)))

    def of(word: int, partner: int) -> float:
        own = usage.sentences_of_word(word, _WORD_SENTENCES) if sentences else []
        apart = _company(usage, [each for each in own if partner not in each], pair)
        agreement = together @ apart / (np.linalg.norm(apart) or 1)
        return float(np.clip((agreement + _BACK_OFF * alike) / (np.linalg.norm(together) + _BACK_OFF), 0, 1))

    return Literalness(of(head, dependent), of(dependent, head), len(sentences))


def _company(usage: Usage, sentences: list[Array], left_out: tuple[int, int]) -> Array:
    """The sum of the sentences' topics, each at length 1."""
    if not sentences:
        return np.zeros(DIMENSIONS)
    words = np.concatenate(sentences)
    words[np.isin(words, left_out)] = -1
    weighted = topics(usage, words) * usage.factors.topicality[usage.factors.rows(words), None]
    sums = np.add.reduceat(weighted, bounds_of([len(each) for each in sentences])[:-1], dtype=float)
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.asarray((sums / np.where(lengths > 0, lengths, 1)).sum(0))
