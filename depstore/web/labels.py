"""Relations, contexts and sentences as a dictionary shows them, with a tilde for the headword."""

from collections.abc import Iterator
from typing import Any

from depstore import Context

MEASURES = {"log_dice": "logDice", "llr": "LLR", "count": "count"}
TAGS = {"NOUN": "noun", "PROPN": "name", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
DEPENDENT_FIRST = frozenset({"nsubj", "csubj", "amod", "advmod", "compound", "nmod:poss", "nummod"})
"""The relations whose dependent is written before its head, as in English."""

_JOINTS = {"conj": " and/or ", "nmod:poss": "’s ", "appos": ", "}
_HEADINGS = {  # of a word's dependents, and of its heads
    "nsubj": ("its subjects", "as subject of"),
    "obj": ("its objects", "as object of"),
    "iobj": ("its indirect objects", "as indirect object of"),
    "obl": ("its bare obliques", "as bare oblique of"),
    "amod": ("its modifiers", "modifies"),
    "advmod": ("its adverbs", "modifies"),
    "compound": ("as head of compounds", "as modifier in compounds"),
    "nmod:poss": ("its possessors", "as possessor of"),
    "appos": ("its appositions", "in apposition to"),
    "acl": ("its clauses", "as clause of"),
    "advcl": ("its adverbial clauses", "as adverbial clause of"),
    "ccomp": ("its complement clauses", "as complement clause of"),
    "xcomp": ("its open complements", "as open complement of"),
}


def heading(relation: str, direction: str) -> str:
    """What to call a group of collocates, such as "its objects" or "~ of …"."""
    if relation in _HEADINGS:
        return _HEADINGS[relation][direction == "up"]
    return "…".join(frame(relation, direction))


def frame(relation: str, direction: str) -> tuple[str, str]:
    """What stands before a collocate, and what after it."""
    is_marked = relation.startswith("prep_")
    joint = f" {relation.removeprefix('prep_').replace('_', ' ')} " if is_marked else _JOINTS.get(relation, " ")
    is_first = (direction == "down") == (relation in DEPENDENT_FIRST)
    return ("", f"{joint}~") if is_first else (f"~{joint}", "")


def short(context: Context) -> str:
    return context.other.lemma.join(frame(context.relation, context.direction))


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
