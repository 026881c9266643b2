"""From dependencies to what reading needs at once: totals, each class's best members, each word's top contexts.

Every dependency is two cells. Grouped by context they give the totals, go through SQL's measure, and yield the
classes. Grouped again by word they yield the vectors.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from depstore._arrays import Array, Ragged, kernel, run_bounds, sort_order
from depstore._ids import CLASS_SIZE, DETAIL, DOWN, STORED_TOP, UP, context_id, context_parts
from depstore._words import SPACES
from depstore.load._budget import Budget
from depstore.load._factors.company import SentenceSample
from depstore.load._factors.fitting import Fitter
from depstore.load._merging.compacting import compact
from depstore.load._merging.dependencies import Dependencies
from depstore.load._merging.ledger import Ledger
from depstore.load._merging.spool import Spool
from depstore.load._writing.holders import CELL as HELD
from depstore.load._writing.holders import Holders, candidates_by
from depstore.load._writing.measuring import Measure
from depstore.load._writing.vocabulary import word_ranks, word_spaces
from depstore.storage._binary import copy_rows
from depstore.storage._database import Database
from depstore.storage._ranking import best_rows, text_ranks

_CELL = np.dtype([("word", "i4"), ("slot", "i4"), ("member", "i4"), ("count", "i8")])
"""`word` and `slot` are the upper and lower half of the id of a context that `member` has."""
_WEIGHED = np.dtype([("word", "i4"), ("context", "i8"), ("count", "i8"), ("weight", "f8"), ("share", "f4")])
_LIVE_CLASS = 4
"""A class of no more members is not worth storing."""


class Weigher:
    def __init__(self, ledger: Ledger, sample: SentenceSample, folder: Path, budget: Budget, stack: ExitStack) -> None:
        self.spaces = word_spaces(ledger.words.texts)
        self.word_totals = np.zeros(len(ledger.words), np.int64)
        self.word_contexts = np.zeros(len(ledger.words), np.int32)
        self.relation_totals = np.zeros(len(ledger.relations), np.int64)
        self._word_ranks, self._relation_ranks = word_ranks(ledger.words.texts), text_ranks(ledger.relations.texts)
        self._cells = stack.enter_context(closing(Spool(_CELL, folder, budget)))
        self._weighed = stack.enter_context(closing(Spool(_WEIGHED, folder, budget)))
        self._held = stack.enter_context(closing(Spool(HELD, folder, budget)))
        self._most_remembered = 8 * budget.most_rows
        self._lock = threading.Lock()
        self.fitter = Fitter(ledger, self.spaces, sample, folder, budget, stack)
        """It is ready to fit once `vector_rows` is used up."""

    @property
    def space_totals(self) -> Array:
        return np.array([self.word_totals[self.spaces == space].sum() for space in range(len(SPACES))])

    def add(self, part: Dependencies) -> None:
        """Take in dependencies. One may come more than once, and threads may add at once."""
        self.fitter.add_dependencies(part)
        for member, direction, other in ((part.head, DOWN, part.dependent), (part.dependent, UP, part.head)):
            cells = np.empty(len(member), _CELL)
            cells["word"], cells["member"], cells["count"] = other, member, part.counts
            cells["slot"] = context_id(0, part.relation, direction, self.spaces[member])
            self._cells.add(cells)
            with self._lock:
                _add_at(self.word_totals, member, part.counts)
        with self._lock:
            _add_at(self.relation_totals, part.relation, part.counts)

    def context_rows(self, database: Database, measure: str) -> Iterator[Array]:
        measured = Measure(database, measure, self.space_totals, min(self._cells.added, self._most_remembered))
        return self._cells.parts(lambda cells: self._weigh(cells, measured))

    def vector_rows(self, top: int) -> tuple[Iterator[Array], Iterator[Array]]:
        """Call it once `context_rows` is used up. The rows of the vectors, and after them those of their holders."""
        holders = Holders(
            self._held, candidates_by(self.word_contexts, self._word_ranks, self.spaces, self.space_totals)
        )
        return self._weighed.parts(lambda cells: self._select(cells, max(top, STORED_TOP), holders)), holders.rows()

    def _weigh(self, cells: Array, measure: Measure) -> Array:
        cells = compact(cells)
        counts, members = cells["count"].copy(), cells["member"].copy()
        contexts = cells["word"].astype(np.int64) << 32 | cells["slot"]
        bounds = run_bounds(contexts)
        ids, totals = contexts[bounds[:-1]], np.add.reduceat(counts, bounds[:-1])
        siblings = run_bounds(ids >> 2)  # one context in the four spaces
        relation_totals = np.repeat(np.add.reduceat(totals, siblings[:-1]), np.diff(siblings))

        context_totals = np.repeat(totals, np.diff(bounds))
        weights = measure.weights(contexts & 3, counts, self.word_totals.take(members), context_totals)
        positive = np.flatnonzero(weights > 0)
        weighed = np.empty(len(positive), _WEIGHED)
        for name, column in (("word", members), ("context", contexts), ("count", counts), ("weight", weights)):
            weighed[name] = column[positive]
        weighed["share"] = context_totals[positive] / measure.space_totals[contexts[positive] & 3]
        self._weighed.add(weighed)
        with self._lock:
            np.add.at(self.word_contexts, members, np.int32(1))

        best = best_rows(bounds, weights, counts, self._word_ranks[members], CLASS_SIZE, _LIVE_CLASS)
        classes = [Ragged(best.bounds, column[best.values]) for column in (members, weights)]
        return copy_rows([ids, totals, relation_totals], classes)

    def _select(self, cells: Array, top: int, holders: Holders) -> Array:
        cells = cells.take(sort_order(cells["word"]))
        other, relation, direction, _ = context_parts(cells["context"])
        ranks = (self._relation_ranks[relation] * 2 + direction) << 32 | self._word_ranks[other]
        bounds = run_bounds(cells["word"])
        best = best_rows(bounds, cells["weight"], cells["count"], ranks, top)
        columns = [Ragged(best.bounds, cells[name][best.values]) for name in ("context", "weight")]
        details, other = np.empty(len(best.values), DETAIL), other[best.values]
        details["share"], details["space"] = cells["share"][best.values], self.spaces[other]
        words = cells["word"][bounds[:-1]]
        self.fitter.add_vectors(words, best.bounds, columns[0].values, columns[1].values)
        holders.add_vectors(words, best.bounds, columns[0].values, columns[1].values)
        return copy_rows([words], [*columns, Ragged(best.bounds, details)])


@kernel
def _add_at(totals: Array, places: Array, counts: Array) -> None:
    """As `np.add.at`, which holds the GIL."""
    for row in range(len(places)):
        totals[np.uint64(places[row])] += counts[row]
