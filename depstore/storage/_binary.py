"""Moving numpy arrays in and out of PostgreSQL in its binary formats."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
import psycopg
from numpy.typing import DTypeLike
from psycopg.abc import Buffer, Params
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format

from depstore._arrays import Array, Ragged, bounds_of, copy_slices
from depstore.storage._database import Connection

COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
COPY_TRAILER = b"\xff\xff"
_TYPES = {"i2": "int2", "i4": "int4", "i8": "int8", "f8": "float8"}
_ELEMENTS = {psycopg.postgres.types[name].oid: np.dtype(code) for code, name in _TYPES.items()}
_ARRAY_HEADER = struct.Struct(">5i")  # dimensions, has nulls, element type, length, lower bound


def _element_type(values: Array) -> Any:
    return psycopg.postgres.types[_TYPES[values.dtype.str[1:]]]


def _cell(dtype: np.dtype[Any]) -> np.dtype[np.void]:
    return np.dtype([("size", ">i4"), ("value", dtype.newbyteorder(">"))])


def _cells(values: Array) -> Array:
    cells = np.empty(len(values), _cell(values.dtype))
    cells["size"], cells["value"] = values.itemsize, values
    return cells.view(np.uint8)


class _ArrayDumper(Dumper):
    format = Format.BINARY

    def get_key(self, obj: Any, format: Any) -> Any:
        return (np.ndarray, obj.dtype.type)

    def upgrade(self, obj: Any, format: Any) -> "_ArrayDumper":
        dumper = _ArrayDumper(np.ndarray)
        dumper.oid = _element_type(obj).array_oid
        return dumper

    def dump(self, obj: Any) -> bytes:
        return _ARRAY_HEADER.pack(1, 0, _element_type(obj).oid, len(obj), 1) + _cells(obj).data


class _ArrayLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> Array:
        return array_elements(memoryview(data)[_ARRAY_HEADER.size :], _ELEMENTS[struct.unpack_from(">i", data, 8)[0]])


def fetch_arrays(
    connection: Connection, statement: bytes, parameters: Params, *, prepare: bool | None = False
) -> list[tuple[Any, ...]]:
    """Run a query whose parameters and results may be numpy arrays of one dimension."""
    cursor = connection.cursor(binary=True)
    cursor.adapters.register_dumper(np.ndarray, _ArrayDumper)
    for name in _TYPES.values():
        cursor.adapters.register_loader(psycopg.postgres.types[name].array_oid, _ArrayLoader)
    return cursor.execute(statement, parameters, prepare=prepare).fetchall()


def whole_numbers(column: Array | None) -> Array:
    """What `array_agg` gave, which for no rows is NULL."""
    return np.asarray(() if column is None else column, np.int64)


def array_elements(data: Buffer, dtype: DTypeLike) -> Array:
    """The elements of arrays as `array_send` writes them, after their headers."""
    return np.frombuffer(data, _cell(np.dtype(dtype)))["value"].astype(dtype)


def copy_rows(numbers: Sequence[Array], lists: Sequence[Ragged] = ()) -> Array:
    """Rows for binary COPY: first the columns of numbers, then those of lists. An empty list is NULL.

    Lists of bytes or records go in as they are, as text or bytea. Lists of numbers become arrays.
    """
    count = len(numbers[0])
    layout = [("columns", ">i2"), *((f"c{index}", _cell(column.dtype)) for index, column in enumerate(numbers))]
    fixed = np.empty(count, layout)
    fixed["columns"] = len(numbers) + len(lists)
    for index, column in enumerate(numbers):
        fixed[f"c{index}"]["size"], fixed[f"c{index}"]["value"] = column.itemsize, column

    pieces = [(fixed.view(np.uint8), np.full(count, fixed.itemsize))]
    for bounds, values in lists:
        lengths, values = np.diff(bounds), values[bounds[0] : bounds[-1]]
        if values.dtype.kind in "uV":
            body = [(values.view(np.uint8), lengths * values.itemsize)]
        else:
            headers = np.tile(
                np.array([1, 0, _element_type(values).oid, 0, 1], ">i4"), (int(np.count_nonzero(lengths)), 1)
            )
            headers[:, 3] = lengths[lengths > 0]
            body = [(headers.ravel().view(np.uint8), np.where(lengths > 0, _ARRAY_HEADER.size, 0))]
            body.append((_cells(values), lengths * (4 + values.itemsize)))
        sizes = np.where(lengths > 0, sum(size for _, size in body), -1).astype(">i4")
        pieces += [(sizes.view(np.uint8), np.full(count, 4)), *body]
    if not lists:
        return pieces[0][0]

    places = bounds_of(np.asarray(sum(size for _, size in pieces)))
    rows = np.empty(places[-1], np.uint8)
    for data, sizes in pieces:
        copy_slices(data, bounds_of(sizes)[:-1], rows, places[:-1], sizes)
        places[:-1] += sizes
    return rows
