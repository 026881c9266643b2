"""The rows of the tables that a corpus's methods return."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from depstore._tables import Table
from depstore._tables.display import FlushRight
from depstore._words import Context, Direction, Word
from depstore.errors import DepstoreError

_CONTEXT, _KEYWORD = 36, 28
"""How many characters a line of a concordance shows."""


class Candidate(NamedTuple):
    """A word that a spelling may mean."""

    word: Word
    count: int  # type: ignore[assignment]
    contexts: int


class Completion(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]


class Preference(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]
    llr: float
    log_dice: float


class Member(NamedTuple):
    """A word of a paradigmatic class."""

    word: Word
    count: int  # type: ignore[assignment]
    weight: float
    in_top: bool


class Collocate(NamedTuple):
    relation: str
    direction: Direction
    word: Word
    count: int  # type: ignore[assignment]
    llr: float
    log_dice: float
    surface: str | None
    """How the words are most often written together. None if the corpus keeps no sentences."""
    of: Word
    """The sketched word that has the collocate. A phrase has several."""


class Sketch(Table[Collocate]):
    is_of_phrase = False

    def _shown(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        columns = list(self.columns[:6])
        if self.is_of_phrase:
            columns.insert(0, "of")
        if any(row.surface for row in self):
            columns.append("surface")
        return columns, [[getattr(row, column) for column in columns] for row in self]


class Contrast(NamedTuple):
    relation: str
    direction: Direction
    word: Word
    count_a: int
    count_b: int
    log_dice_a: float
    log_dice_b: float
    """NaN for a pair that is unseen."""
    difference: float
    """Of a's logDice and b's, taking that of an unseen pair as 0."""
    prefers: Literal["a", "both", "b"]


class Contrasts(Table[Contrast]):
    words: list[Word]
    """The two words that were compared."""


class Example(NamedTuple):
    dependency: str
    marked: str
    source: str
    line: int
    sentence: str
    head_start: int
    head_end: int
    dependent_start: int
    dependent_end: int
    """The four offsets count characters of `sentence`. A single word is both head and dependent."""


class Hit(NamedTuple):
    before: str
    keyword: str
    """From the first word that was sought to the last."""
    after: str
    source: str
    line: int
    sent_id: str | None
    document: str | None
    metadata: dict[str, str]
    sentence: str
    marks: list[list[int]]
    """Where each word starts and ends in `sentence`, in the order in which the phrase's notation first names them."""


class Concordance(Table[Hit]):
    """Some of the hits of a search. People see them as keywords in context."""

    def __init__(self, hits: Iterable[Hit], total: int | Callable[[], int], sought: str, page: str, note: str) -> None:
        list.__init__(self, hits)
        self.columns, self._total, self._title_parts = Hit._fields, total, (sought, page, note)

    @property
    def total(self) -> int:
        """How many hits there are in all. Those of a phrase or a filter are counted when first asked for."""
        if callable(self._total):
            self._total = self._total()
        return self._total

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        sought, page, note = self._title_parts
        try:
            hits = "1 hit" if self.total == 1 else f"{self.total:,} hits"
        except DepstoreError:  # the page has outlived its store
            return f"{sought}: {page}{note}"
        return f"{sought}: {hits}{note}" if len(self) == self.total else f"{sought}: {hits}, {page}{note}"

    def __reduce__(self) -> tuple[Any, ...]:
        return Concordance, (list(self), self.total, *self._title_parts)

    def _shown(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        return self.columns[:5], list(map(_in_context, self))


def _in_context(hit: Hit) -> tuple[object, ...]:
    return FlushRight(_last(hit.before)), _ends(hit.keyword), _first(hit.after), PurePath(hit.source).name, hit.line


def _first(text: str) -> str:
    return text if len(text) <= _CONTEXT else text[: _CONTEXT - 1] + "…"


def _last(text: str) -> str:
    return _first(text[::-1])[::-1]


def _ends(text: str) -> str:
    words = text.split(" ")
    return text if len(text) <= _KEYWORD or len(words) <= 3 else f"{words[0]} … {words[-1]}"


class Frame(NamedTuple):
    frame: str
    count: int  # type: ignore[assignment]
    share: float
    example: str


class Document(NamedTuple):
    source: str
    document: str | None
    """None stands for the source's sentences outside any document."""
    sentences: int
    tokens: int
    metadata: dict[str, str]
    """What all its sentences have."""


class Value(NamedTuple):
    """A value of a key of the metadata, with how much text has it."""

    key: str
    value: str
    sentences: int
    tokens: int


class Frequency(NamedTuple):
    value: str | None
    """None stands for the sentences that lack the key."""
    count: int  # type: ignore[assignment]
    tokens: int
    per_million: float


class Keyword(NamedTuple):
    kind: Literal["word", "dependency"]
    item: str
    """In notation, as other methods take it."""
    count: int  # type: ignore[assignment]
    other_count: int
    per_million: float
    other_per_million: float
    llr: float
    log_ratio: float


class WordSense(NamedTuple):
    """A sense that the corpus shows."""

    sense: int
    """Its number, from 1 for the commonest."""
    share: float
    count: int  # type: ignore[assignment]
    """For a common word, both are estimated from a sample."""
    neighbours: list[Word]
    collocates: list[Context]
    frames: list[str]
    examples: list[str]


class WordSenses(Table[WordSense]):
    """People see each sense on a few lines."""

    word: Word
    shown_by: dict[int, Word]
    """For each sense, whose collocates, frames and examples it has: the word's, or those of a name spelt alike."""
    sample: int | None
    """How many hits the shares are estimated from. None if they count them all."""

    def _shown(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        rows: list[tuple[object, ...]] = []
        for each in self:
            rows.append((each.sense, each.share, "neighbours", _lemmas(each.neighbours)))
            rows.append((None, None, "collocates", " ".join(map(str, each.collocates))))
            rows.append((None, None, "frames", ", ".join(each.frames)))
            rows += [(None, None, "example", example) for example in each.examples]
        return ("sense", "share", "kind", "items"), rows


def _lemmas(words: list[Word]) -> str:
    return ", ".join(word.lemma for word in words)


class RankedSense(NamedTuple):
    sense: int
    score: float
    """The scores of a use add up to 1."""
    neighbours: list[Word]
    words: list[Word]
    """The words of the phrase that speak most for this sense."""


class RankedSenses(Table[RankedSense]):
    word: Word


class SenseShare(NamedTuple):
    value: str | None
    """Of a key, or a corpus's name. None stands for the sentences that lack the key."""
    sense: int
    count: int  # type: ignore[assignment]
    share: float
    """Of the word's hits with that value."""
    neighbours: list[Word]


class SenseCollocate(NamedTuple):
    sense: int
    relation: str
    direction: Direction
    word: Word
    count: int  # type: ignore[assignment]
    llr: float
    log_dice: float
    surface: str | None


class SenseHit(NamedTuple):
    """A sense's number, and the fields of a `Hit`."""

    sense: int
    before: str
    keyword: str
    after: str
    source: str
    line: int
    sent_id: str | None
    document: str | None
    metadata: dict[str, str]
    sentence: str
    marks: list[list[int]]


class SenseHits(Table[SenseHit]):
    def _shown(self) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
        return self.columns[:6], [(hit.sense, *_in_context(Hit(*hit[1:]))) for hit in self]


class Precomputed(NamedTuple):
    thesaurus: int
    """How many words have neighbours."""
    words: int
    senses: int
    """How many words have senses, and how many senses that makes."""

    def __str__(self) -> str:
        return f"the neighbours of {self.thesaurus:,} words, and {self.senses:,} senses of {self.words:,} words"


class Weighted(NamedTuple):
    context: Context
    weight: float


class Dependency(NamedTuple):
    relation: str
    head: str
    dependent: str


class Node(NamedTuple):
    """A content word of a phrase."""

    spelling: str
    word: Word | None
    """None if the corpus lacks it."""
    token: int | None
    """In a parse, its number from 1."""


class Analysis(NamedTuple):
    """A phrase as a corpus reads it. Its words have the keys that its senses would have."""

    words: dict[str, Node]
    dependencies: list[Dependency]
    head: str | None
    error: DepstoreError | None = None
    """Why a phrase of a batch cannot be read. It then has no words."""
    doubt: bool = False
    """Whether these are plain words that may well be meant otherwise."""

    @property
    def unknown(self) -> list[str]:
        """The spellings that the corpus lacks."""
        return [node.spelling for node in self.words.values() if node.word is None]


class Composite(NamedTuple):
    """Two words in a relation, as a text has them."""

    relation: str
    head: Word
    dependent: Word
    contexts: int
    """How many distinct contexts it has there as a whole."""


class Scored(NamedTuple):
    word: Word
    score: float


class Prediction(Table[Scored]):
    """The likeliest fillers of a slot. Their scores are probabilities, which add up to 1 over the whole space."""

    entropy: float
    """Of the whole distribution, in bits."""


class Bias(NamedTuple):
    """The shares of a verb's tokens that have some frames. All but the last count active clauses alone."""

    verb: Word
    frequency: int
    transitive: float
    clausal: float
    double_object: float
    passive: float


class MatchedPair(NamedTuple):
    """Two fillers whose lemmas are equally long, and about equally common."""

    high: Word
    low: Word
    high_fit: float
    low_fit: float
    high_frequency: int
    low_frequency: int
    length: int


class WordShare(NamedTuple):
    dependency: str
    word: Word
    literalness: float
    """From 0 to 1: how far the pair's sentences are like the word's other sentences."""
    share: float
    """What it adds to the phrase's compositionality."""
    sentences: int
    """How many of the pair's were read. With none, the score is only how alike the two words' topics are."""


class Neighbour(NamedTuple):
    word: Word
    score: float
    contexts: list[Context]
    """The shared contexts that add most to the score."""


class Change(NamedTuple):
    change: str
    """"gained" or "lost"."""
    context: Context
    before: float
    after: float
    """The weights, with each vector at length 1."""
    members: list[Word]
    """The class members that speak most for the context. A lost one has none that matter."""
    words: list[Word]
    """The words of the phrase that did most to make the change."""


class Shared(NamedTuple):
    a: Word
    b: Word
    context: Context
    weight_a: float
    weight_b: float
    part: float
    """The product of the two weights. All the parts of two senses add up to their cosine."""


class SharedContexts(Table[Shared]):
    similarity: float
    """The score that they explain."""
