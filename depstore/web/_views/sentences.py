"""The views of a word's or a phrase's sentences: the best, all of them, and their spread."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from depstore import Analysis, Concordance, Example, Frame, Frequency, SenseShare, Table, Word, WordSenses
from depstore.choices import SORTS
from depstore.web import _links, _parameters
from depstore.web._layout import lay_out, reread
from depstore.web._views.view import View, Way, other_meanings

_EXAMPLES, _ROWS, _MOST_ROWS, _LAST_PAGE = 20, 25, 1000, 10**9
_OFFERED = 30
"""How many frames, or values of one key, a filter offers."""


class _Search(View):
    needs = "phrase"

    @property
    def is_blank(self) -> bool:
        return not self.phrase

    @cached_property
    def phrase(self) -> Any:
        if relation := _parameters.typed("relation"):
            return [(relation, _parameters.word("head"), _parameters.word("dependent"))]
        return _parameters.typed("phrase")

    @cached_property
    def analysis(self) -> Analysis:
        """With no words if the one that is sought is in no dependency. It may have hits all the same."""
        return self.corpus.analyses([self.phrase])[0]

    @property
    def words(self) -> list[Word]:
        return list(dict.fromkeys(node.word for node in self.analysis.words.values() if node.word))

    @cached_property
    def word(self) -> Word | None:
        """The word, if one alone is sought."""
        return self.words[0] if len(self.analysis.words) == len(self.words) == 1 else None

    @cached_property
    def senses(self) -> WordSenses | None:
        """Those of that word, if it has several."""
        found = self.corpus.word_senses(self.word) if self.word else None
        return found if found and len(found) > 1 else None

    @property
    def rows(self) -> int:
        return _parameters.number("rows", _MOST_ROWS) or _ROWS

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """The commonest values of each key of the metadata, and the first sources."""
        values = defaultdict(list)
        for row in self.corpus.metadata(None, _OFFERED):
            values[row.key].append(row.value)
        values["source"] = [row[0] for row in self.store.sources(self.corpus.name)[:_OFFERED]]
        return dict(values)

    def alternatives(self) -> Iterator[tuple[Word, str]]:
        """What else its words may mean, each with the URL that seeks that instead."""
        if self.word:
            for each in other_meanings(self.corpus, self.phrase, self.word):
                yield each.word, _links.varied(phrase=each.word, frame=None, sense=None, page=None)
        elif isinstance(self.phrase, str) and self.words:
            placed = lay_out(self.corpus, "", self.analysis)
            for key, words in self.corpus.compose(self.phrase).alternatives.items():
                for word in words:
                    yield word, _links.varied(phrase=reread(placed, self.analysis.dependencies, key, word), page=None)

    def ways_on(self) -> Iterator[Way]:
        for word in self.words[:5]:
            yield Way(f"Open the entry for {word.lemma}", _links.to("sketch", word=word))


class Examples(_Search):
    template = "examples.html"
    tables = ("examples",)

    @cached_property
    def examples(self) -> Table[Example]:
        return self.corpus.examples(self.phrase, _EXAMPLES, sense=_parameters.sense())


class Hits(_Search):
    template = "concordance.html"
    tables = ("hits",)
    kept = ("sort", "rows", "where")

    @property
    def facts(self) -> dict[str, Any]:
        return {"total": self.hits.total, "page": self.page, "pages": self.pages}

    @property
    def page(self) -> int:
        return _parameters.number("page", _LAST_PAGE) or 1

    @property
    def pages(self) -> int:
        return max(1, math.ceil(self.hits.total / self.rows))

    @cached_property
    def hits(self) -> Concordance:
        return self.corpus.concordance(self.phrase, self.rows, skip=(self.page - 1) * self.rows, **self._options)

    @cached_property
    def frames(self) -> Table[Frame] | None:
        return self.corpus.frames(self.word, _OFFERED, sense=_parameters.sense()) if self.word else None

    def write(self, name: str, path: Path) -> None:
        """Every hit, and not one page."""
        if name == "hits":
            self.corpus.export_concordance(self.phrase, path, **self._options)
        else:
            super().write(name, path)

    @property
    def _options(self) -> dict[str, Any]:
        sort = _parameters.choice("sort", (*SORTS, "random"))
        order = {"seed": 0} if sort == "random" else {"sort": sort}
        frame = _parameters.typed("frame") or None
        return {"where": _parameters.where(), "frame": frame, "sense": _parameters.sense(), **order}


class Frequencies(_Search):
    template = "frequencies.html"
    tables = ("frequencies", "shares")
    kept = ("key", "sort", "rows")

    @property
    def facts(self) -> dict[str, Any]:
        return {"key": self.key}

    @cached_property
    def keys(self) -> list[str]:
        """Those with the fewest values first, since they make the best charts."""
        own = ["source", "document"] if any(row.document for row in self.corpus.documents(_OFFERED)) else ["source"]
        varying = [key for key, values in self.values.items() if 1 < len(values) < _OFFERED and key not in own]
        return list(dict.fromkeys([*sorted(varying, key=lambda key: len(self.values[key])), *own, *self.values]))

    @cached_property
    def key(self) -> str:
        return _parameters.typed("key") or self.keys[0]

    @cached_property
    def sort(self) -> str:
        """Years and dates read best in their own order."""
        are_numbers = all(row.value is None or row.value[:1].isdigit() for row in self._densest)
        return _parameters.choice("sort", ("density", "value")) or ("value" if are_numbers else "density")

    @cached_property
    def frequencies(self) -> Table[Frequency]:
        found = self._densest
        return Table(sorted(found, key=_by_value), found.columns, found.title) if self.sort == "value" else found

    @cached_property
    def shares(self) -> Table[SenseShare] | None:
        return self.corpus.sense_shares(self.senses.word, self.key) if self.senses else None

    def shares_of(self, value: str | None) -> list[SenseShare]:
        return self._shares_by_value[value]

    @cached_property
    def _shares_by_value(self) -> dict[str | None, list[SenseShare]]:
        groups = defaultdict(list)
        for row in self.shares or ():
            groups[row.value].append(row)
        return groups

    @cached_property
    def _densest(self) -> Table[Frequency]:
        return self.corpus.frequencies(self.phrase, self.key)


def _by_value(row: Frequency) -> tuple[bool, str]:
    """Whole numbers go by size, and the text that lacks the key comes last."""
    value = row.value or ""
    return row.value is None, value.zfill(20) if value.isdigit() else value.casefold()
