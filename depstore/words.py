"""Words, contexts and spaces: the terms that every layer shares."""

import unicodedata
from typing import Literal, NamedTuple

Direction = Literal["down", "up"]
DIRECTIONS: tuple[Direction, ...] = ("down", "up")
SPACES = ("noun", "verb", "adjective", "adverb")
SPACE_OF = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
CONTENT_TAGS = tuple(SPACE_OF)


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


def fold(text: str) -> str:
    """The spelling under which look-ups find a word: lower case, NFC."""
    return unicodedata.normalize("NFC", text.lower())


def stored_lemma(lemma: str, pos: str) -> str:
    """A lemma as it is stored: NFC, and lower case unless it is a name."""
    return unicodedata.normalize("NFC", lemma) if pos == "PROPN" else fold(lemma)


def split_word(text: str) -> tuple[str, str | None]:
    """Split `run/VERB` into lemma and part of speech. Any other slash, as in `km/h`, is part of the lemma."""
    lemma, _, pos = text.rpartition("/")
    return (lemma, pos.upper()) if lemma and pos.upper() in SPACE_OF else (text, None)
