"""Vectors, preferences and composition. Nothing here knows of SQL: counts come through `Counts`."""
