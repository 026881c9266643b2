"""What every view has."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from depstore import Candidate, Context, Corpus, Store, Table, UsageError, Word
from depstore.phrases import split_word

_STRAY_RATIO = 50


class Way(NamedTuple):
    """A link out of a dead end."""

    label: str
    url: str


class View:
    """Answers one request. Each of its tables is a property, so its page, JSON and files have the same rows."""

    template: ClassVar[str]
    needs: ClassVar[str] = ""
    """The parameters without which it has only a form to show."""
    tables: ClassVar[tuple[str, ...]]
    kept: ClassVar[tuple[str, ...]] = ()
    """The parameters that its next search keeps."""

    def __init__(self, store: Store, corpus: Corpus) -> None:
        self.store, self.corpus = store, corpus

    @property
    def is_blank(self) -> bool:
        return False

    @property
    def facts(self) -> dict[str, Any]:
        """What its JSON says beside the tables."""
        return {}

    def elsewhere(self) -> str | None:
        """The URL of the page that answers better, if there is one."""
        return None

    def ways_on(self) -> Iterator[Way]:
        """Where else to go if it fails."""
        return iter(())

    def table(self, name: str) -> Table[Any]:
        if name not in self.tables:
            raise UsageError(f"This view has no table {name[:80]!r}. Choose from: {', '.join(self.tables)}.")
        table: Table[Any] | None = getattr(self, name)
        if table is None:
            raise UsageError(f"There is no table of {name} for this search, or in this corpus.")
        return table

    def write(self, name: str, path: Path) -> None:
        self.table(name).write(path)


def other_meanings(corpus: Corpus, text: str, word: Word) -> list[Candidate]:
    """What else a text that was taken for `word` may well mean, the commonest first."""
    found = sorted(corpus.lookup(split_word(text)[0]), key=lambda each: -each.count)
    return [each for each in found if each.word != word and each.count * _STRAY_RATIO >= found[0].count]


def by_relation(rows: Iterable[Any]) -> list[list[tuple[Context, Any]]]:
    """Collocates as contexts with their rows, in one list for each relation and direction."""
    pairs = ((Context(row.relation, row.direction, row.word), row) for row in rows)
    return [list(group) for _, group in groupby(pairs, lambda pair: pair[0][:2])]
