"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from decimal import Decimal


def _pattern(decimal_mark: str, other_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{other_mark} \xa0\u202f\u2009'’])(?:\d{{2,3}}(?P=gap))*\d{{3}}"
    whole, fraction = rf"(?P<whole>{grouped}|\d*)", rf"(?:[{decimal_mark}](?P<fraction>\d*))?"
    return re.compile(rf"(?P<sign>[+\-−]?)(?=[.,]?\d){whole}{fraction}(?P<power>[eE][+-]?\d{{1,3}})?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def values(text: str) -> dict[str, Decimal]:
    """What the text means with each decimal mark that fits it: `1.234` has two values, `1.5` one, `abc` none."""
    found = {}
    for mark, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            sign = "" if match["sign"] in ("", "+") else "-"
            whole = match["whole"].replace(match["gap"], "") if match["gap"] else match["whole"]
            found[mark] = Decimal(f"{sign}{whole}.{match['fraction'] or ''}{match['power'] or ''}")
    return found


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The decimal mark that a column's unambiguous numbers show, if they agree."""
    texts = (cell.strip() for cell in cells if isinstance(cell, str))
    marks = {mark for found in map(values, texts) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None
