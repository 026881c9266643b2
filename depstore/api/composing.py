"""A corpus's methods for vectors: composing, comparing and judging phrases.

Every `**options` are fields of `Recipe`, such as `order="left-to-right"`, that vary the recipe.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from depstore.api.session import CorpusBase

if TYPE_CHECKING:
    from depstore.api.explanations import Change, Shared
    from depstore.api.lookup.lexicon import WordLike
    from depstore.api.lookup.phrases import PhraseLike
    from depstore.api.scoring import Scored
    from depstore.api.vectors import Senses, Vector
    from depstore.arrays import Array
    from depstore.semantics.recipe import Recipe
    from depstore.tables import Table

    Comparable = WordLike | Vector | Senses | PhraseLike
    RecipeLike = str | Recipe | None


class Composing(CorpusBase):
    def vector(self, word: WordLike, *, recipe: RecipeLike = None, **options: Any) -> Vector:
        """A word's direct vector: its top R contexts with their weights, or as a recipe scales them."""
        from depstore.api import operands

        with self._session() as session:
            return operands.direct_vector(session, word, recipe, options)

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
        from depstore.api import operands

        dependency = (relation, other, word) if inverse else (relation, word, other)
        with self._session() as session:
            return operands.indirect_vector(
                session, operands.model_for(session, recipe, options, ()), dependency, inverse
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
        from depstore.api import operands

        with self._session() as session:
            model = operands.model_for(
                session, recipe, options, [phrase, *(start.values() if isinstance(start, Mapping) else ())]
            )
            item = (
                operands.with_starts(session, model, phrase, start) if start else operands.one(session, model, phrase)
            )
            return operands.senses_of(session, model, [item.checked(session)])[0]

    def compositions(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> list[Senses]:
        """`compose` for many phrases, several times as fast as one by one."""
        from depstore.api import operands

        with self._session() as session:
            return operands.compositions(session, phrases, recipe, options)

    def similarity(self, a: Comparable, b: Comparable, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1, for words, senses or phrases; NaN if a vector is empty. Senses bring their own recipe."""
        from depstore.api import operands, scoring

        with self._session() as session:
            return scoring.compare(session, operands.model_for(session, recipe, options, (a, b)), a, b).score

    def similarities(
        self, pairs: Iterable[tuple[Comparable, Comparable]], *, recipe: RecipeLike = None, **options: Any
    ) -> Array:
        """`similarity` for many pairs; NaN where a word is unknown, or two words share no space."""
        from depstore.api import scoring

        with self._session() as session:
            return scoring.similarities(session, pairs, recipe, options)

    def most_similar(
        self, item: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> Table[Scored]:
        """The words nearest to a word, a sense or a phrase's head, best first and without that word itself."""
        from depstore.api import operands, scoring

        with self._session() as session:
            return scoring.most_similar(session, operands.model_for(session, recipe, options, [item]), item, topn)

    def plausibility(self, phrase: PhraseLike, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1: how well the words of a phrase suit each other, whether or not the corpus has it."""
        from depstore.api import operands, scoring

        with self._session() as session:
            model = operands.model_for(session, recipe, options, [phrase])
            return scoring.one_plausibility(model, operands.one(session, model, phrase).checked(session))

    def plausibilities(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> Array:
        """`plausibility` for many phrases; NaN where a word or a relation is unknown."""
        from depstore.api import scoring

        with self._session() as session:
            return scoring.plausibilities(session, phrases, recipe, options)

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
        from depstore.api import operands, scoring

        with self._session() as session:
            model = operands.model_for(session, recipe, options, [phrase])
            return scoring.predict(session, model, phrase, relation, head, topn)

    def explain_sense(self, sense: Vector, topn: int | None = 10) -> Table[Change]:
        """The contexts that a composed sense gained and lost most, and the class members that brought the gains."""
        from depstore.api import explanations

        with self._session() as session:
            return explanations.changes(session, sense, topn)

    def explain_similarity(
        self, a: Comparable, b: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> Table[Shared]:
        """For each two senses that a similarity compares, the shared contexts and their parts of the cosine."""
        from depstore.api import explanations, operands

        with self._session() as session:
            return explanations.shared(session, operands.model_for(session, recipe, options, (a, b)), a, b, topn)
