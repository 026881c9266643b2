"""The result of every query."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, SupportsIndex, TypeVar, overload

from depstore._tables.cells import distinct, plain
from depstore._tables.display import as_aligned_text, as_html
from depstore._tables.files import FilePath
from depstore._tables.writing import TEXT_FORMATS, text_lines, write_rows
from depstore.errors import MissingExtra, UsageError

Row = TypeVar("Row", bound=tuple[Any, ...])


class Table(list[Row], Generic[Row]):
    """A list of tuples that knows its columns: it prints as a table, and converts to data frames and files."""

    def __init__(self, rows: Iterable[Row], columns: Sequence[str], title: str = "") -> None:
        super().__init__(rows)
        self.columns = tuple(columns)
        self.title = title

    @overload
    def __getitem__(self, index: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[Row]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Row | Table[Row]":
        if isinstance(index, slice):
            return Table(super().__getitem__(index), self.columns, self.title)
        return super().__getitem__(index)

    def __repr__(self) -> str:
        return as_aligned_text(self.title, *self._shown(), cut=True)

    def _repr_html_(self) -> str:
        return as_html(self.title, *self._shown())

    def _shown(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        """The columns and rows that people see. Files and data frames get them all."""
        return self.columns, self

    def format(self, format: str = "table") -> str:
        """Every row, as "table", "csv", "tsv" or "json", with no final newline. Only "table" shows the title."""
        if format == "table":
            return as_aligned_text(self.title, *self._shown(), cut=False)
        if format not in TEXT_FORMATS:
            raise UsageError(f"There is no format '{format}'. Choose from: table, {', '.join(TEXT_FORMATS)}.")
        return "".join(text_lines(self.columns, self, format)).removesuffix("\n")

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Save as CSV, TSV, JSON, xlsx or Parquet, by the path's extension unless `format` names one."""
        write_rows(path, self.columns, [self], format)

    def records(self) -> list[dict[str, Any]]:
        """One dictionary for each row. Words and contexts become text, and NaN becomes None."""
        names = distinct(self.columns)
        return [dict(zip(names, map(plain, row), strict=True)) for row in self]

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with the values of `records`."""
        return _frame_library("pandas").DataFrame(self._by_column())

    def to_polars(self) -> Any:
        """A `polars.DataFrame` with the values of `records`."""
        return _frame_library("polars").DataFrame(self._by_column(), strict=False)

    def _by_column(self) -> dict[str, list[Any]]:
        return {name: [plain(row[position]) for row in self] for position, name in enumerate(distinct(self.columns))}


def _frame_library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingExtra(f"to_{name}() needs {name} ({error}). Install it with: pip install {name}") from error
