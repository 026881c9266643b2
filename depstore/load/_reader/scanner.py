"""The byte loops of the CoNLL-U reader: finding the fields, and checking that each sentence is a tree."""

from enum import IntEnum

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from depstore._arrays import Array, borrowing, kernel
from depstore.load._limits import LINE_BYTES, SENTENCE_BYTES, SENTENCE_LINES, SENTENCE_WORDS, WORD_BYTES
from depstore.load._reader.interner import octets

FIELDS = ("FORM", "LEMMA", "UPOS", "FEATS", "DEPREL", "MISC", "ID", "HEAD")
FORM, LEMMA, UPOS, FEATS, DEPREL, MISC, _ID, _HEAD = range(len(FIELDS))
_KEPT = MISC + 1
_TAB, _NEWLINE, _RETURN, _SPACE = 9, 10, 13, 32
_BITS = 56
"""How much of the bitmap of tabs one read yields, wherever in a byte it starts."""
_ROUNDS = 8
"""A tree that is too deep for so many is checked the slow way."""


class Fault(IntEnum):
    NONE = 0
    LONG_LINE = 1
    COLUMNS = 2
    ID = 3
    ID_ORDER = 4
    HEAD = 5
    HEAD_RANGE = 6
    CYCLE = 7
    LONG_WORD = 8
    LONG_SENTENCE = 9
    UPOS = 10
    DEPREL = 11
    NUL = 12
    ENCODING = 13
    ENDLESS = 14


PAST_LIMITS = (Fault.LONG_LINE, Fault.LONG_SENTENCE, Fault.ENDLESS)
"""These end the scan, since the block may stop short of the sentence's end."""


@borrowing
def _number(data: Array, start: int, end: int) -> tuple[int, int]:
    """The value of the leading digits, or -1, and where they end."""
    # Most have one digit or two, and the CPU cannot guess which, so those are read without a branch.
    has_two = end - start == 2
    first, last = data[np.uint64(start)] - 48, data[np.uint64(start + has_two)] - 48
    if (end - start > 0) & (end - start <= 2) & (np.uint64(first) < 10) & (np.uint64(last) < 10):
        return 10 * first * has_two + last, end
    value, position = 0, start
    while position < end and position - start < 9 and 48 <= data[np.uint64(position)] <= 57:
        value = value * 10 + data[np.uint64(position)] - 48
        position += 1
    return (value if position > start else -1), position


@borrowing
def _is_tree(heads: Array, first: int, end: int, above: Array) -> bool:
    """Each round takes a word to its ancestor's ancestor, so in a few rounds all the words of a tree reach 0."""
    size, highest, above[0] = np.uint64(end - first), 0, 0
    for word in range(size):
        above[word + np.uint64(1)] = head = heads[np.uint64(first) + word]
        highest = max(highest, head)
    if highest > end - first:
        return False
    for _ in range(_ROUNDS):
        unfinished = 0
        for word in range(np.uint64(1), size + np.uint64(1)):
            above[word] = head = above[np.uint64(above[np.uint64(above[word])])]
            unfinished |= head
        if not unfinished:
            return True
    return False


@borrowing
def _tree_fault(heads: Array, first: int, end: int, visited: Array) -> tuple[int, int]:
    """Check the words from `first` to `end`, and return a fault with the word that shows it."""
    if _is_tree(heads, first, end, visited):
        return Fault.NONE.value, first
    for word in range(first, end):
        if heads[word] > end - first:
            return Fault.HEAD_RANGE.value, word
        visited[word - first] = -1
    for word in range(end - first):
        node = word
        while node >= 0 and visited[node] < 0:
            visited[node] = word
            node = heads[first + node] - 1
        if node >= 0 and visited[node] == word:
            return Fault.CYCLE.value, first + node
    return Fault.NONE.value, first


def find_line_ends(block: bytes) -> Array:
    """Like `np.flatnonzero` on the newlines, in half the time."""
    is_end = np.frombuffer(block, np.uint8) == _NEWLINE
    ends = np.empty(np.count_nonzero(is_end), np.int32)
    _list_bits(_bitmap(is_end), ends)
    return ends


def _bitmap(flags: Array) -> Array:
    return octets(np.packbits(flags, bitorder="little").tobytes() + bytes(8))


@kernel
def _list_bits(bitmap: Array, positions: Array) -> None:
    count = 0
    for byte in range(0, len(bitmap), 8):
        bits = bitmap[np.uint64(byte)]
        while bits:
            positions[np.uint64(count)] = 8 * byte + np.int64(trailing_zeros(bits))
            bits &= bits - np.uint64(1)
            count += 1


def scan(block: bytes, line_ends: Array, spoilt: Array, positions: Array, fewest: int, most: int) -> tuple[Array, ...]:
    """Read a block whose lines have from `fewest` to `most` columns, with each of `FIELDS` at its position.

    `spoilt` has each line's fault, if one is known already. Returns, for the words of the sound sentences: the
    bounds of their fields, their HEADs and their lines; for each multiword range its first word, last word, and
    the bounds of its FORM and MISC; the bounds of the sentences; and (fault, line) for each other sentence.
    Lines count from 0.
    """
    data = np.frombuffer(block, np.uint8)
    is_tab = data == _TAB
    tabs = _bitmap(is_tab)
    room = min(len(line_ends), int(np.count_nonzero(is_tab)) // (fewest - 1) + 1)
    fields, ranges = np.empty((_KEPT, 2, room), np.int32), np.empty((room, 6), np.int32)
    heads, lines, visited = np.empty((3, room + 1), np.int32)
    sentences, faults = np.zeros(room + 1, np.int64), np.empty((len(line_ends) // 2 + 2, 2), np.int32)
    cuts = np.empty(min(len(data), LINE_BYTES) + 3, np.int32)
    words, range_count, sentence_count, fault_count = _scan(
        data, line_ends, tabs, spoilt, positions, fewest, most, fields, heads, lines, ranges, sentences, faults, cuts,
        visited,
    )  # fmt: skip
    return (
        fields[:, :, :words],
        heads[:words],
        lines[:words],
        ranges[:range_count],
        sentences[: sentence_count + 1],
        faults[:fault_count],
    )


@borrowing
def _scan(
    data: Array,
    line_ends: Array,
    tabs: Array,
    spoilt: Array,
    positions: Array,
    fewest: int,
    most: int,
    fields: Array,
    heads: Array,
    lines: Array,
    ranges: Array,
    sentences: Array,
    faults: Array,
    cuts: Array,
    visited: Array,
) -> tuple[int, int, int, int]:
    """Fill the arrays from `fields` on, and return the numbers of words, ranges, sentences and faults."""
    words = first = range_count = first_range = sentence_count = fault_count = 0
    fault = fault_line = last_width = limit = first_line = first_byte = 0
    end = -1

    for line in range(len(line_ends)):
        start, end = end + 1, line_ends[line]
        if data[start] == 0xEF and data[start + 1] == 0xBB and data[start + 2] == 0xBF:
            start += 3
        ink = start
        while ink < end and (data[ink] == _SPACE or _TAB <= data[ink] <= _RETURN):
            ink += 1
        if end - start > LINE_BYTES:
            limit = Fault.LONG_LINE.value
        elif words - first > SENTENCE_WORDS:
            limit = Fault.LONG_SENTENCE.value
        elif ink < end and (line - first_line >= SENTENCE_LINES or end - first_byte > SENTENCE_BYTES):
            limit = Fault.ENDLESS.value
        if limit or ink == end:
            if not fault and not limit:
                fault, word = _tree_fault(heads, first, words, visited)
                fault_line = lines[word]
            if fault:
                faults[fault_count, 0], faults[fault_count, 1] = fault, fault_line
                fault_count += 1
                words = first
            if limit:
                faults[fault_count, 0] = limit
                faults[fault_count, 1] = line if limit == Fault.LONG_LINE.value else first_line
                return first, first_range, sentence_count, fault_count + 1
            while range_count > first_range and ranges[range_count - 1, 0] >= words:
                range_count -= 1
            if words > first:
                sentence_count += 1
                sentences[sentence_count] = words
            first, first_range, first_line, first_byte = words, range_count, line + 1, end + 1
            fault = last_width = 0
            continue
        if spoilt[line] and not fault:
            fault, fault_line = spoilt[line], line
        if fault or data[ink] == ord("#"):
            continue

        fault_line = line
        cuts[0], width = start - 1, 1
        for base in range(start, end, _BITS):
            bits = tabs[np.uint64(base >> 3)] >> np.uint64(base & 7) & np.uint64((1 << min(_BITS, end - base)) - 1)
            while bits:
                cuts[np.uint64(width)] = base + np.int64(trailing_zeros(bits))
                bits &= bits - np.uint64(1)
                width += 1
        cuts[width] = end
        while width > most and cuts[width] - cuts[width - 1] == 1:
            width -= 1
        # A line may lack DEPS and MISC only if its neighbours do: otherwise it was cut short, perhaps in DEPREL.
        if width < fewest or width > most or (last_width and min(width, fewest + 1) != last_width):
            fault = Fault.COLUMNS.value
            continue
        last_width = min(width, fewest + 1)
        row = np.uint64(words)  # an unsigned index needs no test for a negative one
        for field in range(_KEPT):
            column = np.uint64(positions[field])
            present = column < np.uint64(width)
            fields[field, 0, row] = cuts[column] + 1 if present else 0
            fields[field, 1, row] = cuts[column + np.uint64(1)] if present else 0
        if end - start > WORD_BYTES and (
            max(fields[FORM, 1, row] - fields[FORM, 0, row], fields[LEMMA, 1, row] - fields[LEMMA, 0, row]) > WORD_BYTES
        ):
            fault = Fault.LONG_WORD.value
            continue

        field_end = cuts[positions[_ID] + 1]
        number, after = _number(data, cuts[positions[_ID]] + 1, field_end)
        if number >= 0 and after < field_end and (data[after] == ord("-") or data[after] == ord(".")):
            last, after_last = _number(data, after + 1, field_end)
            if last < 0 or after_last < field_end:
                fault = Fault.ID.value
            elif data[after] == ord("-") and last >= number == words - first + 1:
                ranges[range_count, 0], ranges[range_count, 1] = words, words + last - number
                ranges[range_count, 2], ranges[range_count, 3] = fields[FORM, 0, words], fields[FORM, 1, words]
                ranges[range_count, 4], ranges[range_count, 5] = fields[MISC, 0, words], fields[MISC, 1, words]
                range_count += 1
        elif number < 0 or after < field_end:
            fault = Fault.ID.value
        elif number != words - first + 1:
            fault = Fault.ID_ORDER.value
        else:
            field_end = cuts[positions[_HEAD] + 1]
            head, after = _number(data, cuts[positions[_HEAD]] + 1, field_end)
            if head < 0 or after < field_end:
                fault = Fault.HEAD.value
            else:
                heads[row], lines[row] = head, line
                words += 1

    return words, range_count, sentence_count, fault_count
