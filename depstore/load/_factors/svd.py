"""A truncated SVD of sparse rows, whose every bit is the same on any number of threads."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from depstore._arrays import Array, kernel
from depstore._ids import DIMENSIONS
from depstore._parallel import in_threads

_ROWS_A_DIMENSION = 5
_SPARE_DIMENSIONS = 16
_ITERATIONS = 2
_ROUNDING = 1e-4
"""The rows have length 1, so anything shorter than this is an error of rounding."""
_STRIP = 48
"""A thread multiplies so many dimensions at a time, which stay in the CPU's cache."""
_BLAS = threading.Lock()


class SparseRows(NamedTuple):
    """Row i has `values[bounds[i] : bounds[i + 1]]`, in the `columns` at the same places."""

    bounds: Array
    columns: Array
    values: Array

    @classmethod
    def stacked(cls, parts: Iterable["SparseRows"], most_cells: int) -> "SparseRows":
        bounds, size = [np.zeros(1, np.int64)], 0
        columns, values = np.empty(most_cells, np.uint16), np.empty(most_cells, np.float32)  # untouched pages are free
        for part in parts:
            bounds.append(size + part.bounds[1:])
            cells = slice(size, size + len(part.values))
            columns[cells], values[cells], size = part.columns, part.values, cells.stop
        return cls(np.concatenate(bounds), columns[:size], values[:size])

    def times(self, dense: Array) -> Array:
        product = np.zeros((len(self.bounds) - 1, dense.shape[1]), np.float32)
        _add_product(*self, dense, product)
        return product

    def add_transposed_times(self, dense: Array, sums: Array) -> None:
        _add_transposed_product(*self, dense, sums)


class Basis(NamedTuple):
    axes: Array
    """The right singular vectors, as columns, filled up with zeros."""
    centre: Array

    def project(self, rows: SparseRows) -> Array:
        """The rows' coordinates. An empty row has zeros."""
        coordinates: Array = rows.times(self.axes) - self.centre
        coordinates[(np.diff(rows.bounds) == 0) | (lengths_of(coordinates) < _ROUNDING)] = 0
        return coordinates


def fit_basis(rows: SparseRows, width: int, threads: int) -> Basis:
    """By subspace iteration from a random start (Halko, Martinsson and Tropp 2011), on the rows less their mean.

    The rows have length 1 at most, and `width` columns. Empty ones are left out.
    """
    rows = rows._replace(bounds=np.unique(rows.bounds))
    height = len(rows.bounds) - 1
    if not height:
        return Basis(np.zeros((width, DIMENSIONS), np.float32), np.zeros(DIMENSIONS, np.float32))
    dimensions = min(max(height // _ROWS_A_DIMENSION, 2), DIMENSIONS)

    def in_strips(function: Callable[[Array], Array], dense: Array) -> Array:
        strips = np.split(dense.astype(np.float32), range(_STRIP, dense.shape[1], _STRIP), axis=1)
        return np.hstack(list(in_threads(function, map(np.ascontiguousarray, strips), threads)))

    def to_columns(left: Array) -> Array:
        right = np.zeros((width, left.shape[1]), np.float32)
        rows.add_transposed_times(left, right)
        return right

    # Against columns that sum to 0, the rows act as if they were centred.
    left = np.random.default_rng(0).standard_normal((height, dimensions + _SPARE_DIMENSIONS))
    for _ in range(_ITERATIONS):
        left = _centred(in_strips(lambda strip: rows.times(to_columns(strip)), _centred(left)).astype(np.float64))
        with _one_blas_thread():
            left = left @ _normalizer(left)
    right, mean = in_strips(to_columns, _centred(left)), to_columns(np.full((height, 1), 1 / height, np.float32))
    with _one_blas_thread():
        rotation = _normalizer(right)[:, :dimensions]
        left = left @ rotation
        rotation *= np.sign(left[np.abs(left).argmax(axis=0), np.arange(left.shape[1])])  # each largest value positive
        axes = right @ np.pad(rotation, ((0, 0), (0, DIMENSIONS - left.shape[1])))
        return Basis(axes, mean[:, 0] @ axes)


def lengths_of(vectors: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


def at_unit_length(vectors: Array) -> Array:
    """Zeros stay zeros."""
    scaled: Array = vectors / np.maximum(lengths_of(vectors), np.finfo(np.float32).tiny)[:, None]
    return scaled


def _centred(columns: Array) -> Array:
    centred: Array = columns - columns.mean(axis=0)
    return centred


def _normalizer(columns: Array) -> Array:
    """What turns the columns into orthonormal ones, the strongest first. It drops the directions that they lack."""
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = np.flatnonzero(values > max(values.max(initial=0) * _ROUNDING**2, _ROUNDING))[::-1]
    normalizer: Array = vectors[:, kept] / np.sqrt(values[kept])
    return normalizer


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def fitting() -> Iterator[None]:
    """Around all the threads that call `fit_basis`. BLAS rounds differently on different numbers of threads.

    OpenBLAS has one limit for the whole process, hence the lock, and threadpoolctl may let only one thread set it.
    """
    with _BLAS, _one_blas_thread():
        yield


def _one_blas_thread() -> AbstractContextManager[object]:
    """Other libraries have a limit for each thread."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


@kernel
def _add_product(bounds: Array, columns: Array, values: Array, dense: Array, sums: Array) -> None:
    for row in range(len(bounds) - 1):
        cell, end = bounds[row], bounds[row + 1]
        while cell + 4 <= end:  # four at a time, which spares three loads and stores of the sum
            a, b, c, d = columns[cell], columns[cell + 1], columns[cell + 2], columns[cell + 3]
            p, q, r, s = values[cell], values[cell + 1], values[cell + 2], values[cell + 3]
            for k in range(dense.shape[1]):
                sums[row, k] += (p * dense[a, k] + q * dense[b, k]) + (r * dense[c, k] + s * dense[d, k])
            cell += 4
        for rest in range(cell, end):
            column, value = columns[rest], values[rest]
            for k in range(dense.shape[1]):
                sums[row, k] += value * dense[column, k]


@kernel
def _add_transposed_product(bounds: Array, columns: Array, values: Array, dense: Array, sums: Array) -> None:
    for row in range(len(bounds) - 1):
        for cell in range(bounds[row], bounds[row + 1]):
            column, value = columns[cell], values[cell]
            for k in range(dense.shape[1]):
                sums[column, k] += value * dense[row, k]
