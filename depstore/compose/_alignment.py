"""Finding the words of two phrases that correspond: their heads, and then their dependents by relation."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from depstore.compose._recipe import Composed
from depstore.phrases._phrase import Branch, Link

_MOST_COMPARED = 36


class Tree:
    """A phrase's graph, spanned from its head. Parts that no link joins to it hang from it by a link with no name."""

    def __init__(self, composed: Composed) -> None:
        phrase, root, links = composed.phrase, composed.root, set(composed.links)
        self.phrase, self.root = phrase, root
        self.children: dict[int, list[Branch]] = defaultdict(list)
        parents: dict[int, Link] = {}
        cut_off = {node for link in phrase.known_links if link not in links for node in (link.head, link.dependent)}
        for start in (root, *phrase.nodes):
            if start in self.children or (start != root and start in cut_off):
                continue
            if start != root:
                self.children[root].append(Branch(Link("", -1, root, start), 0, start))
            queue, self.children[start] = [start], []
            for node in queue:
                for branch in phrase.branches[node]:
                    if branch.link in links and branch.other not in self.children:
                        self.children[node].append(branch)
                        self.children[branch.other], parents[branch.other] = [], branch.link
                        queue.append(branch.other)
        self.senses = composed.senses_without(parents)
        """Each word as its own dependents make it, so that no link counts twice."""

    def children_by_role(self, node: int) -> dict[tuple[str, int], list[int]]:
        nodes = defaultdict(list)
        for branch in self.children[node]:
            nodes[branch.link.name, branch.direction].append(branch.other)
        return nodes


class Pair(NamedTuple):
    a: int
    b: int
    below: list[tuple[float, int]]
    """The importance of each pair of their dependents, and its place in the list of pairs."""
    room: float
    """The importance that those would add up to, if no dependent lacked a partner."""


def aligned(a: Tree, b: Tree, importance: Callable[[str], float]) -> list[Pair]:
    """The heads come first, and each pair before those of its dependents."""
    nodes, pairs = [(a.root, b.root)], []
    for one, other in nodes:
        ours, theirs = a.children_by_role(one), b.children_by_role(other)
        below, room = [], 0.0
        for role in sorted(ours.keys() | theirs.keys()):
            room += importance(role[0]) * max(len(ours[role]), len(theirs[role]))
            for pair in _paired(a, b, ours[role], theirs[role]):
                below.append((importance(role[0]), len(nodes)))
                nodes.append(pair)
        pairs.append(Pair(one, other, below, room))
    return pairs


def _paired(a: Tree, b: Tree, ours: list[int], theirs: list[int]) -> list[tuple[int, int]]:
    """Dependents in one relation pair off by likeness, the most alike first; in a long list, by their order."""
    if not 1 < len(ours) * len(theirs) <= _MOST_COMPARED:
        return list(zip(ours, theirs, strict=False))
    likeness = {(x, y): a.senses[x].unit().dot(b.senses[y].unit()) for x, y in product(ours, theirs)}
    pairs: list[tuple[int, int]] = []
    for x, y in sorted(likeness, key=lambda pair: -likeness[pair]):
        if all(x != one and y != other for one, other in pairs):
            pairs.append((x, y))
    return pairs
