"""Telling a word's senses apart: from a few examples of each, and by clustering its uses."""

from collections.abc import Iterable, Iterator

import numpy as np
import scipy

from depstore import Corpus
from depstore.compose import EMPTY, Array, cosines
from depstore.evaluation import _uses
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import AmbiguousWord, AmbiguousWords, Use
from depstore.evaluation._metrics import adjusted_rand, mean
from depstore.evaluation._systems import Miss, Outcome, Systems, unknown_or

_STARTS = 30
"""k-means keeps the best of so many."""


def outcomes(systems: Systems, task: AmbiguousWords) -> Iterator[Outcome]:
    tested = [use for word, part in _parts(task) for use in task.uses[part][: len(word.senses)]]
    is_known = np.array([use.word is not None for use in tested])
    for system, in_context in _uses.recipe_and_baseline(systems):
        tables = (_cosines(systems, task.uses[part], in_context) for _, part in _parts(task))
        first, second = _measures(system, task, tables, is_known)
        if in_context:
            misses = [
                Miss(index, str(tested[index]), unknown_or(_uses.unknown([tested[index]])))
                for index in np.flatnonzero(first.is_unscored).tolist()
            ]
            first = first._replace(unknown=_uses.unknown(tested), misses=misses, alone=_uses.taken_alone(tested))
        yield from (first, second)


def encoded(_: Corpus, encoders: Encoders, task: AmbiguousWords) -> Iterator[Outcome]:
    is_known = np.ones(sum(len(word.senses) for word in task.words), bool)
    for system, vectors in _uses.encoded(encoders, task.uses):
        yield from _measures(system, task, (vectors[part] @ vectors[part].T for _, part in _parts(task)), is_known)


def _parts(task: AmbiguousWords) -> Iterator[tuple[AmbiguousWord, slice]]:
    """Each word, and where its uses lie."""
    start = 0
    for word in task.words:
        yield word, slice(start, start + word.size)
        start += word.size


def _cosines(systems: Systems, uses: list[Use], in_context: bool) -> Array:
    vectors = [EMPTY if each is None else each.sparse for each in _uses.vectors(systems, uses, in_context=in_context)]
    return cosines(vectors, vectors)


def _measures(system: str, task: AmbiguousWords, tables: Iterable[Array], is_known: Array) -> list[Outcome]:
    """`tables` has, for each word, the cosines of all its uses with each other."""
    accuracies, agreements, unscored = [], [], []
    for word, table in zip(task.words, tables, strict=True):
        tested = len(word.senses)
        accuracies.append(np.mean([balanced_accuracy(table, word.senses, examples) for examples in word.examples]))
        agreements.append(adjusted_rand(word.senses, clusters(table[:tested, :tested], word.senses.max() + 1)))
        unscored.append(np.isnan(table.diagonal()[:tested]))
    return [
        Outcome(system, measure, mean(np.array(values)), len(values), is_known, np.concatenate(unscored))
        for measure, values in (("balanced accuracy", accuracies), ("ARI", agreements))
    ]


def balanced_accuracy(table: Array, senses: Array, examples: Array) -> float:
    """The mean over the senses of the share of uses that are nearest to their own examples' centroid.

    Examples are not tested. Senses that tie share a use, so one with no vector is right by chance.
    """
    table = np.nan_to_num(table)
    lengths = np.sqrt([table[np.ix_(each, each)].sum() for each in examples])
    tested = np.setdiff1d(np.arange(len(senses)), examples)
    scores = (table[tested][:, examples].sum(2) / np.where(lengths > 0, lengths, 1)).round(_uses.DECIMALS)
    is_best, answers = scores == scores.max(1, keepdims=True), senses[tested]
    credit = is_best[np.arange(len(tested)), answers] / is_best.sum(1)
    return float(np.mean(np.bincount(answers, credit) / np.bincount(answers)))


def clusters(table: Array, count: int) -> Array:
    """Each use's cluster by k-means, on points that have those cosines. A use with no vector is a cluster of one."""
    found, scored = count + np.arange(len(table)), np.flatnonzero(~np.isnan(table.diagonal()))
    if len(scored) >= count:
        sizes, axes = np.linalg.eigh(table[np.ix_(scored, scored)].round(_uses.DECIMALS))
        kept = sizes > 10.0**-_uses.DECIMALS
        points = (axes[:, kept] * np.sqrt(sizes[kept])).round(_uses.DECIMALS)
        starts = np.random.default_rng(0)
        runs = (starts.choice(points, count, replace=False) for _ in range(_STARTS))
        fits = (scipy.cluster.vq.vq(points, scipy.cluster.vq.kmeans(points, run)[0]) for run in runs)
        found[scored], _ = min(fits, key=lambda fit: (fit[1] ** 2).sum())
    return found
