"""Following a source's documents from block to block."""

import numpy as np

from depstore._arrays import Array
from depstore.load._counting.originals import Origin
from depstore.load._reader.comments import Note


class Documents:
    """A sentence has its document's metadata, and its own on top. A document without an id gets its number."""

    def __init__(self, source: int = 0) -> None:
        self._current = Origin(source, None, {})
        self._opened = 0

    def origins(self, notes: list[Note], start: int, end: int) -> tuple[list[Origin], Array]:
        """The origins of the source's next sentences, which have those numbers in their block, and each one's."""
        changes = {start: self._current}
        for note in notes:
            if note.document is not None:
                self._opened += 1
                self._current = Origin(self._current.source, note.document or str(self._opened), note.of_document)
            source, document, metadata = self._current
            changes[note.sentence] = Origin(source, document, metadata | note.of_sentence)
            changes[note.sentence + 1] = self._current

        origins: list[Origin] = []
        starts = []
        for sentence, origin in changes.items():
            if sentence < end and (not origins or origin != origins[-1]):
                origins.append(origin)
                starts.append(sentence)
        return origins, np.repeat(np.arange(len(origins)), np.diff([*starts, end]))
