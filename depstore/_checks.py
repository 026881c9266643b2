"""Checking the arguments that users pass."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

from depstore.errors import UsageError

ALL = 1 << 40
"""More rows than any result has."""
_Name = TypeVar("_Name")


def whole_number(name: str, value: Any, lowest: int, highest: int | None = None) -> int:
    if not hasattr(value, "__index__") or value < lowest or (highest is not None and value > highest):
        span = "up" if highest is None else f"to {highest:,}"
        raise UsageError(f"{name} must be a whole number from {lowest} {span}, not {value!r:.80}.")
    return int(value)


def checked_count(topn: int | None, name: str = "topn") -> int:
    """How many rows to give. None asks for all."""
    return ALL if topn is None else min(whole_number(name, topn, 0), ALL)


def listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise UsageError(f"This method takes a list, not {items!r:.80}. Its name in the singular takes one.")
    return list(items)


def checked_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"There is no {name} {value!r:.80}. Choose from: {', '.join(choices)}.")
    return value


def checked_text(name: str, text: object) -> str:
    """PostgreSQL's text holds no NUL and no lone surrogate, so neither can be in a corpus."""
    if not isinstance(text, str) or "\0" in text or text.encode(errors="replace").decode() != text:
        raise UsageError(f"{name} must be a text in Unicode, not {text!r:.80}.")
    return text


def checked_name(what: str, name: _Name) -> _Name:
    """An empty name is most often a variable that was never set, so it must not stand for a default."""
    if isinstance(name, str) and not name.strip():
        raise UsageError(f"The name of {what} is empty. If a variable gives it, check that variable's value.")
    return name


def checked_path(what: str, path: str | os.PathLike[str]) -> Path:
    """The path, with `~` expanded. `Path` alone would take an empty one for the current folder."""
    return Path(os.path.expanduser(checked_name(what, path)))  # noqa: PTH111 (Path's would raise for `~notes.csv`)
