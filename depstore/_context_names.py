"""The text of context ids. Vectors hold ids, and are spelt out only when someone reads them."""

import threading
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count, filterfalse
from typing import Any, Self
from weakref import WeakValueDictionary

from depstore import _lazy
from depstore._ids import context_id, context_parts, other_word
from depstore._words import DIRECTIONS, Context, Word, rows_of
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.storage._snapshot import Snapshot, Snapshots

_OPEN: WeakValueDictionary[uuid.UUID, "StoredNames"] = WeakValueDictionary()
"""Where a vector that is unpickled in the process that made it finds its corpus again."""
_MOST_SPELT = 500_000


class ContextNames:
    """The words and relations that some ids stand for. It needs no store."""

    def __init__(self, words: dict[int, Word], relations: dict[int, str]) -> None:
        self.words, self.relations = words, relations

    @classmethod
    def numbering(cls, contexts: Iterable[Context], space: int) -> tuple[Self, list[int]]:
        """New ids for contexts, and their names."""
        words, relations = defaultdict[Word, int](count().__next__), defaultdict[str, int](count().__next__)
        ids = [context_id(words[other], relations[name], DIRECTIONS.index(way), space) for name, way, other in contexts]
        return cls(dict(enumerate(words)), dict(enumerate(relations))), ids

    def contexts(self, ids: Sequence[int], snapshot: Snapshot | None = None) -> list[Context]:
        names = self.of_contexts(ids, snapshot)
        words, relations = names.words, names.relations
        parts = map(context_parts, ids)
        return rows_of(
            Context, [(relations[relation], DIRECTIONS[up], words[other]) for other, relation, up, _ in parts]
        )

    def of_contexts(self, ids: Sequence[int], snapshot: Snapshot | None = None) -> "ContextNames":
        """Names that cover those contexts."""
        return self

    def for_pickling(self, ids: Sequence[int]) -> "ContextNames":
        """The names of those contexts alone."""
        names = self.of_contexts(ids)
        return ContextNames({word: names.words[word] for word in map(other_word, ids)}, names.relations)

    def numbers_like(self, other: "ContextNames") -> bool:
        return self is other

    def register(self, vector: Any) -> None:
        """Note a vector that has these ids."""


class StoredNames(ContextNames):
    """A corpus's ids. They keep their meaning as it grows, and lose it when it is replaced or dropped."""

    def __init__(self, snapshots: Snapshots, corpus: int) -> None:
        super().__init__({}, {})
        self.snapshots, self.corpus, self._token = snapshots, corpus, uuid.uuid4()
        self._vectors: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._spelt: dict[int, Context] = {}
        """The contexts that were read lately."""
        _OPEN[self._token] = self

    def contexts(self, ids: Sequence[int], snapshot: Snapshot | None = None) -> list[Context]:
        if len(self._spelt) > _MOST_SPELT:
            self._spelt = {}
        spelt = self._spelt
        if missing := list(filterfalse(spelt.__contains__, ids)):
            spelt.update(zip(missing, super().contexts(missing, snapshot), strict=True))
        return list(map(spelt.__getitem__, ids))

    def of_contexts(self, ids: Sequence[int], snapshot: Snapshot | None = None) -> ContextNames:
        parts = map(context_parts, ids)
        if all(other in self.words and relation in self.relations for other, relation, _, _ in parts):
            return self
        return self._read(set(map(other_word, ids)), snapshot)

    def for_pickling(self, ids: Sequence[int]) -> ContextNames:
        return _PickledNames(super().for_pickling(ids), self._token)

    def numbers_like(self, other: ContextNames) -> bool:
        return isinstance(other, StoredNames) and self._place == other._place

    def register(self, vector: Any) -> None:
        with self._lock:
            self._vectors[id(vector)] = vector

    def detach(self) -> None:
        """Read the text of every living vector now, so that they outlive the store, or the corpus."""
        _OPEN.pop(self._token, None)
        with self._lock:
            vectors = list(self._vectors.values())
        if vectors:
            with suppress(DepstoreError):  # they then say so themselves, when they are read
                self.keep(self._read(_lazy.sparse.other_words(vector._sparse for vector in vectors), None))

    def keep(self, names: ContextNames) -> None:
        self.words.update(names.words)
        self.relations.update(names.relations)

    def check(self, snapshot: Snapshot) -> None:
        if snapshot.state.id != self.corpus:
            raise UsageError("The vector is from before its corpus was replaced. Make it again.")

    @property
    def _place(self) -> tuple[str, int]:
        return self.snapshots.database.url, self.corpus

    def _read(self, words: Iterable[int], snapshot: Snapshot | None) -> ContextNames:
        if snapshot is None:
            with self.snapshots.open() as opened:
                return self._read(words, opened)
        self.check(snapshot)
        lexicon, ids = Lexicon(snapshot), list(words)
        return ContextNames(dict(zip(ids, lexicon.words(ids), strict=True)), lexicon.relation_names)


class _PickledNames(ContextNames):
    def __init__(self, names: ContextNames, token: uuid.UUID) -> None:
        super().__init__(names.words, names.relations)
        self._token = token

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (ContextNames(self.words, self.relations), self._token)


def _unpickled(names: ContextNames, token: uuid.UUID) -> ContextNames:
    stored = _OPEN.get(token)
    if stored is None or not stored.snapshots.database.is_usable:
        return names
    stored.keep(names)
    return stored
