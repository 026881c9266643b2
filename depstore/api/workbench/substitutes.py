"""Words that could stand in another's place in a phrase."""

import math
from collections.abc import Iterable
from typing import Any

from depstore.api import operands
from depstore.api.lookup.lexicon import WordLike, as_term
from depstore.api.lookup.phrases import PhraseLike
from depstore.api.scoring import Scored
from depstore.api.session import Session
from depstore.checks import checked_count
from depstore.errors import UsageError
from depstore.semantics import substitution
from depstore.semantics.model import Model
from depstore.semantics.notation import Term
from depstore.semantics.phrase import Entry
from depstore.tables import Table
from depstore.words import Word, fold


def substitutes(
    session: Session, model: Model, item: PhraseLike, word: Any, topn: int | None, given: Iterable[WordLike] | None
) -> Table[Scored]:
    operand, count = operands.one(session, model, item).checked(session), checked_count(topn)
    sense = operands.senses_of(session, model, [operand])[0][word]
    entry, unknown = sense._entry, []
    if given is None:
        found = session.lexicon.entries(substitution.candidates(model, entry, sense._sparse))
        present = {fold(each.word.lemma) for each in operand.meaning.phrase.entries if each}
        entries = [each for each in found if fold(each.word.lemma) not in present]
        entries = [each for each in entries if (each.word.pos == "PROPN") == (entry.word.pos == "PROPN")]
    else:
        if isinstance(given, str):
            raise UsageError(f"candidates is a list of words, such as [{given[:80]!r}].")
        terms = [as_term(each) for each in given]
        count = len(terms)
        session.lexicon.prepare(term.lemma for term in terms)
        meant = {term: _in_space(session, term, entry) for term in terms}
        entries = list(dict.fromkeys(filter(None, meant.values())))
        unknown = [Word(term.lemma, term.pos or entry.word.pos) for term, each in meant.items() if not each]
    scores = substitution.scores(model, sense._sparse, sense._slots, [each.id for each in entries])
    if given is None:
        scores = [score * substitution.credit(model, entry, each) for score, each in zip(scores, entries, strict=True)]
    rows = sorted(map(Scored, (each.word for each in entries), scores), key=lambda row: -row.score)[:count]
    title = f"Substitutes for {entry.word} in {operand.reading}{operand.reading.note()}"
    return Table([*rows, *(Scored(each, math.nan) for each in unknown)], Scored._fields, title)


def _in_space(session: Session, term: Term, replaced: Entry) -> Entry | None:
    found = session.lexicon.candidates(term, [(replaced.word.pos,)])
    return next((entry for entry in found if entry.space == replaced.space), None)
