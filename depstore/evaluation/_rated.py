"""Scoring rated items: pairs by similarity, and phrases by plausibility or compositionality."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._words import Word
from depstore.compose._sparse import Sparse
from depstore.evaluation._baselines import baseline_vectors, embeddings
from depstore.evaluation._items import Expression, Item, Rated
from depstore.evaluation._lookup import Found, look_up
from depstore.evaluation._metrics import spearman, value_of
from depstore.evaluation._systems import Outcome, Systems

GO_BETWEENS = 5
"""How many of a verb's typical nouns stand for the one that a two-hop item leaves out."""


def outcomes(systems: Systems, task: Rated) -> Iterator[Outcome]:
    found = look_up(systems.corpus, task.items)
    is_known = np.array([all(side.is_known for side in item) for item in found])
    unknown = [spelling for item in found for side in item for spelling in side.unknown]
    yield _outcome(systems.recipe.name, task, _composed(systems, task, found), is_known)._replace(unknown=unknown)
    baselines = {name: name for name in systems.baselines}
    if task.question != "similarity":  # a baseline can judge a phrase only by how alike its two words are
        baselines = {"word cosine": "additive"} if baselines else {}
        found = look_up(systems.corpus, list(map(_two_words, task.items)))
    sides = [side for item in found for side in item]
    for system, baseline in baselines.items():
        vectors = baseline_vectors(systems.corpus, systems.recipe, baseline, sides)
        yield _outcome(system, task, np.array(list(map(Sparse.cosine, vectors[::2], vectors[1::2]))), is_known)
    if systems.sbert:
        encoded = embeddings(systems.sbert, [side.text for side in sides])
        yield _outcome(systems.sbert, task, (encoded[::2] * encoded[1::2]).sum(1), np.ones(len(found), bool))


def _outcome(system: str, task: Rated, scores: Array, is_known: Array) -> Outcome:
    filled, raters = np.nan_to_num(scores), [len(each) for each in task.ratings]
    means = np.array([sum(each) / len(each) for each in task.ratings])
    individual = None
    if max(raters) > 1:
        individual = value_of(spearman(filled.repeat(raters), np.concatenate(task.ratings)), sum(raters))
    return Outcome(system, "rho", spearman(filled, means), len(means), is_known, np.isnan(scores), individual)


def _two_words(item: Item) -> Item:
    return tuple(Expression((word,)) for side in item if isinstance(side, Expression) for word in side.words)


def _composed(systems: Systems, task: Rated, found: list[tuple[Found, ...]]) -> Array:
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


def _where_given(score: Callable[..., Array], items: Sequence[Any], **options: Any) -> Array:
    scores = np.full(len(items), np.nan)
    scores[[item is not None for item in items]] = score([item for item in items if item is not None], **options)
    return scores


def _two_hops(systems: Systems, items: list[Found]) -> Array:
    """The mean plausibility of the adjective with the verb's typical subjects or objects."""

    @cache
    def nouns(verb: Word, relation: str) -> list[Word]:
        return [row[0] for row in systems.corpus.preferences(verb, relation, topn=GO_BETWEENS)]

    phrases, owners = [], []
    for index, item in enumerate(items):
        (link,) = item.phrase.links
        if item.is_known and link.relation >= 0:
            for noun in nouns(item.phrase.entry(0).word, link.name):
                phrases.append([("amod", noun, item.term(1))])
                owners.append(index)
    scores = np.nan_to_num(systems.corpus.plausibilities(phrases, recipe=systems.recipe))
    with np.errstate(invalid="ignore"):
        sums, sizes = (np.bincount(np.array(owners, int), each, len(items)) for each in (scores, None))
        return sums / sizes
