"""Composing a phrase, dependency by dependency, into one sense for each word."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from depstore._ids import UP
from depstore.compose import _parameters
from depstore.compose._model import Model, Slot
from depstore.compose._sparse import Sparse, weighted_sum
from depstore.phrases._phrase import Branch, Entry, Link, Phrase

Senses = dict[int, Sparse]
"""By node."""
_AMBIGUITY_CONTEXTS = 30
_POSITION = 0xFFFFFFFF
"""The half of a context's id that is not its other word."""


def slot_of(phrase: Phrase, node: int, branch: Branch) -> Slot:
    return Slot(phrase.entry(branch.other).id, branch.link.relation, branch.direction, phrase.entry(node).space)


def prepare(model: Model, phrases: Iterable[Phrase]) -> None:
    phrases = list(phrases)
    model.prepare(
        (entry.id for phrase in phrases for entry in phrase.entries if entry),
        (slot_of(phrase, node, each) for phrase in phrases for node in phrase.nodes for each in phrase.branches[node]),
    )


def orders(model: Model, phrase: Phrase) -> Iterator[list[Link]]:
    """The links in the recipe's order; in two orders for "both"."""
    order, links = model.recipe.order, phrase.known_links.copy()
    if order == "least-ambiguous":
        links.sort(key=lambda link: sum(ambiguity(model, phrase.entry(node)) for node in (link.head, link.dependent)))
    if order in ("right-to-left", "both"):
        yield links[::-1][: model.recipe.steps]
    if order != "right-to-left":
        yield links[: model.recipe.steps]


def ambiguity(model: Model, entry: Entry) -> float:
    """From 0 to 1: how unlike each other the classes of a word's strongest contexts are."""

    def measure() -> float:
        contexts = model.direct(entry.id).raw.ids[:_AMBIGUITY_CONTEXTS].tolist()
        slots = [Slot.of(context) for context in contexts]
        model.prepare([], slots)
        classes = [vector.unit() for slot in slots if (vector := model.preference(slot, entry)).norm]
        if len(classes) < 2:
            return 0.0
        summed_cosines = weighted_sum([(1, vector) for vector in classes]).norm ** 2 - len(classes)
        return 1 - summed_cosines / (len(classes) * (len(classes) - 1))

    return model.cache.get(("ambiguity", model.kind, entry.id), measure)


def compose(
    model: Model,
    phrase: Phrase,
    links: list[Link],
    starts: Mapping[int, Sparse],
    applies: Callable[[int, Link], bool] = lambda node, link: True,
) -> Senses:
    """Each link restricts its head by the dependent's preferences, and its dependent by the head's.

    `starts` gives nodes other starting vectors than their words'. `applies` can spare a node a link.
    """
    senses = {node: starts[node] if node in starts else model.vector(phrase.entry(node)) for node in phrase.nodes}
    positions: dict[int, int] = {}
    latest: dict[tuple[int, int], int] = {}
    for link in links:
        kin = (link.head, phrase.entry(link.dependent).space)
        for node, branch in link.sides:
            if not applies(node, link):
                continue
            slot = slot_of(phrase, node, branch)
            sibling = latest.get(kin) if branch.direction == UP and latest.get(kin) != node else None
            sense, given, step = senses[node], None, _parameters.STEP
            if sibling is not None and model.recipe.operator == "blend":
                preference = model.preference_given(slot, phrase.entry(sibling).id, phrase.entry(node))
                step = _parameters.LATER_STEP
            else:
                preference = model.preference(slot, phrase.entry(node))
                given = None if sibling is None else senses[sibling]
            if model.recipe.objects == "lemma+rel":
                position = positions.setdefault(node, slot.id & _POSITION)
                sense, preference = (each.where(each.ids & _POSITION == position) for each in (sense, preference))
                if given is not None:  # the dimensions are lemmas, whichever position they fill
                    given = weighted_sum([(1, Sparse(given.ids & ~_POSITION | position, given.weights))])
            senses[node] = restrict(model, sense, preference, given, step)
        latest[kin] = link.dependent
    return senses


def mean_senses(runs: list[Senses]) -> Senses:
    if len(runs) == 1:
        return runs[0]
    return {node: weighted_sum([(1 / len(runs), run[node].unit()) for run in runs]) for node in runs[0]}


def restrict(
    model: Model, sense: Sparse, preference: Sparse, given: Sparse | None, step: tuple[float, float, float]
) -> Sparse:
    """The head and dependent functions. `given` contextualizes the preference first, as in equation 8."""
    if model.recipe.operator == "multiply":
        product = sense.times(preference)
        return _within_range(product if given is None else product.times(given))
    if model.recipe.operator == "add":
        return _within_range(
            weighted_sum([(1, each) for each in (sense, preference, given) if each is not None]).positive()
        )
    return sense.mixed(preference, step).trimmed(_parameters.SENSE_SIZE)


def _within_range(sense: Sparse) -> Sparse:
    """A long chain of products would leave the range of floats. Scale matters to no cosine."""
    largest = sense.weights.max(initial=0)
    return sense if not largest or 1e-60 < largest < 1e60 else sense.reweighted(sense.weights / largest)
