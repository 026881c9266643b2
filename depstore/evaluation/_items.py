"""What the evaluation sets hold, whatever their files look like."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from depstore import Word
from depstore.compose import Array

Link = tuple[str, int, int]
"""A dependency's relation, head and dependent."""


class Expression(NamedTuple):
    """A word or phrase of a published set: spellings and parts of speech, in surface order."""

    words: tuple[tuple[str, str], ...]
    links: tuple[Link, ...] = ()
    """In the dependents' order."""
    head: int = 0
    wording: str = ""

    def __str__(self) -> str:
        return self.wording or " ".join(spelling for spelling, _ in self.words)


Item = tuple[Expression, ...] | tuple[str, ...]
"""A pair to compare, or one phrase to judge. A text is a user's word or phrase, read as `similarity` reads it."""
Question = Literal["similarity", "plausibility", "two-hop", "compositionality"]


class Place(NamedTuple):
    """Where a user's pair first stands: among the rows, from 0, and in the file."""

    row: int
    line: int | None = None


class Rated(NamedTuple):
    """Items with each one's ratings: several people's, or one mean."""

    question: Question
    items: list[Item]
    ratings: list[list[float]]
    places: Sequence[Place] = ()
    left_out: Sequence[tuple[Place, Item]] = ()
    """A user's rows that have no rating, or no words."""

    @classmethod
    def pooled(cls, rows: Iterable[tuple[Item, float]]) -> "Rated":
        """Pairs whose repeats are individual ratings."""
        ratings = defaultdict(list)
        for item, rating in rows:
            ratings[item].append(rating)
        return cls("similarity", list(ratings), list(ratings.values()))

    @classmethod
    def means(cls, question: Question, rows: Iterable[tuple[Item, float]]) -> "Rated":
        listed = list(rows)
        return cls(question, [item for item, _ in listed], [[mean] for _, mean in listed])


class RatedEvents(NamedTuple):
    """A sheet of stimuli, with each row's sentence and mean rating."""

    sheet: Path
    sentences: list[str]
    ratings: list[list[float]]


class Definitions(NamedTuple):
    """Relative clauses, and the term that each describes."""

    terms: list[Expression]
    clauses: list[Expression]


class Blank(NamedTuple):
    """A word in a parsed sentence, and the words that might take its place."""

    lemma: str
    pos: str
    position: int
    """Among the tokens, from 0."""
    tokens: list[tuple[str, int, str]]
    """Each token's form, its head's number from 1, and its Stanford label."""
    candidates: list[str]
    votes: dict[str, int]


class Blanks(NamedTuple):
    items: list[Blank]


class Use(NamedTuple):
    """A set's word in a sentence. The last three fields are filled in when it is parsed for a corpus."""

    lemma: str
    pos: str
    tokens: tuple[str, ...]
    position: int
    """Among the tokens, from 0."""
    word: Word | None = None
    """None if the corpus lacks it."""
    parse: Sequence[dict[str, Any]] = ()
    """Empty if the word must be taken alone."""
    number: int = 0
    """Its token in the parse, from 1."""

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    @property
    def span(self) -> tuple[int, int]:
        start = sum(len(token) + 1 for token in self.tokens[: self.position])
        return start, start + len(self.tokens[self.position])

    def __str__(self) -> str:
        start, end = self.span
        return f"{self.text[max(0, start - 35) : start]}[{self.text[start:end]}]{self.text[end : end + 35]}"


class RatedUses(NamedTuple):
    """Pairs of uses, each with several people's ratings or one mean."""

    uses: list[Use]
    """Two for each pair."""
    ratings: list[list[float]]


class SameOrNot(NamedTuple):
    """Pairs of uses of one word, in the same sense or not."""

    uses: list[Use]
    """Two for each pair."""
    is_same: list[bool]
    tested: range
    training: range
    """The pairs that are scored, and those that a threshold is taken from."""


class AmbiguousWord(NamedTuple):
    size: int
    """How many uses it has. The tested ones come first, and then those that are only examples."""
    senses: Array
    """Each tested use's sense, from 0."""
    examples: Array
    """For each draw and each sense, the places of a few uses."""


class AmbiguousWords(NamedTuple):
    uses: list[Use]
    """Word after word."""
    words: list[AmbiguousWord]


class LabelledUses(NamedTuple):
    uses: list[Use]
    """Word after word."""
    senses: list[Array]
    """For each word, its uses' senses."""


UseTask = RatedUses | SameOrNot | AmbiguousWords | LabelledUses
Task = Rated | RatedEvents | Definitions | Blanks | UseTask


def word(spelling: str, pos: str) -> Expression:
    return Expression(((spelling, pos),))


def adjective_noun(adjective: str, noun: str) -> Expression:
    return Expression(((adjective, "ADJ"), (noun, "NOUN")), (("amod", 1, 0),), 1)


def noun_noun(modifier: str, noun: str) -> Expression:
    return Expression(((modifier, "NOUN"), (noun, "NOUN")), (("compound", 1, 0),), 1)


def subject_verb(subject: str, verb: str) -> Expression:
    return Expression(((subject, "NOUN"), (verb, "VERB")), (("nsubj", 1, 0),), 1)


def verb_object(verb: str, noun: str) -> Expression:
    return Expression(((verb, "VERB"), (noun, "NOUN")), (("obj", 0, 1),))


def transitive(subject: str, verb: str, noun: str) -> Expression:
    return Expression(((subject, "NOUN"), (verb, "VERB"), (noun, "NOUN")), (("nsubj", 1, 0), ("obj", 1, 2)), 1)


def modified_transitive(*words: str) -> Expression:
    """Adjective, subject, verb, adjective, object."""
    tagged = tuple(zip(words, ("ADJ", "NOUN", "VERB", "ADJ", "NOUN"), strict=True))
    return Expression(tagged, (("amod", 1, 0), ("nsubj", 2, 1), ("amod", 4, 3), ("obj", 2, 4)), 2)


def relative_clause(noun: str, gap: str, first: str, second: str) -> Expression:
    """*Device that detects planet* for the gap "nsubj", and *device that astronomer uses* for "obj"."""
    wording = f"{noun} that {first} {second}"
    if gap == "nsubj":
        return transitive(noun, first, second)._replace(head=0, wording=wording)
    return Expression(((noun, "NOUN"), (first, "NOUN"), (second, "VERB")), (("obj", 2, 0), ("nsubj", 2, 1)), 0, wording)
