"""Parsing raw text into the blocks that the CoNLL-U reader takes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import Any

import numpy as np

from depstore.errors import InputError, UsageError
from depstore.load._counting.tally import Statistics, Tally
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._relations.parsed import as_conllu, tokens_of
from depstore.load._sources.paragraphs import Paragraph
from depstore.load._sources.pipelines import checked

_PARSED_AT_ONCE = 16
_BLOCK_WORDS = 20_000


def tally_text(
    name: str, paragraphs: Iterable[Paragraph], pipeline: Any, tally: Callable[[Block], tuple[Tally, Statistics]]
) -> Iterator[tuple[Tally, Statistics]]:
    """Apply `tally` to the parsed paragraphs, a block at a time. Examples and faults get the lines of the raw text."""
    sentences: list[str] = []
    origins: list[int] = []
    for line, sentence in _sentences(paragraphs, pipeline):
        sentences.append(as_conllu(tokens_of(sentence)))
        origins += [line] * sentences[-1].count("\n")
        if len(origins) >= _BLOCK_WORDS:
            yield _tallied(name, sentences, origins, tally)
            sentences, origins = [], []
    if sentences:
        yield _tallied(name, sentences, origins, tally)


def _sentences(paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[tuple[int, Any]]:
    if not hasattr(pipeline, "pipe"):
        raise UsageError(f"Raw text is loaded with a spaCy model's name or a pipeline, not {pipeline!r:.80}.")
    paragraphs, ahead = tee(paragraphs)
    docs = pipeline.pipe((paragraph.text.replace("\n", " ") for paragraph in ahead), batch_size=_PARSED_AT_ONCE)
    for doc, (line, text) in zip(docs, paragraphs, strict=True):
        for sentence in checked(doc).sents:
            yield line + text.count("\n", 0, sentence.start_char), sentence


def _tallied(
    name: str, sentences: list[str], origins: list[int], tally: Callable[[Block], tuple[Tally, Statistics]]
) -> tuple[Tally, Statistics]:
    def located(fault: InputError) -> InputError:
        return InputError(name, fault.line and origins[fault.line - 1], fault.cause, fault.remedy)

    try:
        counts, statistics = tally(Block(name, "".join(sentences).encode() + PADDING))
    except InputError as fault:
        raise located(fault) from None
    statistics.faults = list(map(located, statistics.faults))
    if examples := counts.sentences:
        counts = replace(counts, sentences=examples._replace(lines=np.array(origins, np.int64)[examples.lines - 1]))
    return counts, statistics
