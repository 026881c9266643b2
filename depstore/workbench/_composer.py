"""One call's corpus and recipe, between what users give and the engine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from depstore._session import Session
from depstore.compose import Model, Recipe
from depstore.compose._engine import Engine, Meaning
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._reader import attempt, checked_item
from depstore.phrases._reading import Reading
from depstore.storage._counts import StoredCounts
from depstore.storage._measured import MeasuredCounts
from depstore.vectors import AS_STORED, NO_WORD, Origin, Senses, Vector
from depstore.workbench._operands import (
    Operand,
    brought_over,
    is_made,
    is_ours,
    is_row,
    is_unit_row,
    reading_brought_over,
    row_as_vector,
)

Options = Mapping[str, Any]
"""A call's `recipe`, which may be None, and the options that vary it."""


def recipe_for(options: Options, items: Iterable[Any] = ()) -> Recipe:
    """The recipe asked for, or else the one that the first sense or vector among the items was made with."""
    changes = dict(options)
    asked = changes.pop("recipe", None)
    if asked is None:
        asked = next(filter(None, map(_made_with, items)), "default")
    return Recipe.named(asked, **changes)


def _made_with(item: Any) -> Recipe | str | None:
    if is_row(item):
        return None if is_unit_row(item) else AS_STORED
    if isinstance(item, Vector) and item.recipe is None and item._entry.id == NO_WORD:
        return AS_STORED
    return item.recipe if isinstance(item, Vector | Senses) else None


class Composer:
    def __init__(self, session: Session, recipe: Recipe) -> None:
        snapshot, state = session.snapshot, session.snapshot.state
        counts = MeasuredCounts(snapshot, recipe.measure) if recipe.measure else StoredCounts(snapshot)
        self.session, self.recipe = session, recipe
        self.model = Model(counts, snapshot.cache, recipe)
        self.engine = Engine(recipe, self.model)
        measure = getattr(recipe.measure, "__name__", "own") if recipe.measure else state.measure
        self.origin = Origin(session.names, state.name, state.generation, measure, self.model.top, recipe)

    @classmethod
    def of(cls, session: Session, options: Options, items: Iterable[Any] = ()) -> "Composer":
        return cls(session, recipe_for(options, items))

    @classmethod
    def for_direct_vectors(cls, session: Session, options: Options) -> "Composer":
        """Unless a recipe is asked for or varied, they have the weights that are stored, or those of a measure."""
        asked = {option for option, value in options.items() if value is not None}
        composer = cls.of(session, {**options, "recipe": AS_STORED} if asked <= {"measure"} else options)
        if not asked:
            composer.origin = composer.origin._replace(recipe=None)
        return composer

    def operand(self, item: Any) -> Operand:
        return checked_item(self.operands([item])[0])

    def operands(self, items: Sequence[Any]) -> list[Operand | DepstoreError]:
        """For an item that cannot be used, the reason."""
        readings = iter(self.session.reader.read_all([item for item in items if not is_made(item)]))
        found = (attempt(self._of_made, item) if is_made(item) else next(readings) for item in items)
        return [Operand.of(each) if isinstance(each, Reading) else each for each in found]

    def composed(self, operands: list[Operand]) -> list[Operand]:
        meanings = self.engine.composed([each.meaning for each in operands])
        return [Operand(each.reading, meaning, each.made_of) for each, meaning in zip(operands, meanings, strict=True)]

    def with_starts(self, reading: Reading, starts: Mapping[int, Vector]) -> Operand:
        """A phrase in which some nodes start from given vectors."""
        weights = {node: self._of_made(vector).meaning.starts.get(0) for node, vector in starts.items()}
        return Operand(
            reading, Meaning(reading.phrase, {node: each for node, each in weights.items() if each is not None})
        )

    def _of_made(self, item: Any) -> Operand:
        if is_row(item):
            item = row_as_vector(self.session, self.origin, item, None)
        if isinstance(item, Senses):
            return self._of_senses(item)
        vector = item if is_ours(self.session, item) else brought_over(self.session, item)
        reading = Reading.of_word(vector._entry)
        if vector.recipe is None and vector._entry.id != NO_WORD:  # it stands for its word, under any recipe
            return Operand.of(reading)
        self._check_scale(vector)
        weights = vector._sparse.reweighted(vector._sparse.weights)  # without what a recipe noted of its phrase
        return Operand(reading, Meaning(reading.phrase, {0: weights}), sorted(vector._made_of))

    def _of_senses(self, senses: Senses) -> Operand:
        if senses.error:
            raise senses.error
        if not is_ours(self.session, senses):
            return self.with_starts(reading_brought_over(self.session, senses._reading), senses._starts)
        is_current = senses._origin.generation == self.origin.generation and senses.recipe == self.recipe
        if is_current and senses._meaning:
            return Operand(senses._reading, senses._meaning)
        return self.with_starts(senses._reading, senses._starts)

    def _check_scale(self, vector: Vector) -> None:
        made, wanted = vector.recipe or Recipe.named(AS_STORED), self.recipe
        is_same_measure = vector.measure in ("", self.origin.measure)
        if not is_same_measure or (made is not wanted and made.scale() != wanted.scale()):
            raise UsageError(
                f"{vector.word} is weighed by {vector.measure or 'hand'} as in the recipe {made.name!r}, unlike this "
                f"call's words ({self.origin.measure}, {wanted.name!r}). Make it again, with the same recipe."
            )
