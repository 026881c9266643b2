"""Taking counts and vectors out of a corpus."""
