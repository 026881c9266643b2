"""The text of context ids. Vectors hold ids, and are spelt out only when someone reads them."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakSet

from depstore._ids import context_parts
from depstore._words import DIRECTIONS, Context, Word
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.storage._snapshot import Snapshot, Snapshots

if TYPE_CHECKING:
    from depstore.vectors import Vector


class Labels:
    """Ids keep their meaning as a corpus grows, and lose it when it is replaced or dropped."""

    def __init__(self, snapshots: Snapshots, corpus: int) -> None:
        self.snapshots, self.corpus = snapshots, corpus
        self._vectors: WeakSet[Vector] = WeakSet()
        self._lock = threading.Lock()
        self._pinned: tuple[dict[int, Word], dict[int, str]] = {}, {}

    def register(self, vector: Vector) -> None:
        with self._lock:
            self._vectors.add(vector)

    def contexts(self, ids: list[int], snapshot: Snapshot | None = None) -> list[Context]:
        parts = [context_parts(each) for each in ids]
        words, relations = self._pinned
        if not all(other in words and relation in relations for other, relation, _, _ in parts):
            words, relations = self._read({other for other, *_ in parts}, snapshot)
        return [
            Context(relations[relation], DIRECTIONS[direction], words[other]) for other, relation, direction, _ in parts
        ]

    def pin(self) -> None:
        """Read the text of every living vector now."""
        with self._lock:
            vectors = list(self._vectors)
        if vectors:
            from depstore.compose._sparse import other_words

            with suppress(DepstoreError):  # they then say so themselves, when they are read
                self._pinned = self._read(other_words(vector._sparse for vector in vectors), None)

    def check(self, snapshot: Snapshot) -> None:
        if snapshot.state.id != self.corpus:
            raise UsageError("The vector is from another corpus, or from before this one was replaced. Make it again.")

    def _read(self, ids: Iterable[int], snapshot: Snapshot | None) -> tuple[dict[int, Word], dict[int, str]]:
        if snapshot is None:
            with self.snapshots.open() as opened:
                return self._read(ids, opened)
        self.check(snapshot)
        lexicon = Lexicon(snapshot)
        names = snapshot.cache.get(
            "relation names", lambda: {each.id: name for name, each in lexicon.relations.items()}
        )
        return {entry.id: entry.word for entry in lexicon.entries(list(ids))}, names
