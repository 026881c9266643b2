"""What the forms of a block's words give: each sentence's text, its checksums, and each dependency's wording."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import MIX, Array, Ragged, inlined, kernel
from depstore.load._reader.interner import digest, octets
from depstore.load._reader.scanner import FORM, MISC
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Trees

LENGTH_BITS = 0xFF
"""The bits of a fingerprint that hold the sentence's number of words, or 255 if it has more."""
_NO_SPACE = np.frombuffer(b"SpaceAfter=No", np.uint8)
_MOST_HYPHENS = 3


class Spelling(NamedTuple):
    texts: Ragged
    """Each sentence, with a tab between its tokens and a newline after it."""
    keys: Array
    """Lower keys make better examples. A key depends on the text alone, so no choice depends on the order of loads."""


def spell(trees: Trees) -> Spelling:
    data = np.frombuffer(trees.block.data, np.uint8)
    form, misc = (tuple(trees.fields[field]) for field in (FORM, MISC))
    letters = int((form[1] - form[0]).sum() + (trees.ranges[:, 3] - trees.ranges[:, 2]).sum())
    texts, plain = np.empty((2, letters + 2 * len(trees.heads) + 8), np.uint8)
    bounds = np.zeros(len(trees.sentences), np.int64)
    digests = _spell(
        data, form, misc, np.ascontiguousarray(trees.ranges), trees.sentences, texts, bounds, plain, octets(plain)
    )
    words = np.diff(trees.sentences)
    awkwardness = np.minimum(np.maximum(8 - words, (words - 16) // 10).clip(0), 6)  # 8 to 25 words read best
    return Spelling(Ragged(bounds, texts[: bounds[-1]]), awkwardness << 60 | digests)


def form_digests(trees: Trees) -> Array:
    """A checksum of each word's form, which ignores whether an ASCII form starts with a capital."""
    data = trees.block.data
    return _form_digests(np.frombuffer(data, np.uint8), octets(data), *trees.fields[FORM])


def fingerprints(trees: Trees, forms: Array) -> Array:
    """A checksum of each sentence's forms, lemmas, heads and labels, by which it is known in another file."""
    lemmas, labels = trees.lemmas, trees.labels
    return _fingerprints(
        trees.sentences, trees.heads, forms, lemmas.numbers, _of(lemmas.texts), labels.numbers, _of(labels.texts)
    )


def surfaces(trees: Trees, forms: Array, heads: Array, dependents: Array) -> Array:
    """For each dependency, 28 bits of a checksum of its words and all between them, and 4 that say where these end.

    The stretch takes in hyphenated parts, as in *state-owned bank*: 2 bits count those before it, and 2 those after.
    """
    starts, ends = trees.fields[FORM]
    is_hyphen = (np.frombuffer(trees.block.data, np.uint8).take(starts) == ord("-")) & (ends - starts == 1)
    is_hyphen[trees.sentences[:-1]] = is_hyphen[trees.sentences[1:] - 1] = False
    return _surfaces(forms, is_hyphen, np.ascontiguousarray(heads), np.ascontiguousarray(dependents))


def _of(texts: Texts) -> Array:
    return _digests(octets(texts.data), np.ascontiguousarray(texts.starts), np.ascontiguousarray(texts.ends))


@kernel
def _digests(words: Array, starts: Array, ends: Array) -> Array:
    values = np.empty(len(starts), np.uint64)
    for row in range(len(values)):
        values[row] = digest(words, starts[row], ends[row], 0)
    return values


@kernel
def _form_digests(data: Array, words: Array, starts: Array, ends: Array) -> Array:
    values = np.zeros(len(starts), np.uint64)
    for word in range(len(values)):
        start, end = starts[word], ends[word]
        if end > start:
            value = digest(words, start + 1, end, data[np.uint64(start)] | 32)
            values[word] = value ^ value >> np.uint64(32)
    return values


@kernel
def _fingerprints(
    sentences: Array, heads: Array, forms: Array, lemmas: Array, of_lemma: Array, labels: Array, of_label: Array
) -> Array:
    values = np.empty(len(sentences) - 1, np.int64)
    for sentence in range(len(values)):
        start, end, value = sentences[sentence], sentences[sentence + 1], np.uint64(0)
        for word in range(start, end):
            head = np.uint64(max(heads[word] - start, -1) + 1)
            value ^= forms[word] + (of_lemma[np.uint64(lemmas[word])] ^ head) * MIX + of_label[np.uint64(labels[word])]
            value = (value ^ value >> np.uint64(29)) * MIX
        values[sentence] = np.int64(value) & ~LENGTH_BITS | min(end - start, LENGTH_BITS)
    return values


@kernel
def _surfaces(forms: Array, is_hyphen: Array, heads: Array, dependents: Array) -> Array:
    # A polynomial checksum of every beginning of the block gives that of any stretch at once.
    sums, powers = np.zeros(len(forms) + 1, np.uint64), np.ones(len(forms) + 1, np.uint64)
    for word in range(len(forms)):
        sums[word + 1], powers[word + 1] = sums[word] * MIX + forms[word], powers[word] * MIX
    values = np.empty(len(heads), np.uint32)
    for edge in range(len(heads)):
        first, last = min(heads[edge], dependents[edge]), max(heads[edge], dependents[edge])
        before = after = 0
        while before < _MOST_HYPHENS and first > 0 and is_hyphen[first - 1]:
            first, before = first - 2, before + 1
        while after < _MOST_HYPHENS and last + 1 < len(forms) and is_hyphen[last + 1]:
            last, after = last + 2, after + 1
        checksum = (sums[last + 1] - sums[first] * powers[last + 1 - first]) * MIX
        values[edge] = np.int64(checksum >> np.uint64(36)) << 4 | before << 2 | after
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
def _spell(
    data: Array,
    form: tuple[Array, ...],
    misc: tuple[Array, ...],
    ranges: Array,
    sentences: Array,
    texts: Array,
    bounds: Array,
    plain: Array,
    plain_words: Array,
) -> Array:
    """Join the forms as they were written: a multiword range at its first word, and no space where MISC says so.

    Fills `texts` and `bounds`, and returns a checksum of each sentence without its tabs, for which `plain` is room.
    """
    digests = np.empty(len(sentences) - 1, np.int64)
    (starts, ends), (misc_starts, misc_ends), size, next_range = form, misc, 0, 0
    for sentence in range(len(digests)):
        word, stop, length = sentences[sentence], sentences[sentence + 1], 0
        while word < stop:
            last, start, end, misc_start, misc_end = word, starts[word], ends[word], misc_starts[word], misc_ends[word]
            while next_range < len(ranges) and ranges[next_range, 0] <= word:
                row = ranges[next_range]
                if row[0] == word and row[1] < stop:
                    last, start, end, misc_start, misc_end = row[1], row[2], row[3], row[4], row[5]
                next_range += 1
            for position in range(np.uint64(start), np.uint64(end)):
                texts[np.uint64(size)] = plain[np.uint64(length)] = data[position]
                size, length = size + 1, length + 1
            if last + 1 < stop and not _has_no_space(data, misc_start, misc_end):
                texts[np.uint64(size)] = plain[np.uint64(length)] = ord(" ")
                size, length = size + 1, length + 1
            while word <= last:
                texts[np.uint64(size)] = ord("\t")
                size, word = size + 1, word + 1
        texts[size - 1], bounds[sentence + 1] = ord("\n"), size
        digests[sentence] = digest(plain_words, 0, length, 0) >> np.uint64(4)
    return digests
