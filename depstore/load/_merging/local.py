"""Counting a load's sources on this machine."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TypeVar

from depstore._parallel import in_threads
from depstore.load._budget import Budget
from depstore.load._counting.source import Counted, Options, count_source, digest_source
from depstore.load._counting.tally import Sentences, Tally
from depstore.load._merging.checkpoints import Checkpoint
from depstore.load._sources.files import Source

_Result = TypeVar("_Result")


class LocalCounter:
    """Keeps each source's tallies in a checkpoint in `folder`, and reports the bytes read to `advance`."""

    def __init__(self, options: Options, budget: Budget, folder: Path, advance: Callable[[int], object]) -> None:
        self.resumed: set[Source] = set()
        self._options, self._budget, self._folder, self._advance = options, budget, folder, advance
        self._checkpoints: dict[Source, Checkpoint] = {}
        self._running: set[Source] = set()

    def digests(self, sources: list[Source]) -> Iterable[str]:
        return self._each(lambda source: digest_source(source, self._options, self._budget, self._advance), sources)

    def count(self, sources: list[Source]) -> Iterable[Counted]:
        return self._each(self._count, sources)

    def tallies(self, sources: list[Source]) -> Iterable[Tally]:
        return chain.from_iterable(self._checkpoints[source].tallies() for source in sources)

    def sentences(self, source: Source) -> Iterable[Sentences]:
        return self._checkpoints[source].sentences()

    def _each(self, function: Callable[[Source], _Result], sources: list[Source]) -> Iterator[_Result]:
        """Files are read side by side, since decompressing one is the work of one core.

        What may stall stays on this thread, where Ctrl-C reaches it, and so does what holds the GIL.
        """
        is_conllu = not (self._options.parser or self._options.ready_counts)
        for is_quick, group in groupby(sources, lambda source: is_conllu and bool(source.version)):
            run = list(group)
            yield from in_threads(function, run, self._budget.threads) if is_quick and run[1:] else map(function, run)

    def _count(self, source: Source) -> Counted:
        checkpoint = self._checkpoints[source] = Checkpoint(self._folder, source, self._options)
        if counted := checkpoint.resume():
            self.resumed.add(source)
            self._advance(source.size or 0)
            return counted
        self._running.add(source)
        try:
            return checkpoint.fill(
                lambda keep: count_source(
                    source, self._options, self._budget, keep, self._advance, self._running.__len__
                )
            )
        finally:
            self._running.remove(source)
