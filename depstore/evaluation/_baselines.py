"""Simpler ways to give a phrase a vector: its head, or the sum or product of its words."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from depstore import Corpus
from depstore.compose import EMPTY, Recipe, Slot, Sparse, summed, weighted_sum
from depstore.evaluation._lookup import Found


def baseline_vectors(corpus: Corpus, recipe: Recipe, baseline: str, phrases: Sequence[Found]) -> list[Sparse]:
    """Vectors from the recipe's word vectors, without the unknown words.

    Parts of speech share no contexts, so sums and products count a context as its other word, in any relation.
    """
    known = list({word for each in phrases for word in each.words if word})
    vectors = {word: each.sparse for word, each in zip(known, corpus.vectors(known, recipe=recipe), strict=True)}
    if baseline == "head":
        return [vectors[each.head_word] if each.head_word else EMPTY for each in phrases]
    shared = {word: _by_other_word(vector) for word, vector in vectors.items()}
    words = ([shared[word] for word in each.words if word] or [EMPTY] for each in phrases)
    if baseline == "additive":
        return [weighted_sum([(1, vector) for vector in each]) for each in words]
    return [reduce(Sparse.__mul__, each) for each in words]


def _by_other_word(vector: Sparse) -> Sparse:
    contexts: Any = vector.ids
    others: Any = Slot.of(contexts).other
    return summed(others, vector.weights).unit()
