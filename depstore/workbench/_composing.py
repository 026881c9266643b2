"""A corpus's methods for vectors: composing, comparing and judging phrases.

Every `**options` are fields of `Recipe`, such as `order="left-to-right"`, that vary the recipe.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from depstore._session import CorpusBase

if TYPE_CHECKING:
    from depstore._arrays import Array
    from depstore._tables import Table
    from depstore.compose._recipe import Recipe
    from depstore.phrases._lexicon import WordLike
    from depstore.phrases._reading import PhraseLike
    from depstore.vectors import Senses, Vector
    from depstore.workbench._explanations import Change, Shared
    from depstore.workbench._scoring import Scored

    Comparable = WordLike | Vector | Senses | PhraseLike
    RecipeLike = str | Recipe | None


class Composing(CorpusBase):
    def vector(self, word: WordLike, *, recipe: RecipeLike = None, **options: Any) -> Vector:
        """A word's direct vector: its top R contexts with their weights, or as a recipe scales them."""
        from depstore.workbench import _operands

        with self._session() as session:
            return _operands.direct_vector(session, word, recipe, options)

    def indirect_vector(
        self,
        word: WordLike,
        relation: str,
        other: WordLike,
        *,
        inverse: bool = False,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Vector:
        """What `word` expects of `other`, its dependent in a relation; with `inverse`, of `other` as its head."""
        from depstore.workbench import _operands

        dependency = (relation, other, word) if inverse else (relation, word, other)
        with self._session() as session:
            return _operands.indirect_vector(
                session, _operands.model_for(session, recipe, options, ()), dependency, inverse
            )

    def compose(
        self,
        phrase: PhraseLike,
        *,
        recipe: RecipeLike = None,
        start: Mapping[Any, Vector] | None = None,
        **options: Any,
    ) -> Senses:
        """One contextualized vector for each content word of a phrase.

        `start` lets words begin from earlier senses, as for coreference: `{"it": senses["cat"]}`.
        """
        from depstore.workbench import _operands

        with self._session() as session:
            model = _operands.model_for(
                session, recipe, options, [phrase, *(start.values() if isinstance(start, Mapping) else ())]
            )
            item = (
                _operands.with_starts(session, model, phrase, start) if start else _operands.one(session, model, phrase)
            )
            return _operands.senses_of(session, model, [item.checked(session)])[0]

    def compositions(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> list[Senses]:
        """`compose` for many phrases, several times as fast as one by one."""
        from depstore.workbench import _operands

        with self._session() as session:
            return _operands.compositions(session, phrases, recipe, options)

    def similarity(self, a: Comparable, b: Comparable, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1, for words, senses or phrases; NaN if a vector is empty. Senses bring their own recipe."""
        from depstore.workbench import _operands, _scoring

        with self._session() as session:
            return _scoring.compare(session, _operands.model_for(session, recipe, options, (a, b)), a, b).score

    def similarities(
        self, pairs: Iterable[tuple[Comparable, Comparable]], *, recipe: RecipeLike = None, **options: Any
    ) -> Array:
        """`similarity` for many pairs; NaN where a word is unknown, or two words share no space."""
        from depstore.workbench import _scoring

        with self._session() as session:
            return _scoring.similarities(session, pairs, recipe, options)

    def most_similar(
        self, item: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> Table[Scored]:
        """The words nearest to a word, a sense or a phrase's head, best first and without that word itself."""
        from depstore.workbench import _operands, _scoring

        with self._session() as session:
            return _scoring.most_similar(session, _operands.model_for(session, recipe, options, [item]), item, topn)

    def plausibility(self, phrase: PhraseLike, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1: how well the words of a phrase suit each other, whether or not the corpus has it."""
        from depstore.workbench import _operands, _scoring

        with self._session() as session:
            model = _operands.model_for(session, recipe, options, [phrase])
            return _scoring.one_plausibility(model, _operands.one(session, model, phrase).checked(session))

    def plausibilities(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> Array:
        """`plausibility` for many phrases; NaN where a word or a relation is unknown."""
        from depstore.workbench import _scoring

        with self._session() as session:
            return _scoring.plausibilities(session, phrases, recipe, options)

    def predict(
        self,
        phrase: PhraseLike,
        relation: str,
        topn: int | None = 10,
        *,
        head: Any = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Table[Scored]:
        """The likeliest next dependents, in a relation, of an unfinished phrase's head or of the word `head`."""
        from depstore.workbench import _operands, _scoring

        with self._session() as session:
            model = _operands.model_for(session, recipe, options, [phrase])
            return _scoring.predict(session, model, phrase, relation, head, topn)

    def explain_sense(self, sense: Vector, topn: int | None = 10) -> Table[Change]:
        """The contexts that a composed sense gained and lost most, and the class members that brought the gains."""
        from depstore.workbench import _explanations

        with self._session() as session:
            return _explanations.changes(session, sense, topn)

    def explain_similarity(
        self, a: Comparable, b: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> Table[Shared]:
        """For each two senses that a similarity compares, the shared contexts and their parts of the cosine."""
        from depstore.workbench import _explanations, _operands

        with self._session() as session:
            return _explanations.shared(session, _operands.model_for(session, recipe, options, (a, b)), a, b, topn)
