"""Walking a phrase, dependency by dependency. The recipe decides what each step does."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from depstore._ids import DOWN, UP, context_id
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Bulk, Comparison, Composed, Recipe, Step
from depstore.compose._sparse import Sparse, weighted_sum
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry, Link, Phrase

_AMBIGUITY_CONTEXTS = 30


class Run(NamedTuple):
    """A phrase's links in one order, and the sense of each node after them."""

    links: list[Link]
    senses: dict[int, Sparse]


class Meaning(NamedTuple):
    """Something to compose or compare. A word is a phrase of one node; a sense is that, with a start."""

    phrase: Phrase
    starts: Mapping[int, Sparse] = {}
    """The nodes that start from other vectors than their words'."""
    runs: Sequence[Run] = ()
    """Its senses in each of the recipe's orders, if it has been composed."""

    @property
    def as_composed(self) -> Phrase:
        """The phrase without the links that the recipe's `steps` left out."""
        phrase, taken = self.phrase, {link for run in self.runs for link in run.links}
        if len(taken) == len(phrase.known_links):
            return phrase
        return Phrase(phrase.entries, tuple(link for link in phrase.links if link in taken), phrase.top)


class Engine:
    def __init__(self, recipe: Recipe, model: Model) -> None:
        self.recipe, self.model = recipe, model

    def prepare_preferences(self, phrases: Iterable[Phrase]) -> None:
        """Do in a few queries and sums what the preferences of these phrases' slots would do in many."""
        phrases = list(phrases)
        self._read_words(phrases)
        slots = (slot for phrase in phrases for node in phrase.nodes for slot in slots_of(phrase, node))
        self.recipe.prepare(self.model, list(dict.fromkeys(slots)))

    def orders(self, phrase: Phrase) -> list[list[Link]]:
        """The links in the recipe's order; in two orders for "both"."""
        order, links = self.recipe.order, phrase.known_links.copy()
        if order == "least-ambiguous":
            links.sort(key=lambda link: sum(self._ambiguity(phrase.entry(node)) for node, _ in link.sides))
        orders = {"right-to-left": [links[::-1]], "both": [links[::-1], links]}.get(order, [links])
        return [each[: self.recipe.steps] for each in orders]

    def composed(self, meanings: Sequence[Meaning]) -> list[Meaning]:
        """The meanings, each with its senses."""
        phrases = [meaning.phrase for meaning in meanings if not meaning.runs]
        if self.recipe.restricts_by_preferences:
            self.prepare_preferences(phrases)
        else:
            self._read_words(phrases)
        bulk = self.recipe.bulk()
        walk = partial(self._walk_at_once, bulk) if bulk else self._walk
        done = [
            each
            if each.runs
            else Meaning(each.phrase, each.starts, [walk(each, links) for links in self.orders(each.phrase)])
            for each in meanings
        ]
        self.recipe.finish(self.model, (sense for each in done for run in each.runs for sense in run.senses.values()))
        return done

    def _read_words(self, phrases: list[Phrase]) -> None:
        self.model.directs(list({entry.id for phrase in phrases for entry in phrase.entries if entry}))

    def _walk(self, meaning: Meaning, links: list[Link]) -> Run:
        """Each link restricts its head, and then its dependent."""
        recipe, model, phrase = self.recipe, self.model, meaning.phrase
        senses = {node: recipe.begin(model, phrase, node, self.start_of(meaning, node)) for node in phrase.nodes}
        first_slots: dict[int, Slot] = {}
        latest_dependents: dict[tuple[int, int], int] = {}
        for link in links:
            head, dependent = phrase.entry(link.head), phrase.entry(link.dependent)
            earlier = latest_dependents.get((link.head, dependent.space), link.dependent)
            sibling = None if earlier == link.dependent else (phrase.entry(earlier), senses[earlier])
            for node, slot, given in (
                (link.head, Slot(dependent.id, link.relation, DOWN, head.space), None),
                (link.dependent, Slot(head.id, link.relation, UP, dependent.space), sibling),
            ):
                is_first = node not in first_slots
                step = Step(phrase, node, senses[node], slot, first_slots.setdefault(node, slot), is_first, given)
                senses[node] = recipe.restrict(model, step)
                if not isinstance(senses[node], Sparse):
                    raise UsageError("A recipe's restrict must return a vector, such as `step.sense * preference`.")
            latest_dependents[link.head, dependent.space] = link.dependent
        return Run(links, senses)

    def _walk_at_once(self, bulk: Bulk, meaning: Meaning, links: list[Link]) -> Run:
        phrase, starts = meaning.phrase, meaning.starts
        if len(phrase.entries) == 1:
            return self._walk(meaning, links)
        slots: dict[int, list[int]] = {node: [] for node in phrase.nodes}
        for link in links:
            if link.relation >= 0:
                head, dependent = phrase.entry(link.head), phrase.entry(link.dependent)
                slots[link.head].append(context_id(dependent.id, link.relation, DOWN, head.space))
                slots[link.dependent].append(context_id(head.id, link.relation, UP, dependent.space))
        senses = {node: bulk.sense(self.model, phrase, node, starts.get(node), own) for node, own in slots.items()}
        return Run(links, senses)

    def start_of(self, meaning: Meaning, node: int) -> Sparse:
        if node in meaning.starts:
            return self.model.guarded(meaning.starts[node])
        return self.model.vector(meaning.phrase.entry(node).id)

    def compare(self, a: Meaning, b: Meaning) -> Comparison:
        """Of two composed meanings: the mean of the recipe's comparisons in each order, and the first one's matches."""
        if not a.phrase.nodes or not b.phrase.nodes:
            return Comparison(math.nan)
        ours, theirs = _root(a.phrase, b.phrase), _root(b.phrase, a.phrase)
        results = [
            self.recipe.compare(self.model, Composed(a.phrase, ours, *one), Composed(b.phrase, theirs, *other))
            for one, other in zip(a.runs, b.runs, strict=True)
        ]
        found = [each if isinstance(each, Comparison) else Comparison(float(each)) for each in results]
        return Comparison(sum(each.score for each in found) / len(found), found[0].matches)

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


def mean_senses(runs: Sequence[Run]) -> dict[int, Sparse]:
    if len(runs) == 1:
        return runs[0].senses
    return {node: weighted_sum([(1 / len(runs), run.senses[node].unit()) for run in runs]) for node in runs[0].senses}


def _root(phrase: Phrase, other: Phrase) -> int:
    """The phrase's head. Against a lone word of another space, its first word of that space: a clause's noun."""
    if len(other.entries) != 1:
        return phrase.nodes[0]
    return next((node for node in phrase.nodes if phrase.entry(node).space == other.entry(0).space), phrase.nodes[0])
