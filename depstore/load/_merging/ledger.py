"""Merging sentences and tallies under one numbering of words and relations."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from depstore._arrays import Array
from depstore.load._budget import Budget
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.tally import ROW, Tally
from depstore.load._merging.compacting import compact
from depstore.load._merging.dependencies import ROW_WITH_HIT, Dependencies, blank_rows, summed
from depstore.load._merging.spool import Spool
from depstore.load._reader.texts import Numbering
from depstore.load._reader.trees import Column

DETAIL_BITS = 24
"""How many of the low bits of a hit's place are not its token's number."""
_Result = TypeVar("_Result")


class Ids(NamedTuple):
    """Some sentences in the ledger's numbering."""

    words: Array
    """By token; -1 if it is no content word."""
    relations: Array
    """By dependency."""


class Ledger:
    """The sum of many pieces. The vocabulary stays in memory, and the rows go to disk. Threads may add at once."""

    def __init__(self, folder: Path, budget: Budget, hits: bool) -> None:
        self.words, self.relations, self.forms = Numbering(), Numbering(), Numbering()
        self.rows = Spool(ROW_WITH_HIT, folder, budget) if hits else Spool(ROW, folder, budget, compact)

    def add_tally(self, tally: Tally) -> None:
        words = self.words.add(tally.words, tally.word_counts)
        relations = self.relations.add(tally.relations)
        rows = blank_rows(len(tally.rows), self.rows.dtype)
        rows["word"], rows["other"] = words[tally.rows["word"]], words[tally.rows["other"]]
        rows["relation"] = 2 * relations[tally.rows["relation"] >> 1] + (tally.rows["relation"] & 1)
        rows["count"] = tally.rows["count"]
        self.rows.add(rows)

    def add_sentences(self, sentences: Sentences, first_token: int = 0, count: int = 1) -> Ids:
        """Each word and dependency adds `count`: 0 gives hits to sentences whose counts the corpus already has."""
        words = np.append(_number(self.words, sentences.words, count), np.int32(-1))[sentences.words.numbers]
        relations = self.relations.add(sentences.relations.texts).take(sentences.relations.numbers)
        if count:
            _number(self.forms, sentences.forms, count)
        heads, dependents = sentences.heads, sentences.dependents
        rows = np.empty(len(heads), self.rows.dtype)
        rows["word"], rows["other"] = words.take(heads), words.take(dependents)
        rows["relation"], rows["count"] = 2 * relations + sentences.transitive, count
        if text := sentences.text:
            keys = np.repeat(text.keys >> 32 << 32, np.diff(sentences.dependency_bounds))
            rows["mark"] = keys | text.surfaces
            distances = dependents - heads + (1 << DETAIL_BITS - 1)
            rows["place"] = heads.astype(np.int64) + first_token << DETAIL_BITS | distances
        self.rows.add(rows)
        return Ids(words, relations)

    def add_stored(self, part: Dependencies) -> None:
        """Add dependencies that are already in the ledger's numbering."""
        self.rows.add(part.as_rows(self.rows.dtype))

    def dependencies(self, function: Callable[[Dependencies], _Result]) -> Iterator[_Result]:
        """Apply `function` to the distinct dependencies, in order and a part at a time. This uses the rows up."""
        return self.rows.parts(lambda rows: function(summed(rows)))


def _number(numbering: Numbering, column: Column, count: int) -> Array:
    """The numbers of the column's texts, each of whose tokens adds `count`."""
    tokens = np.bincount(column.numbers + 1, minlength=len(column.texts) + 1)[1:]
    return numbering.add(column.texts, count * tokens)
