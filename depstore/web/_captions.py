"""Relations, contexts and sentences as a dictionary shows them, with a tilde for the headword."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from markupsafe import Markup

from depstore import Context, Example, Hit, Table
from depstore.phrases import DEPENDENT_FIRST

MEASURES = {"log_dice": "logDice", "llr": "LLR", "count": "count"}
TABS = {
    "sketch": "Word",
    "phrase": "Phrase",
    "examples": "Examples",
    "concordance": "Concordance",
    "frequencies": "Frequency",
    "compare": "Compare",
    "keywords": "Keywords",
}
ORDERS = {
    "": "8–25 words first",
    "left": "by the left",
    "right": "by the right",
    "keyword": "by the keyword",
    "random": "random",
}
TAGS = {"NOUN": "noun", "PROPN": "name", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
SHORT_TAGS = {"NOUN": "n.", "PROPN": "name", "VERB": "v.", "ADJ": "adj.", "ADV": "adv."}
_OTHER_MEANINGS = re.compile(r"; (see also |[^;]+ may also be )[^;]*")
_JOINTS = {"conj": " and/or ", "nmod:poss": "’s ", "appos": ", "}
_HEADINGS = {  # of a word's dependents, and of its heads
    "nsubj": ("its subjects", "as subject of"),
    "csubj": ("its clausal subjects", "as clausal subject of"),
    "obj": ("its objects", "as object of"),
    "iobj": ("its indirect objects", "as indirect object of"),
    "obl": ("its bare obliques", "as bare oblique of"),
    "amod": ("its modifiers", "modifies"),
    "compound": ("its compound modifiers", "compound modifier of"),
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


def short(context: Context) -> Markup:
    """Such as "drop ~" or "~ of treason"."""
    return _framed(context.other.lemma, context.relation, context.direction, "~")


def _framed(collocate: str, relation: str, direction: str, headword: str) -> Markup:
    """Each word keeps its own direction. The whole runs as its preposition does, and otherwise from left to right."""
    is_marked = relation.startswith("prep_")
    joint = f" {relation.removeprefix('prep_').replace('_', ' ')} " if is_marked else _JOINTS.get(relation, " ")
    is_first = (direction == "down") == (relation in DEPENDENT_FIRST)
    first, second = (collocate, headword) if is_first else (headword, collocate)
    return Markup('<span dir="{}"><bdi>{}</bdi>{}<bdi>{}</bdi></span>').format(
        direction_of(joint), first, joint, second
    )


def direction_of(text: str) -> str:
    """ "rtl" if most of its letters are written from right to left, or else "ltr"."""
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def whole_word(spelling: str) -> re.Pattern[str]:
    """Finds a word in what a user typed."""
    return re.compile(rf"(?<!\w){re.escape(spelling)}(?!\w)", re.IGNORECASE)


def pieces(text: str, spans: Iterable[tuple[int, int, str]]) -> Iterator[tuple[str, str]]:
    """A text in pieces, each with the name of its span or with none. Two spans may share one token."""
    position = 0
    for start, end, name in sorted(spans):
        if end > (start := max(start, position)):
            yield text[position:start], ""
            yield text[start:end], name
            position = end
    yield text[position:], ""


def marked(row: Example | Hit) -> Iterator[tuple[str, str]]:
    """A sentence in pieces, each with "head", "dependent" or no role."""
    if isinstance(row, Hit):
        spans = [(start, end, "dependent" if place else "head") for place, (start, end) in enumerate(row.marks)]
    else:
        spans = [(row.head_start, row.head_end, "head")]
        if row.dependent_start != row.head_start:
            spans.append((row.dependent_start, row.dependent_end, "dependent"))
    return pieces(row.sentence, spans)


def around(hit: Hit) -> tuple[str, str, str]:
    """A hit's sentence before, from and after its words, with the spaces between the three."""
    start, end = min(start for start, _ in hit.marks), max(end for _, end in hit.marks)
    return hit.sentence[:start], hit.sentence[start:end], hit.sentence[end:]


def title(table: Table[Any]) -> str:
    """Without the other things that its words may mean, which a page offers as links."""
    return _OTHER_MEANINGS.sub("", table.title)


def value(key: str, text: str) -> str:
    """A value of the metadata, in brief."""
    return file_name(text) if key == "source" else text


def file_name(source: str) -> str:
    return source.rstrip("/").rpartition("/")[2]
