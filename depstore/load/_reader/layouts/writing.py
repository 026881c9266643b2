"""The byte loops that write cells as CoNLL-U."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, borrowing

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
PLAIN, QUOTED, XML = range(3)
"""How cells are escaped. Where they are quoted, a bare NA is R's missing value."""
NO_NUMBER = -(1 << 30)
_TAB, _NEWLINE, _SPACE, _QUOTE, _GAP = 9, 10, 32, 34, 95
_ROW_BYTES = 64
"""What a row takes at most beside its cells."""
_NO_SPACE = np.frombuffer(b"SpaceAfter=No", np.uint8)
_ENTITIES = np.frombuffer(b"&&amp;<&lt;>&gt;\"&quot;'&apos;", np.uint8)
"""Each character, and then its entity."""


class Rows(NamedTuple):
    """Whole sentences, whose cells and comments are slices of `data`."""

    data: Array
    cells: Array
    """For each row, the start and end of each of CoNLL-U's columns."""
    ids: Array
    heads: Array
    """Where these are `NO_NUMBER`, the cell is copied."""
    widths: Array
    """0, or for a row of the wrong width that width, which is then all that is written of it."""
    is_glued: Array
    is_last: Array
    lines: Array
    comments: Array
    """The row that each stands above, its start and its end, in order. One may have several lines."""


def write(rows: Rows, escapes: int) -> tuple[bytes, Array]:
    """The CoNLL-U, and for each of its lines that of its row."""
    cells = np.ascontiguousarray(rows.cells, np.int32)
    comments = np.ascontiguousarray(rows.comments, np.int64)
    size = _ROW_BYTES * len(cells) + _size(cells.reshape(-1)) + int((comments[:, 2] - comments[:, 1] + 1).sum())
    text, counts = np.empty(size, np.uint8), np.empty(len(cells), np.int64)
    ids, heads, widths = (np.ascontiguousarray(each, np.int32) for each in (rows.ids, rows.heads, rows.widths))
    size = _write(rows.data, cells, ids, heads, widths, rows.is_glued, rows.is_last, comments, escapes, text, counts)
    return text[:size].tobytes(), np.repeat(rows.lines, counts)


@borrowing
def _size(bounds: Array) -> int:
    """Of the cells whose starts and ends these are, in turn."""
    size = 0
    for cell in range(len(bounds) // 2):
        size += bounds[np.uint64(2 * cell + 1)] - bounds[np.uint64(2 * cell)]
    return size


def read_numbers(data: Array, cells: Array) -> tuple[Array, Array]:
    """Each cell's whole number, and the number that it starts with, as a range does."""
    whole, leading = np.empty((2, len(cells)), np.int32)
    _read_numbers(data, cells, whole, leading)
    return whole, leading


@borrowing
def _read_numbers(data: Array, cells: Array, whole: Array, leading: Array) -> None:
    for row in range(len(cells)):
        start, end = cells[row, 0], cells[row, 1]
        if end - start > 2 and data[start] == _QUOTE and data[end - 1] == _QUOTE:
            start, end = start + 1, end - 1
        if end - start > 2 and data[end - 2] == ord(".") and data[end - 1] == ord("0"):  # a column of floats
            end -= 2
        value, position = 0, start
        while position < end and position - start < 9 and ord("0") <= data[position] <= ord("9"):
            value = 10 * value + data[position] - ord("0")
            position += 1
        leading[row] = value if position > start else NO_NUMBER
        whole[row] = leading[row] if position == end else NO_NUMBER


@borrowing
def _put_number(text: Array, size: int, number: int) -> int:
    if number < 0:
        text[size] = ord("-")
        size, number = size + 1, -number
    end, rest = size + 1, number // 10
    while rest:
        end, rest = end + 1, rest // 10
    for position in range(end - 1, size - 1, -1):
        text[np.uint64(position)] = ord("0") + number % 10
        number //= 10
    return end


@borrowing
def _entity(data: Array, start: int, end: int) -> tuple[int, int]:
    """The character that the entity at `start` stands for, and its length; else the ampersand itself."""
    first = 0
    while first < len(_ENTITIES):
        length = 1
        while _ENTITIES[first + length] != ord(";"):
            length += 1
        same = 0
        while same < length and start + same < end and data[start + same] == _ENTITIES[first + 1 + same]:
            same += 1
        if same == length:
            return int(_ENTITIES[first]), length
        first += length + 1
    return ord("&"), 1


@borrowing
def _numbered_entity(data: Array, start: int, end: int) -> tuple[int, int]:
    """The code point that `&#233;` or `&#xE9;` at `start` stands for, and its length; else 0 for both."""
    if end - start < 4 or data[start + 1] != ord("#"):
        return 0, 0
    is_hex = data[start + 2] | 32 == ord("x")
    base, position, code = 16 if is_hex else 10, start + 2 + is_hex, 0
    while position < min(end, start + 10) and data[position] != ord(";"):
        byte = int(data[position])
        digit = byte - ord("0") if byte <= ord("9") else (byte | 32) - ord("a") + 10
        if not 0 <= digit < base or (byte > ord("9") and digit < 10):
            return 0, 0
        code, position = code * base + digit, position + 1
    is_character = _SPACE <= code < 0xD800 or 0xE000 <= code < 0x110000
    return (code, position + 1 - start) if is_character and position < end and data[position] == ord(";") else (0, 0)


@borrowing
def _put_character(text: Array, size: int, code: int) -> int:
    """As UTF-8."""
    more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    text[size] = (0xFF80 >> more & 0xFF | code >> 6 * more) if more else code
    for place in range(1, more + 1):
        text[size + place] = 0x80 | code >> 6 * (more - place) & 0x3F
    return size + more + 1


@borrowing
def _put_cell(text: Array, size: int, data: Array, start: int, end: int, escapes: int, is_form: bool) -> int:
    is_quoted = escapes == QUOTED and end - start > 1 and data[start] == _QUOTE and data[end - 1] == _QUOTE
    if is_quoted:
        start, end = start + 1, end - 1
    elif escapes == QUOTED and end - start == 2 and data[start] == ord("N") and data[start + 1] == ord("A"):
        end = end if is_form else start
    if start == end:
        text[np.uint64(size)] = _GAP
        return size + 1
    while start < end:
        byte, length = int(data[np.uint64(start)]), 1
        if _TAB <= byte <= ord("\r"):
            byte = _SPACE
        elif is_quoted and byte == _QUOTE and start + 1 < end and data[start + 1] == _QUOTE:
            length = 2
        elif is_quoted and byte == ord("\\") and start + 1 < end and data[start + 1] == _QUOTE:
            if start + 2 == end or data[start + 2] != _QUOTE:  # R's write.table, as the quote is not doubled
                byte, length = _QUOTE, 2
        elif escapes == XML and byte == ord("&"):
            code, length = _numbered_entity(data, start, end)
            if code:
                size, start = _put_character(text, size, code), start + length
                continue
            byte, length = _entity(data, start, end)
        text[np.uint64(size)] = byte
        size, start = size + 1, start + length
    return size


@borrowing
def _write(
    data: Array,
    cells: Array,
    ids: Array,
    heads: Array,
    widths: Array,
    is_glued: Array,
    is_last: Array,
    comments: Array,
    escapes: int,
    text: Array,
    counts: Array,
) -> int:
    """Fill `text`, and `counts` with the number of lines that each row makes. Returns the size of the text."""
    size = comment = 0
    for row in range(len(cells)):
        counts[row] = 1 + is_last[row]
        while comment < len(comments) and comments[comment, 0] == row:
            for position in range(np.uint64(comments[comment, 1]), np.uint64(comments[comment, 2])):
                text[np.uint64(size)] = data[position]
                counts[row] += data[position] == _NEWLINE
                size += 1
            text[size] = _NEWLINE
            size, comment, counts[row] = size + 1, comment + 1, counts[row] + 1
        if widths[row]:
            size = _put_number(text, size, widths[row]) + 1
        for field in range(0 if widths[row] else MISC + 1):
            number = ids[row] if field == ID else heads[row] if field == HEAD else NO_NUMBER
            if number != NO_NUMBER:
                size = _put_number(text, size, number)
            elif field == MISC and is_glued[row]:
                for byte in _NO_SPACE:
                    text[size] = byte
                    size += 1
            else:
                size = _put_cell(text, size, data, cells[row, field, 0], cells[row, field, 1], escapes, field == FORM)
            text[np.uint64(size)] = _TAB
            size += 1
        text[size - 1] = _NEWLINE
        if is_last[row]:
            text[size] = _NEWLINE
            size += 1
    return size
