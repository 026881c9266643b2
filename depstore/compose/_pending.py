"""Senses that note what restricts them as the engine walks a phrase, and are then worked out many at once."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.compose._model import Model
from depstore.compose._restriction import Numbers, Restrictions, Uses, restricted
from depstore.compose._sparse import Sparse
from depstore.phrases._phrase import Phrase


class Sense(Sparse):
    """A word's vector in a phrase. If it is read before `work_out` has given it weights, it is worked out alone."""

    __slots__ = ("_found", "_model", "_numbers", "node", "phrase", "slots", "start")

    def __init__(
        self, model: Model, numbers: Numbers, phrase: Phrase, node: int, start: Sparse | None, slots: Sequence[int] = ()
    ) -> None:
        """`start` is None for the word's own vector. `slots` are the ids of the contexts that restrict it, in order."""
        self._model: Model | None = model
        self._numbers, self.phrase, self.node, self.start, self.slots = numbers, phrase, node, start, slots
        self._table, self._norm = None, -1.0
        self._found: tuple[Restrictions, int, int, int]
        """Its batch, and the places there of itself, of its first slot and of its phrase's first word."""

    def __getattr__(self, name: str) -> Any:
        if name not in ("ids", "weights", "_found") or self._model is None:
            raise AttributeError(name)
        work_out(self._model, [self])
        return getattr(self, name)

    @property
    def fits(self) -> list[list[float]]:
        """For each slot: how like its class the word is, and the weight of the pair itself."""
        batch, _, first, _ = self._found
        return list(batch.fits[first : first + len(self.slots)].tolist())

    @property
    def topic(self) -> Array:
        """What the rest of the phrase is about."""
        batch, place, _, _ = self._found
        return np.asarray(batch.topics[place])

    def is_audible(self, node: int) -> bool:
        """Whether a word of the phrase has a topic."""
        batch, _, _, first = self._found
        return bool(batch.is_audible[first + node])


class AtOnce(NamedTuple):
    """The default recipe's `Bulk`."""

    numbers: Numbers

    def sense(self, model: Model, phrase: Phrase, node: int, start: Sparse | None, slots: Sequence[int]) -> Sparse:
        return Sense(model, self.numbers, phrase, node, start, slots)

    def senses(self, model: Model, uses: Uses) -> Restrictions:
        return restricted(model, self.numbers, uses)


def work_out(model: Model, vectors: Iterable[Sparse]) -> None:
    """Give their weights to those of the vectors that are senses and have none yet."""
    by_phrase: dict[int, list[Sense]] = {}
    for vector in vectors:
        if type(vector) is Sense and vector._model is not None:
            by_phrase.setdefault(id(vector.phrase), []).append(vector)
    if not by_phrase:
        return
    words: list[int] = []
    spaces, bounds, targets, senses = [], [0], [], []
    for group in by_phrase.values():
        entries = group[0].phrase.entries
        senses += group
        targets += [len(words) + sense.node for sense in group]
        words += [entry.id if entry else -1 for entry in entries]
        spaces += [entry.space if entry else 0 for entry in entries]
        bounds.append(len(words))
    slots = np.fromiter(chain.from_iterable([sense.slots for sense in senses]), np.int64)
    slot_bounds = bounds_of([len(sense.slots) for sense in senses])
    uses = Uses(np.array(words), np.array(spaces), np.array(bounds), np.array(targets), slot_bounds, slots)
    starts = {place: sense.start for place, sense in enumerate(senses) if sense.start is not None}
    found = restricted(model, senses[0]._numbers, uses, starts)

    ends, firsts = found.bounds.tolist(), slot_bounds.tolist()
    for place, sense in enumerate(senses):
        start, end = ends[place], ends[place + 1]
        if start < end:
            sense.ids, sense.weights, sense._norm = found.ids[start:end], found.weights[start:end], 1.0
        else:
            unchanged = starts[place] if place in starts else model.vector(words[targets[place]])
            sense.ids, sense.weights = unchanged.ids, unchanged.weights
        sense._found, sense._model = (found, place, firsts[place], targets[place] - sense.node), None


def is_same(a: Sparse, b: Sparse) -> bool:
    """The cache may have read a word's vector again."""
    return a is b or (np.array_equal(a.ids, b.ids) and np.array_equal(a.weights, b.weights))
