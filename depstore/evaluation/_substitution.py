"""Ranking the substitutes for a word in a sentence, with the sentence and without."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import Word
from depstore.errors import UnknownWord
from depstore.evaluation._baselines import embeddings
from depstore.evaluation._items import Blank, Blanks
from depstore.evaluation._lookup import entry_of
from depstore.evaluation._metrics import average_precision, mean
from depstore.evaluation._systems import Outcome, Systems
from depstore.evaluation._tagging import tagged


class _Found(NamedTuple):
    target: Word | None
    candidates: list[Word | None]
    sentence: list[dict[str, Any]]
    number: int


def outcomes(systems: Systems, task: Blanks) -> Iterator[Outcome]:
    blanks = [blank for blank in task.items if blank.votes]
    found = _look_up(systems, blanks)
    is_known = np.array([each.target is not None for each in found])
    yield _outcome(systems.recipe.name, blanks, [_scores(systems, each, True) for each in found], is_known)
    if "head" in systems.baselines:
        yield _outcome("no context", blanks, [_scores(systems, each, False) for each in found], is_known)
    if systems.sbert:
        yield _outcome(systems.sbert, blanks, [_encoded(systems.sbert, each) for each in blanks], is_known | True)


def _look_up(systems: Systems, blanks: list[Blank]) -> list[_Found]:
    with systems.corpus._open() as session:
        lexicon = session.lexicon
        lexicon.prepare(form for blank in blanks for form, _, _ in blank.tokens)
        lexicon.prepare(spelling for blank in blanks for spelling in (blank.lemma, *blank.candidates))

        def of_blank(blank: Blank) -> _Found:
            entries = (entry_of(lexicon, spelling, blank.pos) for spelling in (blank.lemma, *blank.candidates))
            target, *candidates = (entry.word if entry else None for entry in entries)
            return _Found(target, candidates, tagged(lexicon, blank, target) if target else [], blank.position + 1)

        return list(map(of_blank, blanks))


def _scores(systems: Systems, found: _Found, in_context: bool) -> Array:
    """Each candidate's score, or NaN. A target that the rules take for no word of its own has no context."""
    known = list(filter(None, found.candidates))
    scores: dict[Word | None, float] = {}
    for phrase, key in [(found.sentence, found.number)] * in_context + [(found.target, found.target)]:
        if found.target and not scores:
            with suppress(UnknownWord):
                scores.update(systems.corpus.substitutes(phrase, key, candidates=known, recipe=systems.recipe))
    return np.array([scores.get(word, np.nan) for word in found.candidates])


def _encoded(model: str, blank: Blank) -> Array:
    """How alike the sentence is with each candidate in it, and with the target's lemma."""
    forms = [form for form, _, _ in blank.tokens]
    before, after = forms[: blank.position], forms[blank.position + 1 :]
    vectors = embeddings(model, [" ".join([*before, word, *after]) for word in (blank.lemma, *blank.candidates)])
    return np.asarray(vectors[1:] @ vectors[0])


def _outcome(system: str, blanks: list[Blank], scores: list[Array], is_known: Array) -> Outcome:
    gaps = [
        average_precision(
            np.nan_to_num(row),
            np.array([blank.votes.get(each, 0) for each in blank.candidates]),
            list(blank.votes.values()),
        )
        for blank, row in zip(blanks, scores, strict=True)
    ]
    is_unscored = np.array([np.isnan(row).all() for row in scores])
    return Outcome(system, "GAP", mean(np.array(gaps)), len(gaps), is_known, is_unscored)
