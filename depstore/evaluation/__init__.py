"""Measuring a corpus and a recipe against people's judgements, and against the corpus itself."""

from depstore.choices import SETS
from depstore.evaluation._encoders import token_vectors
from depstore.evaluation._report import Evaluation, Result, Unscored
from depstore.evaluation._suite import BASELINES, evaluate

__all__ = ["BASELINES", "SETS", "Evaluation", "Result", "Unscored", "evaluate", "token_vectors"]
