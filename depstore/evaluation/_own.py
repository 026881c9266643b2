"""Reading a user's own rated pairs, from a table or from a list."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path
from typing import Any

from depstore import InputError, UsageError, open_table
from depstore.evaluation._items import Item, Place, Rated

_NAMES = ("word", "phrase", "sentence", "item", "text")
COLUMNS = {
    "a": [*(f"{name}{mark}" for mark in ("1", "_a") for name in _NAMES), "w1", "first", "prime"],
    "b": [*(f"{name}{mark}" for mark in ("2", "_b") for name in _NAMES), "w2", "second", "target"],
    "rating": ["rating", "score", "mean", "human", "human (mean)", "gold", "similarity", "sim", "relatedness"],
}
_NO_RATING = ("", "na", "n/a", "nan")
_Row = tuple[int | None, Any, Any, float | None]
"""Its line, its two words or phrases, and its rating."""


def read_pairs(path: Path, encoding: str | None = None) -> Rated:
    task = _pooled(_table_rows(path, encoding))
    if not task.items:
        raise InputError(str(path), None, "it has no rated pairs", "Give each row two words or phrases and a rating.")
    return task


def listed_pairs(rows: Iterable[Any]) -> Rated:
    if hasattr(rows, "to_numpy"):  # a data frame, which would yield its columns
        rows = rows.to_numpy().tolist()
    task = _pooled(map(_listed_row, rows))
    if not task.items:
        raise UsageError("There are no rated pairs. Give a table's path, or rows such as [('car', 'truck', 7)].")
    return task


def _table_rows(path: Path, encoding: str | None) -> Iterator[_Row]:
    with open_table(path, COLUMNS, required=COLUMNS, encoding=encoding, headerless=list(COLUMNS)) as table:
        for row in table:
            rating = None if table.text(row, "rating").lower() in _NO_RATING else table.number(row, "rating")
            yield row.line, table.text(row, "a"), table.text(row, "b"), rating


def _listed_row(row: Any) -> _Row:
    if not isinstance(row, tuple | list) or len(row) != 3:
        return None, None, None, None
    a, b, rating = row
    return None, a, b, float(rating) if isinstance(rating, Real) and math.isfinite(rating) else None


def _pooled(rows: Iterable[_Row]) -> Rated:
    """Repeats of a pair are individual ratings. A row with no rating, or with no words, is left out."""
    ratings: dict[Item, list[float]] = defaultdict(list)
    places: dict[Item, Place] = {}
    left_out = []
    for index, (line, a, b, rating) in enumerate(rows):
        pair = _text(a), _text(b)
        if rating is None or not any(pair):
            left_out.append((Place(index, line), pair))
        else:
            ratings[pair].append(rating)
            places.setdefault(pair, Place(index, line))
    return Rated("similarity", list(ratings), list(ratings.values()), list(places.values()), left_out)


def _text(cell: Any) -> str:
    """A data frame has NaN where a cell is blank."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return unicodedata.normalize("NFC", " ".join(str(cell).split()))
