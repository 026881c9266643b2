"""A snapshot's whole counts and its sentences' words as arrays: the `Usage` that events are judged by."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._ids import context_parts
from depstore._parallel import in_threads
from depstore.storage._binary import fetch_arrays, whole_numbers
from depstore.storage._factors import Factors
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

_WORD_HIT = np.dtype([("key", ">u4"), ("place", ">u8")])
_DEPENDENCY_HIT = np.dtype([("key", ">u4"), ("surface", ">u4"), ("place", ">u8")])
_TOKEN_SHIFT = 24
_WORDS_AT_ONCE, _CLASSES_AT_ONCE = 100, 1000


class StoredUsage:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.cache, self.factors = snapshot.cache, Factors(snapshot)
        self.spaces, self.totals = self.cache.get("word totals", self._read_words)
        self.relation_totals: dict[int, int] = self.cache.get(
            "relation totals", lambda: {relation: total for relation, _, total in snapshot.rows("relations")}
        )
        self.sentences = kept_sentences(snapshot)

    def classes(self, contexts: Array) -> Iterator[tuple[Array, Array, Array]]:
        """The server reads the next piece while the caller works on one."""

        def fetch(some: Array) -> list[tuple[Any, ...]]:
            words, relations, directions, _ = (part.astype(np.int32) for part in context_parts(some))
            return self._fetch("partners", words=words, relations=relations, directions=directions)

        pieces = np.split(contexts, range(_CLASSES_AT_ONCE, len(contexts), _CLASSES_AT_ONCE))
        rows = in_threads(fetch, pieces, 1, waits=True) if len(pieces) > 1 else [fetch(contexts)]
        for row, space in zip(chain.from_iterable(rows), context_parts(contexts)[3].tolist(), strict=True):
            members, counts, transitive = map(whole_numbers, row)
            kept = self.spaces[members] == space
            yield members[kept], counts[kept], transitive[kept]

    def uses(self, positions: Sequence[tuple[int, int]]) -> Iterator[Array]:
        asked = [relation << 1 | 1 - direction for relation, direction in positions]  # as the other word sees it
        found = {position: row for position, *row in self._fetch("position_totals", positions=np.array(asked))}
        for position in asked:
            words, totals = map(whole_numbers, found.get(position, (None, None)))
            yield np.bincount(words, totals, len(self.totals))

    def sentence_keys(self, words: Sequence[int], limit: int) -> Iterator[Array]:
        return (hits["key"].astype(np.uint32) for hits in self._first_hits(words, limit))

    def sentences_of_word(self, word: int, limit: int) -> list[Array]:
        (hits,) = self._first_hits([word], limit)
        return self._words_around(hits)

    def sentences_of_pair(self, head: int, relation: int, dependent: int, limit: int) -> list[Array]:
        size = limit * _DEPENDENCY_HIT.itemsize
        rows = self._fetch("first_dependency_hits", head=head, relation=relation, dependent=dependent, size=size)
        return self._words_around(np.frombuffer(b"".join(hits or b"" for (hits,) in rows), _DEPENDENCY_HIT))

    def _first_hits(self, words: Sequence[int], limit: int) -> Iterator[Array]:
        for start in range(0, len(words), _WORDS_AT_ONCE):
            some = np.array(words[start : start + _WORDS_AT_ONCE], np.int32)
            found = dict(self._fetch("first_word_hits", words=some, size=limit * _WORD_HIT.itemsize))
            for word in some.tolist():
                hits = np.frombuffer(found.get(word, b""), _WORD_HIT)
                yield hits.take(np.argsort(hits["key"], kind="stable")[:limit])

    def _words_around(self, hits: Array) -> list[Array]:
        rows = self._fetch("words_around", tokens=(hits["place"] >> _TOKEN_SHIFT).astype(np.int64))
        return [np.frombuffer(words, ">i4").astype(np.int64) for _, words in rows]

    def _read_words(self) -> Array:
        ids, spaces, totals = map(whole_numbers, self._fetch("word_totals")[0])
        table = np.zeros((2, ids.max(initial=0) + 1), np.int64)
        table[:, ids] = spaces, totals
        return table

    def _fetch(self, name: str, **parameters: Any) -> list[tuple[Any, ...]]:
        return fetch_arrays(self._snapshot.connection, query(name), self._snapshot.parameters(**parameters))


def kept_sentences(snapshot: Snapshot) -> int:
    """How many sentences the corpus has; 0 unless it keeps them all."""
    count: int = snapshot.cache.get("kept sentences", lambda: snapshot.rows("kept_sentences")[0][0])
    return count


def frame_counts(snapshot: Snapshot, words: Sequence[int]) -> list[Counter[str]]:
    """How often each word has each of its frames."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    parameters = snapshot.parameters(words=np.array(words, np.int32))
    for word, frames, counts in fetch_arrays(snapshot.connection, query("frame_counts"), parameters):
        found[word].update(dict(zip(frames.split("\n"), np.frombuffer(counts, ">i4")[::2].tolist(), strict=False)))
    return [found[word] for word in words]
