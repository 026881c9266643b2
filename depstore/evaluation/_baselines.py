"""Simpler ways to give a phrase a vector: its head, the sum or product of its words, or a sentence encoder."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._ids import context_parts
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import EMPTY, Sparse, summed, weighted_sum
from depstore.corpus import Corpus
from depstore.errors import UsageError, needs_extra
from depstore.evaluation._lookup import Found
from depstore.workbench._composer import Composer


def baseline_vectors(corpus: Corpus, recipe: Recipe, baseline: str, phrases: Sequence[Found]) -> list[Sparse]:
    """Vectors from the recipe's word vectors, without the unknown words.

    Parts of speech share no contexts, so sums and products count a context as its other word, in any relation.
    """
    entries = {entry for each in phrases for entry in each.phrase.entries if entry}
    with corpus._open() as session:
        model = Composer(session, recipe).model
        model.directs([entry.id for entry in entries])
        vectors = {entry: model.vector(entry.id) for entry in entries}
    if baseline == "head":
        return [vectors[each.head_entry] if each.head_entry else EMPTY for each in phrases]
    shared = {entry: summed(context_parts(vector.ids)[0], vector.weights).unit() for entry, vector in vectors.items()}
    words = ([shared[entry] for entry in each.phrase.entries if entry] or [EMPTY] for each in phrases)
    if baseline == "additive":
        return [weighted_sum([(1, vector) for vector in each]) for each in words]
    return [reduce(Sparse.__mul__, each) for each in words]


def embeddings(model: str, texts: Sequence[str]) -> Array:
    """A Sentence-BERT model's vector for each text, at length 1."""
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    vectors = encoder(model).encode(list(numbers), normalize_embeddings=True, show_progress_bar=False)
    return np.asarray(vectors, np.float64)[[numbers[text] for text in texts]]


@lru_cache(maxsize=1)
def encoder(model: str) -> Any:
    with needs_extra("sbert", "The Sentence-BERT baseline"):
        from sentence_transformers import SentenceTransformer
    try:
        return SentenceTransformer(model)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot load the Sentence-BERT model {model!r} ({str(error).splitlines()[0]}). "
            "Give a model's folder, or a name such as sentence-transformers/all-MiniLM-L6-v2."
        ) from error
