"""Similarity, neighbours, plausibility and prediction, from what users give to what they get."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_count
from depstore._ids import DOWN, UP
from depstore._session import Session
from depstore._tables import Table
from depstore._words import SPACE_NUMBER, Word
from depstore.compose import _comparison, _fit, _neighbours
from depstore.compose._comparison import Match
from depstore.compose._composition import compose, mean_senses, orders, prepare
from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse
from depstore.errors import UsageError
from depstore.phrases._lexicon import tags_for
from depstore.workbench import _operands
from depstore.workbench._operands import Operand


class Scored(NamedTuple):
    word: Word
    score: float


class Comparison(NamedTuple):
    a: Operand
    b: Operand
    score: float
    matches: list[Match]


def compare(session: Session, model: Model, first: Any, second: Any) -> Comparison:
    a, b = (each.checked(session) for each in _operands.many(session, model, [first, second]))
    if not (pair := _operands.in_one_space(session, a, b)):
        raise UsageError(f"{a.reading} and {b.reading} are in different spaces, and vectors compare only within one.")
    prepare(model, (each.meaning.phrase for each in pair))
    return Comparison(*pair, *_comparison.similarity(model, pair[0].meaning, pair[1].meaning))


def similarities(
    session: Session, pairs: Iterable[Any], recipe: str | Recipe | None, options: Mapping[str, Any]
) -> Array:
    pairs = _operands.listed(pairs)
    if not all(isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2 for pair in pairs):
        raise UsageError("similarities takes a list of pairs, such as [('car', 'truck'), ('car', 'bus')].")

    def compare_batch(model: Model, batch: list[Any]) -> Iterator[float]:
        sides = _operands.many(session, model, batch, lenient=True)
        known = [
            _operands.in_one_space(session, a, b) if a.is_known and b.is_known else None
            for a, b in zip(sides[::2], sides[1::2], strict=True)
        ]
        prepare(model, (each.meaning.phrase for pair in known for each in pair or ()))
        for pair in known:
            yield _comparison.similarity(model, pair[0].meaning, pair[1].meaning)[0] if pair else math.nan

    return np.array(_operands.in_batches(session, recipe, options, pairs, compare_batch))


def most_similar(session: Session, model: Model, item: Any, topn: int | None) -> Table[Scored]:
    operand = _operands.one(session, model, item).checked(session)
    phrase = operand.meaning.phrase
    if not phrase.nodes:
        raise UsageError("The corpus has none of the sentence's content words.")
    head = phrase.entry(phrase.nodes[0])
    if phrase.links:
        prepare(model, [phrase])
    runs = [compose(model, phrase, links, operand.meaning.starts) for links in orders(model, phrase)]
    found = _neighbours.nearest(model, mean_senses(runs)[phrase.nodes[0]], head.space, checked_count(topn), head.id)
    where = "" if operand.word else f" in {operand.reading}"
    return as_table(session, found, f"Nearest to {head.word}{where}{operand.reading.note()}")


def one_plausibility(model: Model, operand: Operand) -> float:
    phrase = operand.meaning.phrase
    if operand.word:
        raise UsageError(
            f"Plausibility needs a dependency, such as 'obj(drink, coffee)', and {operand.reading} is one word."
        )
    prepare(model, [phrase])
    return _fit.plausibility(model, phrase, next(orders(model, phrase)))


def plausibilities(
    session: Session, phrases: Iterable[Any], recipe: str | Recipe | None, options: Mapping[str, Any]
) -> Array:
    def judge_batch(model: Model, batch: list[Any]) -> list[float]:
        items = _operands.many(session, model, batch, lenient=True)
        known = [item.meaning.phrase if item.is_known else None for item in items]
        prepare(model, filter(None, known))
        return [_fit.plausibility(model, each, next(orders(model, each))) if each else math.nan for each in known]

    groups = [(phrase,) for phrase in _operands.listed(phrases)]
    return np.array(_operands.in_batches(session, recipe, options, groups, judge_batch))


def predict(session: Session, model: Model, item: Any, relation: str, head: Any, topn: int | None) -> Table[Scored]:
    lexicon = session.lexicon
    relation, operand = lexicon.relation(relation), _operands.one(session, model, item).checked(session)
    if operand.word and operand.meaning.starts:
        raise UsageError(
            "predict needs the phrase, and not one sense of it. Pass the phrase, and name the word as head=."
        )
    if operand.word:
        operand = _operands.of_entry(lexicon.find(operand.reading.terms[0], [tags_for((relation, DOWN))]))
    phrase = operand.meaning.phrase
    node = operand.reading.node(head) if head is not None else next(iter(phrase.nodes), 0)
    if node not in phrase.nodes:
        raise UsageError("The corpus lacks the phrase's head, so it expects nothing of it.")
    tags = tags_for((relation, UP))
    space = SPACE_NUMBER[tags[0]] if tags else phrase.entry(node).space
    slot = Slot(phrase.entry(node).id, lexicon.relations[relation].id, UP, space)
    others = [phrase.entry(branch.other) for branch in phrase.branches[node] if branch.direction == DOWN]
    found = _fit.likely_fillers(model, slot, others).ranked(checked_count(topn))
    return as_table(session, found, f"Likely as {relation}({phrase.entry(node).word}, _) after {operand.reading}")


def as_table(session: Session, words: Sparse, title: str) -> Table[Scored]:
    entries = session.lexicon.entries(words.ids.tolist())
    return Table(map(Scored, (entry.word for entry in entries), words.weights.tolist()), Scored._fields, title)
