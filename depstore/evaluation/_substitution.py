"""Ranking the substitutes for a word in a sentence, with the sentence and without."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from depstore import Corpus, UnknownWord, UsageError, Word
from depstore.compose import Array
from depstore.evaluation._encoders import Encoders, Wording
from depstore.evaluation._items import Blank, Blanks
from depstore.evaluation._lexsub import as_parse
from depstore.evaluation._lookup import likeliest
from depstore.evaluation._metrics import average_precision, mean
from depstore.evaluation._systems import Miss, Outcome, Systems, unknown_or


class _Found(NamedTuple):
    target: Word | None
    candidates: list[Word | None]
    sentence: list[dict[str, Any]]
    number: int


def outcomes(systems: Systems, task: Blanks) -> Iterator[Outcome]:
    blanks = [blank for blank in task.items if blank.votes]
    found = _look_up(systems.corpus, blanks)
    is_known = np.array([each.target is not None for each in found])
    scores, misses = [], []
    for index, (blank, each) in enumerate(zip(blanks, found, strict=True)):
        try:
            scores.append(_scores(systems, each, in_context=True))
            reason = unknown_or([] if each.target else [blank.lemma], "No candidate has a score.")
        except UsageError as error:
            scores.append(np.full(len(blank.candidates), np.nan))
            reason = str(error)
        if np.isnan(scores[-1]).all():
            misses.append(Miss(index, _wording(blank, blank.lemma).text, reason))
    yield _outcome(systems.recipe.name, blanks, scores, is_known)._replace(misses=misses)
    if "head" in systems.baselines:
        yield _outcome("no context", blanks, [_scores(systems, each, in_context=False) for each in found], is_known)


def encoded(_: Corpus, encoders: Encoders, task: Blanks) -> Iterator[Outcome]:
    """How alike the sentence, or its target, is with each candidate in it, and with the target's lemma."""
    blanks = [blank for blank in task.items if blank.votes]
    wordings = [_wording(blank, word) for blank in blanks for word in (blank.lemma, *blank.candidates)]
    ends = np.cumsum([1 + len(blank.candidates) for blank in blanks])
    for system, vectors in encoders.vectors(wordings):
        scores = [own[1:] @ own[0] for own in np.split(vectors, ends[:-1])]
        yield _outcome(system, blanks, scores, np.ones(len(blanks), bool))


def _look_up(corpus: Corpus, blanks: list[Blank]) -> list[_Found]:
    forms = list({form for blank in blanks for form, _, _ in blank.tokens})
    readings = {form: [row.word for row in rows] for form, rows in zip(forms, corpus.lookups(forms), strict=True)}
    meant = likeliest(corpus, ((word, blank.pos) for blank in blanks for word in (blank.lemma, *blank.candidates)))

    def of_blank(blank: Blank) -> _Found:
        target, *candidates = (meant[spelling, blank.pos] for spelling in (blank.lemma, *blank.candidates))
        return _Found(target, candidates, as_parse(blank, target, readings) if target else [], blank.position + 1)

    return list(map(of_blank, blanks))


def _scores(systems: Systems, found: _Found, *, in_context: bool) -> Array:
    """Each candidate's score, or NaN. A target that the rules take for no word of its own has no context."""
    corpus, recipe, known = systems.corpus, systems.recipe, list(filter(None, found.candidates))
    scores: dict[Word | None, float] = {}
    if found.target and in_context:
        with suppress(UnknownWord):
            scores.update(corpus.substitutes(found.sentence, found.number, candidates=known, recipe=recipe))
    if found.target and not scores:
        scores.update(corpus.substitutes(found.target, found.target, candidates=known, recipe=recipe))
    return np.array([scores.get(word, np.nan) for word in found.candidates])


def _wording(blank: Blank, word: str) -> Wording:
    forms = [form for form, _, _ in blank.tokens]
    start = sum(len(form) + 1 for form in forms[: blank.position])
    forms[blank.position] = word
    return Wording(" ".join(forms), {"head": (start, start + len(word))})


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
