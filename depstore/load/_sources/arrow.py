"""Parquet files and data frames as CSV, through pyarrow."""

import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, BinaryIO

from depstore.errors import needs_extra

PARQUET_MAGIC = b"PAR1"
_ROWS_AT_ONCE = 20_000


class Frame:
    """A data frame of pandas, Polars or Arrow. Unlike the frame itself, it can be hashed and compared."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def as_csv(self) -> Iterator[bytes]:
        table = _library("pyarrow", "A data frame").table(self._frame)
        return _as_csv(table.to_batches(_ROWS_AT_ONCE))


def is_frame(given: object) -> bool:
    return hasattr(given, "__arrow_c_stream__") and hasattr(given, "columns")


def parquet_as_csv(stream: BinaryIO) -> Iterator[bytes]:
    """Parquet is read from its end, so the stream is copied to a file first."""
    parquet = _library("pyarrow.parquet", "A Parquet file")
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield from _as_csv(parquet.ParquetFile(copy).iter_batches(_ROWS_AT_ONCE))


def _as_csv(batches: Iterable[Any]) -> Iterator[bytes]:
    """A column of lists or records is written blank."""
    arrow, csv = import_module("pyarrow"), import_module("pyarrow.csv")
    for number, batch in enumerate(batches):
        columns = [
            arrow.nulls(len(column), arrow.string())
            if arrow.types.is_nested(column.type)
            else column.cast(arrow.string())
            for column in batch.columns
        ]
        text = io.BytesIO()
        csv.write_csv(
            arrow.record_batch(columns, batch.schema.names), text, csv.WriteOptions(include_header=not number)
        )
        yield text.getvalue()


def _library(name: str, purpose: str) -> Any:
    with needs_extra("parquet", purpose):
        return import_module(name)
