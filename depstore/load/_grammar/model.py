"""A corpus's grammar: counts of events, and the chances that they give."""

import json
from collections import Counter
from functools import lru_cache
from typing import Any

from depstore.load._grammar.events import Event

NUMBER = "NUM"
_RESERVE = 24.0
"""For each outcome that some conditions were seen with, so many cases go by the more general conditions."""
_UNSEEN = 1e-3
_REMEMBERED = 1 << 16


class FunctionWords:
    def __init__(self, text: str) -> None:
        stored: dict[str, Any] = json.loads(text)
        self.symbols: dict[str, str] = stored["symbols"]
        """Each one's symbol in the grammar."""
        self.shares: dict[str, float] = stored["shares"]
        """Each one's share of the tokens."""
        self.markers: dict[str, str] = stored["markers"]
        """The relation that a preposition marks."""
        self.are_attached: bool = stored["are_attached"]
        """Whether many are written together with another word."""
        self.corpus_tokens: int = stored["corpus_tokens"]

    def __contains__(self, form: str) -> bool:
        return form in self.symbols

    def tokens_of(self, form: str) -> float:
        return self.shares.get(form, 0) * self.corpus_tokens


class Grammar:
    def __init__(self, text: str) -> None:
        self.counts: dict[str, dict[str, int]] = json.loads(text)
        """For a kind of event and its first few conditions, with tabs between them: each outcome's count."""
        self.nbytes = 20 * len(text)
        self.chance = lru_cache(_REMEMBERED)(self._chance)
        self._level = lru_cache(_REMEMBERED)(self._read_level)

    def outcomes(self, *conditions: str) -> dict[str, int]:
        return self.counts.get("\t".join(conditions), {})

    def lift(self, event: Event, given: int = 0) -> float:
        """How many times likelier all the conditions make the outcome than the first few alone."""
        return self.chance(event) / self.chance((*event[: 1 + given], event[-1]))

    def _chance(self, event: Event) -> float:
        """Witten and Bell's smoothing."""
        outcome = event[-1]
        general = self.chance((*event[:-2], outcome)) if len(event) > 2 else _UNSEEN
        counts, reserve, total = self._level(event[:-1])
        return (counts.get(outcome, 0) + reserve * general) / total if counts else general

    def _read_level(self, conditions: Event) -> tuple[dict[str, int], float, float]:
        counts = self.outcomes(*conditions)
        reserve = _RESERVE * len(counts)
        return counts, reserve, sum(counts.values()) + reserve


def tabulated(events: Counter[Event]) -> dict[str, dict[str, int]]:
    """`Grammar.counts`, less the conditions that were seen once."""
    levels: list[dict[Event, dict[str, int]]] = [{} for _ in range(max(map(len, events)))]
    for event, count in events.items():
        levels[len(event) - 1].setdefault(event[:-1], {})[event[-1]] = count
    for length in range(len(levels) - 1, 1, -1):
        for conditions, counts in levels[length].items():
            general = levels[length - 1].setdefault(conditions[:-1], {})
            for outcome, count in counts.items():
                general[outcome] = general.get(outcome, 0) + count
    return {"\t".join(key): counts for level in levels for key, counts in level.items() if sum(counts.values()) > 1}
