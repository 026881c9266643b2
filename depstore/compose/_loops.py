"""The compiled loops under sparse vectors. A vector is its ids and its weights."""

import numpy as np

from depstore._arrays import MIX, Array, brief, inlined
from depstore._ids import other_word

SHORT = 1 << 13
_BINS, _BIN_SHIFT = 512, 48
"""A float's top 16 bits tell its size to within 6%. So many such steps below the largest weight are told apart."""
_other_word = inlined(other_word)


@inlined
def _hash(wanted: int) -> np.uint64:
    return (np.uint64(wanted ^ (wanted >> 29)) * MIX) >> np.uint64(32)


@inlined
def new_table(size: int) -> Array:
    slots = 8
    while slots < 2 * size:
        slots *= 2
    return np.zeros(slots, np.uint32)


@inlined
def slot_in(table: Array, ids: Array, wanted: int) -> np.uint64:
    """Where the table has an id's row (counted from 1), or else has room for it."""
    mask = np.uint64(len(table) - 1)
    slot = _hash(wanted) & mask
    while table[slot] and ids[table[slot] - np.uint32(1)] != wanted:
        slot = (slot + np.uint64(1)) & mask
    return np.uint64(slot)


@brief
def index(ids: Array) -> Array:
    table = new_table(len(ids))
    for row in range(len(ids)):
        table[slot_in(table, ids, ids[row])] = row + 1
    return table


@brief
def length(weights: Array) -> float:
    total = 0.0
    for weight in weights:
        total += weight * weight
    return float(np.sqrt(total))


@brief
def rows_by_table(table: Array, ids: Array, wanted: Array) -> Array:
    """Each wanted id's row, counted from 1, or 0 if it is absent."""
    rows = np.empty(len(wanted), np.uint32)
    for place in range(len(wanted)):
        rows[place] = table[slot_in(table, ids, wanted[place])]
    return rows


@brief
def rows_of(ids: Array, wanted: Array) -> Array:
    """The same for fewer than `SHORT` ids. A roomy table, made afresh in the CPU's cache, beats a kept one."""
    slots = 8
    while slots < 16 * len(ids):
        slots *= 2
    table, mask, known = np.zeros(slots, np.uint16), np.uint64(slots - 1), np.empty(len(ids) + 1, np.int64)
    for row in range(len(ids)):
        known[row + 1], slot = ids[row], _hash(ids[row]) & mask
        while table[slot]:
            slot = (slot + np.uint64(1)) & mask
        table[slot] = row + 1
    rows = np.empty(len(wanted), np.uint32)
    for place in range(len(wanted)):
        known[0], slot = wanted[place], _hash(wanted[place]) & mask  # an empty slot now matches too
        while known[table[slot]] != known[0]:
            slot = (slot + np.uint64(1)) & mask
        rows[place] = table[slot]
    return rows


@brief
def weights_in(rows: Array, weights: Array) -> Array:
    found = np.zeros(len(rows))
    for place in range(len(rows) if len(weights) else 0):
        found[place] = weights[rows[place] - np.uint32(rows[place] > 0)] * (rows[place] > 0)  # no branch to mispredict
    return found


@brief
def dot(rows: Array, weights: Array, other_weights: Array) -> float:
    found, total = weights_in(rows, weights), 0.0
    for place in range(len(found)):
        total += found[place] * other_weights[place]
    return total


@brief
def total(ids: Array, weights: Array) -> tuple[Array, Array]:
    """Sum the weights of each distinct id."""
    table, distinct, sums, size = new_table(len(ids)), np.empty(len(ids), np.int64), np.zeros(len(ids)), 0
    for place in range(len(ids)):
        slot = slot_in(table, distinct, ids[place])
        if not table[slot]:
            distinct[size] = ids[place]
            size += 1
            table[slot] = size
        sums[table[slot] - np.uint32(1)] += weights[place]
    return distinct[:size], sums[:size]


@brief
def above(ids: Array, weights: Array, floor: float, ceiling: float, count: int) -> tuple[Array, Array]:
    """The entries above the ceiling, and as many of the first from floor to ceiling as make up the count."""
    spare = count
    for weight in weights:
        spare -= weight > ceiling
    kept_ids, kept_weights, size = np.empty(count + 1, np.int64), np.empty(count + 1), np.uint64(0)
    for row in range(len(ids)):
        kept_ids[size], kept_weights[size] = ids[row], weights[row]
        size += np.uint64(weights[row] > ceiling)
        if (weights[row] >= floor) & (weights[row] <= ceiling) and spare:
            size, spare = size + np.uint64(1), spare - 1
    return kept_ids[:size], kept_weights[:size]


@brief
def trim(ids: Array, weights: Array, count: int) -> tuple[Array, Array]:
    """At most `count` of the strongest entries, at length 1. Near the cut, weights within 6% count as tied."""
    limits = np.zeros(2, np.int64)
    if len(ids) > count:
        bits, sizes, top = weights.view(np.int64), np.zeros(_BINS, np.int64), 0
        for row in range(len(bits)):
            top = max(top, bits[row] >> _BIN_SHIFT)
        for row in range(len(bits)):
            sizes[np.uint64(min(top - (bits[row] >> _BIN_SHIFT), _BINS - 1))] += 1
        step, taken = 0, sizes[0]
        while taken < count:
            step += 1
            taken += sizes[step]
        step = min(step, top)  # the limits stay positive, however many weights are not
        limits[0], limits[1] = (top - step) << _BIN_SHIFT, ((top - step + 1) << _BIN_SHIFT) - 1
    floor, ceiling = limits.view(np.float64)
    kept_ids, kept = above(ids, weights, floor, ceiling, min(count, len(ids)))
    scale = 1 / (length(kept) or 1.0)
    for row in range(len(kept)):
        kept[row] *= scale
    return kept_ids, kept


@brief
def others(ids: Array, weights: Array, spaces: Array, space: int) -> tuple[Array, Array]:
    """Sum the weights of contexts by their other word, for the other words of one space."""
    words, kept, size = np.empty(len(ids) + 1, np.int64), np.empty(len(ids) + 1), np.uint64(0)
    for row in range(len(ids)):
        words[size], kept[size] = _other_word(ids[row]), weights[row]
        size += np.uint64(spaces[row] == space)
    return total(words[:size], kept[:size])
