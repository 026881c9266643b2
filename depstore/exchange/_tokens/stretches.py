"""A few thousand tokens of text as arrays, whatever they came from. It is the unit of work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.load._reader.comments import Comments
from depstore.load._reader.scanner import FORM
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Column, Trees
from depstore.load._relations.graphs import Graphs


class Citations(NamedTuple):
    """For each sentence, where it is from."""

    sources: Sequence[str | None]
    lines: Sequence[int | None]
    sent_ids: Sequence[str | None]

    @classmethod
    def of_loose_sentences(cls, sent_ids: Sequence[str | None]) -> "Citations":
        return cls([None] * len(sent_ids), [None] * len(sent_ids), sent_ids)


@dataclass(frozen=True)
class Stretch:
    """It holds the content tokens alone, and numbers them through all its sentences."""

    citations: Citations
    bounds: Array
    """Where each sentence's tokens start and end."""
    numbers: Array
    """Each token's number in its sentence, from 1."""
    forms: Texts
    words: Column
    """Each as lemma, NUL, tag."""
    is_top: Array
    heads: Array
    dependents: Array
    relations: Column
    """These three are by dependency."""
    is_wanted: Array
    """The other tokens are only heard."""
    trees: Trees | None = None
    """The CoNLL-U that it was read from."""
    is_listed: bool = False
    """Whether the dependencies are composed as they are listed, as in notation, and not by their dependents' order."""


def stretch_of(trees: Trees, graphs: Graphs, citations: Citations) -> Stretch:
    is_content = graphs.words.numbers >= 0
    tokens, places = np.flatnonzero(is_content), bounds_of(is_content)
    bounds = places[trees.sentences]
    used, numbers = np.unique(graphs.words.numbers[tokens], return_inverse=True)
    return Stretch(
        citations,
        bounds,
        tokens + 1 - np.repeat(trees.sentences[:-1], np.diff(bounds)),
        Texts(np.frombuffer(trees.block.data, np.uint8), *trees.fields[FORM][:, tokens]),
        Column(numbers, graphs.words.texts[used]),
        graphs.is_top[tokens],
        places[graphs.heads],
        places[graphs.dependents],
        graphs.relations,
        np.ones(len(tokens), bool),
        trees,
    )


def citations_in(trees: Trees) -> Citations:
    """A sentence's line is that of its first word."""
    lines = trees.block.source_lines(trees.lines[trees.sentences[:-1]])
    sent_ids = [each or None for each in Comments(trees).sentence_ids()]
    return Citations([trees.block.source] * len(lines), lines.tolist(), sent_ids)
