"""How often each word meets each of the commonest: in a sample of the sentences, or else in dependencies."""

import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, joined, kernel, run_bounds, sort_order
from depstore.load._budget import Budget
from depstore.load._factors.ranked import Ranked
from depstore.load._factors.row_file import RowFile
from depstore.load._merging.dependencies import Dependencies
from depstore.load._merging.spool import Spool

COMPANIONS = 5000
"""So many of the commonest words are the columns."""
_SAMPLE_WORDS = 30_000_000
_SENTENCES_A_WORD = 2000
_LONGEST = 256
"""Work grows with the square of a sentence's length, so only so many of its words count."""
_LOTS = 1 << 32
_END = 0xFFFF
_MEETING = np.dtype([("word", "i4"), ("other", "i4"), ("count", "i8")])


class SentenceSample:
    """Each sentence draws a lot, from the checksum of its text. Those with the lowest lots are kept, on disk."""

    def __init__(self, folder: Path) -> None:
        self.words = 0
        """How many content words were offered."""
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (see `close`)
        self._sizes: list[tuple[int, int]] = []

    @property
    def _limit(self) -> float:
        """The lots below it are in the sample. It can only fall."""
        return _LOTS * _SAMPLE_WORDS / max(self.words, 1)

    def add(self, words: Array, bounds: Array, keys: Array) -> None:
        """Each token's word, below 0 for a function word; the bounds of the sentences; and their keys."""
        self.words += int(np.count_nonzero(words >= 0))
        lots = keys >> 28 & _LOTS - 1
        chosen = np.flatnonzero(lots < self._limit)
        kept = _content_words(words, bounds.astype(np.int64), chosen)
        self._file.write(lots[chosen].data)
        self._file.write(kept.data)
        self._sizes.append((len(chosen), len(kept)))

    def read(self, ranked: Ranked) -> tuple[Array, Array]:
        """The sample's ranked words, as ranks with `_END` after each sentence, and each sentence's lot."""
        text = np.empty(sum(words for _, words in self._sizes), np.uint16)  # pages that stay untouched cost nothing
        all_lots, size = [], 0
        self._file.seek(0)
        for sentences, words in self._sizes:
            lots = np.frombuffer(self._file.read(8 * sentences), np.int64)
            ids = np.frombuffer(self._file.read(4 * words), np.int32)
            is_chosen = lots < self._limit
            size += _write_ranks(ids, is_chosen, ranked.rank_of, text[size:])
            all_lots.append(lots[is_chosen].astype(np.uint32))
        return text[:size], joined(all_lots, np.uint32)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, what is left in the buffer fails again
            self._file.close()


class SentenceCompany:
    """The sample in memory, with an index from each word to the sentences that count for it."""

    def __init__(self, sample: SentenceSample, ranked: Ranked) -> None:
        self._text, lots = sample.read(ranked)
        limits = np.ceil(_LOTS * _SENTENCES_A_WORD / ranked.counts).astype(np.int64)
        sizes = np.zeros(len(ranked), np.int64)
        _index(self._text, lots, limits, sizes, np.zeros(0, np.uint32))
        self._starts = Ragged(bounds_of(sizes), np.empty(sizes.sum(), np.uint32))
        _index(self._text, lots, limits, self._starts.bounds[:-1].copy(), self._starts.values)

    def counts(self, ranks: Array) -> Array:
        """A row for each word, and a column for each of the `COMPANIONS`."""
        return _count_in_sentences(self._text, *self._starts, ranks)


class DependencyCompany:
    """The two words of a dependency meet, whatever its relation."""

    def __init__(self, ranked: Ranked, folder: Path, budget: Budget) -> None:
        self._rank_of = ranked.rank_of
        self._spool, self._rows = Spool(_MEETING, folder, budget), RowFile(_MEETING, len(ranked), folder)

    def add(self, part: Dependencies) -> None:
        """One may come more than once, and threads may add at once."""
        heads, dependents = self._rank_of[part.head], self._rank_of[part.dependent]
        for words, others in ((heads, dependents), (dependents, heads)):
            kept = np.flatnonzero((words >= 0) & (others >= 0) & (others < COMPANIONS) & (words != others))
            meetings = np.empty(len(kept), _MEETING)
            meetings["word"], meetings["other"], meetings["count"] = words[kept], others[kept], part.counts[kept]
            self._spool.add(meetings)

    def finish(self) -> None:
        for words, rows in self._spool.parts(_summed):
            self._rows.put(words, rows)

    def counts(self, ranks: Array) -> Array:
        """As `SentenceCompany.counts`. Call `finish` first."""
        rows, counts = self._rows.get(ranks), np.zeros((len(ranks), COMPANIONS), np.float32)
        counts[np.repeat(np.arange(len(ranks)), rows.lengths), rows.values["other"]] = rows.values["count"]
        return counts

    def close(self) -> None:
        self._spool.close()
        self._rows.close()


def _summed(meetings: Array) -> tuple[Array, Ragged]:
    meetings = meetings.take(sort_order(meetings["word"], meetings["other"]))
    starts = run_bounds(meetings["word"], meetings["other"])[:-1]
    sums = meetings.take(starts)
    sums["count"] = np.add.reduceat(meetings["count"], starts)
    bounds = run_bounds(sums["word"])
    return sums["word"][bounds[:-1]], Ragged(bounds, sums)


@kernel
def _content_words(words: Array, bounds: Array, chosen: Array) -> Array:
    """Those of the chosen sentences, with -1 after each sentence."""
    kept, size = np.empty(len(words) + len(chosen), np.int32), np.uint64(0)
    for sentence in chosen:
        first = size
        for token in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            kept[size] = words[token]
            size += np.uint64(words[token] >= 0)
        size = min(size, first + np.uint64(_LONGEST))
        kept[size] = -1
        size += np.uint64(1)
    return kept[:size]


@kernel
def _write_ranks(words: Array, is_chosen: Array, rank_of: Array, text: Array) -> int:
    size = first = sentence = 0
    for word in words:
        if word >= 0:
            rank = rank_of[np.uint64(word)]
            text[np.uint64(size)] = rank
            size += rank >= 0
        else:
            if is_chosen[sentence]:
                text[size], first = _END, size + 1
            size, sentence = first, sentence + 1
    return size


@kernel
def _index(text: Array, lots: Array, limits: Array, ends: Array, starts: Array) -> None:
    """Step each word's end on for each sentence within its limit. If `starts` has room, note there where it starts."""
    start = sentence = 0
    for token in range(len(text)):
        rank = text[token]
        if rank == _END:
            start, sentence = token + 1, sentence + 1
        elif lots[sentence] < limits[rank]:
            if len(starts):
                starts[ends[rank]] = start
            ends[rank] += 1


@kernel
def _count_in_sentences(text: Array, bounds: Array, starts: Array, ranks: Array) -> Array:
    counts, tally = np.empty((len(ranks), COMPANIONS), np.float32), np.zeros(_END + 1, np.uint32)
    for row in range(len(ranks)):
        rank = ranks[row]
        for start in starts[bounds[rank] : bounds[rank + 1]]:  # fetches many sentences from memory at once
            tally[_END] += text[start]
        for start in starts[bounds[rank] : bounds[rank + 1]]:
            token = np.uint64(start)
            while text[token] != _END:
                tally[text[token]] += np.uint32(1)
                token += np.uint64(1)
        tally[rank] = 0
        for column in range(COMPANIONS):
            counts[row, column], tally[column] = tally[column], 0
    return counts
