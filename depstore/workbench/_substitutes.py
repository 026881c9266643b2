"""Words that could stand in another's place in a phrase."""

import math
from collections.abc import Iterable
from typing import Any

from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Word, fold
from depstore.compose import _substitution
from depstore.compose._engine import slots_of
from depstore.errors import UsageError
from depstore.phrases._lexicon import WordLike, as_term
from depstore.phrases._reader import PhraseLike
from depstore.results import Scored
from depstore.workbench._composer import Composer, Options
from depstore.workbench._composing import senses_of


def substitutes(
    session: Session, item: PhraseLike, word: Any, topn: int | None, given: Iterable[WordLike] | None, options: Options
) -> Table[Scored]:
    composer, count = Composer.of(session, options, [item]), checked_count(topn)
    (operand,), model = composer.composed([composer.operand(item)]), composer.model
    sense = senses_of(composer, operand)[word]
    node = operand.reading.node(word)
    entry, slots, unknown = sense._entry, slots_of(operand.meaning.as_composed, node), []
    if given is None:
        found = session.lexicon.entries(_substitution.candidates(model, entry, sense._sparse))
        present = {fold(each.word.lemma) for each in operand.meaning.phrase.entries if each}
        entries = [each for each in found if fold(each.word.lemma) not in present]
        entries = [each for each in entries if (each.word.pos == "PROPN") == (entry.word.pos == "PROPN")]
    else:
        if isinstance(given, str):
            raise UsageError(f"candidates is a list of words, such as [{given[:80]!r}].")
        terms = [as_term(each) for each in given]
        count = len(terms)
        session.lexicon.prepare(term.lemma for term in terms)
        meant = {term: session.lexicon.in_space(term, entry.word.pos) for term in terms}
        entries = list(dict.fromkeys(filter(None, meant.values())))
        unknown = [Word(term.lemma, term.pos or entry.word.pos) for term, each in meant.items() if not each]
    scores = _substitution.scores(model, operand.meaning.runs, node, slots, [each.id for each in entries])
    if given is None:
        scores = _substitution.credited(model, entry, entries, scores, session.lexicon.link("conj", 0, 0).relation)
    rows = sorted(map(Scored, (each.word for each in entries), scores.tolist()), key=lambda row: -row.score)[:count]
    title = f"Substitutes for {entry.word} in {operand.reading}{operand.reading.note()}"
    return Table([*rows, *(Scored(each, math.nan) for each in unknown)], Scored._fields, title)
