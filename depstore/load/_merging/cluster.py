"""Counting a load's sources on a Dask cluster.

One task reads each batch of sources and applies the rules. The loader fetches each batch as soon as it is done, and
keeps it as a local load would. Dask computes again whatever a lost worker still held.
"""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from depstore.errors import ClusterError, DepstoreError, InputError, UsageError, needs_extra
from depstore.load._budget import Budget
from depstore.load._counting.batches import batches_of, count_batch
from depstore.load._counting.counted import Counted, Keep, Options, Reading
from depstore.load._counting.source import digest_source, is_unchanged
from depstore.load._merging.checkpoints import Checkpoint
from depstore.load._sources.files import Source
from depstore.load._sources.pipelines import fingerprint
from depstore.load._sources.remote import without_secrets

SECONDS_TO_CONNECT = 10
_PIECES_AT_ONCE = 8


class _Result(NamedTuple):
    counted: list[Counted]
    pieces: list[bytes]
    """Pickled, since Dask can tell the size of bytes when it decides what to spill."""


@contextmanager
def connected(cluster: Any) -> Iterator[Any]:
    """A client for a scheduler's address or a Dask cluster. A client that the user gives stays open."""
    distributed = _distributed()
    if isinstance(cluster, distributed.Client):
        yield cluster
        return
    address = getattr(cluster, "scheduler_address", cluster)
    if not isinstance(address, str) or not address.strip():
        raise UsageError(f"A cluster is a scheduler's address, such as tcp://HOST:8786, or a Client, not {cluster!r}.")
    try:
        client = distributed.Client(cluster, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:  # each of Dask's transports and address parsers has errors of its own
        shown = without_secrets(address if "://" in address else f"tcp://{address}")[0]
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {shown} ({type(error).__name__}). "
            "Check that `dask scheduler` runs there, and give the address that it prints, such as tcp://HOST:8786."
        ) from None
    log = logging.getLogger("distributed.client")
    log.addFilter(_has_no_traceback)  # Dask logs one for a lost scheduler, which we report as an error
    try:
        with client:
            yield client
    finally:
        log.removeFilter(_has_no_traceback)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info


class ClusterCounter:
    """Fetches each batch's pieces into a checkpoint in `folder`, and tells `announce` how far the workers are."""

    def __init__(
        self, options: Options, budget: Budget, folder: Path, client: Any, announce: Callable[[str], object]
    ) -> None:
        self.resumed: set[Source] = set()
        self._options, self._folder, self._client, self._announce = options, folder, client, announce
        self._budget = replace(budget, threads=1)  # Dask runs a task on each core

    def digests(self, sources: list[Source]) -> Iterable[str]:
        futures = [self._submit(digest_source, source, self._options, self._budget, int) for source in sources]
        return map(_result, futures)

    def count(self, sources: list[Source]) -> Iterable[Reading]:
        self._tell(0, len(sources))
        parser = _result(self._submit(fingerprint, self._options.parser)) if self._options.parser else None
        batches = list(batches_of(sources, self._options, self._budget))
        checkpoints = [Checkpoint(self._folder, batch, self._options, parser) for batch in batches]
        outcomes: dict[int, Reading | DepstoreError] = {}
        for number, (batch, checkpoint) in enumerate(zip(batches, checkpoints, strict=True)):
            if reading := checkpoint.resume(self._is_unchanged):
                self.resumed.update(batch)
                outcomes[number] = reading
        unfetched = {  # only now, or the questions above would queue behind these
            self._submit(_count, batch, self._options, self._budget, priority=-number): number
            for number, batch in enumerate(batches)
            if number not in outcomes
        }

        finished, done = _distributed().as_completed(unfetched, loop=self._client.loop), len(self.resumed)
        try:
            for wanted in range(len(batches)):
                while wanted not in outcomes:  # a slow file must not keep those after it from their checkpoints
                    self._tell(done, len(sources))
                    number = unfetched[result := next(finished)]
                    try:
                        outcomes[number] = checkpoints[number].fill(partial(self._fetch, result))
                        done += len(batches[number])
                    except DepstoreError as error:  # it waits for its turn, so the first bad file is the one reported
                        outcomes[number] = error
                    result.release()
                    del unfetched[result]
                if isinstance(outcome := outcomes[wanted], DepstoreError):
                    raise outcome
                yield outcome
        finally:
            for result in unfetched:  # or a client that stays open would have the workers count all the rest
                result.release()

    def _tell(self, done: int, total: int) -> None:
        with _explained():
            workers = len(self._client.nthreads())
        self._announce(f"Counted {done} of {total} sources on {workers} workers")

    def _is_unchanged(self, source: Source, counted: Counted) -> bool:
        return bool(_result(self._submit(is_unchanged, source, counted, self._options, self._budget)))

    def _fetch(self, result: Any, keep: Keep) -> list[Counted]:
        """A few pieces at a time, so that the loader never holds a whole file."""
        counted: list[Counted] = self._ask(getitem, result, 0)
        fetched = 0
        while some := self._ask(_some_pieces, result, [each.digest for each in counted], fetched):
            fetched += len(some)
            for piece in some:
                keep(pickle.loads(piece))
        return counted

    def _ask(self, function: Callable[..., Any], result: Any, *arguments: Any) -> Any:
        """Apply a quick function to a result, on its worker. A task would wait until that has no file left to count."""
        with suppress(Exception):  # the task below has a lost result computed again, and tells of any other fault
            worker = self._client.who_has([result])[result.key][0]
            return self._client.run(_apply, function, result.key, arguments, workers=[worker])[worker]
        return _result(self._submit(function, result, *arguments))

    def _submit(self, function: Callable[..., Any], *arguments: Any, priority: int = 0) -> Any:
        with _explained():
            return self._client.submit(function, *arguments, pure=False, priority=priority)


def _count(batch: list[Source], options: Options, budget: Budget) -> _Result:
    """On a worker."""
    pieces: list[bytes] = []
    counted = count_batch(batch, options, budget, lambda piece: pieces.append(pickle.dumps(piece, protocol=5)))
    return _Result(counted, pieces)


def _apply(function: Callable[..., Any], key: str, arguments: tuple[Any, ...], dask_worker: Any) -> Any:
    """On a worker, beside its tasks."""
    return function(dask_worker.data[key], *arguments)


def _some_pieces(result: _Result, digests: list[str], start: int) -> list[bytes]:
    """On a worker. A task that was computed again has read its files again."""
    for counted, digest in zip(result.counted, digests, strict=True):
        if counted.digest != digest:
            raise InputError(counted.name, None, "it changed during the load", "Load it once it is complete.")
    return result.pieces[start : start + _PIECES_AT_ONCE]


def _result(future: Any) -> Any:
    with _explained():
        return future.result()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DepstoreError:
        raise
    except Exception as error:  # whatever the scheduler, the network or a worker's machine raised
        raise ClusterError(
            f"The cluster failed ({type(error).__name__}: {' '.join(str(error).split())[:300]}). The store is as it "
            "was. Check that the scheduler and the workers run this version of depstore, with memory and disk to spare."
        ) from error


def _distributed() -> Any:
    with needs_extra("cluster", "Loading on a cluster"):
        return import_module("distributed")
