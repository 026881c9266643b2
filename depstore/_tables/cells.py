"""What a cell holds: its plain value, its text, and the guard that keeps text from running as a formula."""

import json
import re
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

_TO_GUARD = re.compile(r"\A(?='*[=+\-@\s])|(?<=\s)(?='*\Z)")
_GUARD = re.compile(r"\A'(?='*[=+\-@\s])|(?<=\s)'(?='*\Z)")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+(?:[.,][0-9]+)*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?")
_NUMERAL = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")


class Numeral(str):
    """A number in a user's text file. It keeps its spelling, such as `-0.50`, and is a number in xlsx and JSON."""

    @property
    def value(self) -> int | float | str:
        """The number, or the text if it could be misread, as `-1,234` could."""
        if not _NUMERAL.fullmatch(self):
            return str(self)
        return int(self) if self.lstrip("+-").isdecimal() else float(self)


def from_text_file(text: str) -> str:
    """A cell of a CSV or TSV file, ready to be written in any format. Codes such as `007` are no numerals."""
    bare = text.strip()
    return Numeral(bare) if _NUMERAL.fullmatch(bare) or _SIGNED_NUMBER.fullmatch(bare) else unguard(text)


def plain(cell: Any) -> Any:
    """A cell as None (for NaN too), text, a number, a date or time, or a list or dictionary of these."""
    if hasattr(cell, "tolist"):  # NumPy's scalars and arrays
        cell = cell.tolist()
    if cell is None or isinstance(cell, (str, int, date, time)):
        return cell
    if isinstance(cell, Decimal):
        cell = int(cell) if cell.is_finite() and cell == int(cell) else float(cell)
    if isinstance(cell, (int, float)):
        return cell if cell == cell else None
    if type(cell) in (list, tuple):  # a Word or a Context is a tuple too, but has its own spelling
        return [plain(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): plain(value) for key, value in cell.items()}
    return str(cell)


def as_text(cell: object) -> str:
    """A cell as text, with numbers in full."""
    if type(cell) in (str, int):
        return str(cell)
    value = plain(cell)
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def is_blank(cells: Sequence[object]) -> bool:
    for cell in cells:  # noqa: SIM110 (every row passes here, and a generator is three times as slow)
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, and outside white space that a reader would trim.

    Text that already looks guarded gets one more, so `unguard` restores any text exactly.
    """
    return _TO_GUARD.sub("'", text)


def unguard(text: str) -> str:
    return _GUARD.sub("", text)


def distinct(columns: Sequence[str]) -> list[str]:
    """Column names with repeats numbered, for the formats that find a column by its name."""
    names: list[str] = []
    for column in columns:
        name, repeat = column, 1
        while name in names or (repeat > 1 and name in columns):
            repeat += 1
            name = f"{column}_{repeat}"
        names.append(name)
    return names
