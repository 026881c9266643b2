"""Why a sense is as it is, and why two things are similar."""

from typing import Any

import numpy as np

from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Word
from depstore.compose import Sparse
from depstore.compose._engine import Meaning, mean_senses, slots_of
from depstore.compose._sparse import EMPTY
from depstore.errors import UsageError
from depstore.phrases._phrase import Phrase
from depstore.results import Change, Shared, SharedContexts
from depstore.vectors import Vector
from depstore.workbench._composer import Composer, Options
from depstore.workbench._similarity import compared

_NAMED = 3
_MOST_TRIED = 40
"""In a longer phrase, only so many words are tried: those linked to the word, and then the nearest."""


def changes(session: Session, sense: Vector, topn: int | None) -> Table[Change]:
    if not isinstance(sense, Vector) or sense._history is None:
        raise UsageError("explain_sense takes one sense as it comes from compose, such as compose(phrase)['run'].")
    composer = Composer.of(session, {}, [sense])
    composer.operand(sense)  # refuses a sense of another corpus
    (meaning, node), recipe, model = sense._history, composer.recipe, composer.model
    before, after = composer.engine.start_of(meaning, node).unit(), sense._sparse.unit()
    without = _without_each(composer, meaning, node)
    rows: list[Change] = []
    for change, sign in (("gained", 1), ("lost", -1)):
        difference = sign * (after - before)
        ids = difference.where(difference.weights > 1e-12).ranked(checked_count(topn)).ids
        effects = np.array([sign * (after.at(ids) - each.at(ids)) for each in without.values()])
        movers = [Sparse(np.array(list(without), np.int64), row) for row in effects.reshape(len(without), len(ids)).T]
        members = [EMPTY] * len(ids)
        if change == "gained":
            members = recipe.supporters(model, sense._entry, slots_of(meaning.as_composed, node), ids)
        columns = before.at(ids).tolist(), after.at(ids).tolist(), _named(session, members), _named(session, movers)
        rows += (Change(change, *row) for row in zip(session.contexts(ids.tolist()), *columns, strict=True))
    heard = ", ".join(word.lemma for word in sense.heard[:_MOST_TRIED]) or "no other word"
    return Table(rows, Change._fields, f"What composition did to {sense.word}, which heard {heard}")


def _without_each(composer: Composer, meaning: Meaning, node: int) -> dict[int, Sparse]:
    """For each word that a sense heard, by its id: the sense as it would be if the phrase lacked that word."""
    phrase = meaning.phrase
    heard = composer.recipe.heard(meaning.as_composed, node, meaning.runs[0].senses[node])
    linked = {branch.other for branch in phrase.branches[node]}
    heard.sort(key=lambda other: (other not in linked, abs(other - node)))
    words = list(dict.fromkeys(phrase.entry(other).id for other in heard))[:_MOST_TRIED]
    lacking = (
        tuple(
            None if entry and entry.id == word and other != node else entry
            for other, entry in enumerate(phrase.entries)
        )
        for word in words
    )
    composed = composer.engine.composed(
        [Meaning(Phrase(each, phrase.links, phrase.top), meaning.starts) for each in lacking]
    )
    return {word: mean_senses(each.runs)[node].unit() for word, each in zip(words, composed, strict=True)}


def _named(session: Session, groups: list[Sparse]) -> list[list[Word]]:
    """The few strongest words of each group."""
    best = [group.where(group.weights > 1e-12).ranked(_NAMED).ids.tolist() for group in groups]
    session.lexicon.words([word for words in best for word in words])  # one query for all
    return list(map(session.lexicon.words, best))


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
