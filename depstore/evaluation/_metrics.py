"""Rank correlation, AUC, average precision, the Rand index, and bootstrap intervals.

Resamples are ranked by counting, after one sort. `scipy.stats` sorts each, which takes four times as long.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from depstore.compose import Array

RESAMPLES = 1000
_CELLS_AT_ONCE = 1_000_000
_DECIMALS = 10
"""Scores that differ only by rounding are ties."""

Statistic = Callable[[Array], Array]
"""From rows that say how often each item is drawn, to a value for each row."""


def spearman(x: Array, y: Array) -> Statistic:
    """Spearman's ρ, with ties at their mean rank; NaN if either side is constant."""
    rankers = _ranker(x), _ranker(y)

    def statistic(draws: Array) -> Array:
        a, b = (ranks(draws) for ranks in rankers)
        with np.errstate(invalid="ignore"):
            return np.asarray((draws * a * b).sum(1) / np.sqrt((draws * a * a).sum(1) * (draws * b * b).sum(1)))

    return statistic


def _ranker(values: Array) -> Statistic:
    """Each item's rank in each resample, less the mean rank."""
    _, groups, sizes = np.unique(np.round(values, _DECIMALS), return_inverse=True, return_counts=True)
    order, starts = np.argsort(groups), sizes.cumsum() - sizes

    def ranks(draws: Array) -> Array:
        drawn = np.add.reduceat(draws.take(order, 1), starts, 1)
        return np.asarray(drawn.cumsum(1) - drawn / 2 - len(values) / 2).take(groups, 1)

    return ranks


def auc(scores: Array, is_true: Array) -> Statistic:
    """The chance that a true item scores above a false one. A tie counts half, and NaN ties with everything."""
    is_scored = ~np.isnan(scores)
    ranks = _ranker(np.nan_to_num(scores))

    def statistic(draws: Array) -> Array:
        scored = draws * is_scored
        above_middle = ranks(scored) + (len(scores) - scored.sum(1, keepdims=True)) / 2
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray(0.5 + (scored * above_middle) @ is_true / ((draws @ is_true) * (draws @ ~is_true)))

    return statistic


def best_threshold(scores: Array, is_true: Array) -> float:
    """The score above which to answer "true", so that most answers are right. It lies midway between two scores."""
    is_scored = ~np.isnan(scores)
    values, groups = np.unique(scores[is_scored], return_inverse=True)
    gains = np.bincount(groups, np.where(is_true[is_scored], -1, 1), len(values)).cumsum()
    edges = np.concatenate([[-np.inf], values, [np.inf]])
    best = int(np.argmax([0, *gains]))
    return float((edges[best] + edges[best + 1]) / 2) if len(values) else math.inf


def adjusted_rand(classes: Array, clusters: Array) -> float:
    """1 if two numberings from 0 group the items alike, and about 0 if they agree only by chance."""

    def pairs(sizes: Array) -> float:
        return float((sizes * (sizes - 1)).sum() / 2)

    both = pairs(np.bincount(classes * (clusters.max() + 1) + clusters))
    a, b = pairs(np.bincount(classes)), pairs(np.bincount(clusters))
    expected = a * b / math.comb(len(classes), 2)
    room = (a + b) / 2 - expected
    return (both - expected) / room if room else 1.0


def mean(values: Array) -> Statistic:
    return lambda draws: draws @ values / len(values)


def value_of(statistic: Statistic, items: int) -> float:
    return float(statistic(np.ones((1, items)))[0])


def interval(statistic: Statistic, items: int, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval. One seed draws the same items for every system."""
    if items < 2:
        return math.nan, math.nan
    random, step, values = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // items), []
    for done in range(0, RESAMPLES, step):
        rows = min(step, RESAMPLES - done)
        drawn = random.integers(items, size=(rows, items)) + items * np.arange(rows)[:, None]
        values.append(statistic(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, items)))
    found = np.concatenate(values)
    found = found[~np.isnan(found)]
    low, high = np.percentile(found, [2.5, 97.5]).tolist() if len(found) else (math.nan, math.nan)
    return low, high


def average_precision(scores: Array, gains: Array, all_gains: Sequence[float] | None = None) -> float:
    """Generalized average precision (GAP), which for gains of 0 and 1 is average precision.

    Ties count as the mean over all their orders. `all_gains` has every right answer's, if some are not ranked.
    """
    _, groups, sizes = np.unique(-np.round(scores, _DECIMALS), return_inverse=True, return_counts=True)
    totals, hits = np.bincount(groups, gains), np.bincount(groups, gains > 0)
    own = totals / np.maximum(hits, 1)
    group = np.repeat(np.arange(len(sizes)), sizes)
    tied_above = np.arange(len(group)) - (sizes.cumsum() - sizes)[group]
    gathered = (totals.cumsum() - totals + own)[group] + tied_above * ((totals - own) / np.maximum(sizes - 1, 1))[group]
    reached = ((hits / sizes)[group] * gathered / np.arange(1, len(group) + 1)).sum()
    ideal = np.sort(gains[gains > 0] if all_gains is None else all_gains)[::-1]
    return float(reached / (ideal.cumsum() / np.arange(1, len(ideal) + 1)).sum())
