"""Counting a load's sources on this machine."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from depstore._parallel import in_threads
from depstore.load._budget import Budget
from depstore.load._counting.batches import batches_of, count_batch
from depstore.load._counting.counted import Options, Reading
from depstore.load._counting.source import digest_source, is_unchanged
from depstore.load._merging.checkpoints import Checkpoint
from depstore.load._sources.files import Source
from depstore.load._sources.pipelines import fingerprint

_Result = TypeVar("_Result")


class LocalCounter:
    """Keeps each batch's pieces in a checkpoint in `folder`, and reports the bytes read to `advance`."""

    def __init__(self, options: Options, budget: Budget, folder: Path, advance: Callable[[int], object]) -> None:
        self.resumed: set[Source] = set()
        self._options, self._budget, self._folder, self._advance = options, budget, folder, advance
        self._running: set[Checkpoint] = set()

    def digests(self, sources: list[Source]) -> Iterable[str]:
        def digests_of(batch: list[Source]) -> list[str]:
            return [digest_source(source, self._options, self._budget, self._advance) for source in batch]

        return (digest for digests in self._each(digests_of, sources) for digest in digests)

    def count(self, sources: list[Source]) -> Iterable[Reading]:
        return self._each(self._count, sources)

    def _each(self, function: Callable[[list[Source]], _Result], sources: list[Source]) -> Iterator[_Result]:
        """Files are read side by side, since decompressing one is the work of one core.

        What may stall stays on this thread, where Ctrl-C reaches it, and so does what holds the GIL.
        """
        batches = batches_of(sources, self._options, self._budget)
        for are_files, group in groupby(batches, lambda batch: bool(batch[0].version)):
            run = list(group)
            if are_files and self._options.is_parsed_text and len(run) > 1:
                yield from in_threads(function, run, self._budget.threads)
            else:
                yield from map(function, run)

    def _count(self, batch: list[Source]) -> Reading:
        parser = fingerprint(self._options.parser) if self._options.parser else None
        checkpoint = Checkpoint(self._folder, batch, self._options, parser)
        if reading := checkpoint.resume(partial(is_unchanged, options=self._options, budget=self._budget)):
            self.resumed.update(batch)
            self._advance(sum(source.size or 0 for source in batch))
            return reading
        self._running.add(checkpoint)
        try:
            return checkpoint.fill(
                lambda keep: count_batch(batch, self._options, self._budget, keep, self._advance, self._running.__len__)
            )
        finally:
            self._running.remove(checkpoint)
