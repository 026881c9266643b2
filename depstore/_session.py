"""What one call of a corpus's method works with: a snapshot, and the look-ups and models on top of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from depstore._labels import Labels
from depstore.errors import UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.storage import _catalog
from depstore.storage._database import Database
from depstore.storage._snapshot import Snapshot, Snapshots

if TYPE_CHECKING:
    from depstore.compose._model import Model
    from depstore.compose._recipe import Recipe
    from depstore.load._relations.rules import Rules


class Session:
    """numba takes longer to import than a look-up takes to run, so what needs it is imported when first used."""

    def __init__(self, snapshot: Snapshot, labels: Labels, parser: Any) -> None:
        self.snapshot, self.labels, self.lexicon = snapshot, labels, Lexicon(snapshot)
        self.parser = parser

    def model(self, recipe: Recipe) -> Model:
        from depstore.compose._model import Model
        from depstore.storage._counts import StoredCounts

        return Model(StoredCounts(self.snapshot), self.snapshot.cache, recipe)

    @property
    def rules(self) -> Rules:
        from depstore.load._relations.rules import parse_rules

        return parse_rules(self.snapshot.state.rules)

    @property
    def language(self) -> str | None:
        """The language of most of the corpus, if it is known."""

        def find() -> str | None:
            tokens = Counter[str]()
            for source in _catalog.read_sources(self.snapshot.connection, self.snapshot.state):
                tokens[source.language] += source.tokens
            return max(sorted(tokens), key=tokens.__getitem__) or None

        return self.snapshot.state.language or self.snapshot.cache.get("language", find)

    def parse(self, text: str) -> Any:
        """Plain text as a parse, or without a parser as the dependencies of its best-attested reading."""
        if self.parser:
            from depstore.load._sources.pipelines import checked, pipeline_of

            return checked(pipeline_of(self.parser)(text))
        from depstore.phrases._plain import best_reading

        return best_reading(self, text)


class CorpusBase:
    """The state that all groups of a corpus's methods share."""

    def __init__(self, database: Database, name: str) -> None:
        self.name = name
        self.parser: Any = None
        """A spaCy model's name, a pipeline, or any function from text to a parse. It reads plain sentences."""
        self._snapshots = Snapshots(database, name)
        self._labels: Labels | None = None

    def __reduce__(self) -> str:
        raise UsageError(
            f"A corpus cannot be sent to another process. There, call depstore.connect(...)[{self.name!r}]."
        )

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self._snapshots.open() as snapshot:
            labels = self._labels
            if labels is None or labels.corpus != snapshot.state.id:
                labels = self._labels = Labels(self._snapshots, snapshot.state.id)
            yield Session(snapshot, labels, self.parser)

    def _detach_vectors(self) -> None:
        """Let the vectors that users hold outlive the store, or the corpus."""
        if self._labels:
            self._labels.pin()
