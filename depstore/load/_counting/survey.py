"""Deciding once for a load what its short files are too short to show: their language, and what their labels mark."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from depstore.errors import InputError
from depstore.load._counting.counted import Options
from depstore.load._counting.originals import Originals
from depstore.load._reader.blocks import Block, read_blocks
from depstore.load._reader.trees import Trees, read_trees
from depstore.load._relations.graphs import apply_rules
from depstore.load._relations.labels import OPENING
from depstore.load._relations.languages import recognise_languages
from depstore.load._relations.rules import OTHER_LANGUAGE, Rules
from depstore.load._relations.voice import Marks
from depstore.load._sources.files import Source, open_source
from depstore.storage._catalog import StoredSource

_SAMPLE_BYTES, _MOST_FILES, _MOST_ORIGINALS = 1 << 19, 400, 16
_LONG_FILE_BYTES = 1 << 22


def surveyed(options: Options, sources: list[Source], stored: Iterable[StoredSource]) -> Options:
    """The options, with what the starts of the sources show together, and failing that the corpus's language."""
    if options.rules.edition == 1 or options.ready_counts:
        return options
    tokens = Counter[str]()
    for old in stored:
        if old.language in options.rules.languages and old.language != OTHER_LANGUAGE:
            tokens[old.language] += old.tokens
    options = replace(options, likely_language=max(tokens, key=tokens.__getitem__, default=None))
    files = [source for source in sources if source.version]
    if options.parser or len(files) < 2 or all((source.size or 0) > _LONG_FILE_BYTES for source in files):
        return options
    files = files[:: len(files) // _MOST_FILES + 1]
    blocks: list[Block] = []
    for source in files:
        with suppress(InputError), open_source(source, options.encoding) as (_, content):
            blocks += islice(read_blocks(source, content, _SAMPLE_BYTES // len(files)), 1)
    with suppress(InputError):  # a fault is told when its file is counted
        if blocks and len((trees := _read_together(blocks)).heads):
            language = options.language or language_of(trees, options.rules, options.likely_language)
            marks = apply_rules(trees, options.rules, language, next(iter(options.rules.schemes))).marks
            return replace(options, likely_language=language, likely_marks=marks)
    return options


def language_of(trees: Trees, rules: Rules, likely: str | None) -> str:
    return next(recognise_languages(trees, rules, np.array([0, len(trees.heads)]), likely))


def marks_for(trees: Trees, options: Options) -> Marks | None:
    """For a source's first block: those of the load, or None if it is long enough to show its own."""
    return options.likely_marks if len(trees.heads) < OPENING else None


def with_open_languages(originals: Originals, old: Rules, new: Rules) -> Originals:
    """For counting again under new rules, which may know a language that the old ones did not, or guess better."""
    rest = iter(originals)
    first = list(islice(rest, _MOST_ORIGINALS))
    blocks = (each.block("") for each, _ in first if sum(each.sizes.tolist()) < _LONG_FILE_BYTES)
    sample = list(blocks) or [each.block("") for each, _ in first[:1]]
    likely = language_of(_read_together(sample), new, None) if sample else None
    for original, is_spare in chain(first, rest):
        language = original.language
        if language == OTHER_LANGUAGE or old.edition < new.edition:
            trees = read_trees(original.block(""), skip_bad=True)
            was_given = language not in (OTHER_LANGUAGE, language_of(trees, old, None))
            guess = language_of(trees, new, likely)
            language = language if was_given and guess == OTHER_LANGUAGE else guess
        yield replace(original, language=language), is_spare


def _read_together(blocks: list[Block]) -> Trees:
    """Those that have the columns of the first."""
    data = b"".join(block.data for block in blocks if block.columns == blocks[0].columns)
    return read_trees(Block("", data, 1, blocks[0].columns), skip_bad=True)
