"""Judging phrases: their plausibility and compositionality."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from depstore._checks import listed
from depstore._session import Session
from depstore._tables import Table
from depstore.compose._compositionality import literalness
from depstore.compose._events import Events
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._reader import attempt, checked_item
from depstore.phrases._reading import Reading
from depstore.results import WordShare
from depstore.storage._usage import StoredUsage
from depstore.workbench._batches import Scores
from depstore.workbench._composer import Composer, Options
from depstore.workbench._operands import Operand

Judge = Callable[[Reading], float]
_AT_ONCE = 5000


def plausibility(session: Session, phrase: Any, options: Options) -> float:
    return checked_item(next(_judged(session, [phrase], options, _by_plausibility)))


def plausibilities(session: Session, phrases: Iterable[Any], options: Options) -> Scores:
    return Scores.of(list(_judged(session.without_suggestions(), listed(phrases), options, _by_plausibility)))


def compositionality(session: Session, phrase: Any, options: Options) -> float:
    return checked_item(next(_judged(session, [phrase], options, _by_compositionality)))


def compositionalities(session: Session, phrases: Iterable[Any], options: Options) -> Scores:
    return Scores.of(list(_judged(session.without_suggestions(), listed(phrases), options, _by_compositionality)))


def explain_compositionality(session: Session, phrase: Any) -> Table[WordShare]:
    reading = Composer.of(session, {}).operand(phrase).reading
    rows = _shares(StoredUsage(session.snapshot), reading)
    title = f"{reading}: compositionality {sum(row.share for row in rows):.3f}{reading.note()}"
    return Table(rows, WordShare._fields, title)


def _judged(
    session: Session, items: list[Any], options: Options, judge_for: Callable[[StoredUsage, list[Reading]], Judge]
) -> Iterator[float | DepstoreError]:
    """A recipe has no say in these scores. It is only checked, and senses stand for their phrases."""
    composer, usage = Composer.of(session, options), StoredUsage(session.snapshot)
    for start in range(0, len(items), _AT_ONCE):
        operands = composer.operands(items[start : start + _AT_ONCE])
        judge = judge_for(usage, [each.reading for each in operands if isinstance(each, Operand)])
        yield from (attempt(judge, each.reading) if isinstance(each, Operand) else each for each in operands)


def _by_plausibility(usage: StoredUsage, readings: list[Reading]) -> Judge:
    events = Events(usage, (reading.phrase for reading in readings))

    def judge(reading: Reading) -> float:
        if reading.word:
            raise UsageError(
                f"Plausibility needs a dependency, such as 'obj(drink, coffee)', and {reading} is one word."
            )
        return events.plausibility(reading.phrase)

    return judge


def _by_compositionality(usage: StoredUsage, _: list[Reading]) -> Judge:
    return lambda reading: sum(row.share for row in _shares(usage, reading))


def _shares(usage: StoredUsage, reading: Reading) -> list[WordShare]:
    """They add up to the mean over the phrase's dependencies."""
    phrase, rows = reading.phrase, []
    if not phrase.known_links:
        raise UsageError(f"Compositionality needs a pair, such as 'ivory tower', and {reading} is none.")
    for link in phrase.known_links:
        found = literalness(usage, phrase.ids_of(link))
        head, dependent = phrase.entry(link.head).word, phrase.entry(link.dependent).word
        for word, score, part in zip((head, dependent), (found.head, found.dependent), found.parts, strict=True):
            share = part / len(phrase.known_links)
            rows.append(WordShare(f"{link.name}({head}, {dependent})", word, score, share, found.sentences))
    return rows
