"""The largest input that the reader takes. Each limit is far above what real corpora hold."""

LINE_BYTES = 1 << 20
WORD_BYTES = 1 << 16
SENTENCE_WORDS = 100_000
SENTENCE_LINES = 400_000
SENTENCE_BYTES = 1 << 24
GAP_BYTES = 1 << 20
"""Of nothing but blank lines and comments."""
ARCHIVE_FILES = 200_000
ARCHIVE_RATIO, ARCHIVE_BYTES = 200, 1 << 28
"""An archive may unpack to so many times its size, or to so many bytes."""
DOCBIN_BYTES = 1 << 29
"""Once unpacked. It is some four million tokens."""
