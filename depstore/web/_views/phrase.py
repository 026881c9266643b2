"""A phrase or a sentence: how it was read, each word's sense, and what moved it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from depstore import Change, Context, Dependency, RankedSenses, Senses, Table, UsageError, Word
from depstore.phrases import is_notation
from depstore.web import _links, _parameters
from depstore.web._arcs import Diagram, diagram
from depstore.web._layout import Placed, lay_out, reread, tokens_of, written
from depstore.web._views.view import View, Way

_MOST_WORDS, _LONGEST = 40, 3000
_ALL_CHARTED = 6
"""A phrase with more words has charts for one word at a time."""
_ROWS, _WINDOW = 5, 4


class Use(NamedTuple):
    key: str
    word: Word | None
    sense: int | None
    senses: int | None
    """How many the word has."""
    score: float | None
    label: list[Word]
    decided_by: list[Word]
    moved_by: list[Word]


class Shift(NamedTuple):
    key: str
    word: Word
    before: float
    after: float


class Phrase(View):
    template = "phrase.html"
    needs = "phrase"
    tables = ("words", "dependencies", "neighbours", "contexts")

    @property
    def is_blank(self) -> bool:
        return not self.given

    @property
    def facts(self) -> dict[str, Any]:
        return {"reading": self.senses.reading, "doubt": self.senses.doubt, "plausibility": self.plausibility}

    @property
    def given(self) -> str:
        """What to compose: the reader's own reading of the text, or else the text."""
        reading, phrase = _parameters.typed("reading"), _parameters.typed("phrase")
        return reading or phrase

    @property
    def text(self) -> str:
        """The plain words, if there are any."""
        text = _parameters.typed("phrase")
        return "" if is_notation(text) else text

    @cached_property
    def senses(self) -> Senses:
        if max(len(self.given), len(self.text)) > _LONGEST:
            raise UsageError(f"The page takes up to {_LONGEST:,} characters. Give it one sentence at a time.")
        senses = self.corpus.compose(self.given)
        if len(senses) + len(senses.unknown) > _MOST_WORDS:
            raise UsageError(f"The page draws up to {_MOST_WORDS} content words. Give it one sentence at a time.")
        if len(senses) < 2 and not senses.dependencies:
            raise UsageError(f"{self.given[:80]!r} has no two words that depend on each other. Add a word.")
        return senses

    @cached_property
    def placed(self) -> dict[str, Placed]:
        self.senses  # noqa: B018 (it refuses what is too long to lay out)
        return lay_out(self.corpus, self.text, self.corpus.analysis(self.given))

    @cached_property
    def diagram(self) -> Diagram:
        return diagram({key: word.label for key, word in self.placed.items()}, self.senses.dependencies)

    @cached_property
    def plausibility(self) -> float | None:
        scores = self.corpus.plausibilities([self.senses])
        return None if scores.errors else float(scores[0])

    @property
    def reading(self) -> str:
        """In notation that can be composed again, so without what the corpus lacks."""
        return written(self.placed, self._known_dependencies)

    def alternatives(self, key: str) -> list[tuple[Word, str]]:
        """The other lemmas that a word may mean, each with the URL that reads it so."""
        found = []
        for word in self.senses.alternatives.get(key, [])[:3]:
            reading = reread(self.placed, self._known_dependencies, key, word)
            found.append((word, _links.to("phrase", phrase=self.text or reading, reading=self.text and reading)))
        return found

    @property
    def dependencies(self) -> Table[Dependency]:
        return Table(self.senses.dependencies, Dependency._fields)

    @cached_property
    def words(self) -> Table[Use]:
        return Table(map(self._use, self.placed), Use._fields)

    @cached_property
    def charted(self) -> list[str]:
        """The keys of the words that have charts."""
        keys = [key for key in self.placed if key in self.senses]
        if chosen := _parameters.choice("chart", keys):
            return [chosen]
        return keys if len(keys) <= _ALL_CHARTED else []

    @cached_property
    def neighbours(self) -> Table[Shift]:
        return Table((row for key in self.charted or self._changes for row in self.shifts(key)), Shift._fields)

    @cached_property
    def contexts(self) -> Table[tuple[Any, ...]]:
        rows = ((key, *row) for key in self.charted or self._changes for row in self.changes(key))
        return Table(rows, ("key", *Change._fields))

    def changes(self, key: str) -> Table[Change]:
        """The contexts that gained most, and then those that lost most."""
        return self._changes[key]

    def lenders(self, key: str) -> list[Word]:
        """The class members that brought most of the gains."""
        return _commonest(word for row in self.changes(key) for word in row.members)

    def shifts(self, key: str) -> list[Shift]:
        """The nearest words to the sense and to the word alone, in order of their gain."""
        corpus, sense = self.corpus, self.senses[key]
        after = [word for word, _ in corpus.most_similar(sense, _ROWS)]
        before = [word for word, _ in corpus.most_similar(sense.word, 2 * _ROWS) if word not in after]
        words = after + before[:_ROWS]
        scores = (
            corpus.similarities([(each, word) for word in words]).clip(0).tolist() for each in (sense.word, sense)
        )
        rows = (Shift(key, *row) for row in zip(words, *scores, strict=True))
        return sorted(rows, key=lambda row: row.before - row.after)

    @staticmethod
    def highest(rows: Iterable[Change | Shift]) -> float:
        """The value of a chart's longest bar."""
        return max(max(row.before, row.after) for row in rows)

    def places_of(self, key: str) -> Iterator[Context]:
        """The contexts that the phrase gives a word, which tell one use of it from another."""
        for relation, head, dependent in self._known_dependencies:
            if key == head:
                yield Context(relation, "down", self.senses[dependent].word)
            elif key == dependent:
                yield Context(relation, "up", self.senses[head].word)

    def draft(self) -> str | None:
        """For a text that cannot be read: a reading to start from, made of those of its short stretches."""
        if is_notation(self.given):
            return self.given
        tokens = [token[0] for token in tokens_of(self.given[:_LONGEST])][:_MOST_WORDS]
        if len(tokens) < 2:
            return None
        stretches = [" ".join(tokens[start : start + _WINDOW]) for start in range(len(tokens) - 1)]
        pieces: dict[Word | None, str] = {}
        for analysis in self.corpus.analyses(stretches):
            placed = lay_out(self.corpus, "", analysis)
            for each in analysis.dependencies:
                if placed[each.head].word and placed[each.dependent].word and each.relation in self._relations:
                    pieces.setdefault(placed[each.dependent].word, written(placed, [each]))
        return " ".join(pieces.values())

    def ways_on(self) -> Iterator[Way]:
        (analysis,) = self.corpus.analyses([self.given[:_LONGEST]])
        words = [node.word for node in analysis.words.values()]
        for word in [word for word in dict.fromkeys(words) if word][:_ROWS]:
            yield Way(f"Open the entry for {word.lemma}", _links.to("sketch", word=word))
        if _parameters.typed("reading") and self.text:
            yield Way("Go back to the first reading", _links.to("phrase", phrase=self.text))

    @cached_property
    def _relations(self) -> dict[str, int]:
        return self.corpus.relations

    @property
    def _known_dependencies(self) -> list[Dependency]:
        senses = self.senses
        return [
            each
            for each in senses.dependencies
            if each.head in senses and each.dependent in senses and each.relation in self._relations
        ]

    @cached_property
    def _changes(self) -> dict[str, Table[Change]]:
        return {key: self.corpus.explain_sense(self.senses[key], _ROWS) for key in self.placed if key in self.senses}

    def _use(self, key: str) -> Use:
        if key not in self.senses:
            return Use(key, None, None, None, None, [], [], [])
        word, movers = self.senses[key].word, _commonest(word for row in self.changes(key) for word in row.words)
        if not (ranked := self._ranked(key)):
            return Use(key, word, None, None, None, [], [], movers)
        best = ranked[0]
        return Use(key, word, best.sense, len(ranked), best.score, best.neighbours, best.words, movers)

    def _ranked(self, key: str) -> RankedSenses | None:
        """None if the corpus lacks the sentences that senses are found in."""
        try:
            return self.corpus.disambiguate(self.given, key)
        except UsageError:
            return None


def _commonest(words: Iterable[Word]) -> list[Word]:
    return [word for word, _ in Counter(words).most_common(_ROWS)]
