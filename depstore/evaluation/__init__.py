"""Measuring a corpus and a recipe against people's judgements, and against the corpus itself."""

from depstore.choices import SETS
from depstore.evaluation._encoders import token_vectors
from depstore.evaluation._language_model import log_probabilities
from depstore.evaluation._report import Evaluation, Result, Unscored
from depstore.evaluation._suite import BASELINES, evaluate

__all__ = ["BASELINES", "SETS", "Evaluation", "Result", "Unscored", "evaluate", "log_probabilities", "token_vectors"]
