"""What may fill a slot, and how surprising a word is there."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_count, listed
from depstore._ids import DOWN, UP
from depstore._session import Session
from depstore._words import SPACE_NUMBER, rows_of
from depstore.compose import Slot, _prediction
from depstore.compose._prediction import Gap
from depstore.compose._usage import Place, Usage, fillers_of, is_transitive, word_factors
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._lexicon import Lexicon, tags_for
from depstore.phrases._notation import is_notation
from depstore.phrases._phrase import Entry, Link, Phrase
from depstore.phrases._reader import attempt, checked_item
from depstore.phrases._reading import Reading
from depstore.results import Prediction, Scored
from depstore.storage._usage import StoredUsage
from depstore.workbench._batches import Scores
from depstore.workbench._cells import CellReader
from depstore.workbench._composer import Composer, Options
from depstore.workbench._operands import Operand
from depstore.workbench._roles import NAMES, relations_of, role_named, times_in

_LIKE_A_TIME = 0.6
"""A noun is a time if its word factor has this cosine with that of a plain noun of time."""


class Unfinished(NamedTuple):
    """A phrase, one of whose words lacks a dependent."""

    reading: Reading
    link: Link
    """To the node after the phrase's last."""
    gap: Gap
    allowed: Array
    """By id, whether a word is of the kind that the role calls for."""

    def __str__(self) -> str:
        return f"{self.link.name}({self.reading.phrase.entry(self.link.head).word}, _) after {self.reading}"

    def finished(self, filler: Entry) -> Phrase:
        phrase = self.reading.phrase
        return Phrase((*phrase.entries, filler), (*phrase.links, self.link))


def predict(session: Session, item: Any, role: str, head: Any, topn: int | None, options: Options) -> Prediction:
    usage, count = StoredUsage(session.snapshot), checked_count(topn)
    asked = unfinished(session, usage, item, role, head, options)
    words, chances = _prediction.distribution(usage, asked.gap)
    words, chances = words[asked.allowed[words]], chances[asked.allowed[words]]
    chances /= chances.sum()
    entropy = float(-chances @ np.log2(chances))
    best = np.flatnonzero(chances >= np.sort(chances)[-count:].min(initial=1)) if count else np.zeros(0, int)
    found = zip((-chances[best]).tolist(), session.lexicon.words(words[best].tolist()), strict=True)
    ranked = rows_of(Scored, [(word, -negative) for negative, word in sorted(found)[:count]])
    result = Prediction(ranked, Scored._fields, f"Likely as {asked}; entropy {entropy:.2f} bits{asked.reading.note()}")
    result.entropy = entropy
    return result


def unfinished(session: Session, usage: Usage, item: Any, role: str, head: Any, options: Options) -> Unfinished:
    """Of a role's relations, it takes the one that the head has most often with words of the right kind."""
    lexicon = session.lexicon
    named_role = role_named(lexicon, role)
    relations = relations_of(lexicon, named_role)
    if is_plain := isinstance(item, str) and not is_notation(item):
        item, relations = _with_last_preposition(session, item, named_role, relations)
    operand = Composer.of(session, options, [item]).operand(item)
    reading = operand.reading
    if reading.word and operand.meaning.starts:
        raise UsageError("This needs the phrase, and not one sense of it. Pass the phrase, and name the word as head=.")
    head_tags = tags_for((relations[0], DOWN)) or (("VERB",) if role != relations[0] else ())
    if reading.word:
        reading = Reading.of_word(lexicon.find(reading.terms[0], [head_tags]))
    elif is_plain and head is None and "VERB" in head_tags and _head_tag(reading) in ("NOUN", "PROPN"):
        reading = _as_clause(session, item) or reading
    phrase = reading.phrase
    node = reading.node(head) if head is not None else next(iter(phrase.nodes), 0)
    if node not in phrase.nodes:
        raise UsageError("The corpus lacks the phrase's head, so it expects nothing of it.")
    entry, links = phrase.entry(node), [lexicon.link(name, node, len(phrase.entries)) for name in relations]
    tags = tags_for((relations[0], UP))
    space = SPACE_NUMBER[tags[0]] if tags else entry.space
    places = [Place(Slot(entry.id, link.relation, UP, space), is_transitive(phrase, link)) for link in links]
    allowed = _allowed(lexicon, usage, named_role)
    totals = [each.counts[allowed[each.words]].sum() for each in fillers_of(usage, places)]
    best = totals.index(max(totals))
    return Unfinished(reading, links[best], Gap(places[best], _ids(phrase, set(phrase.nodes) - {node})), allowed)


def _head_tag(reading: Reading) -> str | None:
    phrase = reading.phrase
    return phrase.entry(phrase.nodes[0]).word.pos if phrase.nodes else None


def _as_clause(session: Session, text: str) -> Reading | None:
    """By itself *the chef cut* may be a compound. It has a verb if it is to have an object."""
    words = text.split()
    for place, word in reversed(list(enumerate(words))):
        if "/" not in word:
            reading = attempt(session.reader.read, " ".join([*words[:place], f"{word}/VERB", *words[place + 1 :]]))
            if isinstance(reading, Reading) and _head_tag(reading) == "VERB":
                return reading
    return None


def _allowed(lexicon: Lexicon, usage: Usage, role: str) -> Array:
    """Times and places share their prepositions, as in *in bed* and *in winter*, so only the noun tells them apart."""
    times = [entry.id for entry in times_in(lexicon)] if role in ("time", "location") else []
    if not times:
        if role == "time":
            raise UsageError(
                "The corpus has no noun of time that depstore knows, so it cannot tell times from places. "
                "Name the relation in place of the role, such as 'prep_at'."
            )
        return np.ones(len(usage.spaces), bool)

    def find() -> Array:
        is_time = np.zeros(len(usage.spaces), bool)
        nouns = np.flatnonzero(usage.spaces == SPACE_NUMBER["NOUN"])
        nouns = nouns[usage.factors.rows(nouns) > 0]
        is_time[nouns] = (word_factors(usage, nouns) @ word_factors(usage, times).T).max(1) >= _LIKE_A_TIME
        is_time[times] = True
        return is_time

    is_time: Array = usage.cache.get("nouns of time", find)
    return is_time if role == "time" else ~is_time


def _with_last_preposition(session: Session, text: str, role: str, relations: list[str]) -> tuple[str, list[str]]:
    """A phrase that breaks off with a preposition, as *the boy listened to* does, names the relation by it."""
    cells = CellReader(session)
    start, preposition, relation = cells.open_end(text)
    if not relation:
        return text, relations
    if cells.marks_core([preposition], role):
        return start, relations
    whole = attempt(Composer.of(session, {}).operand, text)
    entries = whole.reading.phrase.entries if isinstance(whole, Operand) else ()
    is_particle = any(entry and preposition in entry.word.lemma.split("_")[1:] for entry in entries)
    if is_particle or role == "subject":
        return text, relations
    return start, [relation] if role in NAMES else relations


def surprisal(session: Session, phrase: Any, word: Any) -> float:
    return checked_item(_surprisals(session, [phrase], [word])[0])


def surprisals(session: Session, phrases: Iterable[Any], words: Iterable[Any] | None) -> Scores:
    phrases = listed(phrases)
    words = [None] * len(phrases) if words is None else listed(words)
    if len(words) != len(phrases):
        raise UsageError(f"There are {len(phrases)} phrases and {len(words)} words. Give a word for each phrase.")
    return Scores.of(_surprisals(session.without_suggestions(), phrases, words))


def link_to(phrase: Phrase, node: int) -> Link:
    """The dependency in which a word is predicted: its first as a dependent, or else its first as a head."""
    return min((branch.link for branch in phrase.branches[node]), key=lambda link: link.dependent != node)


def gap_of(phrase: Phrase, node: int) -> Gap:
    """A word's place, with the words of the dependencies that come before its own."""
    link = link_to(phrase, node)
    earlier = phrase.known_links[: phrase.known_links.index(link)]
    others = {end for each in earlier for end in (each.head, each.dependent)} - {link.head, link.dependent}
    slot = Slot.filled_by(phrase, node, dict(link.sides)[node])
    return Gap(Place(slot, link.dependent == node and is_transitive(phrase, link)), _ids(phrase, others))


def _ids(phrase: Phrase, nodes: Iterable[int]) -> tuple[int, ...]:
    return tuple(entry.id for entry in sorted(map(phrase.entry, nodes), key=lambda entry: entry.word))


def _surprisals(session: Session, phrases: list[Any], words: list[Any]) -> list[float | DepstoreError]:
    operands = Composer.of(session, {}).operands(phrases)
    asked = [attempt(_asked, operand, word) for operand, word in zip(operands, words, strict=True)]
    usable = [each for each in asked if not isinstance(each, DepstoreError)]
    gaps, fillers = [gap for gap, _ in usable], [word for _, word in usable]
    found = iter(_prediction.surprisals(StoredUsage(session.snapshot), gaps, fillers))
    return [each if isinstance(each, DepstoreError) else next(found)[0] for each in asked]


def _asked(operand: Operand | DepstoreError, word: Any) -> tuple[Gap, int]:
    reading = checked_item(operand).reading
    phrase = reading.phrase
    if not phrase.links:
        raise UsageError(f"Surprisal needs a dependency, such as 'obj(drink, coffee)', and {reading} has none.")
    node = phrase.links[-1].dependent if word is None else reading.node(word)
    if not phrase.branches.get(node):
        raise UsageError(f"In {reading}, {reading.keys()[node]!r} has no dependency whose two words the corpus has.")
    return gap_of(phrase, node), phrase.entry(node).id
