"""The likeliest tree over a tagging's words, by Eisner's algorithm."""

from collections import defaultdict
from typing import Any, NamedTuple

from depstore.load._grammar.events import AFTER, BEFORE, EDGE, END, ROOT, Row, state_after
from depstore.load._grammar.trees import Arc
from depstore.phrases._plain import weights
from depstore.phrases._plain.candidates import Candidate
from depstore.phrases._plain.scores import GrammarScores, WordScores

_Item = tuple[float, float, Any]
"""The chance of the best way to build something; that of all ways; and the best one's arcs, in nested tuples."""


class Tree(NamedTuple):
    chance: float
    total: float
    """The chance of all the tagging's trees."""
    arcs: list[Arc]
    """With relations as labels. The root is its own head."""


def best_tree(
    scores: GrammarScores, words: WordScores, row: Row, candidates: list[Candidate], is_sentence: bool
) -> Tree | None:
    chart, size, found = _Chart(scores, words, row, candidates), len(row.shapes), dict[str, _Item]()
    for width in range(size):
        for first in range(size - width):
            chart.fill(first, first + width, AFTER)
            chart.fill(first + width, first, BEFORE)
    for root in range(size):
        if (left := chart.closed.get((root, 0, BEFORE))) and (right := chart.closed.get((root, size - 1, AFTER))):
            chance = scores.dependent(*row.dependent(ROOT, AFTER, root, root))
            chance *= scores.gap(row.crossing(ROOT, AFTER, root, root, 0), row.gaps[0])
            if not is_sentence:
                chance **= 1 - weights.FRAGMENT
            _add(found, ROOT, left, right, chance, Arc(ROOT, root, root))
    if not found or not found[ROOT][0]:
        return None
    best, total, nested = found[ROOT]
    end = scores.gap((END, row.shapes[-1].tag), row.gaps[-1])
    return Tree(best * end, total * end, _flattened(nested))


class _Chart:
    """Its keys are a head, and the last word that it reaches on one side."""

    def __init__(self, scores: GrammarScores, words: WordScores, row: Row, candidates: list[Candidate]) -> None:
        self._scores, self._row = scores, row
        self._arcs: dict[tuple[int, int], list[tuple[str, Arc, int, float]]] = defaultdict(list)
        for label, relation, head, dependent, gap, chance, pair in candidates:
            lifted = chance * words.lifts[pair] if pair else chance
            self._arcs[head, dependent].append((label, Arc(relation, head, dependent), gap, lifted))
        self._open: dict[tuple[int, int, str], dict[str, _Item]] = {}
        """By the head's state. It may take further dependents."""
        self._joined: dict[tuple[int, int], dict[str, _Item]] = {}
        """The same, where the last word is the head's dependent and lacks its own on the far side."""
        self.closed: dict[tuple[int, int, str], _Item] = {}

    def fill(self, head: int, last: int, side: str) -> None:
        states: dict[str, _Item] = {EDGE: (1.0, 1.0, None)} if head == last else {}
        if head != last:
            self._joined[head, last] = self._join(head, last, side)
            step = 1 if side == AFTER else -1
            for dependent in range(head + step, last + step, step):
                if rest := self.closed.get((dependent, last, side)):
                    for state, item in self._joined[head, dependent].items():
                        _add(states, state, item, rest, 1.0, None)
        self._open[head, last, side] = states
        ended: dict[str, _Item] = {}
        for state, item in states.items():
            _add(ended, EDGE, item, (1.0, 1.0, None), self._choice(head, side, state, EDGE), None)
        if ended:
            self.closed[head, last, side] = ended[EDGE]

    def _join(self, head: int, dependent: int, side: str) -> dict[str, _Item]:
        states: dict[str, _Item] = {}
        for label, arc, gap, chance in self._arcs.get((head, dependent), ()):
            near, far, inwards = (gap - 1, gap, BEFORE) if side == AFTER else (gap, gap - 1, AFTER)
            if inner := self.closed.get((dependent, far, inwards)):
                for state, item in self._open[head, near, side].items():
                    choice = self._choice(head, side, state, label)
                    _add(states, state_after(state, label), item, inner, chance * choice, arc)
        return states

    def _choice(self, head: int, side: str, state: str, label: str) -> float:
        return self._scores.label(self._row.shapes[head], self._row.leads[head], side, state, label)


def _add(items: dict[str, _Item], key: str, one: _Item, other: _Item, chance: float, arc: Arc | None) -> None:
    best, total = one[0] * other[0] * chance, one[1] * other[1] * chance
    if (old := items.get(key)) is None:
        items[key] = best, total, (arc, one[2], other[2])
    elif best > old[0]:
        items[key] = best, total + old[1], (arc, one[2], other[2])
    else:
        items[key] = old[0], total + old[1], old[2]


def _flattened(nested: Any) -> list[Arc]:
    if nested is None:
        return []
    arc, one, other = nested
    return [*([arc] if arc else []), *_flattened(one), *_flattened(other)]
