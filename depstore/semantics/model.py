"""Direct and indirect vectors of one corpus under one recipe, computed on demand and cached."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from depstore.arrays import Array, bounds_of
from depstore.caching import Cache
from depstore.ids import context_id, context_parts
from depstore.semantics import parameters
from depstore.semantics.counts import Counts
from depstore.semantics.phrase import Entry
from depstore.semantics.recipe import Recipe
from depstore.semantics.shelf import Shelf
from depstore.semantics.sparse import EMPTY, Sparse, holders, sum_rows, weighted_sum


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


class Direct(NamedTuple):
    raw: Sparse
    """The word's top contexts and their weights, best first."""
    scaled: Sparse
    details: Array
    generality: float
    """How much of the vector lies on common contexts."""

    @property
    def nbytes(self) -> int:
        return 46 * len(self.raw)


class Class(NamedTuple):
    members: Sparse
    """Word ids, and the factors with which their vectors are summed."""
    total: int

    @property
    def nbytes(self) -> int:
        return 16 * len(self.members)


class Model:
    def __init__(self, counts: Counts, cache: Cache, recipe: Recipe) -> None:
        self.counts, self.cache, self.recipe = counts, cache, recipe
        self.top = recipe.top or counts.top
        self.vector_kind = (self.top, recipe.scaling)
        self.kind = (*self.vector_kind, recipe.classes, recipe.min_contexts)

    def directs(self, words: Sequence[int]) -> list[Direct]:
        return self.cache.get_many(("direct", self.vector_kind), words, self._read_directs)

    def direct(self, word: int) -> Direct:
        return self.cache.get((("direct", self.vector_kind), word), lambda: next(iter(self._read_directs([word]))))

    def vector(self, entry: Entry) -> Sparse:
        return self.direct(entry.id).scaled

    def scaled(self, bounds: Array, weights: Array) -> Array:
        """The recipe's weights for rows of `Counts.top_contexts`."""
        if self.recipe.scaling == "raw":
            return weights
        weights = np.log1p(weights)
        if self.recipe.scaling == "log":
            return weights
        lengths = np.diff(bounds)
        norms = np.sqrt(np.add.reduceat(weights * weights, bounds[:-1][lengths > 0]))
        weights /= np.repeat(norms, lengths[lengths > 0])
        return weights

    def classes(self, slots: Sequence[Slot]) -> list[Class]:
        return self.cache.get_many(("class", self.kind), slots, self._read_classes)

    def associates(self, word: int, space: int) -> Sparse:
        """The words of a space that weigh most as the other words of a word's contexts, in any relation."""

        def find() -> Sparse:
            direct = self.direct(word)
            others = direct.scaled.where(direct.details["space"] == space)
            found = self._above_floor(weighted_sum([(1, Sparse(others.ids >> 32, others.weights))]))
            return found.strongest(parameters.ASSOCIATES)

        return self.cache.get(("associates", self.kind, word, space), find)

    def surroundings(self, word: int, space: int) -> Sparse:
        """The sum of a word's associates: what it expects of a neighbour, whatever their relation."""
        key = ("surroundings", self.kind, word, space)
        return self.cache.get(key, lambda: self._pruned(self.sum(self.associates(word, space))))

    def preference(self, slot: Slot, leave_out: Entry | None = None) -> Sparse:
        """The indirect vector of a slot. Only "top" classes leave the word out; in "best" ones it counts for little."""
        total = self.cache.get(("preference", self.kind, slot), lambda: self._preference(slot))
        if leave_out is None or self.recipe.classes == "best":
            return total
        if not self.classes([slot])[0].members.at(np.array([leave_out.id]))[0]:
            return total
        # A context that only this word has comes out as exactly 0, since its sum had one term.
        return total.less(self.vector(leave_out))

    def lenders(self, slot: Slot) -> list[Sparse]:
        """The words that a slot's preference is summed from, with their factors at length 1."""
        members = self.classes([slot])[0].members.unit()
        if self.recipe.classes == "top":
            return [members]
        associates = self.associates(slot.other, slot.space).unit()
        return [members, associates.reweighted(parameters.BACKOFF * associates.weights)]

    def sum(self, members: Sparse) -> Sparse:
        return sum_rows(*self.rows(members.ids), members.weights)

    def rows(self, words: Array) -> tuple[Array, Array, Array, Array]:
        """What each word adds to a sum, as `Shelf.rows` gives it."""
        shelves = self.cache.get("shelves", dict[Hashable, Shelf])
        if sum(shelf.nbytes for shelf in list(shelves.values())) > self.cache.limit // 2:
            shelves.clear()
        kind = (self.vector_kind, self.recipe.classes)
        return (shelves.get(kind) or shelves.setdefault(kind, Shelf())).rows(words, self._read_rows)

    def prepare(self, words: Iterable[int], slots: Iterable[Slot]) -> None:
        """Read in a few queries what composing these would read in many."""
        slots = [slot for slot in dict.fromkeys(slots) if ("preference", self.kind, slot) not in self.cache]
        self.directs(list({*words, *(slot.other for slot in slots)}))
        members = [each.members.ids for each in self.classes(slots)]
        if self.recipe.classes == "best":
            members += [self.associates(*pair).ids for pair in {(slot.other, slot.space) for slot in slots}]
        if members:
            self.rows(np.concatenate(members))

    def _preference(self, slot: Slot) -> Sparse:
        total = self.sum(self.classes([slot])[0].members)
        if self.recipe.classes == "top":
            return total
        parts = [(1, self._pruned(total)), (parameters.BACKOFF, self.surroundings(slot.other, slot.space))]
        return self._pruned(weighted_sum(parts))

    def _pruned(self, total: Sparse) -> Sparse:
        return total.strongest(parameters.PREFERENCE_SIZE).unit()

    def _read_directs(self, words: list[int]) -> Iterable[Direct]:
        bounds, ids, weights, details = self.counts.top_contexts(np.array(words), self.top)
        scaled = self.scaled(bounds, weights)
        common = scaled * np.sqrt(details["share"], dtype=np.float64)
        for row in map(slice, bounds[:-1].tolist(), bounds[1:].tolist()):
            raw = Sparse(ids[row].copy(), weights[row].copy())  # a view would keep the whole batch in memory
            yield Direct(raw, raw.reweighted(scaled[row].copy()), details[row].copy(), float(common[row].sum()))

    def _read_rows(self, words: Array) -> tuple[Array, Array, Array]:
        is_best = self.recipe.classes == "best"
        top = min(self.top, parameters.LENT_CONTEXTS) if is_best else self.top
        bounds, ids, weights, details = self.counts.top_contexts(words, top)
        weights = self.scaled(bounds, weights)
        if is_best:
            weights = (
                weights * np.log1p(1 / details["share"]) ** 2
            )  # rare contexts say more of a class than common ones
        return bounds, ids, weights

    def _read_classes(self, slots: list[Slot]) -> Iterable[Class]:
        contexts = np.array([slot.id for slot in slots])
        bounds, words, weights, totals = self.counts.best_members(contexts)
        if self.recipe.classes == "best":
            weights = np.log1p(weights)
        else:
            bounds, words = self.counts.members(contexts)
            ids, _, starts, ends = self.rows(words)
            kept = holders(ids, starts, ends, np.repeat(contexts, np.diff(bounds)))
            bounds, words = bounds_of(kept)[bounds], words[kept]
            weights = np.ones(len(words))
        for start, end, total in zip(bounds[:-1].tolist(), bounds[1:].tolist(), totals.tolist(), strict=True):
            members = Sparse(words[start:end].copy(), weights[start:end].copy()) if end > start else EMPTY
            yield Class(self._above_floor(members), total)

    def _above_floor(self, words: Sparse) -> Sparse:
        floor = self.recipe.min_contexts
        return words.where(self.counts.distinct_contexts(words.ids) >= floor) if floor and len(words) else words
