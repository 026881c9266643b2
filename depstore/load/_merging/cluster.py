"""Counting a load's sources on a Dask cluster.

One task counts each source and cuts its counts into shards, and one merges each shard over all sources. The loader
then fetches the shards one at a time. Dask computes again whatever a lost worker held.
"""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib import import_module
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from depstore.errors import ClusterError, DepstoreError, InputError, UsageError, needs_extra
from depstore.load._budget import Budget
from depstore.load._counting.source import Counted, Options, count_source, digest_source
from depstore.load._counting.tally import Sentences, Tally
from depstore.load._merging.ledger import Ledger
from depstore.load._merging.shards import shards_of
from depstore.load._sources.files import Source
from depstore.load._sources.remote import without_secrets

SECONDS_TO_CONNECT = 10
_INPUT_BYTES_A_SHARD = 1 << 25
_FEWEST_SHARDS, _MOST_SHARDS = 4, 512


class _Piece(NamedTuple):
    """Part of a source's result. It is held as bytes, whose size Dask can tell when it decides what to spill."""

    name: str
    digest: str
    data: bytes

    def opened(self, digest: str) -> Any:
        if digest != self.digest:  # a task that is computed again reads its file again
            raise InputError(self.name, None, "it changed during the load", "Load it once it is complete.")
        return pickle.loads(self.data)


class _Held(NamedTuple):
    """The futures of one source."""

    summary: Any
    sentences: Any
    shards: list[Any]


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
    """Keeps each source's counts on the workers, and tells `announce` how far they are."""

    def __init__(self, options: Options, budget: Budget, client: Any, announce: Callable[[str], object]) -> None:
        self.resumed: set[Source] = set()
        self._options, self._client, self._announce = options, client, announce
        self._budget = replace(budget, threads=1)  # Dask runs a task on each core
        self._held: dict[Source, _Held] = {}
        self._digests: dict[Source, str] = {}

    def digests(self, sources: list[Source]) -> Iterable[str]:
        futures = [self._submit(digest_source, source, self._options, self._budget, int) for source in sources]
        return map(_result, futures)

    def count(self, sources: list[Source]) -> Iterable[Counted]:
        with _explained():
            wanted = max(sum(self._client.nthreads().values()), _FEWEST_SHARDS)
        shards = min(max(wanted, sum(source.size or 0 for source in sources) // _INPUT_BYTES_A_SHARD), _MOST_SHARDS)
        for source in sources:
            whole = self._submit(_count, source, self._options, self._budget, shards)
            with _explained():
                summary, sentences, *parts = self._client.map(getitem, [whole] * (shards + 2), range(shards + 2))
            self._held[source] = _Held(summary, sentences, parts)
            del whole
        for done, source in enumerate(sources):
            with _explained():
                workers = len(self._client.nthreads())
            self._announce(f"Counted {done} of {len(sources)} sources on {workers} workers")
            counted: Counted = _result(self._held[source].summary)
            self._digests[source] = counted.digest
            yield counted

    def tallies(self, sources: list[Source]) -> Iterable[Tally]:
        digests = [self._digests[source] for source in sources]
        merged = [
            self._submit(_merge, list(pieces), digests, self._options.examples, self._budget)
            for pieces in zip(*(self._held[source].shards for source in sources), strict=True)
        ]
        for held in self._held.values():
            held.shards.clear()
        while merged:
            yield pickle.loads(_result(merged.pop(0)))

    def sentences(self, source: Source) -> Iterable[Sentences]:
        sentences: list[Sentences] = _result(self._held.pop(source).sentences).opened(self._digests[source])
        return sentences

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with _explained():
            return self._client.submit(function, *arguments, pure=False)


def _count(source: Source, options: Options, budget: Budget, shards: int) -> tuple[Any, ...]:
    """On a worker: the source's summary, its sentences, and then each of its shards."""
    sentences: list[Sentences] = []
    with _ledger(budget, options.examples) as ledger:

        def keep(tally: Tally) -> None:
            ledger.add(tally)
            sentences.extend(filter(None, [tally.sentences]))

        def piece(value: object) -> _Piece:
            return _Piece(source.name, counted.digest, pickle.dumps(value, protocol=5))

        counted = count_source(source, options, budget, keep)
        return counted, piece(sentences), *map(piece, shards_of(ledger, shards))


def _merge(pieces: list[_Piece], digests: list[str], examples: bool, budget: Budget) -> bytes:
    """On a worker: one shard, summed over the sources."""
    with _ledger(budget, examples) as ledger:
        for piece, digest in zip(pieces, digests, strict=True):
            ledger.add(piece.opened(digest))
        return pickle.dumps(next(shards_of(ledger, 1)), protocol=5)


@contextmanager
def _ledger(budget: Budget, examples: bool) -> Iterator[Ledger]:
    ledger = Ledger(Path(_distributed().get_worker().local_directory), budget, examples)
    with closing(ledger.rows):
        yield ledger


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
