"""The measures, against scipy and against their definitions."""

import math
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from depstore.compose import EMPTY, Sparse, cosines
from depstore.evaluation import _metrics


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
