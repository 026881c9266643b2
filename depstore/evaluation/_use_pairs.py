"""Scoring pairs of words in sentences: against ratings, or as having the same sense or not."""

from collections.abc import Iterator, Sequence

import numpy as np

from depstore import Corpus
from depstore.compose import Array
from depstore.evaluation import _uses
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import RatedUses, SameOrNot, Use
from depstore.evaluation._metrics import auc, best_threshold, mean
from depstore.evaluation._rated import correlation
from depstore.evaluation._systems import Miss, Outcome, Systems, unknown_or

_USES_AT_ONCE = 512


def outcomes(systems: Systems, task: RatedUses | SameOrNot) -> Iterator[Outcome]:
    tested = task.uses[: 2 * len(task.tested)] if isinstance(task, SameOrNot) else task.uses
    pairs = list(zip(tested[::2], tested[1::2], strict=True))
    is_known = np.array([not _uses.unknown(pair) for pair in pairs])
    for system, in_context in _uses.recipe_and_baseline(systems):
        first, *others = _measures(system, task, _similarities(systems, task.uses, in_context), is_known)
        if in_context:
            misses = [_miss(index, *pairs[index]) for index in np.flatnonzero(first.is_unscored).tolist()]
            first = first._replace(unknown=_uses.unknown(tested), misses=misses, alone=_uses.taken_alone(tested))
        yield from (first, *others)


def encoded(_: Corpus, encoders: Encoders, task: RatedUses | SameOrNot) -> Iterator[Outcome]:
    is_known = np.ones(len(task.tested if isinstance(task, SameOrNot) else task.ratings), bool)
    for system, vectors in _uses.encoded(encoders, task.uses):
        yield from _measures(system, task, (vectors[::2] * vectors[1::2]).sum(1), is_known)


def _similarities(systems: Systems, uses: Sequence[Use], in_context: bool) -> Array:
    scores = np.full(len(uses) // 2, np.nan)
    for start in range(0, len(uses), _USES_AT_ONCE):
        vectors = _uses.vectors(systems, uses[start : start + _USES_AT_ONCE], in_context=in_context)
        pairs = enumerate(zip(vectors[::2], vectors[1::2], strict=True), start // 2)
        known = {index: (a, b) for index, (a, b) in pairs if a is not None and b is not None}
        scores[list(known)] = systems.corpus.similarities(list(known.values()), recipe=systems.recipe)
    return scores


def _miss(index: int, a: Use, b: Use) -> Miss:
    reason = unknown_or(list(dict.fromkeys(_uses.unknown([a, b]))))
    if a.word and b.word and a.word.space != b.word.space:
        reason = f"{a.word} and {b.word} are in different spaces."
    return Miss(index, f"{a} | {b}", reason)


def _measures(system: str, task: RatedUses | SameOrNot, scores: Array, is_known: Array) -> Iterator[Outcome]:
    """An unscored pair leans neither way: it has the middle rank, ties with all, and is half right."""
    scores = scores.round(_uses.DECIMALS)
    if isinstance(task, RatedUses):
        given = scores[~np.isnan(scores)]
        yield correlation(system, task.ratings, scores, is_known, float(np.median(given)) if len(given) else 0)
        return
    is_same = np.array(task.is_same)
    tested, answers = scores[task.tested], is_same[task.tested]
    is_unscored = np.isnan(tested)
    yield Outcome(system, "AUC", auc(tested, answers), len(tested), is_known, is_unscored)
    if task.training:
        threshold = best_threshold(scores[task.training], is_same[task.training])
        credit = np.where(is_unscored, 0.5, (tested > threshold) == answers)
        yield Outcome(system, "accuracy", mean(credit), len(tested), is_known, is_unscored)
