"""From a source to its tallies."""
