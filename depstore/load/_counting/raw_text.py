"""Parsing raw text into the blocks that the CoNLL-U reader takes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import tee
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore.errors import InputError, UsageError
from depstore.load._counting.sentences import Analysis
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._relations.parsed import as_conllu, tokens_of
from depstore.load._sources.paragraphs import Paragraph
from depstore.load._sources.pipelines import checked

_PARSED_AT_ONCE = 16
_BLOCK_WORDS = 20_000


def analyse_text(
    name: str, paragraphs: Iterable[Paragraph], pipeline: Any, analyse: Callable[[Block], Analysis]
) -> Iterator[Analysis]:
    """`analyse` the parsed paragraphs, a block at a time. Sentences and faults get the raw text's lines."""
    for block, lines in parsed_blocks(name, paragraphs, pipeline):
        with at_lines(lines):
            parsed, statistics, notes = analyse(block)
        statistics.faults = [located(fault, lines) for fault in statistics.faults]
        if parsed.text:
            parsed = parsed.with_lines(lines[parsed.text.original.lines - 1])
        yield Analysis(parsed, statistics, notes)


def parsed_blocks(name: str, paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[tuple[Block, Array]]:
    """Each with the raw text's line for each of its own."""
    sentences: list[str] = []
    origins: list[int] = []
    for line, sentence in _sentences(paragraphs, pipeline):
        sentences.append(as_conllu(tokens_of(sentence)))
        origins += [line] * sentences[-1].count("\n")
        if len(origins) >= _BLOCK_WORDS:
            yield Block(name, "".join(sentences).encode() + PADDING), np.array(origins, np.int64)
            sentences, origins = [], []
    if sentences:
        yield Block(name, "".join(sentences).encode() + PADDING), np.array(origins, np.int64)


def located(fault: InputError, lines: Array) -> InputError:
    return InputError(fault.source, fault.line and int(lines[fault.line - 1]), fault.cause, fault.remedy)


@contextmanager
def at_lines(lines: Array) -> Iterator[None]:
    """Give a fault in a parsed block the raw text's line."""
    try:
        yield
    except InputError as fault:
        raise located(fault, lines) from None


def _sentences(paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[tuple[int, Any]]:
    if not hasattr(pipeline, "pipe"):
        raise UsageError(f"Raw text is loaded with a spaCy model's name or a pipeline, not {pipeline!r:.80}.")
    paragraphs, ahead = tee(paragraphs)
    docs = pipeline.pipe((paragraph.text.replace("\n", " ") for paragraph in ahead), batch_size=_PARSED_AT_ONCE)
    for doc, (line, text) in zip(docs, paragraphs, strict=True):
        for sentence in checked(doc).sents:
            yield line + text.count("\n", 0, sentence.start_char), sentence
