"""Equations 1 to 9 of Gamallo (2019), and the `lemma+rel` spaces of Gamallo (2021)."""

from typing import Any, ClassVar

import numpy as np

from depstore._arrays import Array
from depstore._ids import POSITION
from depstore.compose._model import Model, Rows
from depstore.compose._recipe import NAMED, Comparison, Composed, Match, Recipe, Step
from depstore.compose._sparse import Sparse, summed


class Paper(Recipe):
    """A sense is multiplied by the plain sum of its class, less the word itself."""

    choices: ClassVar[dict[str, tuple[str, ...]]] = Recipe.choices | {
        "classes": ("top",),
        "scaling": ("raw", "log"),
        "objects": ("lemma", "lemma+rel"),
        "readout": ("sentence", "head", "dependent"),
    }
    weighing_options: ClassVar[tuple[str, ...]] = (*Recipe.weighing_options, "scaling")

    name: str = "paper"
    classes: str = "top"
    """A class is the words that keep its context in their top R."""
    scaling: str = "raw"
    """Use weights as they are, or as ln(1 + weight)."""
    objects: str = "lemma"
    """"lemma+rel" gives a word the vector of one position: only its contexts in one relation and direction."""
    readout: str = "sentence"
    """Compare two phrases' heads, the dependents that were composed with them last, or take the mean of both."""

    def weigh(self, rows: Rows) -> Array:
        return np.log1p(rows.weights) if self.scaling == "log" else rows.weights

    def restrict(self, model: Model, step: Step) -> Sparse:
        preference = self.in_position(step, self.prefer(model, step.slot, step.word))
        if step.sibling:  # equation 8
            preference = self.combine(preference, self.moved_to_position(step, step.sibling[1]))
        return self.combine(self.in_position(step, step.sense), preference)

    def compare(self, model: Model, a: Composed, b: Composed) -> Comparison | float:
        matches = self.read_out(a, b)
        return Comparison(sum(match.sense_a.cosine(match.sense_b) for match in matches) / len(matches), matches)

    def read_out(self, a: Composed, b: Composed) -> list[Match]:
        """The senses to compare: the heads' first, if they are among them."""
        heads = Match(a.root, b.root, a.head, b.head)
        ours, theirs = ([link.dependent for link in side.links if link.head == side.root] for side in (a, b))
        if self.readout == "head" or not ours or not theirs:
            return [heads]
        dependents = Match(ours[-1], theirs[-1], a.senses[ours[-1]], b.senses[theirs[-1]])
        return [heads, dependents] if self.readout == "sentence" else [dependents]

    def in_position(self, step: Step, vector: Sparse) -> Sparse:
        """Under "lemma+rel", a word keeps to the position of the first dependency that composes it."""
        if self.objects == "lemma":
            return vector
        return vector.where(vector.ids & POSITION == step.first_slot.id & POSITION)

    def moved_to_position(self, step: Step, vector: Sparse) -> Sparse:
        """Under "lemma+rel" the dimensions are lemmas, so another word's vector matches whichever position it fills."""
        if self.objects == "lemma":
            return vector
        return summed(vector.ids & ~POSITION | step.first_slot.id & POSITION, vector.weights)

    def varied(self, **changes: Any) -> Recipe:
        """With a value that only the default recipe has, the result is that recipe under the paper's other options."""
        named = {option: value for option, value in changes.items() if isinstance(value, str)}
        if type(self) is Paper and any(
            value not in self.choices.get(option, [value]) for option, value in named.items()
        ):
            return NAMED["default"].varied(**self.options | changes)
        return super().varied(**changes)


NAMED["paper"] = Paper()
