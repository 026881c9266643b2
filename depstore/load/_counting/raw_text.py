"""Parsing raw text into the blocks that the CoNLL-U reader takes."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import numpy as np

from depstore.errors import UsageError
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._relations.parsed import as_conllu, tokens_of
from depstore.load._sources.paragraphs import Paragraph
from depstore.load._sources.pipelines import checked

_PARSED_AT_ONCE = 16
_BLOCK_WORDS = 20_000


def parsed_blocks(name: str, paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[Block]:
    sentences: list[str] = []
    origins: list[int] = []
    for line, sentence in _sentences(paragraphs, pipeline):
        sentences.append(as_conllu(tokens_of(sentence)))
        origins += [line] * sentences[-1].count("\n")
        if len(origins) >= _BLOCK_WORDS:
            yield Block(name, "".join(sentences).encode() + PADDING, lines=np.array(origins, np.int64))
            sentences, origins = [], []
    if sentences:
        yield Block(name, "".join(sentences).encode() + PADDING, lines=np.array(origins, np.int64))


def _sentences(paragraphs: Iterable[Paragraph], pipeline: Any) -> Iterator[tuple[int, Any]]:
    if not hasattr(pipeline, "pipe"):
        raise UsageError(f"Raw text is loaded with a spaCy model's name or a pipeline, not {pipeline!r:.80}.")
    paragraphs, ahead = tee(paragraphs)
    docs = pipeline.pipe((paragraph.text.replace("\n", " ") for paragraph in ahead), batch_size=_PARSED_AT_ONCE)
    for doc, (line, text) in zip(docs, paragraphs, strict=True):
        for sentence in checked(doc).sents:
            yield line + text.count("\n", 0, sentence.start_char), sentence
