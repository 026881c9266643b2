"""How likely a dependency is: by the corpus's grammar, and by its counts for the two words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from depstore._words import SPACES
from depstore.load._grammar.events import EDGE, LOOSE, Event, Gap, Shape, choice, choice_by_ending, gap_events
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry
from depstore.phrases._plain import weights
from depstore.phrases._plain.markers import Markers
from depstore.storage._pairs import Ids, read_counts, read_uses

_REMEMBERED = 1 << 16
_RAREST_LABEL = 0.004
_ANY_GAP = 0.05
"""The share of a gap's chance that goes by the previous word alone."""
_UNKNOWN_RELATION = 0.1
_MOST_TRUST, _HALF_TRUST = 0.6, 0.3
"""How far a head's own dependents stand for those that it may have, and at what count it is half that far."""
_HABIT_RESERVE = 10


class WordPair(NamedTuple):
    label: str
    relation: str
    head: Entry
    dependent: Entry


class GrammarScores:
    """Chances that hold for all phrases, each raised to its weight."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.grammar, self.markers, self.language = lexicon.grammar, Markers(lexicon), lexicon.language_table
        self.labels = lru_cache(_REMEMBERED)(self._labels)
        self.label = lru_cache(_REMEMBERED)(self._label)
        self.gap = lru_cache(_REMEMBERED)(self._gap)
        self.dependent = lru_cache(_REMEMBERED)(self._dependent)

    def _labels(self, side: str, head: str, dependent: str) -> list[str]:
        """Those that words with these tags were seen in, bar the rarest."""
        counts = self.grammar.outcomes("pair", side + head, dependent)
        least = _RAREST_LABEL * sum(counts.values())
        return [label for label, count in counts.items() if count >= least and label != LOOSE]

    def _label(self, head: Shape, lead: str, side: str, state: str, label: str) -> float:
        chance = self.grammar.chance((*choice(head, lead, side, state), label)) ** weights.LABEL
        if head.ending:
            chance *= self.grammar.lift((*choice_by_ending(head, side, state), label), 2) ** weights.ENDING
        return float(chance)

    def _gap(self, crossing: Event, gap: Gap) -> float:
        chance = 1.0
        for event in gap_events(crossing, gap):
            previous, symbol = event[2], event[-1]
            anywhere = self.grammar.chance(("gap", EDGE) if symbol == EDGE else ("step", previous, symbol))
            chance *= (1 - _ANY_GAP) * self.grammar.chance(event) + _ANY_GAP * anywhere
        return float(chance**weights.GAP)

    def _dependent(self, kind: Event, ending: Event, lead: Event, opener: Event) -> float:
        grammar = self.grammar
        chance = grammar.chance(kind) * (grammar.chance(ending) if ending[-1] else 1)
        return float(chance**weights.KIND * (grammar.lift(lead, 1) * grammar.lift(opener, 1)) ** weights.LEAD)


class WordScores:
    """`lifts` says how many times likelier each dependency is for its two words than for any with the same tags."""

    def __init__(self, lexicon: Lexicon, pairs: Iterable[WordPair]) -> None:
        self._grammar, self._relations = lexicon.grammar, lexicon.relations
        self._space_totals = lexicon.snapshot.state.space_totals
        asked = set(pairs)
        words = list({entry.id for pair in asked for entry in (pair.head, pair.dependent)})
        self._uses = dict(zip(words, read_uses(lexicon.snapshot, words), strict=True))
        possible = list(self._possible(asked))
        self._counts = dict(zip(possible, read_counts(lexicon.snapshot, possible), strict=True))
        self.lifts = {pair: self._lift(*pair) for pair in asked}

    def _possible(self, asked: set[WordPair]) -> Iterator[Ids]:
        for _, name, head, dependent in asked:
            relation = self._relations[name].id if name in self._relations else -1
            if relation in self._uses[head.id].as_head and relation in self._uses[dependent.id].as_dependent:
                yield head.id, relation, dependent.id

    def _lift(self, label: str, name: str, head: Entry, dependent: Entry) -> float:
        if name not in self._relations:
            return _UNKNOWN_RELATION
        relation, total = self._relations[name]
        heads = self._uses[head.id].as_head.get(relation, 0)
        dependents = self._uses[dependent.id].as_dependent.get(relation, 0)
        habits = self._habit("head", label, total, head, heads)
        habits *= self._habit("dependent", label, total, dependent, dependents)
        trust, together = _MOST_TRUST * heads / (heads + _HALF_TRUST), 1.0
        if heads and dependents:
            together = 1 - trust + trust * self._counts[head.id, relation, dependent.id] * total / (heads * dependents)
        return float(habits**weights.HABIT * together**weights.PAIR)

    def _habit(self, role: str, label: str, total: int, entry: Entry, uses: int) -> float:
        """How many times more of a word's dependencies are in one place than of those of its space."""
        in_space = max(total, 1) * self._grammar.chance((role, label, SPACES[entry.space]))
        usual = min(in_space / max(self._space_totals[entry.space], 1), 1)
        return (uses / usual + _HABIT_RESERVE) / (self._uses[entry.id].total + _HABIT_RESERVE)
