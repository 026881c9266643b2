"""What every task is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from depstore._arrays import Array
from depstore.compose._recipe import Recipe
from depstore.corpus import Corpus
from depstore.evaluation._metrics import Statistic


class Systems(NamedTuple):
    corpus: Corpus
    recipe: Recipe
    baselines: Sequence[str]
    sbert: str | None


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
