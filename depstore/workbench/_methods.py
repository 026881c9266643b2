"""A corpus's methods for a linguist's daily questions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from depstore._checks import checked_count
from depstore._session import CorpusBase
from depstore._tables import Table
from depstore._words import Word
from depstore.errors import UsageError
from depstore.workbench import _examples, _sketches

if TYPE_CHECKING:
    from depstore._arrays import Array
    from depstore._tables.files import FilePath
    from depstore.phrases._lexicon import WordLike
    from depstore.phrases._reading import PhraseLike
    from depstore.workbench._composing import RecipeLike
    from depstore.workbench._scoring import Scored
    from depstore.workbench._thesaurus import Neighbour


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
    ) -> Table[_sketches.Collocate]:
        """A word's `topn` best collocates in each relation and direction, the commonest relations first.

        "down" means that the collocate is the dependent. `measure` is "log_dice", "llr" or "count".
        """
        with self._session() as session:
            return _sketches.sketch(session, word, _sketches.Selection(topn, measure, relations, min_count))

    def diff(
        self,
        a: WordLike,
        b: WordLike | None = None,
        topn: int | None = 10,
        *,
        other: Workbench | None = None,
        relations: Iterable[str] | None = None,
        min_count: int = 1,
    ) -> _sketches.Contrasts:
        """The collocates that two words share, and those that set them apart. `b` is looked up in `other`, if given.

        Each relation lists the best of both words by logDice, from those that prefer `a` to those that prefer `b`.
        """
        if b is None and other is None:
            raise UsageError("A difference needs a second word, or another corpus to find the same word in.")
        if other is not None and not isinstance(other, Workbench):
            raise UsageError(f"other is a corpus, such as store['news'], not {other!r:.80}.")
        selection = _sketches.Selection(topn, "log_dice", relations, min_count)
        with self._session() as ours, nullcontext(ours) if other is None else other._session() as theirs:
            return _sketches.diff((ours, theirs), a, a if b is None else b, selection)

    def examples(self, phrase: PhraseLike, topn: int | None = 10) -> Table[_examples.Example]:
        """Real sentences for each dependency of a phrase, with its two words marked. A corpus keeps up to three."""
        with self._session() as session:
            return _examples.examples(session, phrase, topn)

    def completions(self, prefix: str, topn: int | None = 10) -> Table[Completion]:
        """The commonest words whose lemma begins so, in any letter case."""
        with self._session() as session:
            entries = session.lexicon.beginning(prefix, checked_count(topn))
        return Table((Completion(entry.word, entry.tokens) for entry in entries), Completion._fields)

    def thesaurus(
        self, word: WordLike, topn: int | None = 10, *, contexts: int = 3, recipe: RecipeLike = None, **options: Any
    ) -> Table[Neighbour]:
        """A word's nearest words, each with the shared contexts that add most to its score."""
        from depstore.workbench import _operands, _thesaurus

        with self._session() as session:
            return _thesaurus.thesaurus(
                session, _operands.model_for(session, recipe, options, ()), word, topn, contexts
            )

    def export_thesaurus(
        self, path: FilePath, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> int:
        """Write the nearest words of every word that can be a neighbour itself, and return how many words that is.

        The path's extension gives the format: CSV, TSV, JSON, xlsx or Parquet.
        """
        from depstore.workbench import _operands, _thesaurus

        with self._session() as session:
            return _thesaurus.export(session, _operands.model_for(session, recipe, options, ()), path, topn)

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
        from depstore.workbench import _operands, _substitutes

        with self._session() as session:
            model = _operands.model_for(session, recipe, options, [phrase])
            return _substitutes.substitutes(session, model, phrase, word, topn, candidates)

    def compositionality(self, phrase: PhraseLike) -> float:
        """From 0 to 1: high if other words bear a pair out (*stone tower*), low for an idiom (*ivory tower*)."""
        from depstore.workbench import _idioms

        with self._session() as session:
            return _idioms.one(session, phrase)

    def compositionalities(self, phrases: Iterable[PhraseLike]) -> Array:
        """`compositionality` for many phrases; NaN where a word is unknown."""
        from depstore.workbench import _idioms

        with self._session() as session:
            return _idioms.many(session, phrases)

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
        from depstore.workbench._thematic import thematic_fit

        with self._session() as session:
            return thematic_fit(session, source, target, columns or {}, encoding)
