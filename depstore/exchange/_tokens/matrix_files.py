"""Tokens and their rows in a .npz or a Parquet file, written as they come."""

import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, groupby, islice
from operator import itemgetter
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._tables.files import FilePath, replacing
from depstore._tables.parquet import ROWS_IN_A_GROUP, libraries
from depstore._tables.writing import text_lines
from depstore._words import SPACES
from depstore.exchange._tokens.matrices import Layouts
from depstore.exchange._tokens.results import TokenColumns, TokenRow

_COPIED_AT_ONCE = 1 << 20
_ROW = TokenRow._fields.index("row")
_FIELDS = TokenRow._fields[:_ROW] + TokenRow._fields[_ROW + 1 :]
"""A file has one matrix, whose rows are those of the table."""


class Rows(NamedTuple):
    tokens: TokenColumns
    matrix: Any

    def records(self) -> Iterator[tuple[Any, ...]]:
        return (token[:_ROW] + token[_ROW + 1 :] for token in self.tokens.rows(np.zeros(len(SPACES), np.int64)))


def write_npz(path: FilePath, batches: Iterable[Rows], layouts: Layouts, dimensions: int | None) -> None:
    """`vectors`, or else what `scipy.sparse.save_npz` writes, with the spaces' columns side by side.

    An array's header holds its length, so the arrays wait in scratch files until the last batch.
    """
    widths, first_columns = np.zeros(len(SPACES), np.int64), np.zeros(len(SPACES), np.int32)
    widths[list(layouts)] = [layout.width for layout in layouts.values()]
    first_columns[:] = bounds_of(widths)[:-1]
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive, ExitStack() as stack:
        data, indices, ends, table = (stack.enter_context(TemporaryFile(dir=draft.parent)) for _ in range(4))
        rows = cells = 0

        def spooled(batch: Rows) -> Iterator[tuple[Any, ...]]:
            nonlocal rows, cells
            matrix = batch.matrix
            if dimensions:
                data.write(matrix)
            else:
                data.write(matrix.data)
                shifts = np.repeat(first_columns[batch.tokens.spaces], np.diff(matrix.indptr))
                indices.write((matrix.indices + shifts).astype(np.int32, copy=False))
                ends.write(matrix.indptr[1:].astype(np.int64) + cells)
                cells += matrix.nnz
            rows += matrix.shape[0]
            return batch.records()

        ends.write(np.zeros(1, np.int64).data)
        table.writelines(map(str.encode, text_lines(_FIELDS, chain.from_iterable(map(spooled, batches)), "json")))
        _add(archive, "tokens.json", table)
        if dimensions:
            _add(archive, "vectors.npy", data, np.float32, (rows, dimensions))
            return
        _add(archive, "data.npy", data, np.float64, (cells,))
        _add(archive, "indices.npy", indices, np.int32, (cells,))
        _add(archive, "indptr.npy", ends, np.int64, (rows + 1,))
        small: dict[str, Any] = {"shape": (rows, widths.sum()), "format": b"csr", "_is_array": True}
        for name, value in (small | {"space_bounds": bounds_of(widths)}).items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, value)
        archive.compression, archive.compresslevel = zipfile.ZIP_DEFLATED, 1
        with archive.open("columns.txt", "w", force_zip64=True) as member:
            for _, lines in _column_lines(layouts):
                member.write(lines.encode())


def _add(archive: zipfile.ZipFile, name: str, file: IO[bytes], dtype: Any = None, shape: tuple[int, ...] = ()) -> None:
    """Move a scratch file into the archive: as an array, if it has a type."""
    with archive.open(name, "w", force_zip64=True) as member, file:
        if dtype:
            header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(member, header)
        file.seek(0)
        shutil.copyfileobj(file, member, _COPIED_AT_ONCE)


def write_parquet(path: FilePath, batches: Iterable[Rows], layouts: Layouts, dimensions: int | None) -> None:
    """A row has its `vector`, or else its `columns` and `weights`. NAME.columns.parquet then names those columns."""
    arrow, parquet = libraries()
    kinds = dict.fromkeys(("line", "sentence", "token", "sense"), arrow.int64()) | dict.fromkeys(
        ("known", "heard"), arrow.bool_()
    )
    fields = [(name, kinds.get(name, arrow.string())) for name in _FIELDS]
    if dimensions:
        fields.append(("vector", arrow.list_(arrow.float32(), dimensions)))
    else:
        fields += [("columns", arrow.list_(arrow.int32())), ("weights", arrow.list_(arrow.float64()))]
    schema = arrow.schema(fields)

    def lists(matrix: Any) -> list[Array]:
        if dimensions:
            return [arrow.FixedSizeListArray.from_arrays(matrix.ravel(), dimensions)]
        return [arrow.ListArray.from_arrays(matrix.indptr, values) for values in (matrix.indices, matrix.data)]

    with replacing(path) as draft:
        with parquet.ParquetWriter(draft, schema, use_dictionary=list(_FIELDS)) as writer:
            for batch in batches:
                writer.write_table(
                    arrow.table([*zip(*batch.records(), strict=True), *lists(batch.matrix)], schema=schema)
                )
        if not dimensions:
            _write_column_table(f"{os.fspath(path)[: -len('.parquet')]}.columns.parquet", layouts)


def _write_column_table(path: str, layouts: Layouts) -> None:
    arrow, parquet = libraries()
    schema = arrow.schema([("space", arrow.string()), ("column", arrow.int32()), ("context", arrow.string())])
    with replacing(path) as draft, parquet.ParquetWriter(draft, schema, compression="zstd") as writer:
        for space, group in groupby(_column_lines(layouts), itemgetter(0)):
            names, first = (name for _, lines in group for name in lines.split("\n")[:-1]), 0
            while some := list(islice(names, ROWS_IN_A_GROUP)):
                writer.write_table(
                    arrow.table([[space] * len(some), first + np.arange(len(some)), some], schema=schema)
                )
                first += len(some)


def _column_lines(layouts: Layouts) -> Iterator[tuple[str, str]]:
    """Some columns at a time: their space, and a line for each."""
    for space, layout in layouts.items():
        if layout.names is not None:
            for lines in layout.names.lines():
                yield SPACES[space], lines
