"""A corpus's methods for a linguist's daily questions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from depstore.api.session import CorpusBase
from depstore.api.workbench import examples, sketches
from depstore.checks import checked_count
from depstore.errors import UsageError
from depstore.tables import Table
from depstore.words import Word

if TYPE_CHECKING:
    from depstore.api.composing import RecipeLike
    from depstore.api.lookup.lexicon import WordLike
    from depstore.api.lookup.phrases import PhraseLike
    from depstore.api.scoring import Scored
    from depstore.api.workbench.thesaurus import Neighbour
    from depstore.arrays import Array
    from depstore.tables.files import FilePath


class Completion(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]


class Workbench(CorpusBase):
    def sketch(
        self,
        word: WordLike,
        topn: int | None = 10,
        *,
        measure: str = "log_dice",
        relations: Iterable[str] | None = None,
        min_count: int = 1,
    ) -> Table[sketches.Collocate]:
        """A word's `topn` best collocates in each relation and direction, the commonest relations first.

        "down" means that the collocate is the dependent. `measure` is "log_dice", "llr" or "count".
        """
        with self._session() as session:
            return sketches.sketch(session, word, sketches.Selection(topn, measure, relations, min_count))

    def diff(
        self,
        a: WordLike,
        b: WordLike | None = None,
        topn: int | None = 10,
        *,
        other: Workbench | None = None,
        relations: Iterable[str] | None = None,
        min_count: int = 1,
    ) -> sketches.Contrasts:
        """The collocates that two words share, and those that set them apart. `b` is looked up in `other`, if given.

        Each relation lists the best of both words by logDice, from those that prefer `a` to those that prefer `b`.
        """
        if b is None and other is None:
            raise UsageError("A difference needs a second word, or another corpus to find the same word in.")
        if other is not None and not isinstance(other, Workbench):
            raise UsageError(f"other is a corpus, such as store['news'], not {other!r:.80}.")
        selection = sketches.Selection(topn, "log_dice", relations, min_count)
        with self._session() as ours, nullcontext(ours) if other is None else other._session() as theirs:
            return sketches.diff((ours, theirs), a, a if b is None else b, selection)

    def examples(self, phrase: PhraseLike, topn: int | None = 10) -> Table[examples.Example]:
        """Real sentences for each dependency of a phrase, with its two words marked. A corpus keeps up to three."""
        with self._session() as session:
            return examples.examples(session, phrase, topn)

    def completions(self, prefix: str, topn: int | None = 10) -> Table[Completion]:
        """The commonest words whose lemma begins so, in any letter case."""
        with self._session() as session:
            entries = session.lexicon.beginning(prefix, checked_count(topn))
        return Table((Completion(entry.word, entry.tokens) for entry in entries), Completion._fields)

    def thesaurus(
        self, word: WordLike, topn: int | None = 10, *, contexts: int = 3, recipe: RecipeLike = None, **options: Any
    ) -> Table[Neighbour]:
        """A word's nearest words, each with the shared contexts that add most to its score."""
        from depstore.api import operands
        from depstore.api.workbench import thesaurus

        with self._session() as session:
            return thesaurus.thesaurus(session, operands.model_for(session, recipe, options, ()), word, topn, contexts)

    def export_thesaurus(
        self, path: FilePath, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> int:
        """Write the nearest words of every word that can be a neighbour itself, and return how many words that is.

        The path's extension gives the format: CSV, TSV, JSON, xlsx or Parquet.
        """
        from depstore.api import operands
        from depstore.api.workbench import thesaurus

        with self._session() as session:
            return thesaurus.export(session, operands.model_for(session, recipe, options, ()), path, topn)

    def substitutes(
        self,
        phrase: PhraseLike,
        word: Any,
        topn: int | None = 10,
        *,
        candidates: Iterable[WordLike] | None = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Table[Scored]:
        """The words that could best replace one word of a phrase. Of `candidates` all are ranked, unknown ones last."""
        from depstore.api import operands
        from depstore.api.workbench import substitutes

        with self._session() as session:
            model = operands.model_for(session, recipe, options, [phrase])
            return substitutes.substitutes(session, model, phrase, word, topn, candidates)

    def compositionality(self, phrase: PhraseLike) -> float:
        """From 0 to 1: high if other words bear a pair out (*stone tower*), low for an idiom (*ivory tower*)."""
        from depstore.api.workbench import idioms

        with self._session() as session:
            return idioms.one(session, phrase)

    def compositionalities(self, phrases: Iterable[PhraseLike]) -> Array:
        """`compositionality` for many phrases; NaN where a word is unknown."""
        from depstore.api.workbench import idioms

        with self._session() as session:
            return idioms.many(session, phrases)

    def thematic_fit(
        self,
        source: FilePath,
        target: FilePath | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        encoding: str = "utf-8",
    ) -> Table[tuple[Any, ...]]:
        """Score a CSV, TSV or xlsx file of stimuli, and return its rows with the new columns on their right.

        `target` gets a copy of the file with those columns added. The file has columns for a subject, a verb and an
        object, or one for a phrase; `columns` names those with other headings, as in `{"object": "noun"}`.
        """
        from depstore.api.workbench.thematic import thematic_fit

        with self._session() as session:
            return thematic_fit(session, source, target, columns or {}, encoding)
