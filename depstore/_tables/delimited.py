"""Splitting CSV and TSV files into records."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, tee
from typing import IO

from depstore.errors import InputError

DELIMITERS = ("\t", ",", ";", "|")
LONGEST_LINE = 1_000_000
MOST_LINES_IN_A_TSV_ROW = 100
BOM = "\ufeff"
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*[\r\n]*', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)" *')
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding with --encoding (encoding= in Python): "
    "Excel writes cp1252 for 'CSV' in Western Europe and the Americas, and utf-16 for 'Unicode text'."
)


class BadQuotes(InputError):
    """A quoted cell does not end as it should, at least with this delimiter."""


def lines(file: IO[str], source: str) -> Iterator[str]:
    """A file's lines with their endings, in bounded memory."""
    number = 0
    try:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
            if "\0" in line:
                raise InputError(
                    source, number, "it holds NUL bytes, as UTF-16 and binary files do", _NAME_THE_ENCODING
                )
            if len(line) > LONGEST_LINE:
                cause = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
                raise InputError(source, number, cause, "Check that the file is a table with one row on each line.")
            yield line
    except UnicodeDecodeError as error:
        number += 1 + error.object.count(b"\n", 0, error.start)
        found = (
            "it is UTF-16" if error.object[:2] in (b"\xff\xfe", b"\xfe\xff") else f"byte {error.object[error.start]:#x}"
        )
        cause = f"the text is not {error.encoding.upper()} ({found})"
        raise InputError(source, number, cause, _NAME_THE_ENCODING) from error
    except UnicodeError as error:
        raise InputError(source, number + 1, f"the text cannot be decoded ({error})", _NAME_THE_ENCODING) from error


def splittings(text: Iterator[str], source: str, likeliest: str) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """The records, each with the number of its first line, under every delimiter that the file might have."""
    first = next(text, "").removeprefix(BOM)
    delimiters = list(dict.fromkeys([likeliest, *DELIMITERS]))
    if declared := _DECLARATION.fullmatch(first):
        delimiters, first = [declared[1]], "\n"
    copies = tee(chain([first], text), len(delimiters))
    return {
        delimiter: _tsv_records(copy) if delimiter == "\t" else _csv_records(copy, delimiter, source)
        for delimiter, copy in zip(delimiters, copies, strict=True)
    }


def _csv_records(text: Iterator[str], delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        cause = f"a cell is too long, or opens a quotation mark and does not end with one ({error})"
        remedy = 'Put the whole cell in quotation marks and double those inside it: "a ""big"" dog".'
        raise BadQuotes(source, number, cause, remedy) from error


def _tsv_records(text: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote TSV cells and scripts do not, so a quotation mark is text unless it encloses a cell."""
    number, width = 1, 0
    while line := next(text, ""):
        cells, length = line.rstrip("\r\n").split("\t"), 1
        if '"' in line:
            left_open = any(cell.startswith('"') and not _QUOTED.fullmatch(cell) for cell in cells)
            cells = [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell for cell in cells]
            if left_open:
                text, ahead = tee(text)
                cells, length = _row_with_breaks(line, ahead, width) or (cells, 1)
                del ahead  # or it would hold on to every later line
                for _ in range(length - 1):
                    next(text)
        yield number, cells
        number += length
        if len(cells) > width:
            width = len(cells)


def _row_with_breaks(line: str, ahead: Iterator[str], width: int) -> tuple[list[str], int] | None:
    """A row whose quoted cells hold tabs or newlines, and its count of lines. Lines that are rows are never joined."""
    text, copy = tee(chain([line], islice(ahead, MOST_LINES_IN_A_TSV_ROW - 1)))
    reader = csv.reader(text, delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    whole_rows = sum(part.count("\t") + 1 == width for part in islice(copy, reader.line_num))
    fits = len(cells) == width or not any("\t" in cell for cell in cells)
    return (cells, reader.line_num) if fits and whole_rows < min(2, reader.line_num) else None
