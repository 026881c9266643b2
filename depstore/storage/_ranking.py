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
    row_bits = len(weights).bit_length()
    keys = _rough_keys(bounds, weights, row_bits, min(63 - row_bits - len(bounds).bit_length(), 31))
    keys.sort()  # far quicker than comparing rows, which is left for those that it cannot tell apart
    return Ragged(*_best(bounds, keys, row_bits, weights, counts, ranks, limit, least))


@kernel
def _rough_keys(bounds: Array, weights: Array, row_bits: int, weight_bits: int) -> Array:
    """For each row one number: its group, the first bits of its weight turned round, and the row itself."""
    keys, bits = np.empty(len(weights), np.int64), weights.astype(np.float32).view(np.int32)
    for group in range(len(bounds) - 1):
        for row in range(bounds[group], bounds[group + 1]):
            lightness = 0x7FFFFFFF - max(bits[row], 0) >> 31 - weight_bits
            keys[row] = (group << weight_bits | lightness) << row_bits | row
    return keys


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


@borrowing
def _pick(weights: Array, counts: Array, ranks: Array, rivals: Array, heap: Array, limit: int) -> int:
    """Put the `limit` best of the rivals that have a positive weight in `heap`, best first. Returns how many."""
    size = seen = 0
    while seen < len(rivals) and size < limit:
        heap[size] = rivals[seen]
        size += weights[rivals[seen]] > 0
        seen += 1
    for place in range(size // 2 - 1, -1, -1):
        _sink(weights, counts, ranks, heap, size, place, heap[place])
    for rival in rivals[seen:]:
        if _beats(weights, counts, ranks, rival, heap[0]):
            _sink(weights, counts, ranks, heap, size, 0, rival)
    for last in range(size - 1, 0, -1):
        row, heap[last] = heap[last], heap[0]
        _sink(weights, counts, ranks, heap, last, 0, row)
    return size


@kernel
def _best(
    bounds: Array, keys: Array, row_bits: int, weights: Array, counts: Array, ranks: Array, limit: int, least: int
) -> tuple[Array, Array]:
    order = keys & (1 << row_bits) - 1
    rows, row_bounds, size = np.empty(len(weights), np.int64), np.zeros(len(bounds), np.int64), 0
    for group in range(len(bounds) - 1):
        start, end = bounds[group], bounds[group + 1]
        full = size + min(limit, end - start) if end - start > least else size
        while start < end and size < full:
            stop = start + 1
            while stop < end and keys[stop] >> row_bits == keys[start] >> row_bits:
                stop += 1
            if stop == start + 1:
                rows[size] = order[start]
                size += weights[order[start]] > 0
            else:
                size += _pick(weights, counts, ranks, order[start:stop], rows[size:], full - size)
            start = stop
        row_bounds[group + 1] = size
    return row_bounds, rows[:size]
