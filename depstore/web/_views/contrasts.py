"""The views that set two words, or two corpora, against each other."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from depstore import Candidate, Context, Contrasts, Corpus, Keyword, SenseShare, Table, UsageError, Word
from depstore.web import _links, _parameters
from depstore.web._views.view import View, Way, by_relation, other_meanings

_KEYWORDS, _MOST_KEYWORDS = 25, 1000


class _Contrast(View):
    @cached_property
    def other(self) -> Corpus:
        return self.store[_parameters.typed("other") or self.corpus.name]

    @property
    def is_across(self) -> bool:
        """Whether two corpora are compared."""
        return self.other.name != self.corpus.name


class Comparison(_Contrast):
    template = "compare.html"
    needs = "a, and b or other"
    tables = ("collocates", "shares")

    @property
    def is_blank(self) -> bool:
        return not _parameters.typed("a") or not (self.is_across or _parameters.typed("b"))

    @property
    def facts(self) -> dict[str, Any]:
        return {"a": str(self.words[0]), "b": str(self.words[1]), "other": self.other.name}

    @cached_property
    def collocates(self) -> Contrasts:
        return self.corpus.diff(
            _parameters.typed("a"),
            _parameters.typed("b") or None,
            _parameters.topn(),
            other=self.other if self.is_across else None,
            min_count=_parameters.min_count(),
            all_relations=True,
        )

    @cached_property
    def groups(self) -> list[list[tuple[Context, Any]]]:
        return by_relation(self.collocates)

    @property
    def words(self) -> list[Word]:
        return self.collocates.words

    @cached_property
    def shares(self) -> Table[SenseShare] | None:
        """Of one word's senses in the two corpora, if it has several and both keep their sentences."""
        if not self.is_across or self.words[0] != self.words[1]:
            return None
        try:
            shares = self.corpus.sense_shares(self.words[0], other=self.other)
        except UsageError:
            return None
        return shares if any(row.sense > 1 for row in shares) else None

    def homographs(self) -> Iterator[tuple[Candidate, str]]:
        """What else each box may mean, with the URL that compares it instead."""
        for name, corpus, word in zip("ab", (self.corpus, self.other), self.words, strict=True):
            if text := _parameters.typed(name):
                yield from ((each, _links.varied(**{name: each.word})) for each in other_meanings(corpus, text, word))

    def ways_on(self) -> Iterator[Way]:
        a, b = _parameters.typed("a"), _parameters.typed("b")
        for corpus, text in ((self.corpus, a), (self.other, b or a)):
            for found in corpus.lookup(text)[:1]:
                url = _links.to("sketch", word=found.word, corpus=corpus.name)
                yield Way(f"Open the entry for {found.word} in {corpus.name}", url)


class Keywords(_Contrast):
    template = "keywords.html"
    needs = "other"
    tables = ("words", "dependencies")
    kept = ("rows",)

    @property
    def is_blank(self) -> bool:
        return not self.is_across

    @property
    def facts(self) -> dict[str, Any]:
        return {"other": self.other.name}

    @property
    def rows(self) -> int:
        return _parameters.number("rows", _MOST_KEYWORDS) or _KEYWORDS

    @property
    def words(self) -> Table[Keyword]:
        return Table((row for row in self._keywords if row.kind == "word"), Keyword._fields)

    @property
    def dependencies(self) -> Table[Keyword]:
        return Table((row for row in self._keywords if row.kind == "dependency"), Keyword._fields)

    @staticmethod
    def word_of(row: Keyword) -> Word:
        lemma, _, pos = row.item.rpartition("/")
        return Word(lemma, pos)

    @cached_property
    def _keywords(self) -> Table[Keyword]:
        return self.corpus.keywords(self.other, self.rows)
