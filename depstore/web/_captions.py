"""Relations, contexts and sentences as a dictionary shows them, with a tilde for the headword."""

import re
from collections.abc import Iterator
from typing import Any

from depstore import Context
from depstore.phrases import DEPENDENT_FIRST

MEASURES = {"log_dice": "logDice", "llr": "LLR", "count": "count"}
TAGS = {"NOUN": "noun", "PROPN": "name", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
_JOINTS = {"conj": " and/or ", "nmod:poss": "’s ", "appos": ", "}
_HEADINGS = {  # of a word's dependents, and of its heads
    "nsubj": ("its subjects", "as subject of"),
    "obj": ("its objects", "as object of"),
    "iobj": ("its indirect objects", "as indirect object of"),
    "obl": ("its bare obliques", "as bare oblique of"),
    "amod": ("its modifiers", "modifies"),
    "advmod": ("its adverbs", "modifies"),
    "nmod:poss": ("its possessors", "as possessor of"),
    "appos": ("its appositions", "in apposition to"),
    "acl": ("its clauses", "as clause of"),
    "advcl": ("its adverbial clauses", "as adverbial of"),
    "ccomp": ("its complements", "as complement of"),
    "xcomp": ("its open complements", "open complement of"),
}


def heading(relation: str, direction: str, headword: str) -> str:
    """What to call a group of collocates, such as "its objects" or "charge of …"."""
    if relation in _HEADINGS:
        return _HEADINGS[relation][direction == "up"]
    return _framed("…", relation, direction, headword)


def short(context: Context) -> str:
    """Such as "drop ~" or "~ of treason"."""
    return _framed(context.other.lemma, context.relation, context.direction, "~")


def _framed(collocate: str, relation: str, direction: str, headword: str) -> str:
    is_marked = relation.startswith("prep_")
    joint = f" {relation.removeprefix('prep_').replace('_', ' ')} " if is_marked else _JOINTS.get(relation, " ")
    is_first = (direction == "down") == (relation in DEPENDENT_FIRST)
    return joint.join((collocate, headword) if is_first else (headword, collocate))


def whole_word(spelling: str) -> re.Pattern[str]:
    """Finds a word in what a user typed."""
    return re.compile(rf"(?<!\w){re.escape(spelling)}(?!\w)", re.IGNORECASE)


def marked(example: Any) -> Iterator[tuple[str, str]]:
    """An example's sentence in pieces, each with "head", "dependent" or no role. Two words may share one token."""
    spans = (
        (example.head_start, example.head_end, "head"),
        (example.dependent_start, example.dependent_end, "dependent"),
    )
    position = 0
    for start, end, role in sorted(spans):
        if end > (start := max(start, position)):
            yield example.sentence[position:start], ""
            yield example.sentence[start:end], role
            position = end
    yield example.sentence[position:], ""
