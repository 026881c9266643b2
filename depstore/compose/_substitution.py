"""How well other words could take a word's place in a phrase."""

import math
from collections.abc import Sequence

import numpy as np

from depstore._arrays import Array
from depstore._ids import FACTOR_LENGTH, POSITION, context_parts
from depstore.compose._cells import cells_of
from depstore.compose._engine import Run, mean_senses
from depstore.compose._model import Model, Slot
from depstore.compose._neighbours import nearest
from depstore.compose._pending import Sense
from depstore.compose._sparse import Sparse, summed
from depstore.phrases._phrase import Entry

_NEAREST = 200
_CONTEXT_POWER, _USAGE_POWER, _OPPOSITION, _TOPICALITY = 0.6, 0.28, 8, 1.2
_FEW_CONJUNCTS = 5
"""The weight of so many middling contexts is added to a word's conjuncts, so that a lone one is not all of them."""
_LEAST_TOPICALITY = 0.7
"""A word that has no factors is not the more general for it."""
_SENSE_POWER, _TOPIC_WEIGHT = 0.4, 1.8
_SHARPNESS, _EVIDENCE = 8, 30
"""A like word's context counts exp(8 (W · W - 1)) as much as the slot's own, and a weight of 1/30 doubles a score."""


def candidates(model: Model, entry: Entry, sense: Sparse) -> list[int]:
    """The words nearest to the word, and to its sense."""
    found = (nearest(model, vector, entry.space, _NEAREST, [entry.id]) for vector in (model.vector(entry.id), sense))
    return list(dict.fromkeys(word for words in found for word in words.ids.tolist()))


def credited(model: Model, entry: Entry, candidates: Sequence[Entry], scores: Array, coordination: int) -> Array:
    """Stands in for whoever lists candidates: they are like the word, common, of no one topic, and no opposite of it.

    A word's opposite takes much of its coordination, as in *hire and fire*. `coordination` is that relation's id.
    """
    ids, factors = np.array([each.id for each in candidates], np.int64), model.counts.factors()
    _, contexts, weights, _ = model.counts.top_contexts(np.array([entry.id]), model.top)
    others, relations, _, _ = context_parts(contexts)
    conjuncts = summed(others[relations == coordination], weights[relations == coordination])
    few = _FEW_CONJUNCTS * np.median(weights) if len(weights) else 1
    opposition = conjuncts.at(ids) / (conjuncts.weights.sum() + few)
    alike = _cosines(model, model.vector(entry.id), ids.tolist())
    usage = np.minimum(np.array([each.contexts for each in candidates]) / model.top, 1)
    topicality = factors.topicality[factors.rows(ids)].clip(_LEAST_TOPICALITY)
    penalties = _OPPOSITION * opposition + _TOPICALITY * (topicality - 1)
    return np.asarray(alike * scores**_CONTEXT_POWER * usage**_USAGE_POWER * np.exp(-penalties))


def scores(model: Model, runs: Sequence[Run], node: int, slots: Sequence[Slot], words: list[int]) -> Array:
    """How like the sense each word is, how far it fills such slots, and how well it suits the sentence's topic."""
    factors, slots = model.counts.factors(), [slot for slot in slots if slot.relation >= 0]
    found: Array = _cosines(model, mean_senses(runs)[node], words) ** _SENSE_POWER
    bounds, cells = cells_of(model, words)
    owners = np.repeat(np.arange(len(words)), np.diff(bounds))
    for slot, row in zip(slots, factors.rows(np.array([slot.other for slot in slots], np.int64)), strict=True):
        places = np.flatnonzero(cells["context"] & POSITION == slot.id & POSITION)
        alike = factors.words[cells["other"][places]] @ (factors.words[row] / FACTOR_LENGTH**2)
        alike[cells["context"][places] == slot.id] = 1
        weights = cells["weight"][places] * np.exp(_SHARPNESS * (alike - 1))
        found *= (1 + _EVIDENCE * np.bincount(owners[places], weights, len(words))) ** (1 / math.sqrt(len(slots)))
    if isinstance(sense := runs[0].senses[node], Sense):  # a mean of senses has no topic, and each order has the same
        topics = factors.topics[factors.rows(np.array(words, np.int64))]
        found *= np.exp(_TOPIC_WEIGHT * (topics @ sense.topic) / FACTOR_LENGTH)
    return found


def _cosines(model: Model, vector: Sparse, words: list[int]) -> Array:
    return np.nan_to_num([vector.cosine(direct.vector) for direct in model.directs(words)]).clip(0)
