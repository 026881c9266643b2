"""Finding stimuli: fillers that suit a slot, each with one that does not but is as common and as long."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from depstore._checks import whole_number
from depstore._session import Session
from depstore._tables import Table
from depstore.compose import _prediction
from depstore.compose._events import Events, participants
from depstore.compose._usage import Usage, fillers_of, is_transitive
from depstore.phrases._phrase import Entry
from depstore.results import MatchedPair
from depstore.storage._usage import StoredUsage
from depstore.workbench._predicting import Unfinished, unfinished

_MOST_PAIRS = 200
_COMMONEST = 30_000
_TRIED_FOR_A_PAIR, _RIVALS = 4, 8
_FREQUENCY_RATIO = 1.25
_EVEN = 0.5
"""A good filler's fit is above this, and a poor one's below."""


def matched_fillers(session: Session, item: Any, role: str, head: Any, topn: int) -> Table[MatchedPair]:
    usage, count = StoredUsage(session.snapshot), whole_number("topn", topn, 0, _MOST_PAIRS)
    asked = unfinished(session, usage, item, role, head, {})
    candidates = _candidates(session, usage, asked)
    (seen,) = fillers_of(usage, [asked.gap.place])
    unseen = defaultdict(list)
    for entry in candidates:
        if not seen.count_of(entry.id):
            unseen[len(entry.word.lemma)].append(entry)
    suitable = [entry for entry in candidates if asked.allowed[entry.id]]
    fits = _fits(usage, asked, suitable[: _TRIED_FOR_A_PAIR * count])
    good = sorted((entry for entry in fits if fits[entry] > _EVEN), key=lambda entry: -fits[entry])
    rivals = {entry: _as_common(entry, unseen[len(entry.word.lemma)]) for entry in good}
    fits |= _fits(usage, asked, list({rival for each in rivals.values() for rival in each}))
    rows, used = [], set()
    for high in good:
        if poor := [each for each in rivals[high] if fits[each] < _EVEN and each not in used]:
            low = min(poor, key=fits.__getitem__)
            used.add(low)
            length = len(high.word.lemma)
            rows.append(MatchedPair(high.word, low.word, fits[high], fits[low], high.tokens, low.tokens, length))
    return Table(rows[:count], MatchedPair._fields, f"Fillers of high and low fit as {asked}{asked.reading.note()}")


def _candidates(session: Session, usage: Usage, asked: Unfinished) -> list[Entry]:
    """The commoner words that are neither names nor in the phrase, the likeliest first."""
    words, chances = (each[:_COMMONEST] for each in _prediction.distribution(usage, asked.gap))
    entries = session.lexicon.entries(words[np.argsort(-chances, kind="stable")].tolist())
    taken = asked.reading.phrase.entries
    return [each for each in entries if each.word.pos != "PROPN" and each.word.lemma.isalpha() and each not in taken]


def _as_common(entry: Entry, others: list[Entry]) -> list[Entry]:
    def distance(other: Entry) -> float:
        return abs(math.log((other.tokens or 1) / (entry.tokens or 1)))

    near = (other for other in others if distance(other) <= math.log(_FREQUENCY_RATIO))
    return sorted(near, key=lambda other: (distance(other), other.word))[:_RIVALS]


def _fits(usage: Usage, asked: Unfinished, fillers: list[Entry]) -> dict[Entry, float]:
    phrases, link = list(map(asked.finished, fillers)), asked.link
    events = Events(usage, phrases)
    return {
        filler: events.fit(phrase, link, transitive=is_transitive(phrase, link), given=participants(phrase, link.head))
        for filler, phrase in zip(fillers, phrases, strict=True)
    }
