"""The similarity of two words, senses or phrases, under each read-out."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from depstore.compose import _parameters
from depstore.compose._composition import Senses, compose, orders
from depstore.compose._fit import link_fit
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse, cosine
from depstore.phrases._phrase import Branch, Link, Phrase

_MOST_COMPARED = 36


@dataclass(frozen=True)
class Meaning:
    """Something to compare. A word is a phrase of one node; a sense is that, with a start."""

    phrase: Phrase
    starts: Mapping[int, Sparse] = field(default_factory=dict)
    runs: list[Senses] | None = None
    """Its senses in each of the recipe's orders, if it has been composed."""


class Match(NamedTuple):
    """Two nodes that a read-out compares."""

    a: int
    b: int
    sense_a: Sparse
    sense_b: Sparse


class _Side(NamedTuple):
    phrase: Phrase
    root: int
    senses: Senses
    children: dict[int, list[Branch]]
    links: list[Link]


def similarity(model: Model, a: Meaning, b: Meaning) -> tuple[float, list[Match]]:
    """The similarity from 0 to 1, or NaN if a compared sense is empty; and the senses that it was read from."""
    if not a.phrase.nodes or not b.phrase.nodes:
        return math.nan, []
    sides = (_sides(model, one, _root(one.phrase, other.phrase)) for one, other in ((a, b), (b, a)))
    read = _aligned if model.recipe.readout == "aligned" else _as_in_the_papers
    results = [read(model, *pair) for pair in zip(*sides, strict=True)]
    return sum(score for score, _ in results) / len(results), results[0][1]


def _root(phrase: Phrase, other: Phrase) -> int:
    """The phrase's head. Against a lone word of another space, its first word of that space: a clause's noun."""
    if len(other.entries) == 1:
        return next(
            (node for node in phrase.nodes if phrase.entry(node).space == other.entry(0).space), phrase.nodes[0]
        )
    return phrase.nodes[0]


def _sides(model: Model, meaning: Meaning, root: int) -> list[_Side]:
    phrase, sides = meaning.phrase, []
    for run, links in enumerate(orders(model, phrase)):
        children, parents = _tree(phrase, root, set(links))
        senses = meaning.runs[run] if meaning.runs else None
        if model.recipe.readout == "aligned":  # each word as its own dependents make it, so that no link counts twice
            done = {root: senses[root]} if senses else {}
            senses = _inner_senses(model, meaning, links, parents, done)
        sides.append(_Side(phrase, root, senses or compose(model, phrase, links, meaning.starts), children, links))
    return sides


def _inner_senses(model: Model, meaning: Meaning, links: list[Link], parents: dict[int, Link], done: Senses) -> Senses:
    def applies(node: int, link: Link) -> bool:
        return node not in done and parents.get(node) is not link

    return compose(model, meaning.phrase, links, meaning.starts, applies) | done


def _tree(phrase: Phrase, root: int, links: set[Link]) -> tuple[dict[int, list[Branch]], dict[int, Link]]:
    """Span the graph from its root. Parts that no link joins to it hang from the root by a link with no name."""
    children: dict[int, list[Branch]] = defaultdict(list)
    parents: dict[int, Link] = {}
    linked = {node for link in phrase.known_links if link not in links for node in link[2:]}
    for start in (root, *phrase.nodes):
        if start in children or (start != root and start in linked):
            continue
        if start != root:
            children[root].append(Branch(Link("", -1, root, start), 0, start))
        queue, children[start] = [start], []
        for node in queue:
            for branch in phrase.branches[node]:
                if branch.link in links and branch.other not in children:
                    children[node].append(branch)
                    children[branch.other], parents[branch.other] = [], branch.link
                    queue.append(branch.other)
    return children, parents


def _as_in_the_papers(model: Model, a: _Side, b: _Side) -> tuple[float, list[Match]]:
    """The heads, the dependents that were composed with them last, or the mean of both."""
    pairs, readout = [(a.root, b.root)], model.recipe.readout
    last = [[link.dependent for link in side.links if link.head == side.root][-1:] for side in (a, b)]
    if all(last) and readout != "head":
        pairs = [*pairs * (readout == "sentence"), (last[0][0], last[1][0])]
    matches = [Match(one, other, a.senses[one], b.senses[other]) for one, other in pairs]
    return sum(cosine(match.sense_a, match.sense_b) for match in matches) / len(matches), matches


def _aligned(model: Model, a: _Side, b: _Side) -> tuple[float, list[Match]]:
    """Pair off the dependents of paired words by relation, and score the pairs from the leaves up."""
    pairs, plans = [(a.root, b.root)], []
    for one, other in pairs:
        ours, theirs = _by_role(a.children[one]), _by_role(b.children[other])
        below, room = [], 0.0
        for role in sorted(ours.keys() | theirs.keys()):
            room += _importance(role[0]) * max(len(ours[role]), len(theirs[role]))
            for pair in _paired(a, b, ours[role], theirs[role]):
                below.append((_importance(role[0]), len(pairs)))
                pairs.append(pair)
        plans.append((below, room))

    scores = [0.0] * len(pairs)
    for index in reversed(range(len(pairs))):
        (one, other), (below, room) = pairs[index], plans[index]
        scores[index] = cosine(a.senses[one], b.senses[other])
        if a.children[one] and b.children[other]:
            shared = sum(weight * scores[child] for weight, child in below) / room
            # Shared dependents make two phrases alike only if both make sense.
            doubt = shared * _parameters.ORDINARY_FIT / min(_fit(model, a, one), _fit(model, b, other))
            mean = (scores[index] + shared) / 2
            scores[index] = mean / (mean + (1 - mean) * (1 + doubt**2))
    return scores[0], [Match(one, other, a.senses[one], b.senses[other]) for one, other in pairs]


def _paired(a: _Side, b: _Side, ours: list[int], theirs: list[int]) -> list[tuple[int, int]]:
    """Dependents in one relation pair off by likeness, the most alike first; in a long list, by their order."""
    if not 1 < len(ours) * len(theirs) <= _MOST_COMPARED:
        return list(zip(ours, theirs, strict=False))
    likeness = {(x, y): a.senses[x].unit().dot(b.senses[y].unit()) for x, y in product(ours, theirs)}
    pairs: list[tuple[int, int]] = []
    for x, y in sorted(likeness, key=lambda pair: -likeness[pair]):
        if all(x != one and y != other for one, other in pairs):
            pairs.append((x, y))
    return pairs


def _by_role(branches: list[Branch]) -> dict[tuple[str, int], list[int]]:
    nodes = defaultdict(list)
    for branch in branches:
        nodes[branch.link.name, branch.direction].append(branch.other)
    return nodes


def _importance(relation: str) -> float:
    return _parameters.SUBJECT_WEIGHT if relation == "nsubj" else 1.0


def _fit(model: Model, side: _Side, node: int) -> float:
    links = [branch.link for branch in side.children[node] if branch.link.name]
    logs = sum(_importance(link.name) * math.log(link_fit(model, side.phrase, link)) for link in links)
    return math.exp(logs / sum(_importance(link.name) for link in links)) if links else _parameters.ORDINARY_FIT
