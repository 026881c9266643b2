"""Paradigmatic classes and indirect vectors, computed on demand and cached."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._caching import Cache
from depstore._ids import context_id, context_parts
from depstore.compose import _parameters
from depstore.compose._counts import Counts
from depstore.compose._directs import Directs
from depstore.compose._loops import others
from depstore.compose._recipe import Recipe
from depstore.compose._shelf import Shelf
from depstore.compose._sparse import Sparse, weighted_sum
from depstore.phrases._phrase import Entry


class Slot(NamedTuple):
    """A place in a dependency: a context, for the words of one space. A relation of -1 is one the corpus lacks."""

    other: int
    relation: int
    direction: int
    space: int

    @classmethod
    def of(cls, context: int) -> "Slot":
        return cls(*context_parts(context))

    @property
    def id(self) -> int:
        return context_id(*self) if self.relation >= 0 else -1


class Class(NamedTuple):
    members: Sparse
    """Word ids, and the factors with which their vectors are summed."""
    total: int

    @property
    def nbytes(self) -> int:
        return 16 * len(self.members)


class Model(Directs):
    """One state of a corpus under one recipe."""

    def __init__(self, counts: Counts, cache: Cache, recipe: Recipe) -> None:
        super().__init__(counts, cache, recipe)
        self.kind = f"{self.vector_kind} {recipe.classes} {recipe.min_contexts}"
        self._is_best = recipe.classes == "best"
        self._preferences, self._surroundings = f"{self.kind} preferences", f"{self.kind} surroundings"

    def classes(self, slots: Sequence[Slot]) -> list[Class]:
        return self.cache.get_many(f"{self.kind} classes", slots, self._read_classes)

    def associates(self, word: int, space: int, count: int = 0) -> Sparse:
        """The words of a space that weigh most as the other words of a word's contexts, in any relation."""
        direct = self.direct(word)
        found = Sparse(*others(direct.scaled.ids, direct.scaled.weights, direct.spaces, space))
        return self._above_floor(found).trimmed(count or _parameters.ASSOCIATES)

    def surroundings(self, word: int, space: int) -> Sparse:
        """The sum of a word's associates: what it expects of a neighbour, whatever their relation."""
        found: Sparse | None = self.cache.find((self._surroundings, (word, space)))
        return self._many_surroundings([(word, space)])[0] if found is None else found

    def preference(self, slot: Slot, leave_out: Entry | None = None) -> Sparse:
        """The indirect vector of a slot. Only "top" classes leave the word out; in "best" ones it counts for little."""
        total: Sparse | None = self.cache.find((self._preferences, slot))
        if total is None:
            (total,) = self.cache.get_many(self._preferences, [slot], self._sum_classes)
        if self._is_best or leave_out is None or leave_out.id not in self.classes([slot])[0].members.ids:
            return total
        # A context that only this word has comes out as exactly 0, since its sum had one term.
        return total.less(self.vector(leave_out))

    def lenders(self, slot: Slot) -> list[Sparse]:
        """The words that a slot's preference is summed from, with their factors at length 1."""
        members = self.classes([slot])[0].members.unit()
        if not self._is_best:
            return [members]
        associates = self.associates(slot.other, slot.space)
        return [members, associates.reweighted(_parameters.BACKOFF * associates.weights)]

    def companions(self, slot: Slot, given: int) -> Sparse:
        """The words that go with `given`, another dependent of the slot's head.

        They are its associates. Where those are few, the fillers of this slot under its other heads join them:
        *cats* eat and catch, so they go with what is eaten and caught.
        """
        found, contexts = self.associates(given, slot.space, self.top), self.direct(slot.other).raw.ids
        if len(found) >= _parameters.FEW_ASSOCIATES or not len(contexts):
            return found
        heads = self.associates(given, Slot.of(int(contexts[0])).space)
        heads = heads.where(heads.ids != slot.other).strongest(_parameters.FEW_ASSOCIATES)
        classes = self.classes([slot._replace(other=head) for head in heads.ids.tolist()])
        fillers = [(weight, each.members.unit()) for weight, each in zip(heads.weights.tolist(), classes, strict=True)]
        return weighted_sum([(1, found), *fillers]).unit()

    def wide_class(self, slot: Slot, share: float) -> Sparse:
        """A slot's class, and in that share all the associates of its other word."""
        return self.classes([slot])[0].members.mixed(
            self.associates(slot.other, slot.space, self.top), (0.0, 1.0, share)
        )

    def preference_given(self, slot: Slot, given: int, like: Entry | None = None) -> Sparse:
        """Equation 8 for "blend": the class, with the words that also go with `given` first.

        With `like`, members also count by their likeness to that word.
        """
        members = self.wide_class(slot, 1.0).mixed(self.companions(slot, given), (1.0, 1.0, 1.0), evenly=True)
        members = members.trimmed(_parameters.ASSOCIATES)
        if like:
            likeness = self._shelf.likeness(members.ids, self.vector(like).unit(), self._read_rows)
            members = members.reweighted(members.weights * np.sqrt(likeness + 1e-6))
        return self._shelf.sums([members], self._read_rows, _parameters.SENSE_SIZE)[0]

    def lent(self, word: int) -> Sparse:
        """What a word adds to a sum."""
        return self._shelf.row(word, self._read_rows)

    def prepare(self, words: Iterable[int], slots: Iterable[Slot]) -> None:
        """Do in a few queries and sums what composing these would do in many."""
        slots = list(dict.fromkeys(slots))
        self.directs(list({*words, *(slot.other for slot in slots)}))
        if self._is_best:
            self.cache.get_many(self._preferences, slots, self._sum_classes)
        else:  # these sums are unbounded, so each waits until it is needed
            self.classes(slots)

    @property
    def _shelf(self) -> Shelf:
        shelves = self.cache.get("shelves", dict[str, Shelf])
        if sum(shelf.nbytes for shelf in list(shelves.values())) > self.cache.limit // 2:
            shelves.clear()
        kind = f"{self.vector_kind} {self.recipe.classes}"
        return shelves.get(kind) or shelves.setdefault(kind, Shelf(np.float32 if self._is_best else np.float64))

    def _many_surroundings(self, pairs: list[tuple[int, int]]) -> list[Sparse]:
        def add_up(missing: list[tuple[int, int]]) -> list[Sparse]:
            groups = [self.associates(*pair) for pair in missing]
            return self._shelf.sums(groups, self._read_rows, _parameters.PREFERENCE_SIZE)

        return self.cache.get_many(self._surroundings, pairs, add_up)

    def _sum_classes(self, slots: list[Slot]) -> list[Sparse]:
        groups = [each.members for each in self.classes(slots)]
        if not self._is_best:
            return self._shelf.sums(groups, self._read_rows)
        extras = self._many_surroundings([(slot.other, slot.space) for slot in slots])
        return self._shelf.sums(groups, self._read_rows, _parameters.PREFERENCE_SIZE, extras, _parameters.BACKOFF)

    def _read_rows(self, words: Array) -> tuple[Array, Array, Array]:
        top = min(self.top, _parameters.LENT_CONTEXTS) if self._is_best else self.top
        bounds, ids, weights, details = self.counts.top_contexts(words, top)
        weights = self.scaled(bounds, weights)
        if self._is_best:  # rare contexts say more of a class than common ones
            weights = weights * np.log1p(1 / details["share"]) ** 2
        return bounds, ids, weights

    def _read_classes(self, slots: list[Slot]) -> Iterable[Class]:
        contexts = np.array([slot.id for slot in slots])
        bounds, words, weights, totals = self.counts.best_members(contexts)
        if self._is_best:
            weights = np.log1p(weights)
        else:
            bounds, words = self.counts.members(contexts)
            kept = self._shelf.holders(words, np.repeat(contexts, np.diff(bounds)), self._read_rows)
            bounds, words = bounds_of(kept)[bounds], words[kept]
            weights = np.ones(len(words))
        for start, end, total in zip(bounds[:-1].tolist(), bounds[1:].tolist(), totals.tolist(), strict=True):
            yield Class(self._above_floor(Sparse(words[start:end].copy(), weights[start:end].copy())), total)

    def _above_floor(self, words: Sparse) -> Sparse:
        floor = self.recipe.min_contexts
        return words.where(self.counts.distinct_contexts(words.ids) >= floor) if floor and len(words) else words
