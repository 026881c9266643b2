"""The words that go with a word in any relation."""

from collections.abc import Sequence

from depstore.compose._model import Model
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse


def surroundings(recipe: Recipe, model: Model, words_and_spaces: Sequence[tuple[int, int]]) -> list[Sparse]:
    """For each word, the sum of its associates in a space: what it expects of a neighbour, whatever their relation."""

    def add_up(missing: list[tuple[int, int]]) -> list[Sparse]:
        groups = [model.associates(word, space, recipe.fit.associates) for word, space in missing]
        return model.sums(groups, recipe.fit.surroundings_size)

    return model.all_remembered("surroundings", words_and_spaces, add_up)
