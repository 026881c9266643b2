"""Ranking relative clauses for each term: *telescope* should find *device that astronomers use*."""

from collections.abc import Iterator

import numpy as np

from depstore._arrays import Array
from depstore.evaluation._baselines import baseline_vectors, embeddings
from depstore.evaluation._cosines import cosines
from depstore.evaluation._items import Definitions
from depstore.evaluation._lookup import head_senses, look_up
from depstore.evaluation._metrics import average_precision, mean
from depstore.evaluation._systems import Outcome, Systems


def outcomes(systems: Systems, task: Definitions) -> Iterator[Outcome]:
    corpus, recipe = systems.corpus, systems.recipe
    numbers = {term: number for number, term in enumerate(dict.fromkeys(task.terms))}
    answers = np.array([numbers[term] for term in task.terms])
    terms, clauses = (
        [one for (one,) in look_up(corpus, [(each,) for each in side])] for side in (numbers, task.clauses)
    )
    is_known = np.array([terms[term].is_known and each.is_known for term, each in zip(answers, clauses, strict=True)])

    def outcome(system: str, scores: Array, is_known: Array) -> Outcome:
        precisions = [average_precision(row, answers == term) for term, row in enumerate(np.nan_to_num(scores))]
        is_unscored = np.isnan(scores[answers, np.arange(len(answers))])
        return Outcome(system, "MAP", mean(np.array(precisions)), len(terms), is_known, is_unscored)

    words = baseline_vectors(corpus, recipe, "head", terms)
    # The noun comes first, so from right to left the verb has met its other argument when it meets the noun.
    own = outcome(recipe.name, cosines(words, head_senses(corpus, recipe, clauses)), is_known)
    yield own._replace(unknown=[spelling for each in (*terms, *clauses) for spelling in each.unknown])
    for baseline in systems.baselines:
        vectors = (baseline_vectors(corpus, recipe, baseline, side) for side in (terms, clauses))
        yield outcome(baseline, cosines(*vectors), is_known)
    if systems.sbert:
        a, b = (embeddings(systems.sbert, [each.text for each in side]) for side in (terms, clauses))
        yield outcome(systems.sbert, a @ b.T, np.ones(len(clauses), bool))
