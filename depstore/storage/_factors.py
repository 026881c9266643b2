"""A generation's low-rank factors: their bytes in `stored_factors`, and reading them as they are needed."""

from itertools import count
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, zero_factors
from depstore._ids import DIMENSIONS, FACTOR_LENGTH
from depstore.errors import StoreError
from depstore.storage._binary import copy_rows, fetch_arrays
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

WORD = np.dtype([("topic", "i1", DIMENSIONS), ("word", "i1", DIMENSIONS), ("topicality", ">f4"), ("share", ">f4")])
_CLASS = np.dtype([("context", ">i8"), ("class", "i1", DIMENSIONS)])
_ID = np.dtype(">i4")
_IDS, _WORDS, _TYPICAL, _COMMON = range(4)
"""The kinds of rows."""
_CHUNK = 15
"""So many words share a row, and two such rows fill a page."""
_COPY_NUMBERS = count()


class Fitted(NamedTuple):
    ids: Array
    """The words that have factors, the commonest first."""
    words: Array
    """A `WORD` for each."""
    typical: list[tuple[Array, Array]]
    common: list[tuple[Array, Array]]
    """For each space, the ids of its typical contexts and their class factors; and those of its commonest others."""

    def copy_rows(self) -> Array:
        """For `stored_factors`."""
        cells = {(_IDS, 0): self.ids.astype(_ID).tobytes()}
        for number, start in enumerate(range(0, len(self.words), _CHUNK)):
            cells[_WORDS, number] = self.words[start : start + _CHUNK].tobytes()
        for kind, spaces in ((_TYPICAL, self.typical), (_COMMON, self.common)):
            for space, (contexts, classes) in enumerate(spaces):
                records = np.empty(len(contexts), _CLASS)
                records["context"], records["class"] = contexts, classes
                cells[kind, space] = records.tobytes()
        data = Ragged(bounds_of(list(map(len, cells.values()))), np.frombuffer(b"".join(cells.values()), np.uint8))
        return copy_rows(list(np.array(list(cells), np.int16).T), [data])


def quantized(factors: Array) -> Array:
    """Factors of length 1 as they are stored."""
    scaled = factors * FACTOR_LENGTH
    stored: Array = np.rint(scaled, out=scaled).astype(np.int8)
    return stored


class _Fetched:
    """What a generation's snapshots share. It needs no lock: a row is filled before it is marked, always alike."""

    def __init__(self, ids: Array) -> None:
        self.ids, self.number = ids, next(_COPY_NUMBERS)
        self.topics, self.words = zero_factors(len(ids) + 1), zero_factors(len(ids) + 1)
        self.topicality, self.shares = np.zeros((2, len(ids) + 1), np.float32)
        self.rows = np.zeros(ids.max(initial=0) + 3, np.intp)
        """By id + 1, and negative until the row is fetched. The first and the last are 0, for the ids beyond them."""
        self.rows[ids + 1] = -1 - np.arange(len(ids))
        self.nbytes = self.rows.nbytes + len(ids) * WORD.itemsize


class Factors:
    """One snapshot's view of the factors. The arrays have a row for each word that has any, the commonest first.

    Row 0 is all zeros, and so is any row until `rows` has named it.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._fetched = fetched = snapshot.cache.get("factors", self._start)
        self.topics, self.words = fetched.topics, fetched.words
        """Topic factors and word factors, at length 127 or else 0."""
        self.topicality, self.shares = fetched.topicality, fetched.shares
        """How topical a word is, where 1 is usual; and its share of the tokens of all content words."""
        self.copy_number = fetched.number

    def rows(self, word_ids: Array) -> Array:
        """Each word's row, or 0 if it has no factors or its id is negative."""
        rows: Array = self._fetched.rows.take(word_ids + 1, mode="clip")
        if rows.min(initial=0) < 0:
            self._fetch_chunks(np.flatnonzero(np.bincount((-1 - rows[rows < 0]) // _CHUNK)))
        return np.abs(rows, out=rows)

    def typical(self, space: int) -> tuple[Array, Array]:
        """The ids of the space's typical contexts, best first, and their class factors."""
        return self._classes(_TYPICAL, space)

    def common(self, space: int) -> tuple[Array, Array]:
        """The same for those of its other contexts that have the largest classes."""
        return self._classes(_COMMON, space)

    def _classes(self, kind: int, space: int) -> tuple[Array, Array]:
        records = np.frombuffer(self._data(kind, np.array([space])), _CLASS)
        return records["context"].astype(np.int64), records["class"]

    def _start(self) -> _Fetched:
        return _Fetched(np.frombuffer(self._data(_IDS, np.array([0])), _ID).astype(np.intp))

    def _fetch_chunks(self, numbers: Array) -> None:
        fetched, records = self._fetched, np.frombuffer(self._data(_WORDS, numbers), WORD)
        rows = (1 + _CHUNK * numbers[:, None] + np.arange(_CHUNK)).ravel()[: len(records)]
        fetched.topics[rows], fetched.words[rows] = records["topic"], records["word"]
        fetched.topicality[rows], fetched.shares[rows] = records["topicality"], records["share"]
        fetched.rows[fetched.ids[rows - 1] + 1] = rows

    def _data(self, kind: int, numbers: Array) -> bytes:
        """The rows with these rising numbers, joined."""
        parameters = self._snapshot.parameters(kind=kind, numbers=numbers.astype(np.int16))
        found = dict(fetch_arrays(self._snapshot.connection, query("factors"), parameters))
        if len(found) != len(numbers):
            raise StoreError(
                f"The factors of {self._snapshot.state.name!r} are missing from the store. "
                "`depstore reweigh` with another --top fits them again."
            )
        return b"".join(found[number] or b"" for number in numbers.tolist())
