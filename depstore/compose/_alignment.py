"""Finding the dependents of two phrases' heads that correspond."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from depstore.compose._recipe import Composed

_MOST_COMPARED = 36


class Role(NamedTuple):
    relation: str
    pairs: list[tuple[int, int]]
    """The words of the two phrases that are paired in it."""
    room: int
    """How many pairs it would have, if no word lacked a partner."""


def aligned(a: Composed, b: Composed) -> list[Role]:
    """The words that are linked to the heads, by relation and direction."""
    ours, theirs = _by_role(a), _by_role(b)
    return [
        Role(role[0], _paired(a, b, ours[role], theirs[role]), max(len(ours[role]), len(theirs[role])))
        for role in sorted(ours.keys() | theirs.keys())
    ]


def _by_role(side: Composed) -> dict[tuple[str, bool], list[int]]:
    nodes = defaultdict(list)
    for link in side.links:
        if side.root in (link.head, link.dependent):
            nodes[link.name, link.head == side.root].append(link.head + link.dependent - side.root)
    return nodes


def _paired(a: Composed, b: Composed, ours: list[int], theirs: list[int]) -> list[tuple[int, int]]:
    """Words in one relation pair off by likeness, the most alike first; in a long list, by their order."""
    if not 1 < len(ours) * len(theirs) <= _MOST_COMPARED:
        return list(zip(ours, theirs, strict=False))
    likeness = {(x, y): a.senses[x].unit().dot(b.senses[y].unit()) for x, y in product(ours, theirs)}
    pairs: list[tuple[int, int]] = []
    for x, y in sorted(likeness, key=lambda pair: -likeness[pair]):
        if all(x != one and y != other for one, other in pairs):
            pairs.append((x, y))
    return pairs
