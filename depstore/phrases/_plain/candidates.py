"""The dependencies that a tagging's words may have."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from depstore.load._grammar.events import AFTER, BEFORE, INVERSE, LOOSE, PREPOSITION
from depstore.load._relations.rules import Language
from depstore.phrases._plain import weights
from depstore.phrases._plain.roles import marks_agent
from depstore.phrases._plain.scores import GrammarScores, WordPair
from depstore.phrases._plain.taggings import Tagging

_WORTH_TRYING = 0.001
"""Of the merit of the best dependency across the same gap."""


class Candidate(NamedTuple):
    label: str
    relation: str
    head: int
    dependent: int
    gap: int
    """The one that it spans."""
    chance: float
    """By the grammar, less that of its label, which depends on the head's other dependents."""
    pair: WordPair | None
    """As the corpus counts it, if it knows both words."""


def candidates_of(scores: GrammarScores, tagging: Tagging, *, is_sentence: bool, may_be_loose: bool) -> list[Candidate]:
    row, by_gap = tagging.row, defaultdict(list)
    for head, dependent in permutations(range(len(row.shapes)), 2):
        side = BEFORE if dependent < head else AFTER
        for label, relation, gaps in _relations(scores, tagging, head, dependent, may_be_loose):
            own = scores.dependent(*row.dependent(label, side, head, dependent))
            usual = scores.grammar.chance(("label", side + row.shapes[head].tag, label)) ** weights.LABEL
            for gap in gaps:
                chance = own * scores.gap(row.crossing(label, side, head, dependent, gap), row.gaps[gap])
                if not is_sentence and not row.gaps[gap] and not _is_usual(label, side, row.shapes[head].tag):
                    chance *= weights.UNUSUAL_IN_PHRASE
                by_gap[gap].append((chance * usual, label, relation, head, dependent, chance))
    found = []
    for gap, rivals in by_gap.items():
        least = _WORTH_TRYING * max(rivals)[0]
        for merit, label, relation, head, dependent, chance in rivals:
            if merit > least or abs(head - dependent) == 1:
                pair = _pair(tagging, label, relation, head, dependent)
                found.append(Candidate(label, relation, head, dependent, gap, chance, pair))
    return found


def by_voice(
    candidates: list[Candidate], tagging: Tagging, language: Language, is_sentence: bool
) -> list[list[Candidate]]:
    """Those of the active readings and, if a *by* phrase may be an agent, those of the passive ones.

    The chart builds a verb's two sides apart, and would give it both a subject and an agent.
    """
    shapes, gaps = tagging.row.shapes, enumerate(tagging.function_words)
    marked = {gap for gap, forms in gaps if marks_agent(forms, language)}
    agents = {
        each for each in candidates if each.label == "nsubj" and each.head < each.dependent and each.gap in marked
    }
    active = [each for each in candidates if each not in agents]
    agents = {each for each in agents if all(shape.tag != "VERB" for shape in shapes[each.head + 1 : each.gap])}
    verbs, spanned = {each.head for each in agents}, {each.gap for each in agents}

    def is_active(each: Candidate) -> bool:
        verb = each.dependent if each.label.startswith(INVERSE) else each.head
        return each.gap in spanned or (verb in verbs and each.label.removeprefix(INVERSE) == "nsubj")

    odds = 1 if is_sentence else weights.AGENT_IN_PHRASE
    passive = [
        each._replace(chance=each.chance * odds) if each in agents else each
        for each in candidates
        if each in agents or not is_active(each)
    ]
    return [active, passive] if agents else [active]


def _is_usual(label: str, side: str, head: str) -> bool:
    if label == "nsubj":
        return side == BEFORE and head == "VERB"
    return label in ("obj", "iobj", "amod", "compound", "advmod")


def _relations(
    scores: GrammarScores, tagging: Tagging, head: int, dependent: int, may_be_loose: bool
) -> Iterator[tuple[str, str, range]]:
    """Each label with its relation, and the gaps that it may span. A preposition must be there to name its own."""
    side, shapes, markers = BEFORE if dependent < head else AFTER, tagging.row.shapes, scores.markers
    between = range(min(head, dependent) + 1, max(head, dependent) + 1)
    if may_be_loose:
        yield LOOSE, LOOSE, between
    for label in scores.labels(side, shapes[head].tag, shapes[dependent].tag):
        if label != PREPOSITION:
            yield label, label, between
        elif side == AFTER or markers.follow_their_nouns:
            for gap in between:
                if name := markers.relation(tagging.function_words[gap]):
                    yield label, name, range(gap, gap + 1)
        elif name := markers.relation(next(filter(None, tagging.function_words[dependent::-1]), ())):
            yield label, name, between


def _pair(tagging: Tagging, label: str, relation: str, head: int, dependent: int) -> WordPair | None:
    above, below = tagging.entries[head], tagging.entries[dependent]
    if not above or not below or label == LOOSE:
        return None
    if label.startswith(INVERSE):
        return WordPair(label.removeprefix(INVERSE), relation.removeprefix(INVERSE), below, above)
    return WordPair(label, relation, above, below)
