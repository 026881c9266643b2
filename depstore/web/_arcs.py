"""Laying a phrase out as a row of words under its dependency arcs, in pixels."""

from collections.abc import Sequence
from typing import NamedTuple

from depstore.phrases import is_notation, word_order
from depstore.web._captions import whole_word

Dependency = tuple[str, str, str]
_LETTER, _LEAST_ROOM, _GAP = 12, 120, 28
_LEVEL, _TOP, _FEET = 30, 14, 14
"""The height of one arc above another, the room above the highest, and how far from a word's middle its arcs start."""


class Arc(NamedTuple):
    relation: str
    start: float
    end: float
    top: int


class Diagram(NamedTuple):
    words: dict[str, float]
    """The middle of each word, from left to right."""
    arcs: list[Arc]
    width: float
    base: int
    """Where the arcs start and end."""


def diagram(text: str, dependencies: Sequence[Dependency]) -> Diagram:
    middles: dict[str, float] = {}
    width = 0
    longest_label = max(len(relation) for relation, _, _ in dependencies)
    for word in _as_typed(text, dependencies):
        room = max(_LEAST_ROOM, _LETTER * max(len(word), longest_label) + _GAP)
        middles[word], width = width + room / 2, width + room

    spans = [(relation, middles[head], middles[dependent]) for relation, head, dependent in dependencies]
    placed: list[tuple[str, float, float, int]] = []
    for relation, start, end in sorted(spans, key=lambda span: abs(span[1] - span[2])):
        below = (level for _, *ends, level in placed if min(ends) < max(start, end) and min(start, end) < max(ends))
        placed.append((relation, start, end, 1 + max(below, default=0)))

    base = _TOP + _LEVEL * max(level for *_, level in placed)
    arcs = [
        Arc(relation, start + (_FEET if end > start else -_FEET) / level, end, base - _LEVEL * level)
        for relation, start, end, level in placed
    ]
    return Diagram(middles, arcs, width, base)


def _as_typed(text: str, dependencies: Sequence[Dependency]) -> list[str]:
    """As typed, if the text has every word. Notation has no order, so there each relation's usual one holds."""
    words = list(dict.fromkeys(word for _, *pair in dependencies for word in pair))
    found = {word: match.start() for word in words if (match := whole_word(word).search(text))}
    if len(found) == len(words) and not is_notation(text):
        return sorted(words, key=found.__getitem__)
    return list(word_order(dependencies))
