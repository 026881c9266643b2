"""Counting many small files as one block, since the work for a block costs more than a small file's sentences."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.errors import InputError
from depstore.load._budget import Budget
from depstore.load._counting.counted import Counted, Keep, Options
from depstore.load._counting.documents import Documents
from depstore.load._counting.originals import Origin
from depstore.load._counting.sentences import analyse
from depstore.load._counting.source import count_source, digested
from depstore.load._counting.tally import Statistics
from depstore.load._reader.blocks import Block, read_blocks
from depstore.load._reader.trees import TAGS, Trees, read_trees
from depstore.load._relations.labels import OPENING, usual_schemes
from depstore.load._relations.languages import recognise_languages
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import Source, open_source

_SMALL_BYTES = 1 << 19
_FEWEST_FILES, _MOST_FILES = 16, 500


class _File(NamedTuple):
    number: int
    source: Source
    digest: str
    block: Block


def batches_of(sources: list[Source], options: Options, budget: Budget) -> Iterator[list[Source]]:
    """The units of work, in order: a long run of small files makes a few, and any other source one."""

    def is_small(source: Source) -> bool:
        return bool(source.version) and source.size is not None and source.size <= _SMALL_BYTES

    for are_small, group in groupby(sources, is_small):
        run = list(group)
        if not are_small or not options.is_parsed_text or len(run) < _FEWEST_FILES:
            yield from ([source] for source in run)
            continue
        batch: list[Source] = []
        size = 0
        for source in run:
            if batch and (len(batch) == _MOST_FILES or size > budget.block_bytes):
                yield batch
                batch, size = [], 0
            batch.append(source)
            size += source.size or 0
        yield batch


def count_batch(
    sources: list[Source],
    options: Options,
    budget: Budget,
    keep: Keep,
    advance: Callable[[int], object] = int,
    rivals: Callable[[], int] = lambda: 1,
) -> list[Counted]:
    """As `count_source` for each source. A file that is at all unusual is left to it, and so has its messages."""
    counted: dict[int, Counted] = {}
    for files in _read_small(sources, options, budget) if len(sources) > 1 else ():
        with suppress(InputError):
            for (language, scheme), alike in _by_rules(files, options).items():
                counted |= _count_together(alike, options, language, scheme, keep)
                advance(sum(file.source.size or 0 for file in alike))
    return [
        counted.get(number) or count_source(source, options, budget, keep, advance, rivals, number)
        for number, source in enumerate(sources)
    ]


def _read_small(sources: list[Source], options: Options, budget: Budget) -> Iterator[list[_File]]:
    """The files that are one block each, in groups of about a block that have the same columns."""
    files: list[_File] = []
    size = 0
    for number, source in enumerate(sources):
        digest, blocks = Digest(), []
        with suppress(InputError), open_source(source, options.encoding) as (_, content):
            blocks = list(islice(digested(read_blocks(source, content, 2 * _SMALL_BYTES), digest), 2))
        if len(blocks) != 1 or len(blocks[0].data) > 2 * _SMALL_BYTES:
            continue
        if files and (size > budget.block_bytes or blocks[0].columns != files[0].block.columns):
            yield files
            files, size = [], 0
        files.append(_File(number, source, str(digest), blocks[0]))
        size += len(blocks[0].data)
    if files:
        yield files


def _read_together(files: list[_File], skip_bad: bool) -> tuple[Trees, Array, Array]:
    """The files' trees; and the bounds of each file's lines, and of its sentences."""
    block = Block("", b"".join(file.block.data for file in files), 1, files[0].block.columns)
    trees = read_trees(block, skip_bad)
    lines = np.searchsorted(trees.line_ends, bounds_of([len(file.block.data) for file in files]))
    return trees, lines, np.searchsorted(trees.lines[trees.sentences[:-1]], lines)


def _by_rules(files: list[_File], options: Options) -> dict[tuple[str, str], list[_File]]:
    """The plain files, by the language and the label scheme that each would get alone."""
    trees, lines, sentences = _read_together(files, skip_bad=True)
    bounds = trees.sentences[sentences]
    is_plain = np.diff(np.searchsorted(trees.bad_lines, lines)) == 0
    is_plain &= np.diff(bounds) < OPENING  # a longer one shows its own marks
    for is_filled in (~trees.lacks_lemma | options.rules.forms, trees.tags != TAGS.index("_")):
        is_plain &= np.diff(bounds_of(is_filled)[bounds]) > 0
    languages = [options.language] * len(files)
    if not options.language:
        languages = list(recognise_languages(trees, options.rules, bounds, options.likely_language))
    groups = defaultdict(list)
    for file, plain, language, scheme in zip(
        files, is_plain, languages, usual_schemes(trees, options.rules, bounds), strict=True
    ):
        if plain and language and scheme:
            groups[language, scheme].append(file)
    return groups


def _count_together(files: list[_File], options: Options, language: str, scheme: str, keep: Keep) -> dict[int, Counted]:
    trees, lines, bounds = _read_together(files, skip_bad=False)
    sentences, together, notes = analyse(
        trees, options.rules, language, scheme, options.likely_marks, with_text=options.examples
    )
    note_bounds, outline = np.searchsorted([note.line for note in notes], lines), sentences.outline
    origins: list[Origin] = []
    numbers, own_lines, counted = [], [], {}
    for place, file in enumerate(files):
        start, end = bounds[place : place + 2].tolist()
        own, own_numbers = Documents(file.number).origins(
            notes[note_bounds[place] : note_bounds[place + 1]], start, end
        )
        numbers.append(own_numbers + len(origins))
        origins += own
        statistics = Statistics.of(outline[start:end], language, scheme)
        if place == 0:  # only their sums are ever shown
            statistics.missing_lemmas, statistics.untaken = together.missing_lemmas, Counter(together.untaken)
        own_lines.append(file.block.source_lines(trees.lines[trees.sentences[start:end]] - lines[place]))
        counted[file.number] = Counted(file.source.name, False, file.digest, statistics, outline[start:end])
    keep(sentences.with_origins(origins, np.concatenate(numbers)).with_lines(np.concatenate(own_lines)))
    return counted
