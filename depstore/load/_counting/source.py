"""Counting one source from end to end. The local loader and a cluster's workers both run this."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO, TypeVar

from depstore._parallel import in_threads
from depstore.errors import InputError
from depstore.load._budget import Budget
from depstore.load._counting.raw_text import tally_text
from depstore.load._counting.ready_counts import count_table
from depstore.load._counting.tally import Statistics, Tally, tally_block
from depstore.load._reader.blocks import PADDING, Block, read_blocks
from depstore.load._relations.rules import Rules
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import Source, open_source
from depstore.load._sources.paragraphs import read_lines, read_paragraphs
from depstore.load._sources.pipelines import Parser, pipeline_of

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Options:
    """Everything besides a source's content that decides its tallies."""

    rules: Rules
    language: str | None = None
    encoding: str = "utf-8"
    examples: bool = True
    skip_bad: bool = False
    parser: Parser | None = None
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
    if options.ready_counts:
        checksum, dependencies = count_table(source, options.encoding, keep)
        advance(source.size or 0)
        return Counted(source, checksum, Statistics(dependencies=dependencies))
    digest, total = Digest(), Statistics()
    language, scheme = options.language, None

    def tally(block: Block) -> tuple[Tally, Statistics]:
        return tally_block(block, options.rules, language, scheme, examples=options.examples, skip_bad=options.skip_bad)

    def opening(blocks: Iterator[Block]) -> Iterator[tuple[Tally, Statistics]]:
        """The first sound sentences of a source settle its language and its usual label scheme."""
        nonlocal language, scheme
        for counts, statistics in map(tally, blocks):
            yield counts, statistics
            if statistics.tokens:
                language, scheme = next(iter(statistics.languages)), next(iter(statistics.schemes))
                return

    with open_source(source, options.encoding) as (raw, content):
        tallies: Iterable[tuple[Tally, Statistics]]
        if options.parser:
            pipeline = pipeline_of(options.parser)
            if language is None and getattr(pipeline, "lang", None) in options.rules.languages:
                language = pipeline.lang
            paragraphs = _watched(read_paragraphs(source, read_lines(source, content, digest)), raw, advance)
            tallies = tally_text(source.name, paragraphs, pipeline, tally)
        else:
            blocks = _watched(_digested(read_blocks(source, content, budget.block_bytes), digest), raw, advance)
            tallies = chain(opening(blocks), in_threads(tally, blocks, budget.threads, rivals))
        for counts, statistics in tallies:
            keep(counts)
            total.add(statistics)
    if not options.parser or total.sentences or total.faults:  # a folder of notes may hold an empty one
        _refuse_useless(source, total)
    return Counted(source, str(digest), total)


def digest_source(source: Source, options: Options, budget: Budget, advance: Callable[[int], object]) -> str:
    """The digest that `count_source` would give, without counting."""
    if options.ready_counts:
        return count_source(source, options, budget, lambda _: None, advance).digest
    digest = Digest()
    with open_source(source, options.encoding) as (raw, content):
        pieces: Iterable[object] = (
            read_lines(source, content, digest)
            if options.parser
            else _digested(read_blocks(source, content, budget.block_bytes), digest)
        )
        deque(_watched(pieces, raw, advance), maxlen=0)
    return str(digest)


def _digested(blocks: Iterable[Block], digest: Digest) -> Iterator[Block]:
    for block in blocks:
        digest.update(block.data, len(PADDING))
        yield block


def _watched(pieces: Iterable[_Item], raw: BinaryIO, advance: Callable[[int], object]) -> Iterator[_Item]:
    position = 0
    for piece in pieces:
        before, position = position, position if raw.closed else raw.tell()
        advance(position - before)
        yield piece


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
