"""The rows of the tables that a corpus's methods return."""

from typing import Literal, NamedTuple

from depstore._tables import Table
from depstore._words import Context, Direction, Word
from depstore.errors import DepstoreError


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
    """The four offsets count characters of `sentence`."""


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
    """The class members that lent the context most. A lost one has none that matter."""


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
