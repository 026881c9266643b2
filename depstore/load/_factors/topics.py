"""Topic factors: words are alike if they keep the same company."""

from collections.abc import Callable

import numpy as np

from depstore._arrays import Array, kernel
from depstore._ids import DIMENSIONS
from depstore._parallel import in_threads, run_all
from depstore.load._factors.company import COMPANIONS
from depstore.load._factors.ranked import Ranked, batches
from depstore.load._factors.svd import SparseRows, fit_basis, lengths_of
from depstore.storage._factors import quantized

_FITTED = 6000
_COMMON = 10_000
"""Dimensions and lengths are scaled by those of so many of the commonest words."""
_SMOOTHING = 0.75
_BATCH = 128
_TABULATED = 256


def topic_factors(ranked: Ranked, counts_of: Callable[[Array], Array], threads: int) -> tuple[Array, Array]:
    """By rank: the factors as they are stored, and how topical each word is."""
    smoothed = ranked.counts[:COMPANIONS] ** _SMOOTHING
    log_shares = np.log(smoothed / smoothed.sum())

    def rows_of(ranks: Array) -> SparseRows:
        return SparseRows(*_ppmi(counts_of(ranks), log_shares))

    everyone = np.arange(len(ranked))
    fitted = ranked.to_fit(everyone, _FITTED)
    rows = SparseRows.stacked(in_threads(rows_of, batches(fitted, _BATCH), threads), len(fitted) * len(log_shares))
    basis = fit_basis(rows, len(log_shares), threads)
    factors = np.empty((len(ranked), DIMENSIONS), np.float32)
    factors[fitted] = basis.project(rows)
    del rows

    def project(ranks: Array) -> None:
        factors[ranks] = basis.project(rows_of(ranks))

    run_all(project, batches(everyone[len(fitted) :], _BATCH), threads)

    spread = factors[:_COMMON].std(axis=0)
    factors /= np.sqrt(np.where(spread > 0, spread, 1))  # half way to equal spreads
    lengths = lengths_of(factors)
    common = lengths[lengths > 0][:_COMMON]
    factors /= np.where(lengths > 0, lengths, 1)[:, None]
    return quantized(factors), lengths / np.median(common) if len(common) else lengths


@kernel
def _ppmi(counts: Array, log_shares: Array) -> tuple[Array, Array, Array]:
    """Positive PMI times n / (n + 1), in rows of length 1."""
    bounds, size = np.zeros(len(counts) + 1, np.int64), 0
    columns, values = np.empty(counts.size, np.uint16), np.empty(counts.size, np.float32)
    met, logs = np.empty(len(log_shares), np.uint16), np.empty(_TABULATED)
    for count in range(1, _TABULATED):
        logs[count] = np.log(count)
    for row in range(len(counts)):
        found, total, squares = np.uint64(0), 0.0, 0.0
        for column in range(len(log_shares)):
            met[found] = column
            found += np.uint64(counts[row, column] > 0)
        for place in range(found):
            total += counts[row, met[place]]
        log_total = np.log(total)
        for place in range(found):
            n = counts[row, met[place]]
            pmi = (logs[np.uint32(n)] if n < _TABULATED else np.log(n)) - log_total - log_shares[met[place]]
            value = max(pmi, 0.0) * n / (n + 1)
            columns[np.uint64(size)], values[np.uint64(size)] = met[place], value
            size, squares = size + (value > 1e-9), squares + value * value
        scale = np.float32(1 / np.sqrt(squares))
        for cell in range(np.uint64(bounds[row]), np.uint64(size)):
            values[cell] *= scale
        bounds[row + 1] = size
    return bounds, columns[:size], values[:size]
