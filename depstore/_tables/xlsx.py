"""Excel workbooks, through openpyxl."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from copy import copy
from datetime import date, time
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from depstore._tables.cells import Numeral, as_text, plain
from depstore.errors import UsageError, needs_extra

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_TEXT = 32_767
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    openpyxl = _openpyxl()
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("depstore")
    sheet.freeze_panes = "A2"
    with closing(sheet):
        for line, row in enumerate(chain([columns], rows), 1):
            if line > MOST_ROWS or len(row) > MOST_COLUMNS:
                raise _cannot_hold(f"more than {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns")
            sheet.append([_fill(openpyxl.cell.WriteOnlyCell(sheet), value, line) for value in row])
    book.save(path)


def sheets(file: IO[bytes]) -> dict[str, Iterator[tuple[int, Sequence[object]]]]:
    """The numbered rows of each visible sheet, the one left open first. A formula gives its saved result."""
    book = _load(file, read_only=True, data_only=True)
    found: dict[str, Iterator[tuple[int, Sequence[object]]]] = {}
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs record too small a size, which would hide rows
            found[sheet.title] = enumerate(sheet.iter_rows(values_only=True), 1)
    return found


def append(
    file: IO[bytes], path: Path, title: str, header_line: int | None, added: Mapping[int, Sequence[object]]
) -> None:
    """Copy a workbook to `path`, with cells added on the right of one sheet's rows."""
    book = _load(file, rich_text=True)
    sheet = book[title]
    used = (at for row in sheet.iter_rows(values_only=True) for at, value in enumerate(row, 1) if value is not None)
    last = max([*used, *(merged.max_col for merged in sheet.merged_cells.ranges)])
    for line, values in added.items():
        if last + len(values) > MOST_COLUMNS:
            raise _cannot_hold(f"more than {MOST_COLUMNS:,} columns")
        for column, value in enumerate(values, last + 1):
            cell = _fill(sheet.cell(line, column), value, line)
            cell.number_format = "General" if isinstance(cell.value, (int, float)) else cell.number_format
            if line == header_line:
                cell.font = copy(sheet.cell(line, last).font)
    book.save(path)


def _fill(cell: Any, content: object, line: int) -> Any:
    value = content.value if isinstance(content, Numeral) else plain(content)
    if _is_native(value):
        cell.value = value
        return cell
    text = as_text(value)
    if len(text) > LONGEST_TEXT:
        raise _cannot_hold(f"the {len(text):,} characters of one cell in row {line} (the limit is {LONGEST_TEXT:,})")
    if control := re.search(_NOT_IN_XML, text):
        raise _cannot_hold(f"the character {control.group()!a} in row {line}")
    cell.value = text
    cell.data_type = "s"  # openpyxl takes `=A1` for a formula and `#N/A` for an error
    if text.startswith(("=", "+", "-", "@", "'")):
        cell.quotePrefix = True  # it stays text when someone edits the cell
    return cell


def _is_native(value: object) -> bool:
    """Whether a sheet has a type for the value: it keeps 15 digits, and has no infinity or time zones."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or (isinstance(value, (date, time)) and getattr(value, "tzinfo", None) is None)


def _cannot_hold(what: str) -> UsageError:
    return UsageError(f"An xlsx sheet cannot hold {what}. Write CSV, TSV or Parquet instead.")


def _load(file: IO[bytes], **options: bool) -> Any:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # remarks on styles and extensions
        return _openpyxl().load_workbook(file, **options)


def _openpyxl() -> Any:
    with needs_extra("xlsx", "An xlsx file"):
        return import_module("openpyxl")
