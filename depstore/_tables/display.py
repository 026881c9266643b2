"""Tables for people to read: aligned text for terminals, HTML for notebooks."""

import html
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from depstore._tables.cells import as_text, is_number, plain
from depstore.terminal import visible

MOST_ROWS = 60
ROWS_AT_EACH_END = 15


class FlushRight(str):
    """Text that lines up on the right, as numbers do."""


class _Column(NamedTuple):
    texts: list[str]  # the name, then the cells
    flush_right: bool


def as_aligned_text(title: str, names: Sequence[str], rows: Sequence[Sequence[object]], *, cut: bool) -> str:
    columns, footer = _lay_out(names, rows, cut)
    lines = ["  ".join(cells).rstrip(" ") for cells in zip(*map(_padded, columns), strict=True)]
    return "\n".join([*filter(None, [visible(title)]), *lines, *filter(None, [footer])])


def as_html(title: str, names: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    columns, footer = _lay_out(names, rows, cut=True)
    header, *body = [f"<tr>{''.join(cells)}</tr>" for cells in zip(*map(_tagged, columns), strict=True)] or [""]
    caption = f"<caption>{html.escape(visible(title))}</caption>" if title else ""
    table = f"<table>{caption}<thead>{header}</thead><tbody>{''.join(body)}</tbody></table>"
    # These classes stop Jupyter from typesetting the text between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{footer and f"<p>{footer}</p>"}</div>'


def _lay_out(names: Sequence[str], rows: Sequence[Sequence[object]], cut: bool) -> tuple[list[_Column], str]:
    omits_rows = cut and len(rows) > MOST_ROWS
    shown = [*rows[:ROWS_AT_EACH_END], *rows[-ROWS_AT_EACH_END:]] if omits_rows else rows
    if cut:
        shown = [[_shortened(value) for value in row] for row in shown]
    columns = []
    for position, name in enumerate(names):
        values = [plain(row[position]) for row in shown]
        texts = [visible(text) for text in (name, *_rounded(values))]
        if omits_rows:
            texts.insert(1 + ROWS_AT_EACH_END, "…")
        columns.append(_Column(texts, any(is_number(value) or isinstance(value, FlushRight) for value in values)))
    return columns, f"({len(rows):,} rows)" if omits_rows or not rows else ""


def _shortened(value: object) -> object:
    if isinstance(value, list) and len(value) > MOST_ROWS:
        return [*value[:3], f"and {len(value) - 3:,} more"]
    return value


def _rounded(values: Sequence[object]) -> list[str]:
    """Floats share their number of decimals, so the points line up; none that is not zero shows as zero."""
    largest = max((abs(value) for value in values if isinstance(value, float)), default=0)
    decimals = 3 if largest < 10 else 2 if largest < 1000 else 1

    def text(value: object) -> str:
        if isinstance(value, list):
            return ", ".join(_rounded(value))
        if isinstance(value, float):
            return f"{value:.{decimals}f}" if value == 0 or 10**-decimals <= abs(value) < 1e15 else f"{value:.2g}"
        return as_text(value)

    return [text(value) for value in values]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in ("W", "F") else 1 for char in spacing)


def _padded(column: _Column) -> list[str]:
    widths = [_width(text) for text in column.texts]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    name, *cells = (
        gap + text if column.flush_right else text + gap for text, gap in zip(column.texts, gaps, strict=True)
    )
    return [name, "-" * widest, *cells]


def _tagged(column: _Column) -> list[str]:
    style = f'style="text-align: {"right" if column.flush_right else "left"}"'
    name, *cells = map(html.escape, column.texts)
    return [f"<th {style}>{name}</th>", *(f"<td {style}>{cell}</td>" for cell in cells)]
