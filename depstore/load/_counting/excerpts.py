"""The text of sentences, as examples of their dependencies."""

import numpy as np

from depstore._arrays import Array, Ragged, inlined, kernel
from depstore.load._reader.interner import digest, octets
from depstore.load._reader.scanner import FORM, MISC
from depstore.load._reader.trees import Trees

NO_EXAMPLE = np.iinfo(np.int64).max
_LONGEST = 0xFFFF
"""Characters. Places in a sentence are stored in 16 bits, so longer sentences give no example."""
_NO_SPACE = np.frombuffer(b"SpaceAfter=No", np.uint8)


def excerpt(trees: Trees) -> tuple[Ragged, Array, Array]:
    """Each sentence's text and key, and each word's start and end in its text, as 16 bits each.

    Lower keys make better examples. A key depends on the text alone, so the choice never depends on load order.
    """
    data = np.frombuffer(trees.block.data, np.uint8)
    form, misc = (np.ascontiguousarray(trees.fields[field]) for field in (FORM, MISC))
    text, bounds, places = _spell(data, form, misc, np.ascontiguousarray(trees.ranges), trees.sentences)
    words = np.diff(trees.sentences)
    awkwardness = np.minimum(np.maximum(8 - words, (words - 16) // 10).clip(0), 6)  # 8 to 25 words read best
    keys = awkwardness << 60 | _digests(octets(text.tobytes() + bytes(8)), bounds)
    keys[(places[trees.sentences[1:] - 1] & _LONGEST) == _LONGEST] = NO_EXAMPLE
    return Ragged(bounds, text), keys, places


@kernel
def _digests(words: Array, bounds: Array) -> Array:
    values = np.empty(len(bounds) - 1, np.int64)
    for row in range(len(values)):
        values[row] = digest(words, bounds[row], bounds[row + 1], 0) >> np.uint64(4)
    return values


@inlined
def _has_no_space(data: Array, start: int, end: int) -> bool:
    for position in range(start, end - len(_NO_SPACE) + 1):
        offset = 0
        while offset < len(_NO_SPACE) and data[position + offset] == _NO_SPACE[offset]:
            offset += 1
        if offset == len(_NO_SPACE) and (position == start or data[position - 1] == ord("|")):
            return True
    return False


@kernel
def _spell(data: Array, form: Array, misc: Array, ranges: Array, sentences: Array) -> tuple[Array, Array, Array]:
    """Join the forms as they were written: a multiword range once, and no space where MISC says so."""
    text = np.empty(len(data), np.uint8)
    bounds = np.zeros(len(sentences), np.int64)
    places = np.empty(form.shape[1], np.int64)
    size = next_range = 0
    for sentence in range(len(sentences) - 1):
        word, stop, characters = sentences[sentence], sentences[sentence + 1], 0
        while word < stop:
            last, start, end, misc_start, misc_end = word, form[0, word], form[1, word], misc[0, word], misc[1, word]
            while next_range < len(ranges) and ranges[next_range, 0] <= word:
                row = ranges[next_range]
                if row[0] == word and row[1] < stop:
                    last, start, end, misc_start, misc_end = row[1], row[2], row[3], row[4], row[5]
                next_range += 1
            before = characters
            for position in range(np.uint64(start), np.uint64(end)):
                text[np.uint64(size)] = data[position]
                size += 1
                characters += (data[position] & 0xC0) != 0x80
            while word <= last:
                places[word] = min(before, _LONGEST) << 16 | min(characters, _LONGEST)
                word += 1
            if word < stop and not _has_no_space(data, misc_start, misc_end):
                text[size] = ord(" ")
                size += 1
                characters += 1
        bounds[sentence + 1] = size
    return text[:size], bounds, places
