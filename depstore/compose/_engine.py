"""Walking a phrase, dependency by dependency. The recipe decides what each step does."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from depstore._ids import UP
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Applies, Comparison, Composed, Recipe, Step
from depstore.compose._sparse import Sparse, weighted_sum
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry, Link, Phrase

_AMBIGUITY_CONTEXTS = 30


@dataclass(frozen=True)
class Meaning:
    """Something to compose or compare. A word is a phrase of one node; a sense is that, with a start."""

    phrase: Phrase
    starts: Mapping[int, Sparse] = field(default_factory=dict)
    """The nodes that start from other vectors than their words'."""
    runs: list[dict[int, Sparse]] | None = None
    """Its senses in each of the recipe's orders, if it has been composed."""


class Engine:
    def __init__(self, recipe: Recipe, model: Model) -> None:
        self.recipe, self.model = recipe, model

    def prepare(self, phrases: Iterable[Phrase]) -> None:
        """Do in a few queries and sums what composing these would do in many."""
        phrases = list(phrases)
        self.model.directs(list({entry.id for phrase in phrases for entry in phrase.entries if entry}))
        slots = (slot for phrase in phrases for node in phrase.nodes for slot in slots_of(phrase, node))
        self.recipe.prepare(self.model, list(dict.fromkeys(slots)))

    def orders(self, phrase: Phrase) -> list[list[Link]]:
        """The links in the recipe's order; in two orders for "both"."""
        order, links = self.recipe.order, phrase.known_links.copy()
        if order == "least-ambiguous":
            links.sort(key=lambda link: sum(self._ambiguity(phrase.entry(node)) for node, _ in link.sides))
        orders = {"right-to-left": [links[::-1]], "both": [links[::-1], links]}.get(order, [links])
        return [each[: self.recipe.steps] for each in orders]

    def runs(self, meaning: Meaning) -> list[dict[int, Sparse]]:
        """The senses of each node, in each of the recipe's orders."""
        return meaning.runs or [self.compose(meaning, links) for links in self.orders(meaning.phrase)]

    def compose(self, meaning: Meaning, links: list[Link], applies: Applies | None = None) -> dict[int, Sparse]:
        """Each link restricts its head, and then its dependent. `applies` can spare a node a link."""
        phrase = meaning.phrase
        senses = {node: self.start_of(meaning, node) for node in phrase.nodes}
        first_slots: dict[int, Slot] = {}
        latest_dependents: dict[tuple[int, int], int] = {}
        for link in links:
            head_and_space = link.head, phrase.entry(link.dependent).space
            for node, branch in link.sides:
                if applies and not applies(node, link):
                    continue
                sibling = None
                if branch.direction == UP and (other := latest_dependents.get(head_and_space, node)) != node:
                    sibling = phrase.entry(other), senses[other]
                slot, is_first = Slot.filled_by(phrase, node, branch), node not in first_slots
                step = Step(
                    phrase.entry(node), senses[node], slot, first_slots.setdefault(node, slot), is_first, sibling
                )
                senses[node] = self.recipe.restrict(self.model, step)
                if not isinstance(senses[node], Sparse):
                    raise UsageError("A recipe's restrict must return a vector, such as `step.sense * preference`.")
            latest_dependents[head_and_space] = link.dependent
        return senses

    def start_of(self, meaning: Meaning, node: int) -> Sparse:
        return meaning.starts[node] if node in meaning.starts else self.model.vector(meaning.phrase.entry(node).id)

    def compare(self, a: Meaning, b: Meaning) -> Comparison:
        """The mean of the recipe's comparisons in each order, with the matches of the first."""
        if not a.phrase.nodes or not b.phrase.nodes:
            return Comparison(math.nan)
        sides = zip(self._sides(a, b.phrase), self._sides(b, a.phrase), strict=True)
        results = [self.recipe.compare(self.model, *pair) for pair in sides]
        found = [each if isinstance(each, Comparison) else Comparison(float(each)) for each in results]
        return Comparison(sum(each.score for each in found) / len(found), found[0].matches)

    def _sides(self, meaning: Meaning, other: Phrase) -> list[Composed]:
        phrase, root = meaning.phrase, _root(meaning.phrase, other)
        return [
            Composed(
                phrase, root, links, partial(self.compose, meaning, links), meaning.runs[run] if meaning.runs else None
            )
            for run, links in enumerate(self.orders(phrase))
        ]

    def _ambiguity(self, entry: Entry) -> float:
        """From 0 to 1: how unlike each other the classes of a word's strongest contexts are."""

        def measure(_: object) -> list[float]:
            slots = [Slot.of(context) for context in self.model.vector(entry.id).ids[:_AMBIGUITY_CONTEXTS].tolist()]
            self.model.directs([slot.other for slot in slots])
            self.recipe.prepare(self.model, slots)
            preferences = (self.recipe.prefer(self.model, slot, entry) for slot in slots)
            classes = [vector.unit() for vector in preferences if vector.norm]
            if len(classes) < 2:
                return [0.0]
            summed_cosines = weighted_sum([(1, vector) for vector in classes]).norm ** 2 - len(classes)
            return [1 - summed_cosines / (len(classes) * (len(classes) - 1))]

        return self.model.remembered("ambiguity", entry.id, measure)


def slots_of(phrase: Phrase, node: int) -> list[Slot]:
    return [Slot.filled_by(phrase, node, branch) for branch in phrase.branches[node]]


def mean_senses(runs: list[dict[int, Sparse]]) -> dict[int, Sparse]:
    if len(runs) == 1:
        return runs[0]
    return {node: weighted_sum([(1 / len(runs), run[node].unit()) for run in runs]) for node in runs[0]}


def _root(phrase: Phrase, other: Phrase) -> int:
    """The phrase's head. Against a lone word of another space, its first word of that space: a clause's noun."""
    if len(other.entries) != 1:
        return phrase.nodes[0]
    return next((node for node in phrase.nodes if phrase.entry(node).space == other.entry(0).space), phrase.nodes[0])
