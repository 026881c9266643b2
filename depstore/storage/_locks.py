"""The first keys of depstore's advisory locks."""

MIGRATION_LOCK = 0x64737401
CORPUS_LOCK = 0x64737402
"""With a checksum of its name: one writer at a time changes a corpus."""
GENERATION_LOCK = 0x64737403
"""With its number: a generation that is being written is no leftover."""
SHARING_LOCK = 0x64737404
"""One writer at a time makes shared partitions."""
