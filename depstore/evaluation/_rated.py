"""Scoring rated items: pairs by similarity, and phrases by plausibility or compositionality."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from depstore import Corpus, Scores, Word
from depstore.compose import Array, Sparse
from depstore.evaluation._baselines import baseline_vectors
from depstore.evaluation._compounds import as_attested
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import Expression, Item, Place, Rated
from depstore.evaluation._lookup import Found, look_up
from depstore.evaluation._metrics import spearman, value_of
from depstore.evaluation._systems import Miss, Outcome, Systems, unknown_or

GO_BETWEENS = 5
"""How many of a verb's typical nouns stand for the one that a two-hop item leaves out."""


def outcomes(systems: Systems, task: Rated) -> Iterator[Outcome]:
    found = look_up(systems.corpus, task.items)
    if task.question == "compositionality":
        found = [(each,) for each in as_attested(systems.corpus, [compound for (compound,) in found])]
    is_known = np.array([not any(side.unknown for side in item) for item in found])
    unknown = [spelling for item in found for side in item for spelling in side.unknown]
    scores, reasons = _composed(systems, task, found)
    misses = _misses(task, found, scores, reasons)
    yield correlation(systems.recipe.name, task.ratings, scores, is_known)._replace(unknown=unknown, misses=misses)
    baselines = {name: name for name in systems.baselines}
    if task.question != "similarity":  # a baseline can judge a phrase only by how alike its two words are
        baselines = {"word cosine": "additive"} if baselines else {}
        found = look_up(systems.corpus, list(map(_two_words, task.items)))
    sides = [side for item in found for side in item]
    for system, baseline in baselines.items():
        vectors = baseline_vectors(systems.corpus, systems.recipe, baseline, sides)
        scores = np.array(list(map(Sparse.cosine, vectors[::2], vectors[1::2])))
        yield correlation(system, task.ratings, scores, is_known)


def encoded(corpus: Corpus, encoders: Encoders, task: Rated) -> Iterator[Outcome]:
    found = look_up(corpus, task.items if task.question == "similarity" else list(map(_two_words, task.items)))
    for system, vectors in encoders.vectors([side.wording() for item in found for side in item]):
        yield correlation(system, task.ratings, (vectors[::2] * vectors[1::2]).sum(1), np.ones(len(found), bool))


def _misses(task: Rated, found: list[tuple[Found, ...]], scores: Array, reasons: dict[int, str]) -> list[Miss]:
    def miss(place: Place, item: Item, reason: str, is_fault: bool) -> Miss:
        return Miss(place.row, " | ".join(str(side)[:80] for side in item), reason, place.line, is_fault)

    misses = [
        miss(*row, "It is left out, since it lacks its rating or both its phrases.", True) for row in task.left_out
    ]
    for index in np.flatnonzero(np.isnan(scores)).tolist():
        fault = next((side.fault for side in found[index] if side.fault), None)
        unknown = [spelling for side in found[index] for spelling in side.unknown]
        reason = str(fault) if fault else reasons.get(index) or unknown_or(unknown, "The corpus lacks its relation.")
        misses.append(miss(task.places[index] if task.places else Place(index), task.items[index], reason, bool(fault)))
    return sorted(misses, key=lambda each: each.item)


def correlation(system: str, ratings: list[list[float]], scores: Array, is_known: Array, blank: float = 0) -> Outcome:
    """`blank` stands in for a score of NaN."""
    filled, raters = np.nan_to_num(scores, nan=blank), [len(each) for each in ratings]
    means = np.array([sum(each) / len(each) for each in ratings])
    individual = None
    if max(raters) > 1:
        individual = value_of(spearman(filled.repeat(raters), np.concatenate(ratings)), sum(raters))
    return Outcome(system, "rho", spearman(filled, means), len(means), is_known, np.isnan(scores), individual)


def _two_words(item: Item) -> Item:
    return tuple(Expression((word,)) for side in item if isinstance(side, Expression) for word in side.words)


def _composed(systems: Systems, task: Rated, found: list[tuple[Found, ...]]) -> tuple[Array, dict[int, str]]:
    """The scores, and the reasons that the corpus gave where it had none."""
    corpus, recipe = systems.corpus, systems.recipe
    if task.question == "two-hop":
        return _two_hops(systems, [item[0] for item in found])
    parts = [[side.known_part() for side in item] for item in found]
    if task.question == "similarity":
        return _where_given(corpus.similarities, [pair if all(pair) else None for pair in parts], recipe=recipe)
    phrases = [None if isinstance(phrase, Word) else phrase for (phrase,) in parts]
    if task.question == "plausibility":
        return _where_given(corpus.plausibilities, phrases, recipe=recipe)
    return _where_given(corpus.compositionalities, phrases, recipe=recipe)


def _where_given(score: Callable[..., Scores], items: Sequence[Any], **options: Any) -> tuple[Array, dict[int, str]]:
    given, scores = [index for index, item in enumerate(items) if item is not None], np.full(len(items), np.nan)
    scores[given] = found = score([items[index] for index in given], **options)
    return scores, {given[place]: str(error) for place, error in found.errors.items()}


def _two_hops(systems: Systems, items: list[Found]) -> tuple[Array, dict[int, str]]:
    """The mean plausibility of the adjective with the verb's typical subjects or objects."""

    @cache
    def nouns(verb: Word, relation: str) -> list[Word]:
        return [row[0] for row in systems.corpus.preferences(verb, relation, topn=GO_BETWEENS)]

    phrases, owners = [], []
    for index, item in enumerate(items):
        if item.links and item.head_word:
            for noun in nouns(item.head_word, item.links[0][0]):
                phrases.append([("amod", noun, item.key(1))])
                owners.append(index)
    scores = np.nan_to_num(systems.corpus.plausibilities(phrases, recipe=systems.recipe))
    with np.errstate(invalid="ignore"):
        sums, sizes = (np.bincount(np.array(owners, int), each, len(items)) for each in (scores, None))
        means = sums / sizes
    return means, {
        index: "The verb has no such nouns." for index, item in enumerate(items) if item.links and not sizes[index]
    }
