"""From a phrase to its senses and their comparison, by a recipe. These are the names that a recipe is written with."""

from depstore.compose._model import Model, Rows, Slot
from depstore.compose._recipe import Comparison, Composed, Fit, Match, Recipe, Step
from depstore.compose._sparse import Sparse
from depstore.compose.recipes.default import Default
from depstore.compose.recipes.depfunc import DepFunc
from depstore.compose.recipes.paper import Paper
from depstore.phrases._phrase import Entry

__all__ = [
    "Comparison",
    "Composed",
    "Default",
    "DepFunc",
    "Entry",
    "Fit",
    "Match",
    "Model",
    "Paper",
    "Recipe",
    "Rows",
    "Slot",
    "Sparse",
    "Step",
]
