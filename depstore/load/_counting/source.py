"""Counting one source from end to end. The local loader and a cluster's workers both run this."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import BinaryIO, TypeVar

from depstore._arrays import joined
from depstore._parallel import in_threads
from depstore.errors import InputError
from depstore.load._budget import Budget
from depstore.load._counting.counted import Counted, Keep, Options
from depstore.load._counting.documents import Documents
from depstore.load._counting.raw_text import parsed_blocks
from depstore.load._counting.ready_counts import count_table
from depstore.load._counting.sentences import OUTLINE, Analysis, analyse
from depstore.load._counting.survey import language_of, marks_for
from depstore.load._counting.tally import Statistics
from depstore.load._reader.blocks import PADDING, Block, read_blocks
from depstore.load._reader.trees import read_trees
from depstore.load._relations.rules import Rules
from depstore.load._relations.voice import Marks
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import Source, open_source, validator_of
from depstore.load._sources.paragraphs import read_lines, read_paragraphs
from depstore.load._sources.pipelines import pipeline_of

_Item = TypeVar("_Item")


def count_source(
    source: Source,
    options: Options,
    budget: Budget,
    keep: Keep,
    advance: Callable[[int], object] = int,
    rivals: Callable[[], int] = lambda: 1,
    number: int = 0,
) -> Counted:
    """Hand each of the source's pieces to `keep`, and report the bytes read to `advance`, which may raise.

    `number` is the source's place among those that are read together.
    """
    if options.ready_counts:
        checksum, statistics = count_table(source, options.encoding, keep)
        advance(source.size or 0)
        return Counted(source.name, source.is_stream, checksum, statistics)
    digest, total, documents, outlines = Digest(), Statistics(), Documents(number), []
    language, scheme = options.language, None
    marks: Marks | None = None

    def analysed(block: Block) -> Analysis:
        """The first sound sentences of a source settle its language, its usual label scheme and its marks."""
        nonlocal language, scheme, marks
        trees = read_trees(block, options.skip_bad)
        if scheme is None and len(trees.heads):
            language = language or language_of(trees, options.rules, options.likely_language)
            first = analyse(trees, options.rules, language, None, marks_for(trees, options), with_text=options.examples)
            scheme, marks = next(iter(first.statistics.schemes)), tuple(first.statistics.marks)
            return first
        return analyse(trees, options.rules, language, scheme, marks, with_text=options.examples)

    def opening(blocks: Iterator[Block]) -> Iterator[Analysis]:
        for analysis in map(analysed, blocks):
            yield analysis
            if scheme:
                return

    with open_source(source, options.encoding) as (raw, content):
        validator = validator_of(raw)
        analyses: Iterable[Analysis]
        if options.parser:
            pipeline = pipeline_of(options.parser)
            if language is None and getattr(pipeline, "lang", None) in options.rules.languages:
                language = pipeline.lang
            paragraphs = _watched(read_paragraphs(source, read_lines(source, content, digest)), raw, advance)
            analyses = map(analysed, parsed_blocks(source.name, paragraphs, pipeline))
        else:
            blocks = _watched(digested(read_blocks(source, content, budget.block_bytes), digest), raw, advance)
            analyses = chain(opening(blocks), in_threads(analysed, blocks, budget.threads, rivals))
        for sentences, statistics, notes in analyses:
            keep(sentences.with_origins(*documents.origins(notes, 0, len(sentences))))
            outlines.append(sentences.outline)
            total.add(statistics)
    if not options.parser or total.sentences or total.faults:  # a folder of notes may hold an empty one
        refuse_useless(source, total, options.rules)
    return Counted(source.name, source.is_stream, str(digest), total, joined(outlines, OUTLINE), validator=validator)


def digest_source(source: Source, options: Options, budget: Budget, advance: Callable[[int], object]) -> str:
    """The digest that `count_source` would give, without counting."""
    if options.ready_counts:
        return count_source(source, options, budget, lambda _: None, advance).digest
    digest = Digest()
    with open_source(source, options.encoding) as (raw, content):
        pieces: Iterable[object] = (
            read_lines(source, content, digest)
            if options.parser
            else digested(read_blocks(source, content, budget.block_bytes), digest)
        )
        deque(_watched(pieces, raw, advance), maxlen=0)
    return str(digest)


def is_unchanged(source: Source, counted: Counted, options: Options, budget: Budget) -> bool:
    """Whether a web page is as it was counted. Unless its server vouches for that, it is downloaded to see."""
    if counted.validator:
        with open_source(source, options.encoding) as (raw, _):
            return validator_of(raw) == counted.validator
    return digest_source(source, options, budget, int) == counted.digest


def digested(blocks: Iterable[Block], digest: Digest) -> Iterator[Block]:
    for block in blocks:
        digest.update(block.data, len(PADDING))
        yield block


def _watched(pieces: Iterable[_Item], raw: BinaryIO, advance: Callable[[int], object]) -> Iterator[_Item]:
    position = 0
    for piece in pieces:
        before, position = position, position if raw.closed else raw.tell()
        advance(position - before)
        yield piece


def refuse_useless(source: Source, statistics: Statistics, rules: Rules) -> None:
    if statistics.faults and not statistics.sentences:
        raise statistics.faults[0]
    if not statistics.sentences:
        raise InputError(source.name, None, "the file holds no sentence", "Check that it was written whole.")
    if not statistics.lemmas and not rules.forms:
        remedy = "Run a lemmatizer, so that LEMMA is filled, or count the forms with --forms."
        raise InputError(source.name, None, "no word has a lemma", remedy)
    if not statistics.tags:
        remedy = "Export the corpus with Universal or Penn part-of-speech tags."
        raise InputError(source.name, None, "no word has a UPOS tag", remedy)
