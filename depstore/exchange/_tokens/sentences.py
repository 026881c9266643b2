"""Reading what `compose` takes as stretches: parses, plain text, and notation."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np

from depstore._arrays import bounds_of
from depstore._session import Session
from depstore.errors import DepstoreError, InputError, UsageError
from depstore.exchange._tokens.stretches import Citations, Stretch, stretch_of
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Column, read_trees
from depstore.load._relations.graphs import apply_rules
from depstore.load._relations.parsed import as_conllu, tokens_of
from depstore.load._sources.pipelines import Parser, checked, pipeline_of
from depstore.phrases._notation import LONGEST_PHRASE, is_notation
from depstore.phrases._reading import Reading

SENTENCES_AT_ONCE = 400


def is_parse(item: Any) -> bool:
    """Whether it is a spaCy `Doc` or `Span`, or a list of tokens as `conllu` gives them."""
    return hasattr(item, "vocab") or (isinstance(item, list) and bool(item) and isinstance(item[0], dict))


def read_sentences(session: Session, items: Iterable[Any], parser: Parser | None) -> Iterator[Stretch]:
    first = 0
    for are_parses, group in groupby((_parsed(item, parser) for item in items), is_parse):
        while some := list(islice(group, SENTENCES_AT_ONCE)):
            yield _of_parses(session, some, first) if are_parses else _of_phrases(session, some, first)
            first += len(some)


def _parsed(item: Any, parser: Parser | None) -> Any:
    if parser and isinstance(item, str) and 0 < len(item) <= LONGEST_PHRASE and not is_notation(item):
        return checked(pipeline_of(parser)(item))
    return item


def _of_parses(session: Session, parses: list[Any], first: int) -> Stretch:
    texts = [as_conllu(tokens_of(parse)) for parse in parses]
    if "\n" in texts:
        raise _refusal(first + texts.index("\n"), "It has no words.")
    try:
        trees = read_trees(Block("", "".join(texts).encode(errors="replace") + PADDING))
        graphs = apply_rules(trees, session.lexicon.rules, session.lexicon.language)
    except InputError as error:
        place = int(np.searchsorted(np.cumsum([text.count("\n") for text in texts]), error.line or 1))
        raise _refusal(first + place, f"{error.cause}. Give it as a dependency parser leaves it.") from error
    if len(trees.sentences) != len(parses) + 1:
        raise UsageError("Cannot contextualize the sentences: one of their fields holds a line break.")
    sent_ids = [getattr(parse, "metadata", {}).get("sent_id") for parse in parses]
    return stretch_of(trees, graphs, Citations.of_loose_sentences(sent_ids))


def _of_phrases(session: Session, phrases: list[Any], first: int) -> Stretch:
    """These have no tokens, so their words are numbered as they first appear."""
    readings: list[Reading] = []
    for place, reading in enumerate(session.reader.read_all(phrases), first):
        if isinstance(reading, DepstoreError):
            raise _refusal(place, str(reading)) from reading
        readings.append(reading)
    bounds = bounds_of([len(reading.terms) for reading in readings])
    nodes = [(reading, node) for reading in readings for node in range(len(reading.terms))]
    links = [(start, link) for start, each in zip(bounds[:-1], readings, strict=True) for link in each.phrase.links]
    return Stretch(
        Citations.of_loose_sentences([None] * len(readings)),
        bounds,
        np.array([node + 1 for _, node in nodes]),
        Texts.of(" ".join(reading.terms[node].lemma.split()) for reading, node in nodes),
        Column(np.arange(len(nodes)), Texts.of("\0".join(each.phrase.entry(node).word) for each, node in nodes)),
        np.zeros(len(nodes), bool),
        np.array([start + link.head for start, link in links], np.int64),
        np.array([start + link.dependent for start, link in links], np.int64),
        Column(np.arange(len(links)), Texts.of(link.name for _, link in links)),
        np.ones(len(nodes), bool),
        is_listed=True,
    )


def _refusal(place: int, cause: str) -> UsageError:
    return UsageError(f"Cannot contextualize the sentence at index {place}: {cause}")
