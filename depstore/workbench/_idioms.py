"""The compositionality of phrases, from what users give to what they get."""

import math
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._session import Session
from depstore.compose._composition import prepare
from depstore.compose._compositionality import compositionality
from depstore.compose._model import Model
from depstore.compose._recipe import Recipe
from depstore.errors import UsageError
from depstore.phrases._phrase import Phrase
from depstore.storage._pairs import ids_of, read_pairs
from depstore.workbench import _operands


def one(session: Session, item: Any) -> float:
    model = session.model(Recipe())
    operand = _operands.one(session, model, item).checked(session)
    if not operand.meaning.phrase.known_links:
        raise UsageError(f"Compositionality needs a pair, such as 'ivory tower', and {operand.reading} is none.")
    return _scores(session, model, [operand.meaning.phrase])[0]


def many(session: Session, phrases: Iterable[Any]) -> Array:
    model, scores = session.model(Recipe()), []
    for batch in _operands.batches(phrases):
        items = _operands.many(session, model, batch, lenient=True)
        scores += _scores(session, model, [item.meaning.phrase if item.is_known else Phrase(()) for item in items])
    return np.array(scores)


def _scores(session: Session, model: Model, phrases: list[Phrase]) -> list[float]:
    """For each phrase, the mean over its dependencies."""
    prepare(model, phrases)
    ids = [ids_of(phrase, link) for phrase in phrases for link in phrase.known_links]
    pairs, totals = iter(read_pairs(session.snapshot, ids)), dict(session.lexicon.relations.values())
    scores = []
    for phrase in phrases:
        parts = [
            compositionality(
                model,
                phrase,
                link,
                pair.count,
                pair.head_total * pair.dependent_total / (totals.get(link.relation) or 1),
            )
            for link, pair in zip(phrase.known_links, pairs, strict=False)
        ]
        scores.append(fmean(parts) if parts else math.nan)
    return scores
