"""The names of millions of columns, which are spelt only when they are read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array, run_bounds
from depstore._ids import POSITION, UP, context_parts, other_word
from depstore._words import DIRECTIONS, Context, Word
from depstore.load._reader.texts import Texts
from depstore.phrases._lexicon import Lexicon
from depstore.storage._binary import fetch_arrays
from depstore.storage._resources import query

_SPELT_AT_ONCE = 50_000


class Spellings(NamedTuple):
    """The text of a corpus's words and relations, by their ids."""

    words: Texts
    relations: dict[int, str]

    @property
    def nbytes(self) -> int:
        return self.words.data.nbytes + 16 * len(self.words)

    def contexts(self, ids: Array) -> list[Context]:
        others, relations, directions, _ = context_parts(ids)
        distinct, places = np.unique(others, return_inverse=True)
        words = [Word(*text.rsplit("/", 1)) for text in self.words[distinct]]
        return [
            Context(self.relations[relation], DIRECTIONS[direction], words[place])
            for relation, direction, place in zip(relations.tolist(), directions.tolist(), places.tolist(), strict=True)
        ]


def spellings_of(lexicon: Lexicon) -> Spellings:
    snapshot = lexicon.snapshot

    def read() -> Spellings:
        ((ids, lines),) = fetch_arrays(snapshot.connection, query("word_lines"), snapshot.parameters())
        ids, texts = np.asarray(() if ids is None else ids, np.int64), Texts.of_lines(lines or b"")
        starts, ends = np.zeros((2, ids.max(initial=0) + 1), np.int64)
        starts[ids], ends[ids] = texts.starts, texts.ends
        return Spellings(Texts(texts.data, starts, ends), lexicon.relation_names)

    return snapshot.cache.get("word lines", read)


class ColumnNames(Sequence[Context]):
    """Equal to `Corpus.columns` of a space. A list or an array of places gives a list. It needs no store."""

    def __init__(self, ids: Array, spellings: Spellings) -> None:
        self._ids, self._spellings = ids, spellings

    def __repr__(self) -> str:
        return f"<{len(self):,} contexts>"

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        ids = self._ids[index]
        contexts = self._spellings.contexts(np.atleast_1d(ids))
        return contexts if np.ndim(ids) else contexts[0]

    def __iter__(self) -> Iterator[Context]:
        for start in range(0, len(self), _SPELT_AT_ONCE):
            yield from self[start : start + _SPELT_AT_ONCE]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def lines(self) -> Iterator[str]:
        """The contexts as they print, some at a time, with a line for each."""
        for start, end in pairwise(run_bounds(self._ids & POSITION).tolist()):
            _, relation, direction, _ = context_parts(int(self._ids[start]))
            name = self._spellings.relations[relation]
            before, after = (f"{name}(", ", _)\n") if direction == UP else (f"{name}(_, ", ")\n")
            for first in range(start, end, _SPELT_AT_ONCE):
                words = self._spellings.words[other_word(self._ids[first : min(first + _SPELT_AT_ONCE, end)])].lines()
                yield before + words[:-1].replace("\n", after + before) + after
