"""Numbering the distinct byte strings of a block without making Python objects of them."""

import numpy as np

from depstore._arrays import MIX, Array, grown, inlined, kernel


def octets(data: bytes | Array) -> Array:
    """The 64-bit number that starts at each byte."""
    return np.ndarray((len(data) - 7,), "<u8", memoryview(data).toreadonly(), strides=(1,))  # type: ignore[arg-type, unused-ignore]


class Interner:
    """Numbers the distinct pairs of a slice of bytes and a kind, from 0 in the order met."""

    def __init__(self) -> None:
        self.count = 0
        self._table = np.full(1 << 10, -1, np.int32)
        self._digests, self._known = np.zeros(0, np.uint64), np.zeros((0, 3), np.int32)

    @property
    def places(self) -> Array:
        """Each number's start and length in the data. Whoever moves the bytes must change the start."""
        return self._known[: self.count, :2]

    def add(self, data: bytes | Array, starts: Array, ends: Array, kinds: Array | None = None) -> tuple[Array, Array]:
        """Returns each row's number, and the first row of each new number. The data needs 8 bytes to spare."""
        kinds = np.zeros(len(starts), np.int32) if kinds is None else kinds
        starts, ends, kinds = (np.ascontiguousarray(column, np.int32) for column in (starts, ends, kinds))
        if self.count:
            self._digests, self._known = (
                grown(each, self.count + len(starts)) for each in (self._digests, self._known)
            )
        else:  # most of it is never touched
            self._digests, self._known = np.empty(len(starts), np.uint64), np.empty((len(starts), 3), np.int32)
        numbers, firsts = np.empty((2, len(starts)), np.int64)
        before, row = self.count, 0
        while row < len(starts):
            if 4 * self.count >= len(self._table):
                size = len(self._table) * (4 if len(self._table) < 1 << 20 else 2)
                self._table = _table_of(self._digests[: self.count], size)
            known = (self._table, self._digests, self._known, self.count)
            row, self.count = _intern(
                octets(data), starts, ends, kinds, *known, row, numbers, firsts[self.count - before :]
            )
        return numbers, firsts[: self.count - before]


def intern(data: bytes, starts: Array, ends: Array, kinds: Array | None = None) -> tuple[Array, Array]:
    return Interner().add(data, starts, ends, kinds)


def intern_numbers(numbers: Array) -> tuple[Array, Array]:
    starts = np.arange(0, 8 * len(numbers), 8, dtype=np.int32)
    return intern(numbers.astype(np.int64).tobytes() + bytes(8), starts, starts + 8)


def scrambled(numbers: Array) -> Array:
    """A checksum of each number, such that different sets of them have different sums."""
    values = numbers.astype(np.uint64) * MIX
    return np.asarray((values ^ values >> np.uint64(29)) * MIX).view(np.int64)


@inlined
def _part(words: Array, position: int, end: int) -> np.uint64:
    """Up to eight bytes from `position`, with those from `end` on as zeros."""
    return np.uint64(words[np.uint64(position)] & (~np.uint64(0) >> np.uint64(8 * max(0, 8 - (end - position)))))


@inlined
def digest(words: Array, start: int, end: int, seed: int) -> np.uint64:
    value = (np.uint64(seed) + (np.uint64(end - start) << np.uint64(32))) * MIX
    for position in range(start, end, 8):
        value = (value ^ _part(words, position, end)) * MIX
        value ^= value >> np.uint64(29)
    return value * MIX


@kernel
def _table_of(digests: Array, size: int) -> Array:
    table = np.full(size, -1, np.int32)
    for number in range(len(digests)):
        slot = digests[number] >> np.uint64(32) & np.uint64(size - 1)
        while table[slot] >= 0:
            slot = slot + np.uint64(1) & np.uint64(size - 1)
        table[slot] = number
    return table


@kernel
def _intern(
    words: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    table: Array,
    digests: Array,
    known: Array,
    before: int,
    first_row: int,
    numbers: Array,
    firsts: Array,
) -> tuple[int, int]:
    """Fill `numbers` and `firsts` until the table is a quarter full. Returns the next row, and the next number."""
    count, mask = before, np.uint64(len(table) - 1)
    for row in range(np.uint64(first_row), np.uint64(len(starts))):
        start, end, kind = starts[row], ends[row], kinds[row]
        value = digest(words, start, end, kind)
        slot = value >> np.uint64(32) & mask
        while table[slot] >= 0:
            number = np.uint64(table[slot])
            if digests[number] == value and known[number, 1] == end - start and known[number, 2] == kind:
                # The digest is one-to-one in the first eight bytes, so only the others need comparing.
                shift, position = known[number, 0] - start, start + 8
                while position < end and _part(words, position, end) == _part(words, position + shift, end + shift):
                    position += 8
                if position >= end:
                    break
            slot = slot + np.uint64(1) & mask
        numbers[row] = table[slot]
        if table[slot] < 0:
            table[slot] = numbers[row] = count
            firsts[count - before], digests[count] = row, value
            known[count, 0], known[count, 1], known[count, 2] = start, end - start, kind
            count += 1
            if 4 * count >= len(table):
                return int(np.int64(row)) + 1, count
    return len(starts), count


@kernel
def differ(words: Array, starts: Array, ends: Array, other_starts: Array, other_ends: Array) -> Array:
    """Whether each pair of byte strings differs by more than the case of a first ASCII letter."""
    result = np.empty(len(starts), np.bool_)
    for row in range(len(starts)):
        start, end, shift = starts[row], ends[row], other_starts[row] - starts[row]
        result[row] = other_ends[row] != end + shift
        if not result[row]:
            for position in range(start, end, 8):
                bits = _part(words, position, end) ^ _part(words, position + shift, end + shift)
                result[row] |= bits != 0 and (position > start or bits != 32 or not words[start] & np.uint64(64))
    return result
