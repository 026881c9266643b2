"""LexFunc (Baroni and Zamparelli 2010): an adjective or a verb is a linear map, learnt from observed composites."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from depstore._ids import DOWN
from depstore._words import SPACE_NUMBER
from depstore.compose._cosines import cosines
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Step
from depstore.compose._sparse import EMPTY, Sparse, weighted_sum
from depstore.compose.recipes.paper import Paper
from depstore.errors import UsageError

Function = tuple[int, int, int]
"""A word that is a map, its relation, and the space of its results."""


def function_and_noun(head: int, slot: Slot) -> tuple[Function, int]:
    """A noun's dependent maps it, as *red* does *car*. Any other head maps its dependent, as *run* does *horse*."""
    if slot.space == SPACE_NUMBER["NOUN"]:
        return (slot.other, slot.relation, slot.space), head
    return (head, slot.relation, slot.space), slot.other


class Training:
    """Composites' observed vectors, by their heads and the slots that those fill. `Observations.training` makes it."""

    def __init__(self, examples: Mapping[tuple[int, Slot], Sparse], space_totals: tuple[int, ...]) -> None:
        self._examples, self.space_totals = examples, space_totals
        """The totals tell the corpus whose ids these are."""
        self._by_function: dict[Function, list[tuple[int, Sparse]]] = defaultdict(list)
        for (head, slot), vector in examples.items():
            function, noun = function_and_noun(head, slot)
            if len(vector):
                self._by_function[function].append((noun, vector))

    def __add__(self, other: "Training") -> "Training":
        if self.space_totals != other.space_totals:
            raise UsageError("These examples are for different corpora, or different states of one.")
        return Training({**self._examples, **other._examples}, self.space_totals)

    def of(self, function: Function) -> Sequence[tuple[int, Sparse]]:
        """The function's nouns, each with the vector of their composite."""
        return self._by_function.get(function, ())


class LexFunc(Paper):
    """Ridge regression with an intercept, from nouns' unit vectors to those of their composites.

    A function has far fewer examples than a space has contexts, so its matrix is never built: its result for a noun
    is a weighted sum of the examples' composites. A composite is never an example for itself.
    """

    readout: str = "head"
    scaling: str = "log"
    training: Training | None = None
    ridge: float = 1.0
    most_examples: int = 200

    def restrict(self, model: Model, step: Step) -> Sparse:
        """Only heads change. A verb with several dependents has the sum of its results for them."""
        if step.slot.direction != DOWN:
            return step.sense
        function, noun = function_and_noun(step.word.id, step.slot)
        if step.slot.space == SPACE_NUMBER["NOUN"]:
            return self._applied(model, function, noun, step.sense)
        result = self._applied(model, function, noun, model.vector(noun))
        return result if step.is_first else step.sense.unit() + result.unit()

    def prepare(self, model: Model, slots: Sequence[Slot]) -> None:
        """It asks for no classes."""

    def _applied(self, model: Model, function: Function, noun: int, vector: Sparse) -> Sparse:
        """The top R contexts of the result. It is empty if the function has no examples."""
        if self.training is None or self.training.space_totals != tuple(model.counts.space_totals):
            raise UsageError(
                "LexFunc needs examples for the corpus as it now is. Make them with corpus.observe, "
                "and pass training=observations.training(observations.composites())."
            )
        examples = self.training.of(function)[: self.most_examples]
        others = [place for place, (other, _) in enumerate(examples) if other != noun]
        if not others:
            return EMPTY
        nouns = [direct.vector for direct in model.directs([other for other, _ in examples])]
        gram = model.remembered("gram", function, lambda _: [np.nan_to_num(cosines(nouns, nouns))])
        # The last row and column make the shares add up to 1, which is what an intercept does.
        system = np.pad(gram[np.ix_(others, others)] + self.ridge * np.eye(len(others)), (0, 1), constant_values=1)
        system[-1, -1] = 0
        likeness = np.nan_to_num([*(vector.cosine(nouns[place]) for place in others), 1])
        shares = np.linalg.solve(system, likeness)[:-1]
        composites = [examples[place][1] for place in others]
        result = weighted_sum([(share / each.norm, each) for share, each in zip(shares, composites, strict=True)])
        return result.positive().strongest(model.top)
