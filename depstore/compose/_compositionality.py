"""How far a pair of words means what its parts do."""

import math

from depstore.compose._fit import fit
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import weighted_sum
from depstore.phrases._phrase import Link, Phrase

_LIFT_POWER = 0.25
"""Fits lie between about 1 and 10 where lifts lie between 1 and 10,000."""
_LEAST_FIT = 0.5
"""A word that shares no context with a class is more often rare than unfit."""


def compositionality(recipe: Recipe, model: Model, phrase: Phrase, link: Link, count: float, expected: float) -> float:
    """From 0 to 1. Its odds set what other words say for the pair against how much commoner it is than chance.

    *Stone tower* is borne out by *brick tower* and *stone wall*. An idiom has nothing but its own count.
    """
    fits = (
        _fit_by_others(recipe, model, phrase.entry(node).id, Slot.filled_by(phrase, node, branch))
        for node, branch in link.sides
    )
    support, lift = math.sqrt(math.prod(fits)), max((count + 1) / (expected + 1), 1)
    return support / (support + math.pow(lift, _LIFT_POWER))


def _fit_by_others(recipe: Recipe, model: Model, word: int, slot: Slot) -> float:
    """A word's fit to a slot, as if the two words had never met."""
    parts = []
    for lenders, share in ((each.where(each.ids != word), each.norm) for each in recipe.lenders(model, slot)):
        if len(lenders):
            total = weighted_sum(
                list(zip(lenders.weights.tolist(), map(model.lent, lenders.ids.tolist()), strict=True))
            )
            parts.append((share, total.where(total.ids >> 32 != slot.other).unit()))
    return max(fit(recipe, model, word, weighted_sum(parts)), _LEAST_FIT) if parts else 1.0
