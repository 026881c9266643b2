"""Ranking relative clauses for each term: *telescope* should find *device that astronomers use*."""

from collections.abc import Iterator

import numpy as np

from depstore import Corpus
from depstore.compose import Array, cosines
from depstore.evaluation._baselines import baseline_vectors
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import Definitions
from depstore.evaluation._lookup import Found, look_up
from depstore.evaluation._metrics import average_precision, mean
from depstore.evaluation._systems import Miss, Outcome, Systems, unknown_or


def outcomes(systems: Systems, task: Definitions) -> Iterator[Outcome]:
    corpus, recipe = systems.corpus, systems.recipe
    terms, clauses, answers = _look_up(corpus, task)
    unknown = [[*terms[term].unknown, *each.unknown] for term, each in zip(answers, clauses, strict=True)]
    is_known = np.array([not each for each in unknown])
    own = _outcome(recipe.name, _similarities(systems, terms, clauses), answers, is_known)
    misses = [
        Miss(index, f"{task.terms[index]}: {task.clauses[index]}", unknown_or(unknown[index]))
        for index in np.flatnonzero(own.is_unscored).tolist()
    ]
    yield own._replace(unknown=[spelling for each in (*terms, *clauses) for spelling in each.unknown], misses=misses)
    for baseline in systems.baselines:
        vectors = (baseline_vectors(corpus, recipe, baseline, side) for side in (terms, clauses))
        yield _outcome(baseline, cosines(*vectors), answers, is_known)


def encoded(corpus: Corpus, encoders: Encoders, task: Definitions) -> Iterator[Outcome]:
    terms, clauses, answers = _look_up(corpus, task)
    for system, vectors in encoders.vectors([each.wording() for each in (*terms, *clauses)]):
        yield _outcome(system, vectors[: len(terms)] @ vectors[len(terms) :].T, answers, np.ones(len(clauses), bool))


def _similarities(systems: Systems, terms: list[Found], clauses: list[Found]) -> Array:
    """Of each term with each clause, which stands for its noun's sense."""
    corpus, recipe, scores = systems.corpus, systems.recipe, np.full((len(terms), len(clauses)), np.nan)
    words = [each.known_part() for each in terms]
    # The noun comes first, so from right to left the verb has met its other argument when it meets the noun.
    for place, senses in enumerate(corpus.compositions([each.known_part() for each in clauses], recipe=recipe)):
        scores[:, place] = corpus.similarities([(word, senses) for word in words], recipe=recipe)
    return scores


def _look_up(corpus: Corpus, task: Definitions) -> tuple[list[Found], list[Found], Array]:
    """The distinct terms, the clauses, and the number of each clause's term."""
    numbers = {term: number for number, term in enumerate(dict.fromkeys(task.terms))}
    found = [one for (one,) in look_up(corpus, [(each,) for each in (*numbers, *task.clauses)])]
    return found[: len(numbers)], found[len(numbers) :], np.array([numbers[term] for term in task.terms])


def _outcome(system: str, scores: Array, answers: Array, is_known: Array) -> Outcome:
    precisions = [average_precision(row, answers == term) for term, row in enumerate(np.nan_to_num(scores))]
    is_unscored = np.isnan(scores[answers, np.arange(len(answers))])
    return Outcome(system, "MAP", mean(np.array(precisions)), len(scores), is_known, is_unscored)
