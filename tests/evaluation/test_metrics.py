"""The measures, against scipy and against their definitions."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from depstore.compose import EMPTY, Sparse, cosines
from depstore.evaluation import _metrics
from depstore.evaluation._ambiguous import balanced_accuracy, clusters


def test_rho_equals_scipys_on_every_resample():
    random = np.random.default_rng(1)
    x, y = random.integers(5, size=(2, 30)) / 3
    drawn = random.integers(30, size=(20, 30))
    found = _metrics.spearman(x, y)(np.array([np.bincount(row, minlength=30) for row in drawn]))
    assert found == pytest.approx([stats.spearmanr(x[row], y[row]).statistic for row in drawn])


def test_rounding_breaks_no_tie_and_a_constant_has_no_rho():
    statistic = _metrics.spearman(np.array([0.1 + 0.2, 0.3, 0.3]), np.arange(3.0))
    assert math.isnan(_metrics.value_of(statistic, 3))
    assert np.isnan(_metrics.interval(statistic, 3, 0)).all()


def test_the_interval_of_a_mean_is_about_two_standard_errors():
    values = np.random.default_rng(2).normal(size=2500)
    low, high = _metrics.interval(_metrics.mean(values), len(values), 0)
    assert (low, high) == pytest.approx((values.mean() - 1.96 / 50, values.mean() + 1.96 / 50), abs=0.006)
    assert _metrics.interval(_metrics.mean(values), len(values), 0) == (low, high)
    assert _metrics.interval(_metrics.mean(values), len(values), 1) != (low, high)


def plain_gap(gains, ideal):
    def reached(ranked):
        return sum(sum(ranked[:rank]) / rank for rank, gain in enumerate(ranked, 1) if gain)

    return reached(gains) / reached(sorted(ideal, reverse=True))


@pytest.mark.parametrize("seed", range(10))
def test_gap_is_the_mean_over_all_orders_of_the_ties(seed):
    scores, gains = np.random.default_rng(seed).integers(3, size=(2, 5))
    ideal = [*gains[gains > 0], 4]
    orders = (sorted(order, key=lambda item: -scores[item]) for order in permutations(range(5)))
    expected = np.mean([plain_gap(gains[order].tolist(), ideal) for order in orders])
    assert _metrics.average_precision(scores, gains, ideal) == pytest.approx(expected)


def test_average_precision():
    found = _metrics.average_precision(np.array([0.9, 0.5, 0.7]), np.array([True, True, False]))
    assert found == pytest.approx((1 + 2 / 3) / 2)


def test_all_cosines_at_once_equal_those_one_by_one():
    random = np.random.default_rng(3)
    vectors = [EMPTY, *(Sparse(random.permutation(40)[:8], random.random(8)) for _ in range(300))]
    expected = [[Sparse.cosine(a, b) for b in vectors] for a in vectors[:3]]
    np.testing.assert_allclose(cosines(vectors[:3], iter(vectors)), expected, atol=1e-12)


def test_one_item_has_no_interval():
    assert np.isnan(_metrics.interval(_metrics.mean(np.ones(1)), 1, 0)).all()


def test_auc_is_the_share_of_pairs_in_order_on_every_resample():
    random = np.random.default_rng(4)
    scores, is_true = random.choice([-1, 0, 0.5, 1, np.nan], 30), random.random(30) < 0.4
    drawn = random.integers(30, size=(20, 30))
    found = _metrics.auc(scores, is_true)(np.array([np.bincount(row, minlength=30) for row in drawn]))
    gaps = (np.subtract.outer(scores[row][is_true[row]], scores[row][~is_true[row]]) for row in drawn)
    assert found == pytest.approx([(np.sign(np.nan_to_num(each)).mean() + 1) / 2 for each in gaps])


@pytest.mark.parametrize(
    ("answers", "threshold"), [("FFTTF", 2.5), ("FTTTF", 1.5), ("TTTTF", -math.inf), ("FFFFT", math.inf)]
)
def test_the_best_threshold(answers, threshold):
    assert _metrics.best_threshold(np.array([1, 2, 3, 4, np.nan]), np.array(list(answers)) == "T") == threshold


@pytest.mark.parametrize("seed", range(5))
def test_the_rand_index_is_that_of_counting_pairs(seed):
    a, b = np.random.default_rng(seed).integers(3, size=(2, 20))
    pairs = [(a[i] == a[j], b[i] == b[j]) for i, j in combinations(range(20), 2)]
    both, first, second, neither = (pairs.count(each) for each in [(1, 1), (1, 0), (0, 1), (0, 0)])
    room = (both + first) * (first + neither) + (both + second) * (second + neither)
    assert _metrics.adjusted_rand(a, b) == pytest.approx(2 * (both * neither - first * second) / room)
    assert _metrics.adjusted_rand(a, 2 - a) == pytest.approx(1)


def scattered(senses, noise):
    """Unit vectors around one axis for each sense."""
    points = np.eye(8)[senses] + np.random.default_rng(5).normal(0, noise, (len(senses), 8))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def test_balanced_accuracy_is_that_of_the_nearest_centroid():
    senses, examples = np.repeat([0, 1, 2], [40, 10, 20]), np.array([[0, 1, 2], [40, 41, 42], [50, 51, 52]])
    points = scattered(senses, 0.7)
    centroids = points[examples].sum(1)
    answers = (points @ centroids.T / np.linalg.norm(centroids, axis=1)).argmax(1)
    expected = np.mean([np.mean(answers[senses == sense][3:] == sense) for sense in range(3)])
    assert balanced_accuracy(points @ points.T, senses, examples) == pytest.approx(expected)


def test_k_means_finds_uneven_clusters_and_none_among_like_uses():
    senses = np.repeat([0, 1, 2], [40, 10, 20])
    points = scattered(senses, 0.1)
    assert _metrics.adjusted_rand(senses, clusters(points @ points.T, 3)) == pytest.approx(1)
    assert len(set(clusters(np.ones((70, 70)), 3))) == 1
