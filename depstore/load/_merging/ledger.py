"""Merging tallies under one numbering of words and relations."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from depstore.load._budget import Budget
from depstore.load._counting.tally import ROW, ROW_WITH_EXAMPLE, Tally
from depstore.load._merging.dependencies import Dependencies, blank_rows, compact, summed
from depstore.load._merging.spool import Spool
from depstore.load._reader.texts import Numbering

_Result = TypeVar("_Result")


class Ledger:
    """The sum of many tallies. The vocabulary stays in memory, and the rows go to disk. Threads may add at once."""

    def __init__(self, folder: Path, budget: Budget, examples: bool) -> None:
        self.words, self.relations, self.forms = Numbering(), Numbering(), Numbering()
        self.rows = Spool(ROW_WITH_EXAMPLE if examples else ROW, folder, budget, compact)

    def add(self, tally: Tally) -> None:
        words = self.words.add(tally.words, tally.word_counts)
        relations = self.relations.add(tally.relations)
        self.forms.add(tally.forms, tally.form_counts)
        if tally.rows.dtype == self.rows.dtype:
            rows = tally.rows.view(np.uint8).copy().view(self.rows.dtype)
        else:
            rows = blank_rows(len(tally.rows), self.rows.dtype)
            rows[list(ROW.names or ())] = tally.rows
        rows["word"], rows["other"] = words[rows["word"]], words[rows["other"]]
        rows["relation"] = 2 * relations[rows["relation"] >> 1] + (rows["relation"] & 1)
        self.rows.add(rows)

    def add_stored(self, part: Dependencies) -> None:
        """Add dependencies that are already in the ledger's numbering."""
        self.rows.add(part.as_rows(self.rows.dtype))

    def dependencies(self, function: Callable[[Dependencies], _Result]) -> Iterator[_Result]:
        """Apply `function` to the distinct dependencies, in order and a part at a time. This uses the rows up."""
        return self.rows.parts(lambda rows: function(summed(rows)))
