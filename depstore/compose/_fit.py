"""How well a word suits a recipe's preference."""

from depstore.compose._model import Model
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse


def fit(recipe: Recipe, model: Model, word: int, preference: Sparse) -> float:
    """How many times better the word matches a preference than a word as general would by chance."""
    direct = model.direct(word)
    found = direct.vector.cosine(preference)
    chance: float = recipe.fit.chance * (direct.generality / (direct.vector.norm or 1)) ** 1.5
    return ((found if found > 0 else 0) + recipe.fit.floor) / (chance + recipe.fit.floor)
