"""Why a sense is as it is, and why two things are similar."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Context, Word
from depstore.compose._model import Model
from depstore.compose._sparse import weighted_sum
from depstore.errors import UsageError
from depstore.vectors import Vector
from depstore.workbench import _operands, _scoring

_MEMBERS_NAMED = 3


class Change(NamedTuple):
    change: str
    """"gained" or "lost"."""
    context: Context
    before: float
    after: float
    """The weights, with each vector at length 1."""
    members: list[Word]
    """The class members that lent the context most. A lost one has none that matter."""


class Shared(NamedTuple):
    a: Word
    b: Word
    context: Context
    weight_a: float
    weight_b: float
    part: float
    """The product of the two weights. All the parts of two senses add up to their cosine."""


def changes(session: Session, sense: Vector, topn: int | None) -> Table[Change]:
    if not isinstance(sense, Vector) or sense._before is None:
        raise UsageError("explain_sense takes one sense of a composed phrase, such as compose(phrase)['run'].")
    model = _operands.model_for(session, None, {}, [sense])
    _operands.one(session, model, sense)  # refuses a sense of another corpus
    before, after = sense._before.unit(), sense._sparse.unit()
    rows: list[Change] = []
    for change, sign in (("gained", 1), ("lost", -1)):
        difference = weighted_sum([(sign, after), (-sign, before)])
        ids = difference.where(difference.weights > 1e-12).ranked(checked_count(topn)).ids
        members = _lenders(session, model, sense, ids) if sign > 0 else [[] for _ in ids]
        contexts = session.labels.contexts(ids.tolist(), session.snapshot)
        rows += (
            Change(change, *row)
            for row in zip(contexts, before.at(ids).tolist(), after.at(ids).tolist(), members, strict=True)
        )
    return Table(rows, Change._fields, f"What composition did to {sense.word}")


def _lenders(session: Session, model: Model, sense: Vector, contexts: Any) -> list[list[Word]]:
    lent = [Counter[int]() for _ in contexts]
    for slot in sense._slots:
        for members in model.lenders(slot):
            members = members.where(members.ids != sense._entry.id)
            for word, factor in zip(members.ids.tolist(), members.weights, strict=True):
                parts = model.lent(word).at(contexts)
                for index in np.flatnonzero(parts).tolist():
                    lent[index][word] += factor * parts[index]
    named = [[word for word, _ in counter.most_common(_MEMBERS_NAMED)] for counter in lent]
    session.lexicon.entries([word for words in named for word in words])
    return [[entry.word for entry in session.lexicon.entries(words)] for words in named]


def shared(session: Session, model: Model, first: Any, second: Any, topn: int | None) -> Table[Shared]:
    a, b, score, matches = _scoring.compare(session, model, first, second)
    rows: list[Shared] = []
    for match in matches:
        one, other = match.sense_a.unit(), match.sense_b.unit()
        parts = one.times(other).ranked(checked_count(topn))
        words = a.meaning.phrase.entry(match.a).word, b.meaning.phrase.entry(match.b).word
        columns = one.at(parts.ids).tolist(), other.at(parts.ids).tolist(), parts.weights.tolist()
        contexts = session.labels.contexts(parts.ids.tolist(), session.snapshot)
        rows += (Shared._make((*words, *row)) for row in zip(contexts, *columns, strict=True))
    return Table(rows, Shared._fields, f"{a.reading} and {b.reading}: similarity {score:.3f}")
