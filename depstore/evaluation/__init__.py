"""Measuring a corpus and a recipe against people's judgements, and against the corpus itself.

Importing this package loads no numerical library.
"""

from depstore.choices import SETS
from depstore.evaluation._suite import BASELINES, Result, evaluate

__all__ = ["BASELINES", "SETS", "Result", "evaluate"]
