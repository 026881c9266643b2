"""Reading users' tables: CSV, TSV, xlsx and Parquet, plain or compressed."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from typing import NamedTuple

from depstore._checks import checked_path
from depstore._tables import numerals
from depstore._tables.cells import as_text, from_text_file, is_blank, is_number, plain, unguard
from depstore._tables.files import FilePath
from depstore._tables.header import Header, Sample, Wanted, find_header
from depstore._tables.opening import Records, TablePath
from depstore.errors import InputError

LARGEST_COUNT = 2**63 - 1


class FileRow(NamedTuple):
    """A row as the file has it. Cells are text in CSV and TSV, and keep their types in xlsx and Parquet."""

    line: int
    cells: Sequence[object]


class TableFile:
    """An open table. Iterating, once, gives the rows below the header that are not blank."""

    def __init__(self, source: TablePath, header: Header, sample: Sample, records: Records) -> None:
        self.source = source
        self.reading, self.header_line, self.header, self.positions = header
        self._records = records
        self._kind = source.kind
        self._decimal_marks = {
            column: numerals.decimal_mark(cells[at] for _, cells in sample if at < len(cells))
            for column, at in self.positions.items()
        }

    def __iter__(self) -> Iterator[FileRow]:
        width = len(self.header)
        for line, cells in self._records:
            if not is_blank(cells):
                yield FileRow(line, cells if len(cells) == width else self._fitted(line, cells))

    def text(self, row: FileRow, column: str) -> str:
        """A cell without its padding or formula guard; empty if it is blank or the file lacks the column."""
        position = self.positions.get(column)
        if position is None:
            return ""
        cell = row.cells[position]
        if type(cell) is not str:
            return as_text(cell)
        if self._kind == "text":
            return unguard(cell.strip()) if "'" in cell else cell.strip()
        return cell if self._kind == "parquet" else cell.strip()

    def values(self, cells: Sequence[object]) -> Sequence[object]:
        """A row's cells, to pass on in a result or to a file of another format."""
        return [from_text_file(as_text(cell)) for cell in cells] if self._kind == "text" else cells

    def word(self, row: FileRow, column: str) -> str:
        """The text of a cell that must not be blank, as some are in a row of totals."""
        if text := self.text(row, column):
            return text
        raise self.error(row, f"the {column} is blank", "Fill it in, or delete the row.")

    def number(self, row: FileRow, column: str) -> float:
        """A finite number, such as a rating."""
        text = self.text(row, column)
        usual_mark = "." if "." in text else "," if self.reading == ";" else None
        value = float(self._decimal(row, column, usual_mark))
        if math.isinf(value):
            raise self.error(row, f"the {column} {text[:40]!r} is too large", "Correct it.")
        return value

    def whole_number(self, row: FileRow, column: str) -> int:
        """A count: a whole number, zero or more."""
        text = self.text(row, column)
        if text.isdecimal() and len(text) < 19:
            return int(text)
        value = self._decimal(row, column, "." if self.reading == "," and "," in text else None)
        if not 0 <= value <= LARGEST_COUNT or value != int(value):
            cause = f"the {column} {text[:40]!r} is not a whole number from 0 to {LARGEST_COUNT:,}"
            raise self.error(row, cause, "Write it in digits alone, such as 1234.")
        return int(value)

    def error(self, row: FileRow, cause: str, remedy: str) -> InputError:
        """An error that names this file and the row's line, for the caller to raise."""
        return InputError(self.source.path, row.line, cause, remedy)

    def _decimal(self, row: FileRow, column: str, usual_mark: str | None) -> Decimal:
        text = self.word(row, column)
        values = numerals.values(text)
        if not values:
            raise self.error(row, f"the {column} {text[:40]!r} is not a number", "Correct it, or delete the row.")
        if len(set(values.values())) == 1:
            return values.popitem()[1]
        stored_as_number = is_number(plain(row.cells[self.positions[column]]))
        mark = "." if stored_as_number else self._decimal_marks[column] or usual_mark
        if mark is None:
            cause = f"the {column} {text!r} could mean {' or '.join(map(str, sorted(values.values())))}"
            raise self.error(row, cause, "Save the column without thousands separators, and with a point for decimals.")
        return values[mark]

    def _fitted(self, line: int, cells: Sequence[object]) -> Sequence[object]:
        """A row may lack unnamed columns at the end, or have extra cells that are empty. Sheets have no row ends."""
        width = len(self.header)
        if self._kind != "text":
            return [*cells, *[None] * (width - len(cells))]
        if is_blank(cells[width:]) and is_blank(self.header[len(cells) :]):
            return [*cells[:width], *[""] * (width - len(cells))]
        found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        cause = f"the row has {found}, but the table has {width} columns"
        remedy = f"Give it one cell for each column, and put quotation marks around any that holds {self.reading!r}."
        raise InputError(self.source.path, line, cause, remedy)


@contextmanager
def open_table(
    path: FilePath,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Collection[str] = (),
    encoding: str | None = None,
    headerless: Sequence[str] = (),
) -> Iterator[TableFile]:
    """Open a table, to read it row by row.

    `columns` gives each column of interest the headings that it may have, the preferred first; its own name also
    serves. The header is the first row with all the `required` columns, and at least one. If there is none, the file
    is taken to hold the `headerless` columns in that order. Text is UTF-8 unless `encoding` names another.
    """
    source = TablePath(str(checked_path("the table", path)), "utf-8" if encoding is None else encoding)
    with ExitStack() as stack:
        yield TableFile(
            source, *find_header(source.path, source.readings(stack), Wanted(columns, required, headerless))
        )
