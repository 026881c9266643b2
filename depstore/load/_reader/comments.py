"""Reading the lines of a block that are no words: where each sentence starts and ends, and its comments."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, borrowing, kernel
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Trees

_BLANK, _SENT_ID, _TEXT, _COMMENT, _OTHER = range(5)
_SENT_ID_KEY, _TEXT_KEY = np.frombuffer(b"sent_id", np.uint8), np.frombuffer(b"text", np.uint8)
_NEW_DOCUMENT = re.compile(r"newdoc(?:[ _]id)?")
_NO_METADATA = re.compile(r"newpar(?:[ _]\w+)?|global\..*|")
_OF_DOCUMENT = "meta::"
"""How the GUM corpus and others mark the keys of a document."""


class Note(NamedTuple):
    """What the comments between two blank lines say."""

    line: int
    sentence: int
    """The sentence that they belong to, or else the next."""
    document: str | None
    """The id of the document that they open: "" if it has none, and None if they open none."""
    of_document: dict[str, str]
    of_sentence: dict[str, str]


class Comments:
    def __init__(self, trees: Trees) -> None:
        self._data, line_ends = np.frombuffer(trees.block.data, np.uint8), trees.line_ends
        line_starts = np.append(np.int32(0), line_ends + 1)
        is_empty = line_ends == line_starts[:-1]
        is_other = np.ones(len(line_ends), bool)
        is_other[1:-1] = ~(is_empty[:-2] & is_empty[1:-1] & is_empty[2:])  # a long gap would only take memory
        is_other[trees.lines] = False
        self._lines = np.flatnonzero(is_other)
        starts, ends = line_starts[self._lines].astype(np.int64), line_ends[self._lines].astype(np.int64)
        self._kinds, self._starts, self._ends = _classify(self._data, starts, ends)

        # A group is the lines between two blank ones. The block's padding ends the last.
        blanks = self._lines[self._kinds == _BLANK]
        self._groups = np.searchsorted(blanks, self._lines)
        self._sentence_groups = np.searchsorted(blanks, trees.lines[trees.sentences[:-1]])
        group_starts = line_starts[np.append(0, blanks + 1)].astype(np.int64)
        self.sentence_starts = group_starts[self._sentence_groups]
        self.sentence_ends = group_starts[self._sentence_groups + 1]

    def sentence_ids(self) -> Texts:
        """Each sentence's `sent_id`, or ""."""
        rows = np.flatnonzero(self._kinds == _SENT_ID)
        starts, ends = np.zeros((2, len(self._lines) + 1), np.int64)
        starts[self._groups[rows]], ends[self._groups[rows]] = self._starts[rows], self._ends[rows]
        return Texts(self._data, starts[self._sentence_groups], ends[self._sentence_groups])

    def notes(self) -> list[Note]:
        """A key belongs to a document if it stands with `newdoc`, and before the first sentence's id and text."""
        rows = np.flatnonzero(self._kinds == _COMMENT)
        groups = self._groups[rows]
        sentences = np.searchsorted(self._sentence_groups, groups)
        has_words = np.append(self._sentence_groups, -1)[sentences] == groups
        last_id = np.maximum.accumulate(np.where(np.isin(self._kinds, (_SENT_ID, _TEXT)), self._groups, -1))
        is_early = last_id[rows] != groups
        data, read_key = self._data.data, lru_cache(1 << 8)(_read_key)
        notes: dict[int, Note] = {}
        columns = (self._lines[rows], groups, sentences, has_words, is_early, self._starts[rows], self._ends[rows])
        for line, group, sentence, is_sentence, early, start, end in zip(*map(np.ndarray.tolist, columns), strict=True):
            text = str(data[start:end], "utf-8", "replace").replace("\0", "")  # a skipped sentence may hold anything
            written, equals, value = text.partition("=")
            (key, opens_document, is_metadata), value = read_key(written), value.strip()
            note = notes.get(group)
            if note is None:
                note = notes[group] = Note(line, sentence, value if opens_document else None, {}, {})
            elif opens_document:
                notes[group] = note._replace(document=value)
            if equals and is_metadata:
                if early or key.startswith(_OF_DOCUMENT):
                    note.of_document[key] = value
                if is_sentence:
                    note.of_sentence[key] = value
        return [note for note in notes.values() if note.document is not None or note.of_sentence]


def _read_key(written: str) -> tuple[str, bool, bool]:
    """The key, whether it opens a document, and whether it is one of metadata."""
    key = written.strip()
    opens_document = _NEW_DOCUMENT.fullmatch(key) is not None
    return key, opens_document, not (opens_document or _NO_METADATA.fullmatch(key))


@borrowing
def _after_spaces(data: Array, position: int, end: int) -> int:
    while position < end and (data[position] == 32 or 9 <= data[position] <= 13):
        position += 1
    return position


@borrowing
def _value_of(data: Array, key: Array, start: int, end: int) -> int:
    """Where the value starts, if the comment reads `key = value`; else -1."""
    if end - start <= len(key):
        return -1
    for offset in range(len(key)):
        if data[start + offset] != key[offset]:
            return -1
    position = _after_spaces(data, start + len(key), end)
    return _after_spaces(data, position + 1, end) if data[position] == ord("=") else -1


@kernel
def _classify(data: Array, line_starts: Array, line_ends: Array) -> tuple[Array, Array, Array]:
    """Each line's kind, and the bounds of its comment, or for a `sent_id` of its value."""
    kinds = np.full(len(line_starts), _OTHER, np.int8)
    starts, ends = np.zeros(len(kinds), np.int64), np.zeros(len(kinds), np.int64)
    for row in range(len(kinds)):
        start, end = line_starts[row], line_ends[row]
        if data[start] == 0xEF and data[start + 1] == 0xBB and data[start + 2] == 0xBF:
            start += 3
        start = _after_spaces(data, start, end)
        if start == end:
            kinds[row] = _BLANK
        elif data[start] == ord("#"):
            start = _after_spaces(data, start + 1, end)
            while end > start and _after_spaces(data, end - 1, end) == end:
                end -= 1
            value = _value_of(data, _SENT_ID_KEY, start, end)
            if value >= 0:
                kinds[row], start = _SENT_ID, value
            else:
                kinds[row] = _TEXT if _value_of(data, _TEXT_KEY, start, end) >= 0 else _COMMENT
            starts[row], ends[row] = start, end
    return kinds, starts, ends
