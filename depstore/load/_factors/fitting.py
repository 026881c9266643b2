"""Gathering what factors are fitted on while a corpus passes by, and fitting them."""

import operator
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import numpy as np

from depstore._arrays import Array, gather
from depstore._parallel import in_threads
from depstore._words import SPACES
from depstore.load._budget import Budget
from depstore.load._factors.company import DependencyCompany, SentenceCompany, SentenceSample
from depstore.load._factors.ranked import Ranked
from depstore.load._factors.row_file import RowFile
from depstore.load._factors.svd import fitting
from depstore.load._factors.topics import topic_factors
from depstore.load._factors.words import CELL, CONTEXTS_A_WORD, Classes, space_factors
from depstore.load._merging.dependencies import Dependencies
from depstore.load._merging.ledger import Ledger
from depstore.storage._factors import WORD, Fitted
from depstore.storage._ranking import text_ranks


class Fitter:
    """Made once the vocabulary and the sample are whole. Threads may add to it at once."""

    def __init__(
        self, ledger: Ledger, spaces: Array, sample: SentenceSample, folder: Path, budget: Budget, stack: ExitStack
    ) -> None:
        self._ranked = ranked = Ranked(ledger.words.texts, ledger.words.counts, spaces)
        self._relation_ranks, self._sample, self._budget = text_ranks(ledger.relations.texts), sample, budget
        self._vectors = stack.enter_context(closing(RowFile(CELL, len(ranked), folder)))
        self._dependencies = None
        if sample.words != ranked.total:  # some words were counted, but their sentences are not kept
            self._dependencies = stack.enter_context(closing(DependencyCompany(ranked, folder, budget)))

    @property
    def words(self) -> Array:
        """The ids of the words whose vectors it needs."""
        return self._ranked.ids

    @property
    def needs_dependencies(self) -> bool:
        return self._dependencies is not None

    def add_dependencies(self, part: Dependencies) -> None:
        if self._dependencies:
            self._dependencies.add(part)

    def add_vectors(self, words: Array, bounds: Array, contexts: Array, weights: Array) -> None:
        """Each word's contexts, best first."""
        ranks = self._ranked.rank_of[words]
        rows = np.flatnonzero(ranks >= 0)
        cells = np.empty(len(contexts), CELL)
        cells["context"], cells["weight"] = contexts, weights
        starts = bounds[rows]
        self._vectors.put(ranks[rows], gather(cells, starts, np.minimum(bounds[rows + 1], starts + CONTEXTS_A_WORD)))

    def fit(self) -> Fitted:
        """Each fit has steps for one thread alone, so the topics and the spaces are fitted side by side."""
        ranked, threads, typical, common = self._ranked, self._budget.threads, [], []
        rows = np.zeros(len(ranked), WORD)

        def fit_topics() -> None:
            if len(ranked):
                rows["share"] = ranked.counts / ranked.total
                rows["topic"], rows["topicality"] = topic_factors(ranked, self._company().counts, threads)

        def fit_space(space: int) -> Classes:
            ranks = np.flatnonzero(ranked.spaces == space)
            rows["word"][ranks], classes = space_factors(ranked, ranks, self._vectors, self._relation_ranks, threads)
            return classes

        jobs: list[Callable[[], Classes | None]] = [fit_topics, *(partial(fit_space, n) for n in range(len(SPACES)))]
        with fitting(), closing(in_threads(operator.call, jobs, self._budget.fits, waits=True)) as results:
            for classes in filter(None, results):  # by then the topics are fitted
                its_typical, its_common = classes.chosen(ranked, rows["topicality"])
                typical.append(its_typical)
                common.append(its_common)
        return Fitted(ranked.ids, rows, typical, common)

    def _company(self) -> SentenceCompany | DependencyCompany:
        if not self._dependencies:
            return SentenceCompany(self._sample, self._ranked)
        self._dependencies.finish()
        return self._dependencies
