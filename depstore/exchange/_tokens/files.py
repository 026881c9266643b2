"""Reading files as stretches: CoNLL-U, or raw text through a parser."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from depstore.errors import InputError
from depstore.exchange._tokens.stretches import Stretch, citations_in, stretch_of
from depstore.load._counting.raw_text import parsed_blocks
from depstore.load._counting.source import refuse_useless
from depstore.load._counting.tally import Statistics
from depstore.load._inputs import Columns, find_inputs
from depstore.load._reader.blocks import Block, read_blocks
from depstore.load._reader.trees import TAGS, read_trees
from depstore.load._relations.graphs import apply_rules
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import (
    CONLLU_SUFFIXES,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    Paths,
    Source,
    find_sources,
    open_source,
)
from depstore.load._sources.paragraphs import read_lines, read_paragraphs
from depstore.load._sources.pipelines import Parser, pipeline_of
from depstore.phrases._lexicon import Lexicon

BLOCK_BYTES = 1 << 18
"""The senses of so much CoNLL-U take some 50 MB."""


def find_files(paths: Paths, parser: Parser | None, columns: Columns | None) -> list[Source]:
    """A corpus may have a parser for other calls, so with one a folder of CoNLL-U is still taken."""
    if parser and columns is None:
        with suppress(InputError):
            return find_sources(paths, TEXT_SUFFIXES)[0]
    return find_inputs(paths, columns=columns)[0]


def read_file(
    lexicon: Lexicon, source: Source, parser: Parser | None, encoding: str, skip_bad: bool
) -> Iterator[tuple[Stretch, Statistics]]:
    """As in a load, the first sound sentences settle the label scheme. The language is the corpus's."""
    language, scheme, total = lexicon.language, None, Statistics()
    marks = None
    if source.suffix in (*CONLLU_SUFFIXES, *TABLE_SUFFIXES) or source.columns or source.frame:
        parser = None
    with open_source(source, encoding) as (_, content):
        for block in _blocks(source, content, parser):
            trees = read_trees(block, skip_bad)
            graphs = apply_rules(trees, lexicon.rules, language, scheme, marks)
            if len(trees.heads):
                language, scheme, marks = graphs.language, scheme or next(iter(graphs.schemes)), graphs.marks
            statistics = Statistics(
                sentences=len(trees.sentences) - 1,
                lemmas=int(np.count_nonzero(~trees.lacks_lemma)),
                tags=int(np.count_nonzero(trees.tags != TAGS.index("_"))),
                skipped=trees.skipped,
                faults=trees.faults,
            )
            total.add(statistics)
            yield stretch_of(trees, graphs, citations_in(trees)), statistics
    if not parser or total.sentences or total.faults:
        refuse_useless(source, total, lexicon.rules)


def _blocks(source: Source, content: BinaryIO, parser: Parser | None) -> Iterator[Block]:
    if parser:
        paragraphs = read_paragraphs(source, read_lines(source, content, Digest()))
        return parsed_blocks(source.name, paragraphs, pipeline_of(parser))
    return read_blocks(source, content, BLOCK_BYTES)
