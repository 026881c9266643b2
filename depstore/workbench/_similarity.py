"""The similarity of words, senses and phrases, and their nearest words."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any

import numpy as np

from depstore._checks import checked_count, listed
from depstore._session import Session
from depstore._tables import Table
from depstore._words import rows_of
from depstore.compose import Comparison, Sparse
from depstore.compose._engine import mean_senses
from depstore.compose._neighbours import candidates, is_in_memory, nearest
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._reader import attempt, checked_item
from depstore.phrases._reading import Reading
from depstore.results import Scored
from depstore.workbench._batches import Scores, in_batches
from depstore.workbench._composer import Composer, Options
from depstore.workbench._operands import Operand

_PAIRS = "This method takes a list of pairs, such as [('car', 'truck'), ('car', 'bus')]."


def compared(session: Session, first: Any, second: Any, options: Options) -> tuple[Operand, Operand, Comparison]:
    composer = Composer.of(session, options, (first, second))
    a, b = composer.composed([*in_one_space(session, *map(checked_item, composer.operands([first, second])))])
    return a, b, composer.engine.compare(a.meaning, b.meaning)


def similarities(session: Session, pairs: Iterable[Any], options: Options) -> Scores:
    def score(composer: Composer, a: Operand, b: Operand) -> float | DepstoreError:
        if isinstance(pair := attempt(in_one_space, composer.session, a, b), DepstoreError):
            return pair
        if not (pair[0].meaning.runs and pair[1].meaning.runs):  # a word was taken in another part of speech
            a, b = composer.composed(list(pair))
        return composer.engine.compare(a.meaning, b.meaning).score

    return Scores.of(in_batches(session, options, listed_pairs(pairs), score))


def listed_pairs(pairs: Iterable[Any]) -> list[Any]:
    """An error takes the place of each item that is no pair. If none is one, the call itself is mistaken."""
    found = [pair if _is_pair(pair) else UsageError(f"{pair!r:.80} is no pair. {_PAIRS}") for pair in listed(pairs)]
    if found and all(isinstance(each, UsageError) for each in found):
        raise UsageError(_PAIRS)
    return found


def most_similar(session: Session, item: Any, topn: int | None, options: Options) -> Table[Scored]:
    composer = Composer.of(session, options, [item])
    operand = composer.operand(item)
    phrase, reading = operand.meaning.phrase, operand.reading
    if not phrase.nodes:
        raise UsageError("The corpus has none of the sentence's content words.")
    (meaning,) = composer.engine.composed([operand.meaning])
    head, sense = phrase.entry(phrase.nodes[0]), mean_senses(meaning.runs)[phrase.nodes[0]]
    left_out = {head.id}
    if operand.made_of:
        left_out.update(entry.id for entry in session.lexicon.known(operand.made_of).values())
    if is_in_memory(composer.model, head.space):
        read_neighbours(composer, head.space)
    found = nearest(composer.model, sense, head.space, checked_count(topn), list(left_out))
    where = "" if reading.word else f" in {reading}"
    return scored_words(session, found, f"Nearest to {head.word}{where}{reading.note()}")


def read_neighbours(composer: Composer, space: int) -> None:
    """Look up all of a space's possible neighbours at once, so that later searches ask the server for nothing."""

    def read(_: object) -> list[None]:
        lexicon = composer.session.lexicon
        lexicon.prepare(word.lemma for word in lexicon.words(candidates(composer.model, space).tolist()))
        return [None]

    composer.model.remembered("neighbours' spellings", space, read, shared=True)


def scored_words(session: Session, words: Sparse, title: str) -> Table[Scored]:
    rows = zip(session.lexicon.words(words.ids.tolist()), words.weights.tolist(), strict=True)
    return Table(rows_of(Scored, rows), Scored._fields, title)


def in_one_space(session: Session, a: Operand, b: Operand) -> tuple[Operand, Operand]:
    """The two in one space, if the spelling of a word allows it. Two phrases are left as they are."""
    if not (a.reading.word or b.reading.word) or a.spaces & b.spaces or not (a.spaces and b.spaces):
        return a, b

    def choices(operand: Operand) -> list[Operand]:
        if not operand.reading.word or operand.meaning.starts:
            return [operand]
        entries = session.lexicon.serious_candidates(operand.reading.terms[0])
        return [operand if entry == operand.reading.word else Operand.of(Reading.of_word(entry)) for entry in entries]

    def commonness(pair: tuple[Operand, Operand]) -> int:
        return prod(each.reading.word.tokens or 1 for each in pair if each.reading.word)

    if pairs := [(one, other) for one, other in product(choices(a), choices(b)) if one.spaces & other.spaces]:
        return max(pairs, key=commonness)
    raise UsageError(f"{a.reading} and {b.reading} are in different spaces, and vectors compare only within one.")


def _is_pair(pair: object) -> bool:
    return isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2
