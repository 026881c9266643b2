"""Fitting low-rank factors to a corpus. "Factors" in docs/method.md has the formulas."""
