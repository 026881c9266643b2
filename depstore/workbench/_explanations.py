"""Why a sense is as it is, and why two things are similar."""

from collections import Counter
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Word
from depstore.compose import Slot
from depstore.errors import UsageError
from depstore.results import Change, Shared, SharedContexts
from depstore.vectors import Vector
from depstore.workbench._composer import Composer, Options
from depstore.workbench._similarity import compared

_MEMBERS_NAMED = 3


def changes(session: Session, sense: Vector, topn: int | None) -> Table[Change]:
    if not isinstance(sense, Vector) or sense._history is None:
        raise UsageError("explain_sense takes one sense as it comes from compose, such as compose(phrase)['run'].")
    composer = Composer.of(session, {}, [sense])
    composer.operand(sense)  # refuses a sense of another corpus
    before, after = sense._history.start.unit(), sense._sparse.unit()
    rows: list[Change] = []
    for change, difference in (("gained", after - before), ("lost", -after + before)):
        ids = difference.where(difference.weights > 1e-12).ranked(checked_count(topn)).ids
        slots = sense._history.slots if change == "gained" else []
        columns = before.at(ids).tolist(), after.at(ids).tolist(), _lenders(composer, sense._entry.id, slots, ids)
        rows += (Change(change, *row) for row in zip(session.contexts(ids.tolist()), *columns, strict=True))
    return Table(rows, Change._fields, f"What composition did to {sense.word}")


def _lenders(composer: Composer, own: int, slots: list[Slot], contexts: Array) -> list[list[Word]]:
    model, lexicon, lent = composer.model, composer.session.lexicon, [Counter[int]() for _ in contexts]
    for slot in slots:
        for members in composer.recipe.lenders(model, slot):
            members = members.where(members.ids != own)
            for word, factor in zip(members.ids.tolist(), members.weights, strict=True):
                parts = model.lent(word).at(contexts)
                for index in np.flatnonzero(parts).tolist():
                    lent[index][word] += factor * parts[index]
    named = [[word for word, _ in counter.most_common(_MEMBERS_NAMED)] for counter in lent]
    lexicon.entries([word for words in named for word in words])  # one query for all
    return [[entry.word for entry in lexicon.entries(words)] for words in named]


def shared(session: Session, first: Any, second: Any, topn: int | None, options: Options) -> SharedContexts:
    a, b, (score, matches) = compared(session, first, second, options)
    rows: list[Shared] = []
    for match in matches:
        one, other = match.sense_a.unit(), match.sense_b.unit()
        parts = (one * other).ranked(checked_count(topn))
        words = a.meaning.phrase.entry(match.a).word, b.meaning.phrase.entry(match.b).word
        columns = one.at(parts.ids).tolist(), other.at(parts.ids).tolist(), parts.weights.tolist()
        rows += (
            Shared._make((*words, *row)) for row in zip(session.contexts(parts.ids.tolist()), *columns, strict=True)
        )
    table = SharedContexts(rows, Shared._fields, f"{a.reading} and {b.reading}: similarity {score:.3f}")
    table.similarity = score
    return table
