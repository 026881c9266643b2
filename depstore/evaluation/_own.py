"""Reading a user's own table of rated pairs."""

import unicodedata
from pathlib import Path

from depstore._tables import open_table
from depstore.errors import InputError, UsageError
from depstore.evaluation._items import Item, Rated, Task
from depstore.phrases._notation import is_notation, read_notation

_NAMES = ("word", "phrase", "sentence", "item", "text")
COLUMNS = {
    "a": [*(f"{name}{mark}" for mark in ("1", "_a") for name in _NAMES), "w1", "first", "prime"],
    "b": [*(f"{name}{mark}" for mark in ("2", "_b") for name in _NAMES), "w2", "second", "target"],
    "rating": ["rating", "score", "mean", "human", "human (mean)", "gold", "similarity", "sim", "relatedness"],
}


def read_pairs(path: Path, encoding: str | None = None) -> dict[str, Task]:
    """Repeats of a pair are individual ratings."""
    rows: list[tuple[Item, float]] = []
    with open_table(path, COLUMNS, required=COLUMNS, encoding=encoding, headerless=list(COLUMNS)) as table:
        for row in table:
            pair = tuple(
                unicodedata.normalize("NFC", " ".join(table.word(row, column).split())) for column in ("a", "b")
            )
            try:
                for text in filter(is_notation, pair):
                    read_notation(text)
            except UsageError as error:
                raise table.error(row, "a phrase is malformed", str(error)) from error
            rows.append((pair, table.number(row, "rating")))
    if not rows:
        raise InputError(str(path), None, "it has no rated pairs", "Give each row two words or phrases and a rating.")
    return {"": Rated.pooled(rows)}
