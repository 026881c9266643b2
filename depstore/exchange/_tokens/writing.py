"""Streaming senses to a file. It appears whole or not at all."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse

from depstore._checks import checked_name, checked_path, whole_number
from depstore._session import Session
from depstore._tables.files import FilePath, extension, is_compressed
from depstore.errors import UsageError
from depstore.exchange._tokens.annotating import write_conllu
from depstore.exchange._tokens.matrices import Layouts
from depstore.exchange._tokens.matrix_files import Rows, write_npz, write_parquet
from depstore.exchange._tokens.results import TokenColumns, TokenTally, stacked
from depstore.exchange._tokens.streaming import Batch, Request, Stream

_NEIGHBOURS, _MOST_NEIGHBOURS = 5, 1000
_CONLLU = ("conllu", "conllup", "conll")


def export(session: Session, request: Request, path: FilePath, neighbours: int | None) -> TokenTally:
    format = extension(checked_name("the file to write", path))
    if format not in ("npz", "parquet", *_CONLLU):
        raise UsageError(f"Cannot tell a format from the name {path}. End it in .npz, .parquet or .conllu.")
    stream, target = Stream(session, request), checked_path("the file to write", path)
    if target.exists() and any(
        file.version and Path(file.location).resolve() == target.resolve() for file in stream.files
    ):
        raise UsageError(f"{path} is one of the files to read. Name another file to write.")
    if format in _CONLLU:
        if request.dimensions is not None:
            raise UsageError("CoNLL-U gets neighbours, and no vectors. Leave out the dimensions, or write .npz.")
        if not stream.files:
            raise UsageError("CoNLL-U is written as a copy of files. For sentences or hits, write .npz or .parquet.")
        count = _NEIGHBOURS if neighbours is None else whole_number("neighbours", neighbours, 1, _MOST_NEIGHBOURS)
        return write_conllu(path, stream, count, request.tag_senses)
    if neighbours is not None:
        raise UsageError(f"Only CoNLL-U gets neighbours. Leave them out for .{format}, or write .conllu.")
    if is_compressed(path):
        raise UsageError(f"Cannot write {path}: only CoNLL-U is compressed so. End its name in .{format}.")
    return _write_matrix(path, stream, format)


def _write_matrix(path: FilePath, stream: Stream, format: str) -> TokenTally:
    layouts, total = stream.layouts(), TokenTally()

    def finish(batch: Batch) -> tuple[TokenColumns, Any, TokenTally]:
        return batch.tokens, _in_order(batch, layouts), batch.tally

    def counted(results: Iterable[tuple[TokenColumns, Any, TokenTally]]) -> Iterator[Rows]:
        nonlocal total
        for tokens, matrix, tally in results:
            if tally.tokens:
                yield Rows(tokens, matrix)
            total = total.plus(tally)

    with stream.each(finish) as results:
        write = write_npz if format == "npz" else write_parquet
        write(path, counted(results), layouts, stream.dimensions)
    return total


def _in_order(batch: Batch, layouts: Layouts) -> Any:
    """A row for each token, in the order of the text. A sparse row has the column numbers of its own space."""
    spaces = batch.tokens.spaces
    pieces = [layout.matrix(batch.senses, np.flatnonzero(spaces == space)) for space, layout in layouts.items()]
    if issparse(pieces[0]):
        for piece in pieces:
            piece.resize(piece.shape[0], max(layout.width for layout in layouts.values()))
    return stacked(pieces)[np.argsort(np.argsort(spaces, kind="stable"))]
