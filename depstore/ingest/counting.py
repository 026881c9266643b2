"""Counting one source from end to end. The local loader and a cluster's workers both run this."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

import xxhash

from depstore.errors import InputError
from depstore.ingest.blocks import PADDING, Block, read_blocks
from depstore.ingest.budget import Budget
from depstore.ingest.rules import Rules
from depstore.ingest.sources import Source, open_source
from depstore.ingest.tally import Statistics, Tally, tally_block
from depstore.parallel import in_threads


@dataclass(frozen=True)
class Options:
    """Everything besides a source's content that decides its tallies."""

    rules: Rules
    language: str | None = None
    encoding: str = "utf-8"
    examples: bool = True
    skip_bad: bool = False
    parser: str | None = None
    """A spaCy model, if the sources are raw text."""
    ready_counts: bool = False
    """Whether the sources are tables of counts."""


@dataclass(frozen=True)
class Counted:
    source: Source
    digest: str
    """The same for the same content, whatever its name, compression, encoding or line ends."""
    statistics: Statistics


def count_source(
    source: Source,
    options: Options,
    budget: Budget,
    keep: Callable[[Tally], object],
    advance: Callable[[int], object] = int,
    rivals: Callable[[], int] = lambda: 1,
) -> Counted:
    """Hand each of the source's tallies to `keep`, and report the bytes read to `advance`, which may raise."""
    digest, total = xxhash.xxh3_128(), Statistics()
    language = options.language

    def tally(block: Block) -> tuple[Tally, Statistics]:
        return tally_block(block, options.rules, language, examples=options.examples, skip_bad=options.skip_bad)

    with open_source(source, options.encoding) as (raw, content):
        blocks = _watched(read_blocks(source, content, budget.block_bytes), raw, digest, advance)
        first = [tally(block) for block in islice(blocks, 1)]
        for _, statistics in first:  # the start of a source settles its language
            language = next(iter(statistics.languages))
        for counts, statistics in chain(first, in_threads(tally, blocks, budget.threads, rivals)):
            keep(counts)
            total.add(statistics)
    _refuse_useless(source, total)
    return Counted(source, digest.hexdigest(), total)


def digest_source(source: Source, options: Options, budget: Budget, advance: Callable[[int], object]) -> str:
    """The digest that `count_source` would give, without counting."""
    digest = xxhash.xxh3_128()
    with open_source(source, options.encoding) as (raw, content):
        deque(_watched(read_blocks(source, content, budget.block_bytes), raw, digest, advance), maxlen=0)
    return digest.hexdigest()


def _watched(
    blocks: Iterable[Block], raw: BinaryIO, digest: xxhash.xxh3_128, advance: Callable[[int], object]
) -> Iterator[Block]:
    position = 0
    for block in blocks:
        digest.update(memoryview(block.data)[: -len(PADDING)] if block.is_full else block.data.rstrip())
        before, position = position, position + len(block.data)
        with suppress(OSError):  # a pipe has no position
            position = raw.tell()
        advance(position - before)
        yield block


def _refuse_useless(source: Source, statistics: Statistics) -> None:
    if statistics.faults and not statistics.sentences:
        raise statistics.faults[0]
    if not statistics.sentences:
        raise InputError(source.name, None, "the file holds no sentence", "Check that it was written whole.")
    if not statistics.lemmas:
        raise InputError(source.name, None, "no word has a lemma", "Run a lemmatizer, so that LEMMA is filled.")
    if not statistics.tags:
        remedy = "Export the corpus with Universal part-of-speech tags in the UPOS column."
        raise InputError(source.name, None, "no word has a UPOS tag", remedy)
