"""Finding the header, and with it the delimiter or the sheet, among a file's first rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from depstore._tables.cells import as_text, is_blank
from depstore._tables.delimited import BadQuotes
from depstore._tables.opening import Records
from depstore._words import fold
from depstore.errors import InputError

ROWS_SEARCHED = 200
Sample = list[tuple[int, Sequence[object]]]


class Header(NamedTuple):
    reading: str  # the delimiter or the sheet
    line: int | None  # None if the file has no header row
    names: list[str]
    positions: dict[str, int]


class Wanted(NamedTuple):
    """The columns that a caller looks for; `open_table` describes the fields."""

    columns: Mapping[str, Sequence[str]]
    required: Collection[str]
    headerless: Sequence[str]

    def positions(self, cells: Sequence[object]) -> dict[str, int]:
        keys = [_key(cell) for cell in cells]
        found = {}
        for column, aliases in self.columns.items():
            if present := [key for key in map(_key, [*aliases, column]) if key in keys]:
                found[column] = keys.index(present[0])
        return found


def find_header(source: str, readings: Mapping[str, Records], wanted: Wanted) -> tuple[Header, Sample, Records]:
    """The header, the first rows below it, and all the rows below it."""
    samples: dict[str, Sample] = {name: [] for name in readings}
    faults: dict[str, InputError] = {}
    for name, records in readings.items():
        try:
            samples[name].extend(record for record in islice(records, ROWS_SEARCHED) if not is_blank(record[1]))
        except BadQuotes as fault:
            faults[name] = InputError(*fault.args)  # its traceback would keep every later line in memory

    headers = [header for name, sample in samples.items() if (header := _named(name, sample, wanted))]
    headers = headers or [header for name, sample in samples.items() if (header := _unnamed(name, sample, wanted))]
    if not headers:
        raise faults.get(next(iter(readings), "")) or _not_found(source, samples, wanted)
    header = max(headers, key=lambda header: (len(header.positions), header.reading not in faults))
    if header.reading in faults:
        raise faults[header.reading]
    _refuse_repeats(source, header)
    sample = samples[header.reading]
    below = _uncommented(sample) if header.line is None else [row for row in sample if row[0] > header.line]
    return header, below, chain(below, readings[header.reading])


def _named(reading: str, sample: Sample, wanted: Wanted) -> Header | None:
    """The first row that names the columns. Titles and data can hold a column's name too, but titles are narrower."""
    header, widest_above = None, 0
    for line, cells in sample:
        positions, width = wanted.positions(cells), _filled(cells)
        if positions and all(column in positions for column in wanted.required):
            if header:
                is_header = width > widest_above and len(positions) >= len(header.positions)
            else:
                is_header = width > widest_above or len(positions) > 1 or widest_above == 1
            if is_header:
                header = Header(reading, line, [as_text(cell) for cell in cells], positions)
        widest_above = max(widest_above, width)
    return header


def _unnamed(reading: str, sample: Sample, wanted: Wanted) -> Header | None:
    for _, cells in _uncommented(sample)[:1]:
        names = list(wanted.headerless[: len(cells)])
        is_data = len(wanted.positions(cells)) < _filled(cells)
        if names and is_data and set(wanted.required) <= set(names) and is_blank(cells[len(names) :]):
            return Header(reading, None, names, {name: position for position, name in enumerate(names)})
    return None


def _uncommented(sample: Sample) -> Sample:
    return list(dropwhile(lambda row: _filled(row[1]) == 1 and as_text(row[1][0]).startswith("#"), sample))


def _refuse_repeats(source: str, header: Header) -> None:
    keys = [_key(name) for name in header.names]
    for position in header.positions.values():
        if keys.count(keys[position]) > 1:
            cause = f"more than one column is named {header.names[position].strip()!r}"
            raise InputError(source, header.line, cause, "Rename those that should not be read.")


def _not_found(source: str, samples: Mapping[str, Sample], wanted: Wanted) -> InputError:
    rows = [row for sample in samples.values() for row in sample]
    if not rows:
        return InputError(source, None, "it is empty", f"Name a file with a table in its first {ROWS_SEARCHED} rows.")
    line, cells = max(rows, key=lambda row: (len(wanted.positions(row[1])), len(row[1]), -row[0]))
    missing = [column for column in wanted.required or wanted.columns if column not in wanted.positions(cells)]
    spellings = "; ".join(" or ".join(dict.fromkeys([*wanted.columns[column], column])) for column in missing)
    found = ", ".join(repr(as_text(cell)[:40]) for cell in cells[:20])
    remedy = f"Name {'these columns' if wanted.required else 'one or more of these columns'} in a header: {spellings}."
    if wanted.headerless:
        remedy += f" A file with no header must hold, in this order: {', '.join(wanted.headerless)}."
    return InputError(source, line, f"there is no column for {', '.join(missing)} among {found}", remedy)


def _filled(cells: Sequence[object]) -> int:
    return sum(not is_blank([cell]) for cell in cells)


def _key(name: object) -> str:
    """`Word 1`, `word_1` and `# WORD1 ` are one name."""
    return re.sub(r"[\W_]+", "", fold(as_text(name)))
