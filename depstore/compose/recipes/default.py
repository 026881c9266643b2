"""The default recipe. docs/method.md has the formulas that its numbers stand in."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from depstore._arrays import Array
from depstore._ids import STORED_TOP
from depstore.choices import RECIPE_OPTIONS
from depstore.compose._alignment import Tree, aligned
from depstore.compose._company import class_given, surroundings
from depstore.compose._fit import link_fit
from depstore.compose._model import Model, Rows, Slot
from depstore.compose._recipe import NAMED, Comparison, Composed, Match, Operator, Step
from depstore.compose._sparse import Sparse
from depstore.compose.recipes.paper import Paper
from depstore.phrases._phrase import Entry


class Default(Paper):
    """Each step has an option whose other values give the paper's step back."""

    choices: ClassVar[dict[str, tuple[str, ...]]] = RECIPE_OPTIONS

    name: str = "default"
    top: int | None = STORED_TOP
    scaling: str = "unit-log"
    """ln(1 + weight / noise), with each vector at length 1."""
    classes: str = "best"
    """The words most associated with a context, and with its other word in any relation, weighted by that."""
    operator: str | Operator = "blend"
    """Multiply, and add a little of both factors."""
    readout: str = "aligned"
    """Compare the heads, and their dependents relation by relation."""

    noise: float = 4
    """An LLR under about 4 (p = 0.05) is little more than chance."""
    backoff: float = 0.75
    """The weight of a word's associates in a preference, beside the class's 1. They fill in where a class is small."""
    shares: tuple[float, float, float] = (1.0, 1.0, 0.25)
    """The shares in a new sense of: what it has in common with the preference; itself; the preference."""
    later_shares: tuple[float, float, float] = (1.0, 0.5, 1.0)
    """The same once another dependent has narrowed the preference, which then says much more."""
    ordinary_fit: float = 4
    """The fit of a phrase that makes sense."""
    subject_weight: float = 0.5
    """A subject says less of its verb than other dependents do."""
    # These bound time and memory. Larger ones change little.
    lent_contexts: int = 300
    preference_size: int = 3000
    sense_size: int = 5000

    def weigh(self, rows: Rows) -> Array:
        if self.scaling != "unit-log":
            return super().weigh(rows)
        return rows.unit(np.log1p(rows.weights / self.noise))

    def prefer(self, model: Model, slot: Slot, word: Entry | None) -> Sparse:
        """The word stays in its class, where it is one of many, so that each preference is computed once."""
        if self.classes != "best":
            return super().prefer(model, slot, word)
        return model.remembered("preference", slot, lambda slots: self._preferences(model, slots))

    def restrict(self, model: Model, step: Step) -> Sparse:
        if self.operator != "blend":
            return super().restrict(model, step)
        if step.sibling:
            preference, shares = self._narrowed_preference(model, step, step.sibling[0]), self.later_shares
        else:
            preference, shares = self.prefer(model, step.slot, step.word), self.shares
        sense = self.in_position(step, step.sense)
        return sense.mixed(self.in_position(step, preference), shares).trimmed(self.sense_size)

    def compare(self, model: Model, a: Composed, b: Composed) -> Comparison | float:
        """Score the pairs of corresponding words, from the leaves up."""
        if self.readout != "aligned":
            return super().compare(model, a, b)
        ours, theirs = Tree(a), Tree(b)
        pairs = aligned(ours, theirs, self._importance)
        scores = [ours.senses[pair.a].cosine(theirs.senses[pair.b]) for pair in pairs]
        for index, pair in reversed(list(enumerate(pairs))):
            if ours.children[pair.a] and theirs.children[pair.b]:
                shared = sum(weight * scores[child] for weight, child in pair.below) / pair.room
                # Shared dependents make two phrases alike only if both make sense.
                fit = min(self._fit(model, ours, pair.a), self._fit(model, theirs, pair.b))
                doubt, mean = shared * self.ordinary_fit / fit, (scores[index] + shared) / 2
                scores[index] = mean / (mean + (1 - mean) * (1 + doubt**2))
        matches = [Match(pair.a, pair.b, ours.senses[pair.a], theirs.senses[pair.b]) for pair in pairs]
        return Comparison(scores[0], matches)

    def members(self, model: Model, slots: Sequence[Slot]) -> list[Sparse]:
        if self.classes != "best":
            return super().members(model, slots)
        return [each.members.reweighted(np.log1p(each.members.weights)) for each in model.best_members(slots)]

    def lenders(self, model: Model, slot: Slot) -> list[Sparse]:
        if self.classes != "best":
            return super().lenders(model, slot)
        associates = model.associates(slot.other, slot.space, self.fit.associates)
        return [*super().lenders(model, slot), associates * self.backoff]

    def lend(self, rows: Rows) -> Array:
        """Rare contexts say more of a class than common ones."""
        if self.classes != "best":
            return super().lend(rows)
        return np.asarray(self.weigh(rows) * np.log1p(1 / rows.shares) ** 2, np.float32)

    def lent_top(self, top: int) -> int:
        return min(top, self.lent_contexts) if self.classes == "best" else top

    def prepare(self, model: Model, slots: Sequence[Slot]) -> None:
        if self.classes != "best":
            super().prepare(model, slots)
        else:
            model.all_remembered("preference", slots, lambda missing: self._preferences(model, missing))

    def _preferences(self, model: Model, slots: list[Slot]) -> list[Sparse]:
        extras = surroundings(self, model, [(slot.other, slot.space) for slot in slots])
        return model.sums(self.members(model, slots), self.preference_size, extras, self.backoff)

    def _narrowed_preference(self, model: Model, step: Step, sibling: Entry) -> Sparse:
        """Equation 8: members count as far as they go with the earlier dependent, and are like the word."""
        members = class_given(self, model, step.slot, sibling.id)
        likeness = model.likeness(members.ids, model.vector(step.word.id))
        return model.sums([members.reweighted(members.weights * np.sqrt(likeness + 1e-6))], self.sense_size)[0]

    def _importance(self, relation: str) -> float:
        return self.subject_weight if relation == "nsubj" else 1.0

    def _fit(self, model: Model, tree: Tree, node: int) -> float:
        links = [branch.link for branch in tree.children[node] if branch.link.name]
        if not links:
            return self.ordinary_fit
        logs = sum(self._importance(link.name) * math.log(link_fit(self, model, tree.phrase, link)) for link in links)
        return math.exp(logs / sum(self._importance(link.name) for link in links))


NAMED["default"] = Default()
