"""What a load adds to a corpus."""

from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from depstore._arrays import Array
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.tally import Tally
from depstore.storage._catalog import StoredSource


class Fate(IntEnum):
    """What becomes of a sentence that was read."""

    COUNTED = 0
    RESTORED = 1
    """The corpus has its counts, and now gets its text."""
    SPARE = 2
    """Another source has it. It is put by, to count if that source is ever removed."""
    DROPPED = 3


class Portion(NamedTuple):
    fate: Fate
    sentences: Sentences
    """Their origins have their sources' ids."""


class SourceRow(NamedTuple):
    source: StoredSource
    counted: Array
    spare: Array
    """The fingerprints of its sentences."""
    loaded: datetime | None
    labels: dict[str, str]


class Addition(NamedTuple):
    sources: list[SourceRow]
    """Those that are new, or that change."""
    portions: Iterable[Portion | Tally] = ()
    """They are read once."""
    restores: bool = False
    """Whether some sentences are `RESTORED`."""
    drops_excerpts: bool = False
    """Whether the corpus is to lose the examples that it has from the first stored format."""
