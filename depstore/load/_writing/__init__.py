"""Weighing a corpus's counts, and writing them as its next generation."""
