"""How well other words could take a word's place in a phrase."""

import math
from collections.abc import Sequence

import numpy as np

from depstore._ids import context_parts
from depstore.compose._fit import fit
from depstore.compose._model import Model, Slot
from depstore.compose._neighbours import nearest
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse, summed
from depstore.phrases._phrase import Entry

_NEAREST = 200
_COORDINATION = 100


def candidates(model: Model, entry: Entry, sense: Sparse) -> list[int]:
    """The words nearest to the word, and to its sense."""
    found = (nearest(model, vector, entry.space, _NEAREST, [entry.id]) for vector in (model.vector(entry.id), sense))
    return list(dict.fromkeys(word for words in found for word in words.ids.tolist()))


def credits(model: Model, entry: Entry, candidates: Sequence[Entry], coordination: int) -> list[float]:
    """Stands in for whoever lists candidates: they are like the word, in common use, and no alternative to it.

    Words that are often coordinated, as in *hire and fire*, are more often opposites than synonyms. `coordination` is
    the id of that relation.
    """
    vector = model.vector(entry.id).unit()
    others, relations, _, _ = context_parts(vector.ids)
    conjuncts = summed(others[relations == coordination], vector.weights[relations == coordination])
    credits = []
    for candidate, conjoined in zip(
        candidates, conjuncts.at(np.array([each.id for each in candidates], np.int64)), strict=True
    ):
        alike = vector.dot(model.vector(candidate.id).unit())
        credits.append(alike * math.sqrt(min(candidate.contexts / model.top, 1)) / (1 + _COORDINATION * conjoined))
    return credits


def scores(recipe: Recipe, model: Model, sense: Sparse, slots: Sequence[Slot], words: Sequence[int]) -> list[float]:
    """Each word's cosine with the sense, times its fit to each of the slots that the sense fills."""
    preferences = [recipe.prefer(model, slot, None) for slot in slots]
    cosines = (sense.cosine(direct.vector) for direct in model.directs(words))
    return [
        0.0 if math.isnan(alike) else alike * math.prod(fit(recipe, model, word, each) for each in preferences)
        for word, alike in zip(words, cosines, strict=True)
    ]
