"""How well words suit their slots: fit, plausibility, and what may come next."""

import math

import numpy as np

from depstore.compose import _parameters
from depstore.compose._composition import slot_of
from depstore.compose._model import Model, Slot
from depstore.compose._sparse import Sparse, cosine
from depstore.phrases._phrase import Entry, Link, Phrase


def fit(model: Model, word: int, preference: Sparse) -> float:
    """How many times better the word matches a preference than a word as general would by chance."""
    direct = model.direct(word)
    found = cosine(direct.scaled, preference)
    chance: float = _parameters.CHANCE * (direct.generality / (direct.scaled.norm or 1)) ** 1.5
    return ((0 if math.isnan(found) else found) + _parameters.FIT_FLOOR) / (chance + _parameters.FIT_FLOOR)


def link_fit(model: Model, phrase: Phrase, link: Link, given: Entry | None = None) -> float:
    """The geometric mean of each word's fit to the other's preference. `given` is another dependent of the head."""
    head, dependent = phrase.entry(link.head), phrase.entry(link.dependent)
    down, up = (slot_of(phrase, *side) for side in link.sides)
    for_head = model.preference(down, head)
    for_dependent = model.preference(up, dependent) if given is None else model.preference_given(up, given.id)
    return math.sqrt(fit(model, head.id, for_head) * fit(model, dependent.id, for_dependent))


def plausibility(model: Model, phrase: Phrase, links: list[Link], given: Entry | None = None) -> float:
    """From 0 to 1. Its odds are the geometric mean, over the links, of their fit times the dependent's usage."""
    if not links:
        return math.nan
    slots = [slot_of(phrase, *link.sides[0]) for link in links]
    logs = 0.0
    for link, slot, members in zip(links, slots, model.classes(slots), strict=True):
        per_million = 1e6 * (members.total + 1) / model.counts.space_totals[slot.space]
        logs += math.log(link_fit(model, phrase, link, given) * per_million**_parameters.USAGE_POWER)
    return 1 / (1 + _parameters.EVEN_ODDS * math.exp(-logs / len(links)))


def likely_fillers(model: Model, slot: Slot, others: list[Entry]) -> Sparse:
    """Words that may fill a slot, once its head has other dependents. The scores add up to 1.

    A word's score is its weight in the slot's class, raised as far as it goes with each of them and suits their
    surroundings. The root of its number of contexts keeps one-off names from winning.
    """
    words = model.wide_class(slot, 0.1).trimmed(2 * _parameters.ASSOCIATES)
    words = words.where(~np.isin(words.ids, [other.id for other in others]))
    scores = words.weights * np.sqrt(model.counts.distinct_contexts(words.ids))
    model.directs(words.ids.tolist())
    for other in others:
        scores *= 0.03 + model.companions(slot, other.id).at(words.ids)
        if len(surroundings := model.surroundings(other.id, slot.space)):
            scores *= np.array([fit(model, word, surroundings) for word in words.ids.tolist()]) ** 2
    return words.reweighted(scores / (scores.sum() or 1))
