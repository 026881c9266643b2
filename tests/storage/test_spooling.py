"""The loader's two orderings, against plain Python."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from depstore._arrays import bounds_of
from depstore.load._budget import Budget
from depstore.load._counting.tally import ROW
from depstore.load._merging.spool import Spool
from depstore.storage._ranking import best_rows

WORDS = st.lists(st.integers(0, 300) | st.integers(0, (1 << 31) - 1), max_size=30)
WEIGHTS = st.sampled_from([-np.inf, -1.0, -0.0, 0.0, 1e-300, 1.0, 1 + 1e-12, 2.5, 1e300])
GROUPS = st.lists(st.lists(st.tuples(WEIGHTS, st.integers(1, 3)), max_size=12), max_size=5)


@given(pieces=st.lists(WORDS, max_size=6))
def test_a_spool_gives_back_every_row_and_splits_no_word(tmp_path_factory, pieces):
    spool = Spool(ROW, tmp_path_factory.getbasetemp(), Budget(2, 0, 8))
    for words in pieces:
        spool.add(np.array([(word, 1, 2, word * 9) for word in words], ROW))
    parts = list(spool.parts(lambda rows: sorted(rows.tolist())))
    given_rows = sorted((word, 1, 2, word * 9) for words in pieces for word in words)
    assert [row for part in parts for row in part] == given_rows
    assert sum(len(set(part)) for part in parts) == len(set(given_rows))


@given(GROUPS, st.integers(1, 8), st.integers(0, 2))
def test_the_best_rows_go_by_weight_then_count_then_rank(groups, limit, least):
    cells = np.array([cell for group in groups for cell in group]).reshape(-1, 2)
    weights, counts, ranks = cells[:, 0], cells[:, 1].astype(np.int64), -np.arange(len(cells))
    bounds = bounds_of([len(group) for group in groups])
    best = best_rows(bounds, weights, counts, ranks, limit, least)
    for number, group in enumerate(groups):
        rows = [row for row in range(bounds[number], bounds[number + 1]) if weights[row] > 0 and len(group) > least]
        rows.sort(key=lambda row: (-weights[row], -counts[row], ranks[row]))
        assert best.select(np.array([number])).values.tolist() == rows[:limit]
