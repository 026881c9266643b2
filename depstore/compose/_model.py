"""What a recipe can ask of a corpus: words' vectors, paradigmatic classes, and sums of vectors."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from depstore._arrays import Array, bounds_of, read_only
from depstore._caching import Cache
from depstore._ids import CLASS_SIZE, context_id, context_parts
from depstore._words import SPACES
from depstore.compose._counts import Counts
from depstore.compose._loops import others
from depstore.compose._shelf import Shelf
from depstore.compose._sparse import Sparse
from depstore.errors import UsageError
from depstore.phrases._phrase import Branch, Phrase

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_CACHE_NUMBERS = count()


class Slot(NamedTuple):
    """A place in a dependency: a context, for the words of one space. A relation of -1 is one the corpus lacks."""

    other: int
    relation: int
    direction: int
    space: int

    @classmethod
    def of(cls, context: int) -> "Slot":
        return cls(*context_parts(context))

    @classmethod
    def filled_by(cls, phrase: Phrase, node: int, branch: Branch) -> "Slot":
        return cls(phrase.entry(branch.other).id, branch.link.relation, branch.direction, phrase.entry(node).space)

    @property
    def id(self) -> int:
        return context_id(*self) if self.relation >= 0 else -1


class Rows(NamedTuple):
    """The top contexts of many words, end to end. Word i has those from `bounds[i]` to `bounds[i + 1]`, best first."""

    bounds: Array
    contexts: Array
    weights: Array
    """By the corpus's measure, or by the recipe's own."""
    shares: Array
    """Each context's count over its space's total."""

    def sums(self, values: Array) -> Array:
        """For each word, the sum of its values."""
        sums, filled = np.zeros(len(self.bounds) - 1), self.bounds[1:] > self.bounds[:-1]
        sums[filled] = np.add.reduceat(values, self.bounds[:-1][filled])
        return sums

    def unit(self, values: Array) -> Array:
        """The values, with each word's at length 1."""
        lengths = np.sqrt(self.sums(values * values))
        return np.asarray(values / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(self.bounds)))


class Weighing(Protocol):
    """The part of a recipe that decides words' vectors. `Recipe` describes each member."""

    @property
    def top(self) -> int | None: ...
    @property
    def min_contexts(self) -> int: ...
    @property
    def weighs_as_indexed(self) -> bool: ...
    @property
    def is_users(self) -> bool: ...
    def cache_key(self) -> tuple[Any, ...]: ...
    def vectors_key(self) -> tuple[Any, ...]: ...
    def weigh(self, rows: Rows) -> Array: ...
    def lend(self, rows: Rows) -> Array: ...
    def lent_top(self, top: int) -> int: ...


class Direct(NamedTuple):
    """A word's direct vector."""

    vector: Sparse
    """Its contexts are in the order of their stored weights, best first."""
    spaces: Array
    """The space of each context's other word."""

    @property
    def nbytes(self) -> int:
        return 25 * len(self.spaces)

    def read_only(self) -> "Direct":
        return Direct(self.vector.read_only(), read_only(self.spaces))


class _Block(NamedTuple):
    """The direct vectors of many words, end to end."""

    places: dict[int, int]
    """Each word's, by its id."""
    bounds: list[int]
    contexts: Array
    weights: Array
    spaces: Array

    @classmethod
    def of(cls, words: Array, rows: Rows, spaces: Array) -> "_Block":
        places = {word: place for place, word in enumerate(words.tolist())}
        return cls(places, rows.bounds.tolist(), rows.contexts, rows.weights, spaces.copy())

    @property
    def nbytes(self) -> int:
        return 17 * len(self.contexts) + 150 * len(self.places)

    def direct(self, word: int) -> Direct:
        """It has its own arrays, since views would keep the whole block in memory."""
        place = self.places[word]
        cells = slice(self.bounds[place], self.bounds[place + 1])
        vector = Sparse(self.contexts[cells].copy(), self.weights[cells].astype(np.float64))
        return Direct(vector, self.spaces[cells].copy())


class Class(NamedTuple):
    """The best members of a paradigmatic class."""

    members: Sparse
    """Word ids, best first, and their weights for the class's context."""
    total: int
    """How often the corpus has that context."""

    @property
    def nbytes(self) -> int:
        return 16 * len(self.members)

    def read_only(self) -> "Class":
        return Class(self.members.read_only(), self.total)


class Model:
    """One state of a corpus, with its words weighed by one recipe. Words and contexts are ids.

    A set of words is a `Sparse` too: its ids are those of words, and its weights say how much each counts.
    """

    def __init__(self, counts: Counts, cache: Cache, weighing: Weighing) -> None:
        self.counts, self._cache, self._weighing = counts, cache, weighing
        self.top = weighing.top or counts.top
        self.min_contexts = weighing.min_contexts
        self.weighs_as_indexed = weighing.weighs_as_indexed
        self._is_guarded = weighing.is_users
        # Numbers stand for the recipe and for its weighing in the cache's keys, since they are quicker to hash.
        self._number = cache.get(("recipe", weighing.cache_key()), _CACHE_NUMBERS.__next__)
        self._vectors_number = cache.get(("vectors", weighing.vectors_key()), _CACHE_NUMBERS.__next__)

    def remembered(
        self, name: str, key: _Key, compute: Callable[[list[_Key]], Iterable[_Value]], *, shared: bool = False
    ) -> _Value:
        """`compute([key])[0]`, which is kept until the corpus or the recipe changes.

        What depends on words' vectors alone can be `shared` with the recipes that have the same vectors.
        """
        value = self._cache.get_one((self._vectors_number if shared else self._number, name), key, compute)
        return _read_only(value) if self._is_guarded else value

    def all_remembered(
        self,
        name: str,
        keys: Sequence[_Key],
        compute: Callable[[list[_Key]], Iterable[_Value]],
        *,
        shared: bool = False,
    ) -> list[_Value]:
        """The same for many keys, with one call of `compute` for all that are new."""
        values = self._cache.get_many((self._vectors_number if shared else self._number, name), keys, compute)
        return list(map(_read_only, values)) if self._is_guarded else values

    def guarded(self, vector: Sparse) -> Sparse:
        """A vector that others hold too, as the recipe may have it."""
        return vector.read_only() if self._is_guarded else vector

    def vector(self, word: int) -> Sparse:
        """A word's direct vector, as the recipe weighs it."""
        return self.direct(word).vector

    def direct(self, word: int) -> Direct:
        return self.remembered("direct", word, self._read_directs, shared=True)

    def directs(self, words: Sequence[int]) -> list[Direct]:
        return self.all_remembered("direct", words, self._read_directs, shared=True)

    def read_space(self, space: int, words: Array) -> Rows:
        """`read_rows` for most of a space's words. If the cache has room, their vectors need not be read again."""
        rows, spaces = self._read(words, self.top, self._weighing.weigh)
        block = _Block.of(words, rows, spaces)
        if block.nbytes < self._cache.limit // 4:
            self.remembered("block", space, lambda _: [block], shared=True)
        return rows

    def read_rows(self, words: Array) -> Rows:
        """Many words' vectors, as the recipe weighs them. They are not cached."""
        return self._read(words, self.top, self._weighing.weigh)[0]

    def holders(self, slots: Sequence[Slot]) -> list[Sparse]:
        """For each slot, all the words that keep its context among their top R, each with the weight 1."""
        return self.all_remembered("holders", slots, self._read_holders)

    def best_members(self, slots: Sequence[Slot], limit: int = CLASS_SIZE) -> list[Class]:
        """For each slot, the words that are most associated with its context. Up to 50 are stored, and so quick."""
        return self.all_remembered(f"best {limit}", slots, lambda missing: self._read_best(missing, limit), shared=True)

    def holding(self, words: Sparse, slot: Slot) -> Sparse:
        """Those of the words that keep the slot's context among their top R."""
        contexts = np.array([slot.id]).repeat(len(words))
        return words.where(self._shelf.holders(words.ids, contexts, self._read_lent))

    def associates(self, word: int, space: int, count: int) -> Sparse:
        """The words of a space that weigh most as the other words of a word's contexts, in any relation."""
        direct = self.direct(word)
        found = Sparse(*others(direct.vector.ids, direct.vector.weights, direct.spaces, space))
        return self._above_floor(found).trimmed(count)

    def sum(self, words: Sparse) -> Sparse:
        """The sum of the words' vectors, each times its weight. Only words of positive weight count."""
        return self.sums([words.positive()])[0]

    def sums(
        self, groups: Sequence[Sparse], keep: int = 0, extras: Sequence[Sparse] = (), share: float = 0
    ) -> list[Sparse]:
        """`sum` for many groups of words.

        Each of `extras` is then added to its sum, at `share` times the sum's length. With `keep`, a result is cut
        to about that many entries and brought to length 1.
        """
        return self._shelf.sums(groups, self._read_lent, keep, extras, share)

    def lent(self, word: int) -> Sparse:
        """What a word adds to a sum."""
        return self._shelf.row(word, self._read_lent)

    @property
    def _shelf(self) -> Shelf:
        """Shelves grow after they are cached, so they have a limit of their own."""
        shelves = self._cache.get("shelves", dict[int, Shelf])
        if sum(shelf.nbytes for shelf in list(shelves.values())) > self._cache.limit // 2:
            shelves.clear()
        return shelves.get(self._number) or shelves.setdefault(self._number, Shelf())

    def _read(self, words: Array, top: int, weigh: Callable[[Rows], Array]) -> tuple[Rows, Array]:
        """The weighed rows, and the space of each context's other word."""
        bounds, contexts, weights, details = self.counts.top_contexts(words, top)
        weights = _checked(weigh(Rows(bounds, contexts, weights, details["share"])), len(contexts))
        if weights.min(initial=1) <= 0:
            kept = weights > 0
            bounds, contexts, weights, details = bounds_of(kept)[bounds], contexts[kept], weights[kept], details[kept]
        return Rows(bounds, contexts, weights, details["share"]), details["space"]

    def _read_directs(self, words: list[int]) -> Iterable[Direct]:
        kind = self._vectors_number, "block"
        kept = filter(None, (self._cache.peek((kind, space)) for space in range(len(SPACES))))
        blocks: dict[int, _Block] = {word: block for block in kept for word in words if word in block.places}
        if missing := [word for word in words if word not in blocks]:
            ids = np.array(missing)
            blocks |= dict.fromkeys(missing, _Block.of(ids, *self._read(ids, self.top, self._weighing.weigh)))
        return (blocks[word].direct(word) for word in words)

    def _read_lent(self, words: Array) -> tuple[Array, Array, Array]:
        return self._read(words, self._weighing.lent_top(self.top), self._weighing.lend)[0][:3]

    def _read_holders(self, slots: list[Slot]) -> Iterable[Sparse]:
        contexts = np.array([slot.id for slot in slots])
        bounds, words = self.counts.members(contexts)
        kept = self._shelf.holders(words, contexts.repeat(np.diff(bounds)), self._read_lent)
        words = words[kept]
        for start, end in pairwise(bounds_of(kept)[bounds].tolist()):
            yield self._above_floor(Sparse(words[start:end].copy(), np.ones(end - start)))

    def _read_best(self, slots: list[Slot], limit: int) -> Iterable[Class]:
        bounds, words, weights, totals = self.counts.best_members(np.array([slot.id for slot in slots]), limit)
        for (start, end), total in zip(pairwise(bounds.tolist()), totals.tolist(), strict=True):
            yield Class(self._above_floor(Sparse(words[start:end].copy(), weights[start:end].copy())), total)

    def _above_floor(self, words: Sparse) -> Sparse:
        if not self.min_contexts or not len(words):
            return words
        return words.where(self.counts.distinct_contexts(words.ids) >= self.min_contexts)


def _read_only(value: _Value) -> _Value:
    """A user's recipe gets cached vectors so, since changing one would change later answers."""
    return cast(_Value, value.read_only()) if isinstance(value, Sparse | Direct | Class) else value


def _checked(weights: Array, size: int) -> Array:
    weights = np.asarray(weights)
    if weights.shape != (size,) or weights.dtype.kind not in "biuf" or not np.isfinite(weights).all():
        raise UsageError("A recipe's weigh must return an array with one finite number for each of rows.weights.")
    return weights if weights.dtype == np.float32 else weights.astype(np.float64, copy=False)
