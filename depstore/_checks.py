"""Checking the arguments that users pass."""

from collections.abc import Collection
from typing import Any

from depstore.errors import UsageError

ALL = 1 << 40
"""More rows than any result has."""


def whole_number(name: str, value: Any, lowest: int, highest: int | None = None) -> int:
    if not hasattr(value, "__index__") or value < lowest or (highest is not None and value > highest):
        span = "up" if highest is None else f"to {highest:,}"
        raise UsageError(f"{name} must be a whole number from {lowest} {span}, not {value!r:.80}.")
    return int(value)


def checked_count(topn: int | None, name: str = "topn") -> int:
    """How many rows to give. None asks for all."""
    return ALL if topn is None else min(whole_number(name, topn, 0), ALL)


def checked_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"There is no {name} {value!r:.80}. Choose from: {', '.join(choices)}.")
    return value
