"""What every task is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from depstore import Corpus
from depstore.compose import Array, Recipe
from depstore.evaluation._metrics import Statistic

EMPTY_VECTOR = "A vector is empty."


class Systems(NamedTuple):
    corpus: Corpus
    recipe: Recipe
    baselines: Sequence[str]


class Miss(NamedTuple):
    """An item that a recipe has no score for."""

    item: int
    text: str
    reason: str
    line: int | None = None
    is_fault: bool = False
    """Whether the item cannot be read at all, so that its user should mend it."""


class Outcome(NamedTuple):
    """One system's answers to one task."""

    system: str
    measure: str
    statistic: Statistic
    draws: int
    """How many things the bootstrap draws from: items, or for relative clauses their terms."""
    is_known: Array
    is_unscored: Array
    """For each item, whether the system knows all its words, and whether it gave no score."""
    individual: float | None = None
    unknown: Sequence[str] = ()
    """The spellings that the corpus lacks."""
    misses: Sequence[Miss] = ()
    alone: int = 0
    """How many uses could not be composed in their sentences."""


def unknown_or(spellings: Sequence[str], other_reason: str = EMPTY_VECTOR) -> str:
    """Why an item has no score."""
    return f"The corpus lacks {', '.join(repr(each[:40]) for each in spellings[:5])}." if spellings else other_reason
