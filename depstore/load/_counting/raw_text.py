"""Parsing raw text into the blocks that the CoNLL-U reader takes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import Any

import numpy as np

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
    sentences: list[str] = []
    origins: list[int] = []
    for line, sentence in _sentences(paragraphs, pipeline):
        sentences.append(as_conllu(tokens_of(sentence)))
        origins += [line] * sentences[-1].count("\n")
        if len(origins) >= _BLOCK_WORDS:
            yield _analysed(name, sentences, origins, analyse)
            sentences, origins = [], []
    if sentences:
        yield _analysed(name, sentences, origins, analyse)


def _sentences(paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[tuple[int, Any]]:
    if not hasattr(pipeline, "pipe"):
        raise UsageError(f"Raw text is loaded with a spaCy model's name or a pipeline, not {pipeline!r:.80}.")
    paragraphs, ahead = tee(paragraphs)
    docs = pipeline.pipe((paragraph.text.replace("\n", " ") for paragraph in ahead), batch_size=_PARSED_AT_ONCE)
    for doc, (line, text) in zip(docs, paragraphs, strict=True):
        for sentence in checked(doc).sents:
            yield line + text.count("\n", 0, sentence.start_char), sentence


def _analysed(name: str, sentences: list[str], origins: list[int], analyse: Callable[[Block], Analysis]) -> Analysis:
    def located(fault: InputError) -> InputError:
        return InputError(name, fault.line and origins[fault.line - 1], fault.cause, fault.remedy)

    try:
        parsed, statistics, notes = analyse(Block(name, "".join(sentences).encode() + PADDING))
    except InputError as fault:
        raise located(fault) from None
    statistics.faults = list(map(located, statistics.faults))
    if parsed.text:
        parsed = parsed.with_lines(np.array(origins, np.int64)[parsed.text.original.lines - 1])
    return Analysis(parsed, statistics, notes)
