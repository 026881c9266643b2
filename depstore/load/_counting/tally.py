"""Sums from one piece of input. A tally numbers its own words, so tallies are made independently."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from depstore._arrays import Array
from depstore.errors import InputError
from depstore.load._reader.trees import FAULTS_LISTED

ROW = np.dtype([("word", "i4"), ("relation", "i4"), ("other", "i4"), ("count", "i8")])
"""A count of a dependency. `word` is the head; `relation` is twice the relation's number, plus 1 if transitive."""


@dataclass
class Statistics:
    """What the reader saw besides the counts."""

    sentences: int = 0
    tokens: int = 0
    dependencies: int = 0
    missing_lemmas: int = 0
    lemmas: int = 0
    tags: int = 0
    skipped: int = 0
    has_tokens: bool = False
    """Whether a table of counts gives its words' tokens, as an export does."""
    faults: list[InputError] = field(default_factory=list)
    untaken: Counter[str] = field(default_factory=Counter)
    schemes: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, outline: Array, language: str, scheme: str) -> "Statistics":
        """As much as an outline of some sentences tells."""
        tokens = int(outline["tokens"].sum())
        schemes, languages = Counter({scheme: tokens}), Counter({language: tokens})
        return cls(len(outline), tokens, int(outline["dependencies"].sum()), schemes=schemes, languages=languages)

    def add(self, other: "Statistics") -> None:
        for name, value in vars(other).items():
            if value:
                setattr(self, name, getattr(self, name) + value)
        del self.faults[FAULTS_LISTED:]


@dataclass(frozen=True)
class Tally:
    """Ready counts, which come with no sentences."""

    words: Sequence[str]
    """A lemma, a NUL, and a tag, so that they sort by lemma. Like relations, they may repeat."""
    word_counts: Array
    relations: Sequence[str]
    rows: Array
