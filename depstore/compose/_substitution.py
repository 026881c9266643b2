"""How well other words could take a word's place in a phrase."""

import math
from collections.abc import Sequence

from depstore.compose._fit import fit
from depstore.compose._model import Model, Slot
from depstore.compose._neighbours import nearest
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse
from depstore.phrases._phrase import Entry

_NEAREST = 200


def candidates(model: Model, entry: Entry, sense: Sparse) -> list[int]:
    """The words nearest to the word, and to its sense."""
    found = (nearest(model, vector, entry.space, _NEAREST, [entry.id]) for vector in (model.vector(entry.id), sense))
    return list(dict.fromkeys(word for words in found for word in words.ids.tolist()))


def credit(model: Model, entry: Entry, candidate: Entry) -> float:
    """Stands in for the judgement of whoever lists candidates: that they are like the word, and in common use."""
    return model.vector(entry.id).unit().dot(model.vector(candidate.id).unit()) * math.sqrt(
        min(candidate.contexts / model.top, 1)
    )


def scores(recipe: Recipe, model: Model, sense: Sparse, slots: Sequence[Slot], words: Sequence[int]) -> list[float]:
    """Each word's cosine with the sense, times its fit to each of the slots that the sense fills."""
    preferences = [recipe.prefer(model, slot, None) for slot in slots]
    cosines = (sense.cosine(direct.vector) for direct in model.directs(words))
    return [
        0.0 if math.isnan(alike) else alike * math.prod(fit(recipe, model, word, each) for each in preferences)
        for word, alike in zip(words, cosines, strict=True)
    ]
