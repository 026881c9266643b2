"""Recognising content that was loaded before."""

import xxhash


class Digest:
    """A checksum of a text that depends neither on how the text is cut into pieces nor on white space at its end."""

    def __init__(self) -> None:
        self._running = xxhash.xxh3_128()
        self._settled = self._running.copy()

    def update(self, piece: bytes, padding: int = 0) -> None:
        """Add a piece, less the `padding` of white space at its end."""
        start = max(0, len(piece) - 64) if piece[-64:].strip() else 0  # stripping it all would copy it all
        end = start + len(piece[start:].rstrip())
        if end:
            self._running.update(memoryview(piece)[:end])
            self._settled = self._running.copy()
        self._running.update(piece[end : len(piece) - padding])

    def __str__(self) -> str:
        return self._settled.hexdigest()
