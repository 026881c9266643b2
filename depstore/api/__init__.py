"""The public objects: a store, its corpora, and their results."""
