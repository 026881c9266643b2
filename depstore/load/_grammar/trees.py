"""From a sentence's dependencies, which are a graph, to a tree whose arcs do not cross; and that tree's events."""

from collections import Counter
from typing import NamedTuple

from depstore._words import SPACE_OF
from depstore.load._grammar.events import (
    AFTER,
    BEFORE,
    EDGE,
    END,
    INVERSE,
    LOOSE,
    ROOT,
    Event,
    Row,
    choice,
    choice_by_ending,
    gap_events,
    state_after,
    step,
    step_ending,
)


class Arc(NamedTuple):
    label: str
    head: int
    dependent: int


def tree_of(size: int, graph: list[Arc]) -> list[Arc]:
    """Each word's arc to its parent. The root is its own parent."""
    arcs = _without_shared(size, graph)
    heads = Counter(arc.dependent for arc in arcs)
    inverse: dict[int, Arc] = {}
    for arc in arcs:  # of a noun's two verbs, the next one after it is that of a relative clause
        if heads[arc.dependent] > 1 and arc.dependent < arc.head < inverse.get(arc.dependent, Arc("", size, 0)).head:
            inverse[arc.dependent] = arc
    tree = [Arc(ROOT, word, word) for word in range(size)]
    for arc in arcs:
        if inverse.get(arc.dependent) is arc:
            tree[arc.head] = Arc(INVERSE + arc.label, arc.dependent, arc.head)
        else:
            tree[arc.dependent] = arc
    roots = [word for word in range(size) if tree[word].label == ROOT]
    if len(roots) > 1:
        spans = _spans(tree)
        main = max(roots, key=lambda root: spans[root][1] - spans[root][0])
        for root in roots:
            first, last, _ = spans[root]
            neighbour = last + 1 if last < spans[main][0] else first - 1
            if root != main and neighbour >= 0:
                tree[root] = Arc(LOOSE, neighbour, root)
    return tree


def _without_shared(size: int, graph: list[Arc]) -> list[Arc]:
    """Leave out what conjuncts and controlled verbs take over from another word: whatever would close a circle."""
    conjuncts = {arc.dependent for arc in graph if arc.label == "conj"}

    def rank(arc: Arc) -> tuple[bool, bool, int, Arc]:
        return (
            arc.label != "conj" and arc.dependent in conjuncts,
            arc.label not in ("conj", "xcomp"),
            abs(arc.head - arc.dependent),
            arc,
        )

    groups, kept = list(range(size)), []
    for arc in sorted(graph, key=rank):
        one, other = groups[arc.head], groups[arc.dependent]
        if one != other:
            groups = [one if group == other else group for group in groups]
            kept.append(arc)
    return kept


def _spans(tree: list[Arc]) -> list[list[int]]:
    """For each word, the first and the last that it dominates, and how many these are."""
    spans = [[word, word, 1] for word in range(len(tree))]
    for word in range(len(tree)):
        above = word
        for _ in tree:
            if tree[above].head == above:
                break
            above = tree[above].head
            span = spans[above]
            span[0], span[1], span[2] = min(span[0], word), max(span[1], word), span[2] + 1
    return spans


def events_of(row: Row, tree: list[Arc]) -> list[Event]:
    """None if the tree's arcs cross."""
    spans = _spans(tree)
    if sum(arc.label == ROOT for arc in tree) != 1 or any(last - first + 1 != size for first, last, size in spans):
        return []
    events = [*_steps(row), *gap_events((END, row.shapes[-1].tag), row.gaps[-1])]
    states = {side: [EDGE] * len(tree) for side in (BEFORE, AFTER)}
    for label, head, dependent in sorted(tree, key=lambda arc: abs(arc.head - arc.dependent)):
        side = BEFORE if dependent < head else AFTER
        gap = spans[dependent][1] + 1 if side == BEFORE else spans[dependent][0]
        events += row.dependent(label, side, head, dependent)
        events += gap_events(row.crossing(label, side, head, dependent, gap), row.gaps[gap])
        if label != ROOT:
            above, below = row.shapes[head].tag, row.shapes[dependent].tag
            events += _choices(row, head, side, states[side][head], label)
            events += [("pair", side + above, below, label), ("head", label, SPACE_OF[above])]
            events.append(("dependent", label, SPACE_OF[below]))
            states[side][head] = state_after(states[side][head], label)
    for side, last_states in states.items():
        for word, state in enumerate(last_states):
            events += _choices(row, word, side, state, EDGE)
    return events


def _choices(row: Row, head: int, side: str, state: str, label: str) -> list[Event]:
    shape = row.shapes[head]
    event = (*choice(shape, row.leads[head], side, state), label)
    return [event, (*choice_by_ending(shape, side, state), label)] if shape.ending else [event]


def _steps(row: Row) -> list[Event]:
    events, before, previous, ending = [], EDGE, EDGE, ""
    for gap, shape in zip(row.gaps, [*row.shapes, None], strict=True):
        for symbol in gap:
            events.append(step(before, previous, ending, symbol))
            before, previous, ending = previous, symbol, ""
        events.append(step(before, previous, ending, shape.kind if shape else EDGE))
        if shape:
            if shape.ending:
                events.append(step_ending(previous, shape.kind, shape.ending))
            before, previous, ending = previous, shape.kind, shape.ending
    return events
