"""What goes into counting a source, and what is known of the source afterwards."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore.load._counting.sentences import OUTLINE, Sentences
from depstore.load._counting.tally import Statistics, Tally
from depstore.load._relations.rules import Rules
from depstore.load._relations.voice import Marks
from depstore.load._sources.pipelines import Parser

Piece = Sentences | Tally
Keep = Callable[[Piece], object]


@dataclass(frozen=True)
class Options:
    """Everything besides a source's content that decides its pieces."""

    rules: Rules
    language: str | None = None
    encoding: str = "utf-8"
    examples: bool = True
    """Whether the sentences' text is kept."""
    skip_bad: bool = False
    parser: Parser | None = None
    """A spaCy model, if the sources are raw text."""
    ready_counts: bool = False
    """Whether the sources are tables of counts."""
    likely_language: str | None = None
    likely_marks: Marks | None = None
    """What holds for the sources that are too short to tell."""

    @property
    def is_parsed_text(self) -> bool:
        return not (self.parser or self.ready_counts)


@dataclass(frozen=True, eq=False)
class Counted:
    name: str
    is_stream: bool
    digest: str
    """The same for the same content, whatever its name, compression, encoding or line ends."""
    statistics: Statistics
    outline: Array = field(default_factory=lambda: np.zeros(0, OUTLINE))
    """A row for each sentence, in the order of the pieces."""
    loaded: datetime | None = None
    """When it was first loaded, if it comes from a corpus."""
    labels: dict[str, str] | None = None
    """If so, the labels that it was loaded with."""
    spare: Array | None = None
    """And which of its sentences were left out there, since other sources had them."""
    validator: str | None = None
    """Of a web page as it was read: see `validator_of`."""

    @property
    def language(self) -> str:
        return max(self.statistics.languages, key=self.statistics.languages.__getitem__, default="")

    @property
    def scheme(self) -> str:
        return max(self.statistics.schemes, key=self.statistics.schemes.__getitem__, default="")


class Reading(NamedTuple):
    """Sources that were read together. Sentences name their source by its place in `counted`."""

    counted: list[Counted]
    pieces: Callable[[], Iterable[Piece]]
