"""What the papers' program, DepFunc, computes. docs/method.md has its formulas."""

import math
from collections.abc import Sequence

import numpy as np

from depstore._arrays import Array
from depstore._checks import ALL
from depstore.compose._model import Model, Rows, Slot
from depstore.compose._recipe import NAMED, Comparison, Composed, Operator, Step
from depstore.compose._sparse import Sparse
from depstore.compose.recipes.paper import Paper
from depstore.phrases._phrase import Entry


def square_times(sense: Sparse, preference: Sparse) -> Sparse:
    return sense**2 * preference


class DepFunc(Paper):
    """A preference counts class members, a sense keeps few contexts, and only their presence is compared."""

    name: str = "depfunc"
    operator: str | Operator = square_times
    class_size: int = 501
    sense_size: int = 200
    least_shared: int = 6
    """Two senses that share fewer contexts have the similarity 0."""

    def lend(self, rows: Rows) -> Array:
        return np.ones(len(rows.weights), np.float32)

    def members(self, model: Model, slots: Sequence[Slot]) -> list[Sparse]:
        """Best first, and with one to spare for when a word is left out."""

        def read(missing: list[Slot]) -> list[Sparse]:
            ranked = zip(model.best_members(missing, ALL), missing, strict=True)
            return [self._first_holders(model, each.members, slot) for each, slot in ranked]

        return model.all_remembered("members", slots, read)

    def prefer(self, model: Model, slot: Slot, word: Entry | None) -> Sparse:
        """How many of the class's best members have each context."""
        left_out = word.id if word else -1

        def count(_: object) -> list[Sparse]:
            (members,) = self.members(model, [slot])
            return [model.sum(members.where(members.ids != left_out).strongest(self.class_size))]

        return model.remembered("counts", (slot, left_out), count)

    def restrict(self, model: Model, step: Step) -> Sparse:
        """The program stops at equation 8: a later dependent's sense is made from the earlier one's, not its own."""
        if step.sibling:
            sense, left_out = self.moved_to_position(step, step.sibling[1]), None
        else:
            sense, left_out = self.in_position(step, step.sense), step.word if step.is_first else None
        preference = self.in_position(step, self.prefer(model, step.slot, left_out))
        return self.combine(sense, preference).strongest(self.sense_size)

    def compare(self, model: Model, a: Composed, b: Composed) -> Comparison | float:
        matches = self.read_out(a, b)
        scores = [self._binary_cosine(match.sense_a, match.sense_b) for match in matches]
        return Comparison(sum(scores) / len(scores) if scores[-1] else scores[0], matches)

    def _first_holders(self, model: Model, ranked: Sparse, slot: Slot) -> Sparse:
        """Testing a word reads its vector, so of a large class only as many are tested as it takes."""
        wanted = tested = self.class_size + 1
        while len(
            found := model.holding(Sparse(ranked.ids[:tested], ranked.weights[:tested]), slot)
        ) < wanted and tested < len(ranked):
            tested += 2 * (wanted - len(found))
        return Sparse(found.ids[:wanted], np.ones(min(len(found), wanted)))

    def _binary_cosine(self, a: Sparse, b: Sparse) -> float:
        shared = int(np.count_nonzero(a.at(b.ids)))
        return shared / math.sqrt(len(a) * len(b)) if shared and shared >= self.least_shared else 0.0


NAMED["depfunc"] = DepFunc()
