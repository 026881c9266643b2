"""One word of a composed phrase, before and after composition, as the rows of two charts."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from depstore import Corpus, Table, Vector, Word

_ROWS = 5


class NeighbourScores(NamedTuple):
    word: Word
    before: float
    after: float


class Shift(NamedTuple):
    word: Word
    contexts: Table[Any]
    """Those that gained most, and then those that lost most."""
    neighbours: list[NeighbourScores]
    """The nearest to the sense and to the word alone, in order of their gain."""

    @property
    def lenders(self) -> list[Word]:
        """The class members that brought most of the gains."""
        return [word for word, _ in Counter(word for row in self.contexts for word in row.members).most_common(_ROWS)]

    @staticmethod
    def highest(rows: Iterable[Any]) -> float:
        """The value of a chart's longest bar."""
        return max((max(row.before, row.after) for row in rows), default=1.0)


def shift(corpus: Corpus, sense: Vector) -> Shift:
    after = [word for word, _ in corpus.most_similar(sense, _ROWS)]
    before = [word for word, _ in corpus.most_similar(sense.word, 2 * _ROWS) if word not in after]
    words = after + before[:_ROWS]
    scores = (corpus.similarities([(each, word) for word in words]).clip(0).tolist() for each in (sense.word, sense))
    neighbours = sorted(map(NeighbourScores, words, *scores), key=lambda row: row.before - row.after)
    return Shift(sense.word, corpus.explain_sense(sense, _ROWS), neighbours)
