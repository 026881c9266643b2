"""Measuring a corpus and a recipe against people's judgements, and against the corpus itself.

Importing this package loads no numerical library.
"""

from depstore.evaluation._suite import BASELINES, SETS, Result, evaluate

__all__ = ["BASELINES", "SETS", "Result", "evaluate"]
