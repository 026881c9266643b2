"""Words, contexts and spaces: the terms that every layer shares."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any, Literal, NamedTuple, TypeVar

_Row = TypeVar("_Row", bound=tuple[Any, ...])
Direction = Literal["down", "up"]
DIRECTIONS: tuple[Direction, ...] = ("down", "up")
SPACES = ("noun", "verb", "adjective", "adverb")
SPACE_OF = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
SPACE_NUMBER = {tag: SPACES.index(space) for tag, space in SPACE_OF.items()}
CONTENT_TAGS = tuple(SPACE_OF)
_MARKS = re.compile("[\u0301\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670]")
"""Of stress in Cyrillic, and of vowels in Hebrew and Arabic."""
_ALEFS = re.compile("[\u0622\u0623\u0625\u0671]")
_JOINTS = re.compile("[ _#\u200c]")
"""What parts the pieces of a lemma: *give_up*, *kahvi#kuppi*."""
_NOUNS, _VERBS = ("NOUN", "PROPN"), ("VERB",)
_CALLED_FOR = {  # the parts of speech of a relation's head and dependent; "prep" stands for every prep_X
    "nsubj": (("VERB", "ADJ"), _NOUNS),
    "nsubj:se": (_VERBS, _NOUNS),
    "obj": (_VERBS, _NOUNS),
    "iobj": (_VERBS, _NOUNS),
    "obl": (("VERB", "ADJ"), _NOUNS),
    "prep": ((), _NOUNS),
    "case": ((), _NOUNS),
    "amod": (_NOUNS, ("ADJ",)),
    "advmod": (("VERB", "ADJ", "ADV"), ("ADV",)),
    "compound": (_NOUNS, _NOUNS),
    "nmod": (_NOUNS, _NOUNS),
    "nmod:poss": (_NOUNS, _NOUNS),
    "appos": (_NOUNS, _NOUNS),
    "acl": (_NOUNS, _VERBS),
    "advcl": (_VERBS, _VERBS),
    "ccomp": (_VERBS, _VERBS),
    "xcomp": (_VERBS, ()),
}


class Word(NamedTuple):
    """A lemma and its part of speech, written `run/VERB`."""

    lemma: str
    pos: str

    @property
    def space(self) -> str:
        return SPACE_OF[self.pos]

    def __str__(self) -> str:
        return f"{self.lemma}/{self.pos}"


class Context(NamedTuple):
    """One dimension of a vector. `up` means that `other` is the head, `down` that it is the dependent."""

    relation: str
    direction: Direction
    other: Word

    def __str__(self) -> str:
        head, dependent = (self.other, "_") if self.direction == "up" else ("_", self.other)
        return f"{self.relation}({head}, {dependent})"


def rows_of(kind: type[_Row], fields: Iterable[tuple[Any, ...]]) -> list[_Row]:
    """Named tuples from plain ones, three times as fast as their class makes them."""
    return list(map(tuple.__new__, repeat(kind), fields))


def usual_tag(space: str) -> str:
    """The part of speech of most words of a space."""
    return next(tag for tag, its_space in SPACE_OF.items() if its_space == space)


def fold(text: str) -> str:
    """The spelling under which look-ups find a word: lower case, NFC."""
    return unicodedata.normalize("NFC", text.lower())


def spaced(folded: str) -> str:
    """A spelling as people type it: with no vowel or stress marks, and with a space for each joint."""
    return _JOINTS.sub(" ", _unmarked(folded))


def skeleton(folded: str) -> str:
    """The same without the spaces. Stored words and forms are found by its checksum."""
    return folded if folded.isascii() and folded.isalnum() else _JOINTS.sub("", _unmarked(folded))


def _unmarked(text: str) -> str:
    return text if text.isascii() else _ALEFS.sub("\u0627", _MARKS.sub("", text))


def stored_lemma(lemma: str, pos: str) -> str:
    """A lemma as it is stored: NFC, and lower case unless it is a name."""
    return unicodedata.normalize("NFC", lemma) if pos == "PROPN" else fold(lemma)


@lru_cache(maxsize=1 << 12)
def tags_called_for(relation: str, *, of_head: bool) -> tuple[str, ...]:
    """The parts of speech of a relation's head or dependent, the likeliest first; none if it takes any."""
    head, dependent = _CALLED_FOR.get(relation.partition("_")[0], ((), ()))
    return head if of_head else dependent


def split_word(text: str) -> tuple[str, str | None]:
    """Split `run/VERB` into lemma and part of speech. Any other slash, as in `km/h`, is part of the lemma."""
    lemma, _, pos = text.rpartition("/")
    return (lemma, pos.upper()) if lemma and pos.upper() in SPACE_OF else (text, None)
