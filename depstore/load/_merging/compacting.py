"""Sorting rows of three ids and a count, and summing those with equal ids."""

import numpy as np

from depstore._arrays import Array, kernel, run_bounds, sort_order
from depstore.load._counting.tally import ROW


def compact(rows: Array) -> Array:
    """The fewest rows that say the same, sorted. They have the layout of `ROW`, under any names, and nothing below 0.

    Where a whole row fits one number, the numbers are sorted. That spares fetching each row from a random place.
    """
    if not len(rows):
        return rows
    plain = rows.view(ROW)
    lowest, *highest = _limits(plain)
    word_bits, *widths = (int(value).bit_length() for value in highest)
    if word_bits + sum(widths) <= 63:
        packed = _packed(plain, lowest, *widths)
        packed.sort()
        sums = np.zeros(len(rows), ROW)
        return sums[: _unpack(packed, sums, lowest, *widths)].view(rows.dtype)
    plain = plain.take(sort_order(plain["word"], plain["relation"], plain["other"]))
    starts = run_bounds(plain["word"], plain["relation"], plain["other"])[:-1]
    sums = plain.take(starts)
    sums["count"] = np.add.reduceat(plain["count"], starts)
    return sums.view(rows.dtype)


@kernel
def _limits(rows: Array) -> tuple[int, int, int, int, int]:
    """The lowest word, how far the words reach above it, and the highest value of each other column."""
    lowest = highest = rows[0]["word"]
    relation = other = count = 0
    for row in rows:
        lowest, highest = min(lowest, row["word"]), max(highest, row["word"])
        relation, other, count = max(relation, row["relation"]), max(other, row["other"]), max(count, row["count"])
    return lowest, highest - lowest, relation, other, count


@kernel
def _packed(rows: Array, lowest: int, relation_bits: int, other_bits: int, count_bits: int) -> Array:
    packed = np.empty(len(rows), np.int64)
    for place in range(len(rows)):
        row = rows[place]
        ids = ((row["word"] - lowest) << relation_bits | row["relation"]) << other_bits | row["other"]
        packed[place] = ids << count_bits | row["count"]
    return packed


@kernel
def _unpack(packed: Array, sums: Array, lowest: int, relation_bits: int, other_bits: int, count_bits: int) -> int:
    """Add the rows to `sums`, and return how many of those are used."""
    size, before = 0, -1
    for number in packed:
        ids = number >> count_bits
        size, before = size + (ids != before), ids
        row = sums[np.uint64(size - 1)]
        row["word"] = (ids >> other_bits + relation_bits) + lowest
        row["relation"], row["other"] = ids >> other_bits & (1 << relation_bits) - 1, ids & (1 << other_bits) - 1
        row["count"] += number & (1 << count_bits) - 1
    return size
