"""Writing a matrix in the formats of SciPy, DISSECT and word2vec."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from xopen import xopen

from depstore._checks import checked_choice, checked_name, whole_number
from depstore._tables.files import FilePath, extension, is_compressed, replacing
from depstore.choices import VECTOR_FORMATS
from depstore.errors import UsageError
from depstore.exchange._matrix import Matrix, reduced

_FORMAT_OF = {"npz": "npz", "sm": "dissect", "vec": "word2vec", "txt": "word2vec", "w2v": "word2vec"}
_DEFAULT_DIMENSIONS, _MOST_DIMENSIONS = 300, 10_000
_SPACE = re.compile(r"\s")


def writer(
    path: FilePath, space: str, format: str | None, dimensions: int | None, seed: int
) -> Callable[[Matrix], list[str]]:
    """A function that writes a matrix and names its files. The arguments are checked now, before a matrix is read."""
    checked_name("the file to write", path)
    if format is None and not (format := _FORMAT_OF.get(extension(path))):
        raise UsageError(
            f"Cannot tell a format from the name {path}. End it in .npz, .sm (DISSECT) or .vec (word2vec), "
            "or name the format with --as (format= in Python)."
        )
    if checked_choice("format", format, VECTOR_FORMATS) != "word2vec" and dimensions is not None:
        raise UsageError(f"Only word2vec's vectors are reduced. Leave out the dimensions for {format}.")
    size = _DEFAULT_DIMENSIONS if dimensions is None else whole_number("dimensions", dimensions, 1, _MOST_DIMENSIONS)
    whole_number("seed", seed, 0, (1 << 63) - 1)

    def write(matrix: Matrix) -> list[str]:
        if not matrix.values.nnz:
            raise UsageError(
                f"The corpus has no {space} with a vector and enough contexts. "
                "Choose another space, or a lower --min-contexts."
            )
        if format == "word2vec":
            return write_word2vec(path, matrix, size, seed)
        return write_npz(path, matrix) if format == "npz" else write_dissect(path, matrix)

    return write


def write_npz(path: FilePath, matrix: Matrix) -> list[str]:
    """What `scipy.sparse.save_npz` writes, and the names as lines: an array would pad each to the longest."""
    _refuse_compression(path)
    values = matrix.values
    rows, columns = ("\n".join(map(str, names)) for names in (matrix.rows, matrix.columns))
    with replacing(path) as draft, draft.open("wb") as file:
        arrays = {name: getattr(values, name) for name in ("data", "indices", "indptr", "shape")}
        np.savez_compressed(file, **arrays, format=b"csr", _is_array=True, rows=rows, columns=columns)
    return [os.fspath(path)]


def write_dissect(path: FilePath, matrix: Matrix) -> list[str]:
    _refuse_compression(path)
    values, rows = matrix.values, without_spaces(map(str, matrix.rows))
    columns = without_spaces(f"{relation}:{direction}:{other}" for relation, direction, other in matrix.columns)
    cells = (
        f"{row} {columns[column]} {weight!r}"
        for row, (start, end) in zip(rows, pairwise(values.indptr.tolist()), strict=True)
        for column, weight in zip(values.indices[start:end].tolist(), values.data[start:end].tolist(), strict=True)
    )
    stem = os.fspath(path).removesuffix(".sm")
    files: dict[str, Iterable[str]] = {f"{stem}.sm": cells, f"{stem}.rows": rows, f"{stem}.cols": columns}
    with ExitStack() as stack:
        for name, lines in files.items():
            _write_lines(stack.enter_context(replacing(name)), lines)
    return list(files)


def write_word2vec(path: FilePath, matrix: Matrix, dimensions: int, seed: int) -> list[str]:
    """A word with no context of positive weight has no direction, and is left out."""
    kept = np.flatnonzero(np.diff(matrix.values.indptr))
    names = without_spaces(str(matrix.rows[row]) for row in kept.tolist())
    with replacing(path) as draft:
        vectors, numbers = reduced(matrix.values[kept], dimensions, seed), " %.6g" * dimensions
        lines = (name + numbers % tuple(vector.tolist()) for name, vector in zip(names, vectors, strict=True))
        _write_lines(draft, chain([f"{len(names)} {dimensions}"], lines))
    return [os.fspath(path)]


def without_spaces(texts: Iterable[str]) -> list[str]:
    """`New York` as `New_York`, or with more underscores if that name is taken."""
    names = list(texts)
    taken = set(names)
    for index, text in enumerate(names):
        if _SPACE.search(text):
            joint = "_"
            while (name := _SPACE.sub(joint, text)) in taken:
                joint += "_"
            taken.add(name)
            names[index] = name
    return names


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with xopen(path, "wt", encoding="utf-8", newline="", threads=0) as file:
        file.writelines(f"{line}\n" for line in lines)


def _refuse_compression(path: FilePath) -> None:
    if is_compressed(path):
        raise UsageError(f"Cannot write {path}: only word2vec files are compressed. Leave out {Path(path).suffix}.")
