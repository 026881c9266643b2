"""The one ordering of weighted cells: by weight, then by count, then by text."""

from collections.abc import Iterable

import numpy as np

from depstore._arrays import Array, Ragged, borrowing, kernel


def text_ranks(texts: Iterable[str]) -> Array:
    """Each text's place in code point order, which is the order of COLLATE "C"."""
    texts = list(texts)
    ranks = np.empty(len(texts), np.int64)
    ranks[sorted(range(len(texts)), key=texts.__getitem__)] = np.arange(len(texts))
    return ranks


def best_rows(bounds: Array, weights: Array, counts: Array, ranks: Array, limit: int, least: int = 0) -> Ragged:
    """For each group of more than `least` rows, its `limit` rows of highest positive weight, best first."""
    weights, counts, ranks = map(np.ascontiguousarray, (weights, counts, ranks))
    return Ragged(*_best(bounds, weights, counts, ranks, limit, least))


@borrowing
def _beats(weights: Array, counts: Array, ranks: Array, row: int, rival: int) -> bool:
    if weights[row] != weights[rival]:
        return bool(weights[row] > weights[rival])
    return bool(counts[row] > counts[rival] if counts[row] != counts[rival] else ranks[row] < ranks[rival])


@borrowing
def _sink(weights: Array, counts: Array, ranks: Array, heap: Array, size: int, place: int, row: int) -> None:
    """Put `row` at `place` or below it, in a heap that has its worst row on top."""
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and _beats(weights, counts, ranks, heap[child], heap[child + 1]):
            child += 1
        if not _beats(weights, counts, ranks, row, heap[child]):
            break
        heap[place], place = heap[child], child
    heap[place] = row


@kernel
def _best(bounds: Array, weights: Array, counts: Array, ranks: Array, limit: int, least: int) -> tuple[Array, Array]:
    rows, row_bounds = np.empty(len(weights), np.int64), np.zeros(len(bounds), np.int64)
    for group in range(len(bounds) - 1):
        heap, size = rows[row_bounds[group] :], 0
        row, end = bounds[group], bounds[group + 1]
        if end - row > least:
            while row < end and size < limit:
                heap[size] = row
                size += weights[row] > 0
                row += 1
            for place in range(size // 2 - 1, -1, -1):
                _sink(weights, counts, ranks, heap, size, place, heap[place])
            for rival in range(row, end):
                if _beats(weights, counts, ranks, rival, heap[0]):
                    _sink(weights, counts, ranks, heap, size, 0, rival)
            for last in range(size - 1, 0, -1):
                row, heap[last] = heap[last], heap[0]
                _sink(weights, counts, ranks, heap, last, 0, row)
        row_bounds[group + 1] = row_bounds[group] + size
    return row_bounds, rows[: row_bounds[-1]]
