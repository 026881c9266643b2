"""The index from each word to its tokens, with the counts of its frames.

It is written in segments, each of as many tokens as memory allows, so a word has one row in each segment.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, joined, kernel
from depstore.load._merging.ledger import DETAIL_BITS
from depstore.load._reader.texts import Numbering
from depstore.storage._binary import copy_rows

_HIT = np.dtype([("key", ">i4"), ("place", ">i8")])
"""`place` is the token's number, and 24 bits for its frame's place among those of the row."""
_FRAME = np.dtype([("count", ">i4"), ("first", ">i4")])
_HITS_AT_ONCE = 1 << 19


class Occurrences:
    """Takes the sentences in the order of their tokens, from `first_token` on."""

    def __init__(self, first_token: int, most_tokens: int) -> None:
        self.frames = Numbering()
        self._first, self._size = first_token, 0
        self._words, self._frames = np.empty((2, most_tokens), np.int32)  # pages that stay untouched cost nothing
        self._lengths: list[Array] = []
        self._keys: list[Array] = []

    def add(self, words: Array, frames: Array, bounds: Array, keys: Array) -> Iterator[Array]:
        """Each token's word, or -1, and its number in `frames`. Yields the rows of a segment that is full."""
        if self._size + len(words) > len(self._words):
            yield from self.finish_segment()
            if len(words) > len(self._words):
                self._words, self._frames = np.empty((2, len(words)), np.int32)
        tokens = slice(self._size, self._size + len(words))
        self._words[tokens], self._frames[tokens], self._size = words, frames, tokens.stop
        self._lengths.append(np.diff(bounds))
        self._keys.append((keys >> 32).astype(np.int32))

    def finish_segment(self) -> Iterator[Array]:
        words, first = self._words[: self._size], self._first
        bounds, keys = bounds_of(joined(self._lengths, np.int64)), joined(self._keys, np.int32)
        self._first, self._size, self._lengths, self._keys = first + self._size, 0, [], []
        if not len(words):
            return
        order = np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF
        word_bounds = bounds_of(_count(words, int(words.max()) + 1))
        hits = np.empty((word_bounds[-1], 3), np.int32)
        _by_word(words, self._frames, bounds, keys, order, word_bounds[:-1].copy(), hits)
        present = np.flatnonzero(np.diff(word_bounds))
        word_bounds = np.append(word_bounds[present], len(hits))
        cuts = np.unique(np.searchsorted(word_bounds, [*range(0, len(hits), _HITS_AT_ONCE), len(hits)]))
        for start, end in pairwise(cuts.tolist()):
            some = word_bounds[start : end + 1]
            yield self._rows(present[start:end], some - some[0], hits[some[0] : some[-1]], first)

    def _rows(self, words: Array, bounds: Array, hits: Array, first_token: int) -> Array:
        frame_bounds, frames, places = _frames_by_word(bounds, hits, len(self.frames))
        stored = np.empty(len(hits), _HIT)
        stored["key"], stored["place"] = hits[:, 0], places + (first_token << DETAIL_BITS)
        names = self.frames.texts[frames[:, 0]].followed_by(ord("\n"))
        counts = frames[:, 1:].astype(">i4").ravel().view(_FRAME)
        name_bounds = np.append(names.starts, len(names.data))[frame_bounds]
        lists = [Ragged(name_bounds, names.data), Ragged(frame_bounds, counts), Ragged(bounds, stored)]
        return copy_rows([words.astype(np.int32)], lists)


@kernel
def _count(words: Array, size: int) -> Array:
    counts = np.zeros(size + 1, np.int32)
    for word in words:
        counts[np.uint64(word + 1)] += 1
    return counts[1:]


@kernel
def _by_word(words: Array, frames: Array, bounds: Array, keys: Array, order: Array, ends: Array, hits: Array) -> None:
    """Fill `hits` with the key, token and frame of each word's tokens, with the sentences in the given order."""
    for sentence in order:
        key = keys[sentence]
        for token in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            word = words[token]
            if word >= 0:
                row = np.uint64(ends[np.uint64(word)])
                ends[np.uint64(word)] += 1
                hits[row, 0], hits[row, 1], hits[row, 2] = key, token, frames[token]


@kernel
def _frames_by_word(bounds: Array, hits: Array, frame_count: int) -> tuple[Array, Array, Array]:
    """The bounds of each word's frames; each one's number, count and first hit; and each hit's place."""
    frame_bounds, frames = np.zeros(len(bounds), np.int64), np.empty((len(hits), 3), np.int32)
    places, rows, count = np.empty(len(hits), np.int64), np.full(frame_count, -1, np.int32), 0
    for word in range(len(bounds) - 1):
        for hit in range(bounds[word], bounds[word + 1]):
            frame = hits[hit, 2]
            if rows[frame] < frame_bounds[word]:
                rows[frame] = count
                frames[count, 0], frames[count, 1], frames[count, 2] = frame, 0, hit - bounds[word]
                count += 1
            frames[rows[frame], 1] += 1
            places[hit] = np.int64(hits[hit, 1]) << DETAIL_BITS | rows[frame] - frame_bounds[word]
        frame_bounds[word + 1] = count
    return frame_bounds, frames[:count], places
