"""From a phrase to its senses and their comparison, by a recipe. These are the names that a recipe is written with."""

from depstore._arrays import Array
from depstore.compose._cosines import cosines
from depstore.compose._model import Model, Rows, Slot
from depstore.compose._recipe import Comparison, Composed, Match, Recipe, Step
from depstore.compose._sparse import EMPTY, Sparse, summed, weighted_sum
from depstore.compose.recipes.default import Default
from depstore.compose.recipes.depfunc import DepFunc
from depstore.compose.recipes.lexfunc import LexFunc, Training
from depstore.compose.recipes.paper import Paper
from depstore.phrases._phrase import Entry

__all__ = [
    "EMPTY",
    "Array",
    "Comparison",
    "Composed",
    "Default",
    "DepFunc",
    "Entry",
    "LexFunc",
    "Match",
    "Model",
    "Paper",
    "Recipe",
    "Rows",
    "Slot",
    "Sparse",
    "Step",
    "Training",
    "cosines",
    "summed",
    "weighted_sum",
]
