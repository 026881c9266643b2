"""Giving a user's table back with our columns on its right."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from depstore._tables import numerals, xlsx
from depstore._tables.cells import distinct, is_blank
from depstore._tables.files import FilePath, extension, open_file, replacing
from depstore._tables.reading import TableFile
from depstore._tables.writing import field, file_format, write_rows
from depstore.errors import UsageError

Values = Mapping[int, Sequence[object]]


def append_columns(table: TableFile, target: FilePath, names: Sequence[str], values: Values) -> None:
    """Copy the file behind `table` to `target`, adding columns. `values` gives the new cells by the rows' `line`.

    In the same format, all else stays as it is. In another, the header and the rows below it are converted.
    A new column whose name is taken gets a number: `count_2`.
    """
    source, destination = Path(table.source.path), Path(target).expanduser()
    if not source.is_file():
        raise UsageError(f"Cannot add columns to {source}, which can be read only once. Save it as a file first.")
    if destination.exists() and destination.samefile(source):
        raise UsageError(f"Writing {target} would replace the table that is being read. Name another file.")
    names = distinct([*(name.strip() for name in table.header), *names])[len(table.header) :]
    added = {**values} if table.header_line is None else {table.header_line: names, **values}
    with ExitStack() as stack:
        if table.source.kind == "text" and extension(target) == extension(source):
            _append_to_text(table, target, added, len(names), stack)
        elif table.source.kind == file_format(target) == "xlsx":
            with replacing(target) as draft:
                xlsx.append(table.source.seekable(stack), draft, table.reading, table.header_line, added)
        else:
            _convert(table, target, names, values, stack)


def _append_to_text(table: TableFile, target: FilePath, added: Values, count: int, stack: ExitStack) -> None:
    """Extend the file's own lines, so that its quoting, line endings and encoding stay."""
    lines = list(table.source.lines(stack))
    records = list(table.source.readings(stack)[table.reading])
    ends = [line - 1 for line, _ in records[1:]] + [len(lines)]
    rows = [
        (line, end, cells) for (line, cells), end in zip(records, ends, strict=True) if line >= min(added, default=1)
    ]
    width = max((len(cells) for _, _, cells in rows), default=0)
    shown_mark = numerals.decimal_mark(cell for _, _, cells in rows for cell in cells)
    mark = "." if table.reading == "," else shown_mark or ("," if table.reading == ";" else ".")
    for line, end, cells in rows:
        if line in added or len(cells) > 1:
            text = lines[end - 1].rstrip("\r\n")
            new = [field(cell, table.reading, mark) for cell in added.get(line, [None] * count)]
            lines[end - 1] = (
                table.reading.join([text, *[""] * (width - len(cells)), *new]) + lines[end - 1][len(text) :]
            )
    encoding = table.source.encoding
    try:
        with replacing(target) as draft, open_file(draft, "wt", encoding=encoding, newline="") as file:
            file.writelines(lines)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise UsageError(f"Cannot write {target}: {encoding} has no {character!r}. Write .xlsx instead.") from error


def _convert(table: TableFile, target: FilePath, names: Sequence[str], values: Values, stack: ExitStack) -> None:
    first = min(values, default=1) if table.header_line is None else table.header_line + 1
    records = [record for record in table.source.readings(stack)[table.reading] if record[0] >= first]
    while records and is_blank(records[-1][1]):
        records.pop()
    width = max([len(table.header), *(len(cells) for _, cells in records)])

    def rows() -> Iterator[list[object]]:
        for line, cells in records:
            own = [None if cell == "" else cell for cell in table.values(cells)]
            yield [*own, *[None] * (width - len(cells)), *values.get(line, [None] * len(names))]

    write_rows(target, [*table.header, *[""] * (width - len(table.header)), *names], [rows()])
