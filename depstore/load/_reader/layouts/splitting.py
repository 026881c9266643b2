"""The byte loops that cut another layout into records, and its rows into cells."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, borrowing
from depstore.load._limits import LINE_BYTES, SENTENCE_LINES
from depstore.load._reader.layouts.layout import Layout

ROW, BAD_ROW, COMMENT, TAG, INNER_TAG, LONG_LINE = range(6)
"""The kinds of record. An inner tag stands within a sentence's own."""
KIND, LINE, START, END, AFTER_BREAK, IS_GLUED, WIDTH = range(7)
"""The columns of a record. A row is glued if no space follows it."""
_TAB, _NEWLINE, _SPACE, _QUOTE, _BACKSLASH = 9, 10, 32, 34, 92
_SENTENCE, _GLUE = np.frombuffer(b"sentence", np.uint8), np.frombuffer(b"<g/>", np.uint8)


class Split(NamedTuple):
    records: Array
    """Blank lines and a sentence's bare tags make none. Lines count from 0."""
    cells: Array
    """For each row, sound or bad, the start and end of each wanted cell, with any quotes."""
    is_whole: bool
    """Whether these are all the records, or only as many as a sentence may have lines."""


def split(data: Array, layout: Layout, wanted: list[int]) -> Split:
    """`data` ends in a newline. A wanted column of -1 gives empty cells."""
    room = min(int(np.count_nonzero(data == _NEWLINE)), SENTENCE_LINES + 2)
    records, cells = np.empty((room, WIDTH + 1), np.int32), np.empty((room, len(wanted), 2), np.int32)
    fewest = layout.width or max(wanted) + 1
    most = layout.width or LINE_BYTES
    cuts = np.empty(max(fewest, *wanted) + 3, np.int32)
    has_id_first = layout.positions.get("ID") == 0
    dialect = (ord(layout.delimiter), layout.has_backslashes, layout.header_lines > 0, layout.is_vertical, has_id_first)
    count, rows, position = _split(data, np.array(wanted), fewest, most, *dialect, records, cells, cuts)
    return Split(records[:count], cells[:rows], position == len(data))


@borrowing
def _is_escape(data: Array, position: int, cell: int, delimiter: int) -> bool:
    """Whether a backslash escapes a quote here. R does not escape the backslash itself, which may be a word."""
    if data[position] != _BACKSLASH or data[position + 1] != _QUOTE:
        return False
    if data[position + 2] == _NEWLINE:
        return False
    return not (position == cell + 1 and data[position + 2] == delimiter and data[position + 3] == _QUOTE)


@borrowing
def _cut(
    data: Array, start: int, delimiter: int, has_quotes: bool, has_backslashes: bool, cuts: Array
) -> tuple[int, int, int, int]:
    """Note where a row's cells end. Returns its width, its width without empty last cells, its end and its lines."""
    position, width, filled, lines, cell, last = start, 0, 0, 1, start, len(data) - 1
    cuts[0] = start - 1
    while True:
        if has_quotes and data[position] == _QUOTE:
            position += 1
            while position < last and (data[position] != _QUOTE or data[position + 1] == _QUOTE):
                lines += data[position] == _NEWLINE
                is_pair = data[position] == _QUOTE or (has_backslashes and _is_escape(data, position, cell, delimiter))
                position += 2 if is_pair else 1
        byte = data[np.uint64(position)]
        while byte != delimiter and byte != _NEWLINE:
            position += 1
            byte = data[np.uint64(position)]
        width += 1
        if width < len(cuts):
            cuts[np.uint64(width)] = position
        if position > cell:
            filled = width
        if byte == _NEWLINE:
            return width, filled, position, lines
        position = cell = position + 1


@borrowing
def _has(data: Array, start: int, end: int, text: Array) -> bool:
    if end - start != len(text):
        return False
    offset = 0
    while offset < len(text) and data[start + offset] == text[offset]:
        offset += 1
    return offset == len(text)


@borrowing
def _split(
    data: Array,
    wanted: Array,
    fewest: int,
    most: int,
    delimiter: int,
    has_backslashes: bool,
    is_table: bool,
    is_vertical: bool,
    has_id_first: bool,
    records: Array,
    cells: Array,
    cuts: Array,
) -> tuple[int, int, int]:
    """Fill `records` and `cells`, and return their numbers and where they end."""
    count = rows = line = start = 0
    last_row, is_after_break, is_inside = -1, False, False
    while start < len(data) and count < len(records):
        is_comment = data[start] == ord("#") and (has_id_first or delimiter != _TAB)
        width, filled, end, lines = _cut(
            data, start, delimiter, delimiter != _TAB and not is_comment, has_backslashes, cuts
        )
        if is_table and delimiter == _TAB and width < fewest and not is_comment:  # a quoted line break
            width, filled, end, lines = _cut(data, start, delimiter, True, has_backslashes, cuts)
        ink, stop = start, end
        while ink < end and (data[ink] <= _SPACE or data[ink] == delimiter):
            ink += 1
        while stop > ink and data[stop - 1] <= _SPACE:
            stop -= 1

        kind = -1
        if end - start > LINE_BYTES:
            kind = LONG_LINE
        elif ink == end:
            is_after_break = is_after_break or not is_inside
        elif is_vertical and filled == 1 and data[ink] == ord("<") and data[stop - 1] == ord(">"):
            closes = data[ink + 1] == ord("/")
            name = after = ink + 1 + closes
            while after < stop - 1 and data[after] != _SPACE:
                after += 1
            if (after == name + 1 and data[name] == ord("s")) or _has(data, name, after, _SENTENCE):
                is_after_break, is_inside = True, not closes
                kind = TAG if after < stop - 1 else -1
            elif _has(data, ink, stop, _GLUE):
                if last_row >= 0:
                    records[last_row, IS_GLUED] = True
            else:
                kind = INNER_TAG if is_inside else TAG
        elif not is_comment and width >= fewest and filled <= most:
            kind = ROW
        else:
            kind = COMMENT if data[start] == ord("#") else BAD_ROW

        if kind >= 0:
            row = np.uint64(count)
            records[row, KIND], records[row, LINE], records[row, START], records[row, END] = kind, line, start, end
            records[row, AFTER_BREAK], records[row, IS_GLUED], records[row, WIDTH] = is_after_break, False, width
            if kind <= BAD_ROW:
                for place in range(len(wanted)):
                    column = wanted[place]
                    is_there = kind == ROW and column >= 0
                    cells[np.uint64(rows), place, 0] = cuts[np.uint64(column)] + 1 if is_there else 0
                    cells[np.uint64(rows), place, 1] = cuts[np.uint64(column + 1)] if is_there else 0
                last_row, is_after_break, rows = count, False, rows + 1
            count += 1
        start, line = end + 1, line + lines
    return count, rows, start
