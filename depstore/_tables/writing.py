"""Writing rows as CSV, TSV, JSON, xlsx or Parquet."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from depstore._checks import checked_name
from depstore._tables import parquet, xlsx
from depstore._tables.cells import Numeral, as_text, distinct, guard, is_number, plain
from depstore._tables.files import FilePath, extension, is_compressed, open_file, replacing
from depstore.errors import UsageError

TEXT_FORMATS = ("csv", "tsv", "json")
FILE_FORMATS = (*TEXT_FORMATS, "xlsx", "parquet")

_HARMLESS = re.compile(r"\w[\w/-]*")
# A spreadsheet may split a .csv file at semicolons or tabs, and would then run the `=1` of an unquoted `a;=1`.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')
_NEEDS_QUOTES_IN_TSV = re.compile(r'\A"|[\t\r\n]|[,;][=+\-@]')


def write_rows(
    path: FilePath, columns: Sequence[str], batches: Iterable[Iterable[Sequence[object]]], format: str | None = None
) -> None:
    """Stream batches of rows to a file, which appears whole or not at all.

    The extension gives the format, unless `format` does. A further .gz, .bz2, .xz or .zst compresses the text formats.
    """
    format = file_format(path, format)
    rows = chain.from_iterable(batches)
    with replacing(path) as draft:
        if format == "xlsx":
            xlsx.write(draft, columns, rows)
        elif format == "parquet":
            parquet.write(draft, columns, rows)
        else:
            with open_file(draft, "wt", encoding="utf-8", newline="") as file:
                file.writelines(text_lines(columns, rows, format))


def file_format(path: FilePath, format: str | None = None) -> str:
    """The format in which `path` would be written. Call it before long work, to refuse a bad name early."""
    checked_name("the file to write", path)
    if format is None:
        format = extension(path)
    if format not in FILE_FORMATS:
        raise UsageError(f"Cannot write {path} as '{format}'. End its name in one of: .{', .'.join(FILE_FORMATS)}.")
    if format not in TEXT_FORMATS and is_compressed(path):
        raise UsageError(f"Cannot write {path}: {format} files are compressed already. End its name in .{format}.")
    return format


def text_lines(columns: Sequence[str], rows: Iterable[Sequence[object]], format: str) -> Iterator[str]:
    if format == "json":
        return _json_lines(distinct(columns), rows)
    delimiter = "," if format == "csv" else "\t"
    return (delimiter.join([field(cell, delimiter) for cell in row]) + "\n" for row in chain([columns], rows))


def field(cell: object, delimiter: str, decimal_mark: str = ".") -> str:
    """A cell as it stands in CSV or TSV: a number bare, text guarded and, where it must be, quoted."""
    if type(cell) is int or (type(cell) is str and _HARMLESS.fullmatch(cell)):
        return str(cell)
    if type(cell) is float and math.isfinite(cell):
        return str(cell).replace(".", decimal_mark)
    value = plain(cell)
    if is_number(value):
        return str(value).replace(".", decimal_mark)
    text = str(value) if isinstance(value, Numeral) else guard(as_text(value))
    needs_quotes = _NEEDS_QUOTES_IN_TSV if delimiter == "\t" else _NEEDS_QUOTES
    return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) or delimiter in text else text


def _json_lines(names: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=lambda moment: moment.isoformat()).encode
    before = "[\n"
    for row in rows:
        yield before + encode({name: _json_value(plain(cell)) for name, cell in zip(names, row, strict=True)})
        before = ",\n"
    yield "[]\n" if before == "[\n" else "\n]\n"


def _json_value(value: object) -> object:
    """JSON has no number for infinity."""
    if isinstance(value, Numeral):
        return value.value
    if isinstance(value, list):
        return [_json_value(item) for item in value]
    return str(value) if isinstance(value, float) and math.isinf(value) else value
