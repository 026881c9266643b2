"""Laying out a phrase's dependency arcs, in pixels: over a row of words, and for narrow screens beside a column."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

_LETTER, _LABEL_LETTER, _LEAST_ROOM, _GAP = 12, 8, 84, 20
_WIDEST_LETTERS = 0x2E80
"""From here on, scripts have letters of double width."""


class Arc(NamedTuple):
    relation: str
    head: str
    dependent: str
    level: int
    """From 1. An arc lies higher than every shorter one that it would cross or cover."""


class Diagram(NamedTuple):
    middles: dict[str, float]
    """Of each word in the row."""
    arcs: list[Arc]
    width: float
    levels: int

    @property
    def mirrored(self) -> dict[str, float]:
        """The middles for a script that runs from right to left."""
        return {key: self.width - middle for key, middle in self.middles.items()}


def diagram(labels: Mapping[str, str], dependencies: Sequence[tuple[str, str, str]]) -> Diagram:
    """`labels` has the text of each word under its key, in order."""
    places = {key: place for place, key in enumerate(labels)}
    spans = [
        (sorted((places[head], places[dependent])), name, head, dependent) for name, head, dependent in dependencies
    ]
    arcs: list[Arc] = []
    drawn: list[tuple[int, int, int]] = []
    for (start, end), name, head, dependent in sorted(spans, key=lambda span: span[0][1] - span[0][0]):
        level = 1 + max((level for first, last, level in drawn if first < end and start < last), default=0)
        drawn.append((start, end, level))
        arcs.append(Arc(name, head, dependent, level))

    middles: dict[str, float] = {}
    width = 0
    for key, label in labels.items():
        letters = sum(2 if ord(letter) >= _WIDEST_LETTERS else 1 for letter in label)
        longest = max((len(arc.relation) for arc in arcs if key in (arc.head, arc.dependent)), default=0)
        room = max(_LEAST_ROOM, _LETTER * letters + _GAP, _LABEL_LETTER * longest + _GAP)
        middles[key], width = width + room / 2, width + room
    return Diagram(middles, arcs, width, max((arc.level for arc in arcs), default=0))
