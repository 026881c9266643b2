"""Senses that note what restricts them as the engine walks a phrase, and are then worked out many at once."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from depstore._arrays import bounds_of
from depstore.compose._model import Model, Slot
from depstore.compose._restriction import Numbers, Uses, restricted
from depstore.compose._sparse import Sparse
from depstore.phrases._phrase import Phrase


class Sense(Sparse):
    """A word's vector in a phrase. If it is read before `work_out` has given it weights, it is worked out alone."""

    __slots__ = ("_model", "_numbers", "fits", "is_audible", "node", "phrase", "slots", "start")

    def __init__(
        self, model: Model, numbers: Numbers, phrase: Phrase, node: int, start: Sparse, slots: tuple[Slot, ...] = ()
    ) -> None:
        self._model: Model | None = model
        self._numbers, self.phrase, self.node, self.start, self.slots = numbers, phrase, node, start, slots
        self._table, self._norm = None, -1.0
        self.fits: list[list[float]]
        """For each slot: how like its class the word is, and the weight of the pair itself."""
        self.is_audible: tuple[list[bool], int]
        """Whether each word of a batch has a topic, and the place of the phrase's first word among them."""

    def __getattr__(self, name: str) -> Any:
        if name not in ("ids", "weights", "fits", "is_audible") or self._model is None:
            raise AttributeError(name)
        work_out(self._model, [self])
        return getattr(self, name)


def work_out(model: Model, vectors: Iterable[Sparse]) -> None:
    """Give their weights to those of the vectors that are senses and have none yet."""
    by_phrase: dict[int, list[Sense]] = {}
    for vector in vectors:
        if type(vector) is Sense and vector._model is not None:
            by_phrase.setdefault(id(vector.phrase), []).append(vector)
    if not by_phrase:
        return
    words, spaces, bounds, targets, senses = [], [], [0], [], []
    for group in by_phrase.values():
        entries = group[0].phrase.entries
        senses += group
        targets += [len(words) + sense.node for sense in group]
        words += [entry.id if entry else -1 for entry in entries]
        spaces += [entry.space if entry else 0 for entry in entries]
        bounds.append(len(words))
    slots = np.array([slot.id for slot in chain.from_iterable(sense.slots for sense in senses)], np.int64)
    slot_bounds = bounds_of([len(sense.slots) for sense in senses])
    uses = Uses(np.array(words), np.array(spaces), np.array(bounds), np.array(targets), slot_bounds, slots)
    directs = model.directs([words[target] for target in targets])
    starts = {
        place: sense.start for place, sense in enumerate(senses) if not _is_same(sense.start, directs[place].vector)
    }
    found = restricted(model, senses[0]._numbers, uses, starts)

    ends, fits, is_audible = found.bounds.tolist(), found.fits.tolist(), found.is_audible.tolist()
    firsts = slot_bounds.tolist()
    for place, (sense, target) in enumerate(zip(senses, targets, strict=True)):
        start, end = ends[place : place + 2]
        if start < end:
            sense.ids, sense.weights, sense._norm = found.ids[start:end], found.weights[start:end], 1.0
        else:
            sense.ids, sense.weights = sense.start.ids, sense.start.weights
        sense.fits, sense._model = fits[firsts[place] : firsts[place + 1]], None
        sense.is_audible = is_audible, target - sense.node


def _is_same(a: Sparse, b: Sparse) -> bool:
    """The cache may have read a word's vector again."""
    return a is b or (np.array_equal(a.ids, b.ids) and np.array_equal(a.weights, b.weights))
