"""The largest input that the reader takes. Each limit is far above what real corpora hold."""

LINE_BYTES = 1 << 20
WORD_BYTES = 1 << 16
SENTENCE_WORDS = 100_000
SENTENCE_LINES = 400_000
SENTENCE_BYTES = 1 << 24
GAP_BYTES = 1 << 20
"""Of nothing but blank lines and comments."""
