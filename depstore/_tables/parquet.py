"""Parquet files, through pyarrow."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import IO, Any

from depstore._tables.cells import as_text, distinct, plain
from depstore.errors import UsageError, needs_extra

ROWS_IN_A_GROUP = 200_000


def write(path: Path, columns: Sequence[str], rows: Iterator[Sequence[object]]) -> None:
    """The first group of rows decides the columns' types; a column that is blank throughout it holds text."""
    arrow, parquet = libraries()
    names = distinct(columns)

    def next_group() -> Any:
        group = list(islice(rows, ROWS_IN_A_GROUP))
        return arrow.table({name: [_value(row[at]) for row in group] for at, name in enumerate(names)})

    try:
        group = next_group()
        schema = arrow.schema(
            [column.with_type(arrow.string()) if column.type == arrow.null() else column for column in group.schema]
        )
        with parquet.ParquetWriter(path, schema, compression="zstd") as writer:
            while group.num_rows:
                writer.write_table(group.cast(schema))
                group = next_group()
    except (arrow.ArrowException, OverflowError) as error:
        raise UsageError(
            f"Cannot write {path.name}: a Parquet column holds values of one type ({error}). Write CSV or TSV instead."
        ) from error


def records(file: IO[bytes]) -> Iterator[tuple[int, Sequence[object]]]:
    """The column names as row 0, then the rows."""
    _, parquet = libraries()
    table = parquet.ParquetFile(file)
    yield 0, table.schema_arrow.names
    done = 0
    for batch in table.iter_batches():
        yield from enumerate(zip(*(column.to_pylist() for column in batch.columns), strict=True), done + 1)
        done += batch.num_rows


def _value(cell: object) -> object:
    if isinstance(cell, dict):  # as JSON, since a struct needs the same keys in every row
        return as_text(cell)
    return cell if type(cell) in (str, int) else plain(cell)


def libraries() -> tuple[Any, Any]:
    with needs_extra("parquet", "A Parquet file"):
        return import_module("pyarrow"), import_module("pyarrow.parquet")
