"""Showing text from corpora and file names, which may hold anything, in a terminal."""

import re
import unicodedata
from collections.abc import Sequence

_BIDI_CONTROLS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def visible(text: str) -> str:
    """Spell out the characters that would move the cursor, recolour the terminal or reorder the line."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if char in _BIDI_CONTROLS or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") else char
        for char in text
    )


def visible_lines(text: str) -> str:
    """The same for a text that is laid out with line ends and tabs, which stay."""
    return re.sub(r"[^\n\t]+", lambda piece: visible(piece[0]), text)


def some_of(names: Sequence[str], most: int = 5) -> str:
    """The first few on one line, and how many more there are."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
