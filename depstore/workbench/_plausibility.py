"""Judging phrases: their plausibility and compositionality, and what may come next."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from depstore._checks import checked_count, listed
from depstore._ids import DOWN, UP
from depstore._session import Session
from depstore._tables import Table
from depstore._words import SPACE_NUMBER
from depstore.compose import Slot, _fit
from depstore.compose._compositionality import compositionality as link_compositionality
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._lexicon import tags_for
from depstore.phrases._reader import checked_item
from depstore.phrases._reading import Reading
from depstore.results import Scored
from depstore.storage._pairs import Pair, read_pairs
from depstore.workbench._batches import Scores, in_batches
from depstore.workbench._composer import Composer, Options
from depstore.workbench._operands import Operand
from depstore.workbench._similarity import scored_words


def plausibility(session: Session, phrase: Any, options: Options) -> float:
    return checked_item(_plausibility(*_prepared(session, phrase, options)))


def plausibilities(session: Session, phrases: Iterable[Any], options: Options) -> Scores:
    return Scores.of(in_batches(session, options, [(phrase,) for phrase in listed(phrases)], _plausibility))


def compositionality(session: Session, phrase: Any, options: Options) -> float:
    return checked_item(_compositionality(*_prepared(session, phrase, options)))


def compositionalities(session: Session, phrases: Iterable[Any], options: Options) -> Scores:
    return Scores.of(in_batches(session, options, [(phrase,) for phrase in listed(phrases)], _compositionality, _pairs))


def predict(session: Session, item: Any, relation: str, head: Any, topn: int | None, options: Options) -> Table[Scored]:
    composer, lexicon = Composer.of(session, options, [item]), session.lexicon
    relation, operand = lexicon.relation(relation), composer.operand(item)
    reading = operand.reading
    if reading.word and operand.meaning.starts:
        raise UsageError(
            "predict needs the phrase, and not one sense of it. Pass the phrase, and name the word as head=."
        )
    if reading.word:
        reading = Reading.of_word(lexicon.find(reading.terms[0], [tags_for((relation, DOWN))]))
    phrase = reading.phrase
    node = reading.node(head) if head is not None else next(iter(phrase.nodes), 0)
    if node not in phrase.nodes:
        raise UsageError("The corpus lacks the phrase's head, so it expects nothing of it.")
    tags = tags_for((relation, UP))
    space = SPACE_NUMBER[tags[0]] if tags else phrase.entry(node).space
    slot = Slot(phrase.entry(node).id, lexicon.relations[relation].id, UP, space)
    others = [phrase.entry(branch.other) for branch in phrase.branches[node] if branch.direction == DOWN]
    found = _fit.likely_fillers(composer.recipe, composer.model, slot, others).ranked(checked_count(topn))
    return scored_words(session, found, f"Likely as {relation}({phrase.entry(node).word}, _) after {reading}")


def _prepared(session: Session, phrase: Any, options: Options) -> tuple[Composer, Operand]:
    composer = Composer.of(session, options, [phrase])
    operand = composer.operand(phrase)
    composer.engine.prepare([operand.meaning.phrase])
    return composer, operand


def _plausibility(composer: Composer, operand: Operand) -> float | DepstoreError:
    if operand.reading.word:
        return UsageError(
            f"Plausibility needs a dependency, such as 'obj(drink, coffee)', and {operand.reading} is one word."
        )
    phrase = operand.meaning.phrase
    return _fit.plausibility(composer.recipe, composer.model, phrase, composer.engine.orders(phrase)[0])


def _compositionality(composer: Composer, operand: Operand) -> float | DepstoreError:
    """The mean over the phrase's dependencies."""
    phrase, totals = operand.meaning.phrase, dict(composer.session.lexicon.relations.values())
    if not phrase.known_links:
        return UsageError(f"Compositionality needs a pair, such as 'ivory tower', and {operand.reading} is none.")
    scores = []
    for link, pair in zip(phrase.known_links, _pairs(composer, [operand]), strict=True):
        expected = pair.head_total * pair.dependent_total / (totals.get(link.relation) or 1)
        scores.append(link_compositionality(composer.recipe, composer.model, phrase, link, pair.count, expected))
    return fmean(scores)


def _pairs(composer: Composer, operands: list[Operand]) -> list[Pair]:
    phrases = (operand.meaning.phrase for operand in operands)
    ids = [phrase.ids_of(link) for phrase in phrases for link in phrase.known_links]
    return read_pairs(composer.session.snapshot, ids)
