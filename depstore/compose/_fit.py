"""How well words suit their slots: fit, plausibility, and what may come next."""

import math

import numpy as np

from depstore.compose._company import class_given, companions, surroundings, wide_class
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse
from depstore.phrases._phrase import Entry, Link, Phrase

_GIVEN_SIZE = 5000
"""How many contexts a preference keeps, once another dependent has narrowed it."""


def fit(recipe: Recipe, model: Model, word: int, preference: Sparse) -> float:
    """How many times better the word matches a preference than a word as general would by chance."""
    direct = model.direct(word)
    found = direct.vector.cosine(preference)
    chance: float = recipe.fit.chance * (direct.generality / (direct.vector.norm or 1)) ** 1.5
    return ((found if found > 0 else 0) + recipe.fit.floor) / (chance + recipe.fit.floor)


def link_fit(recipe: Recipe, model: Model, phrase: Phrase, link: Link, given: Entry | None = None) -> float:
    """The geometric mean of each word's fit to the other's preference. `given` is another dependent of the head."""
    head, dependent = phrase.entry(link.head), phrase.entry(link.dependent)
    down, up = (Slot.filled_by(phrase, *side) for side in link.sides)
    for_head = recipe.prefer(model, down, head)
    if given is None:
        for_dependent = recipe.prefer(model, up, dependent)
    else:
        (for_dependent,) = model.sums([class_given(recipe, model, up, given.id)], _GIVEN_SIZE)
    return math.sqrt(fit(recipe, model, head.id, for_head) * fit(recipe, model, dependent.id, for_dependent))


def plausibility(recipe: Recipe, model: Model, phrase: Phrase, links: list[Link], given: Entry | None = None) -> float:
    """From 0 to 1. Its odds are the geometric mean, over the links, of their fit times the dependent's usage."""
    if not links:
        return math.nan
    slots = [Slot.filled_by(phrase, *link.sides[0]) for link in links]
    logs = 0.0
    for link, slot, members in zip(links, slots, model.best_members(slots), strict=True):
        per_million = 1e6 * (members.total + 1) / model.counts.space_totals[slot.space]
        logs += math.log(link_fit(recipe, model, phrase, link, given) * per_million**recipe.fit.usage_power)
    return 1 / (1 + recipe.fit.even_odds * math.exp(-logs / len(links)))


def likely_fillers(recipe: Recipe, model: Model, slot: Slot, others: list[Entry]) -> Sparse:
    """Words that may fill a slot, once its head has other dependents. The scores add up to 1.

    A word's score is its weight in the slot's class, raised as far as it goes with each of them and suits their
    surroundings. The root of its number of contexts keeps one-off names from winning.
    """
    words = wide_class(recipe, model, slot, 0.1).trimmed(2 * recipe.fit.associates)
    words = words.where(~np.isin(words.ids, [other.id for other in others]))
    scores = words.weights * np.sqrt(model.counts.distinct_contexts(words.ids))
    model.directs(words.ids.tolist())
    for other in others:
        scores *= 0.03 + companions(recipe, model, slot, other.id).at(words.ids)
        (expected,) = surroundings(recipe, model, [(other.id, slot.space)])
        if len(expected):
            scores *= np.array([fit(recipe, model, word, expected) for word in words.ids.tolist()]) ** 2
    return words.reweighted(scores / (scores.sum() or 1))
