"""Summing rows, whether or not a row fits one number."""

from collections import Counter

import numpy as np
import pytest

from depstore.load._counting.tally import ROW
from depstore.load._merging.compacting import compact


@pytest.mark.parametrize("largest", [0, 1, 2**10, 2**15, 2**16, 2**31 - 1])
def test_equal_rows_are_summed_in_order(largest):
    random, rows, expected = np.random.default_rng(0), np.empty(500, ROW), Counter()
    for name in ROW.names:
        rows[name] = random.choice([largest // 3, largest // 2, largest], len(rows))
    for *ids, count in rows.tolist():
        expected[tuple(ids)] += count
    assert compact(rows).tolist() == sorted((*ids, count) for ids, count in expected.items())
    assert not len(compact(rows[:0]))
