"""A sentence as the grammar sees it, and the events that make it up. Learning counts them, and reading weighs them.

A sentence is a row of content words with *gaps* of function words between them, and a tree over the content words.
Each dependency of the tree spans one gap, the one that parts its head's side from its dependent's.

An event is a tuple: its kind, then its conditions with the most general first, and last its outcome.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Event = tuple[str, ...]
Gap = tuple[str, ...]
"""Each function word as its symbol: itself if it is common, and otherwise its class."""

EDGE = "|"
"""The start or end of a sentence, of a gap, or of a word's dependents on one side."""
BEFORE, AFTER = "<", ">"
END = "end!"
"""In place of a label, for the gap after the last word."""
ROOT, LOOSE, PREPOSITION = "root!", "loose!", "prep!"
"""Labels that are no relation's name. A loose word has no dependency to the rest. All prep_X are one label."""
INVERSE = "^"
"""Before a label: in the tree the word hangs from its own dependent, as a relative clause does."""
_ARGUMENTS = frozenset({"nsubj", "nsubj:se", "obj", "iobj", "xcomp", "ccomp"})


class Shape(NamedTuple):
    """What the grammar knows of a content word."""

    tag: str
    kind: str
    """The tag, and a plus if the word is inflected."""
    ending: str
    """Of an inflected verb."""


class Row:
    """Content words, with a gap before each and one after the last."""

    def __init__(self, shapes: Sequence[Shape], gaps: Sequence[Gap]) -> None:
        self.shapes, self.gaps = shapes, gaps
        self.leads: list[str] = []
        """The function word just before each word and its modifiers: *was* in *was soon repaired*."""
        self.openers: list[str] = []
        """The first word of the nearest gap before it that has any: *in* in *in the old town hall*."""
        lead = opener = EDGE
        for shape, gap in zip(shapes, gaps, strict=False):
            if gap:
                lead, opener = gap[-1], gap[0]
            self.leads.append(lead)
            self.openers.append(opener)
            if shape.tag not in ("ADV", "ADJ"):
                lead = ""

    def dependent(self, label: str, side: str, head: int, dependent: int) -> tuple[Event, Event, Event, Event]:
        """Its kind, its ending, its lead and its opener."""
        (tag, kind, ending), above = self.shapes[dependent], self.shapes[head]
        return (
            ("kind", side + label, above.tag, above.kind, kind),
            ("ending", kind, side + label, ending),
            ("lead", tag, side + label, kind, self.leads[dependent]),
            ("opener", tag, side + label, self.openers[dependent]),
        )

    def crossing(self, label: str, side: str, head: int, dependent: int, gap: int) -> Event:
        """The conditions of the gap that a dependency spans."""
        above, below = self.shapes[head], self.shapes[dependent]
        later = above if side == BEFORE else below
        return side + label, f"{above.tag} {below.tag}", later.ending, self.shapes[gap].kind


def shape_of(form: str, lemma: str, tag: str) -> Shape:
    """Both are folded."""
    if form == lemma or tag == "PROPN":
        return Shape(tag, tag, "")
    return Shape(tag, f"{tag}+", form[-2:] if tag == "VERB" else "")


def label_of(relation: str) -> str:
    return PREPOSITION if relation.startswith("prep_") else relation


def state_after(state: str, label: str) -> str:
    """What a word remembers of its dependents on one side: its last argument, or else its last dependent."""
    return state if state in _ARGUMENTS and label not in _ARGUMENTS else label


def choice(head: Shape, lead: str, side: str, state: str) -> Event:
    """The conditions under which a word takes its next dependent on a side, or stops."""
    return "label", side + head.tag, state, head.kind, lead, head.ending


def choice_by_ending(head: Shape, side: str, state: str) -> Event:
    """The same without the lead, which leaves enough cases to tell *was eating* from *was eaten*."""
    return "label by ending", side + head.tag, state, head.ending


def gap_events(crossing: Event, gap: Gap) -> Iterator[Event]:
    for previous, symbol in zip((EDGE, *gap), (*gap, EDGE), strict=True):
        place = "first" if previous == EDGE else "later"
        yield "gap", f"{crossing[0]} {place}", previous, *crossing[1:], symbol


def step(before: str, previous: str, ending: str, symbol: str) -> Event:
    """A symbol, or a word's kind, after the two before it. `ending` is that of the previous one."""
    return "step", previous, ending, before, symbol


def step_ending(previous: str, kind: str, ending: str) -> Event:
    return "step ending", kind, previous, ending
