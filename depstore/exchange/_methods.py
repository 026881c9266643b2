"""A corpus's methods for taking its counts and vectors elsewhere."""

from __future__ import annotations

from typing import TYPE_CHECKING

from depstore._checks import checked_choice, checked_name, whole_number
from depstore._session import CorpusBase
from depstore._tables import file_format, write_rows
from depstore._tables.files import FilePath, extension
from depstore._words import SPACES
from depstore.errors import UsageError
from depstore.storage._resources import query

if TYPE_CHECKING:
    from depstore.exchange._matrix import Matrix

VECTOR_FORMATS = ("npz", "dissect", "word2vec")
DEFAULT_DIMENSIONS = 300
_FORMAT_OF = {"npz": "npz", "sm": "dissect", "vec": "word2vec", "txt": "word2vec", "w2v": "word2vec"}
_ROWS_AT_ONCE = 1 << 16
_MOST_DIMENSIONS = 10_000


class Exporting(CorpusBase):
    def export_counts(self, path: FilePath, format: str | None = None) -> int:
        """Write every dependency to a TSV, CSV or Parquet file that `Store.import_counts` reads. Returns how many.

        The name's ending gives the format, unless `format` does.
        """
        from depstore.load._counting.ready_counts import COLUMNS

        format = file_format(path, format)
        with self._snapshots.open() as snapshot, snapshot.connection.cursor("export") as cursor:
            snapshot.connection.execute("SET LOCAL cursor_tuple_fraction = 1")  # plan for all rows, not for the first
            cursor.execute(query("export_counts"), snapshot.parameters())
            write_rows(path, list(COLUMNS), iter(lambda: cursor.fetchmany(_ROWS_AT_ONCE), []), format)
            return snapshot.state.dependencies

    def matrix(self, space: str, *, min_contexts: int = 1) -> Matrix:
        """The direct vectors of a space ("noun", "verb", "adjective" or "adverb"), as a SciPy matrix with its labels.

        `min_contexts` leaves out the words with fewer distinct contexts.
        """
        from depstore.exchange._matrix import read_matrix

        number = SPACES.index(checked_choice("space", space, SPACES))
        whole_number("min_contexts", min_contexts, 0, (1 << 31) - 1)
        with self._snapshots.open() as snapshot:
            return read_matrix(snapshot, number, int(min_contexts))

    def export_vectors(
        self,
        path: FilePath,
        space: str = "noun",
        format: str | None = None,
        *,
        dimensions: int | None = None,
        min_contexts: int = 1,
        seed: int = 0,
    ) -> list[str]:
        """Write the `matrix` of a space, and return the names of the files.

        `format` is "npz" (SciPy's), "dissect" (.sm, .rows and .cols) or "word2vec" (text, as gensim reads it); by
        default the ending decides: .npz, .sm, or .vec or .txt. word2vec's vectors are reduced to `dimensions` (300)
        by a truncated SVD, whose random start is `seed`.
        """
        from depstore.exchange import _vector_files

        checked_name("the file to write", path)
        if not (format := _FORMAT_OF.get(extension(path)) if format is None else format):
            raise UsageError(
                f"Cannot tell a format from the name {path}. End it in .npz, .sm (DISSECT) or .vec (word2vec), "
                "or name the format with --as (format= in Python)."
            )
        if checked_choice("format", format, VECTOR_FORMATS) != "word2vec" and dimensions is not None:
            raise UsageError(f"Only word2vec's vectors are reduced. Leave out the dimensions for {format}.")
        dimensions = DEFAULT_DIMENSIONS if dimensions is None else dimensions
        whole_number("dimensions", dimensions, 1, _MOST_DIMENSIONS)
        whole_number("seed", seed, 0, (1 << 63) - 1)
        matrix = self.matrix(space, min_contexts=min_contexts)
        if not matrix.values.nnz:
            raise UsageError(
                f"The corpus {self.name!r} has no {space} with a vector and {min_contexts} or more contexts. "
                "Choose another space, or a lower --min-contexts."
            )
        if format == "word2vec":
            return _vector_files.write_word2vec(path, matrix, dimensions, seed)
        return (_vector_files.write_npz if format == "npz" else _vector_files.write_dissect)(path, matrix)
