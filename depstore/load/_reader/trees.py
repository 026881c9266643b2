"""Reading a block of CoNLL-U into validated trees, held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import CONTENT_TAGS
from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._reader.blocks import Block
from depstore.load._reader.faults import describe
from depstore.load._reader.interner import intern
from depstore.load._reader.layouts.layout import STANDARD_COLUMNS
from depstore.load._reader.layouts.tagsets import FUNCTION_TAGS
from depstore.load._reader.scanner import (
    DEPREL,
    FEATS,
    FIELDS,
    FORM,
    LEMMA,
    PAST_LIMITS,
    UPOS,
    Fault,
    find_line_ends,
    scan,
)
from depstore.load._reader.texts import Texts

TAGS = (*CONTENT_TAGS, *FUNCTION_TAGS, "SPACE", "_")
"""UD v2's tags, content words first; also v1's CONJ, spaCy's SPACE, and no tag."""
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)} | {"": TAGS.index("_")}
FAULTS_LISTED = 100


class Column(NamedTuple):
    """A text for each word: `texts[numbers[word]]`."""

    numbers: Array
    texts: Texts

    def mapped(self, values: Sequence[int] | Array, dtype: type) -> Array:
        """Spread one value for each distinct text over the words."""
        return np.asarray(values, dtype).take(self.numbers)

    def distinct(self, values: Array) -> Array:
        """The reverse: for each distinct text, the value that its words share."""
        shared = np.empty(len(self.texts), values.dtype)
        shared[self.numbers] = values
        return shared


@dataclass(frozen=True)
class Trees:
    """The sound sentences of a block. Words are numbered through the block."""

    block: Block
    line_ends: Array
    sentences: Array
    heads: Array
    """The number of each word's head, or -1."""
    lines: Array
    tags: Array
    labels: Column
    lemmas: Column
    """Like the labels, one text for each tag that it occurs with, as written."""
    lacks_lemma: Array
    fields: Array
    ranges: Array
    bad_lines: Array
    """A line of each sentence that was skipped."""
    faults: list[InputError]
    """Why the first `FAULTS_LISTED` skipped sentences were skipped."""

    @property
    def skipped(self) -> int:
        return len(self.bad_lines)

    def column(self, field: int, words: Array | slice = slice(None)) -> Column:
        starts, ends = self.fields[field]
        return _column(self.block.data, starts[words], ends[words])

    def xpos(self, words: Array) -> Column:
        """Few words need theirs, so it is not scanned: it is what lies between UPOS and FEATS, or else ""."""
        starts, ends = self.fields[UPOS, 1][words] + 1, self.fields[FEATS, 0][words] - 1
        is_between = "\tUPOS\tXPOS\tFEATS" in "\t".join(self.block.columns)
        return _column(self.block.data, starts, ends if is_between else starts)


def read_trees(block: Block, skip_bad: bool = False) -> Trees:
    data = block.data
    positions = np.array([block.columns.index(name) if name in block.columns else -1 for name in FIELDS])
    fewest = 8 if block.columns == STANDARD_COLUMNS else len(block.columns)
    line_ends = find_line_ends(data)
    spoilt = _byte_faults(data, line_ends)
    while True:  # a second scan drops the sentences in which the first found a bad tag or label
        fields, heads, lines, ranges, sentences, faults = scan(
            data, line_ends, spoilt, positions, fewest, len(block.columns)
        )
        upos = _column(data, *fields[UPOS])
        tags = upos.mapped([_TAG_NUMBERS.get(tag.strip().upper(), -1) for tag in upos.texts], np.int8)
        labels = _column(data, fields[DEPREL, 0], fields[DEPREL, 1], tags)
        unlabelled = [label.split() != [label.strip()] or label.strip() == "_" for label in labels.texts]
        if any(unlabelled):  # spaCy may leave white space without a label
            unlabelled = (np.array(unlabelled) & (labels.distinct(tags) != TAGS.index("SPACE"))).tolist()
        if not any(unlabelled) and tags.min(initial=0) >= 0:
            break
        spoilt[lines[labels.mapped(unlabelled, bool)]] = Fault.DEPREL
        spoilt[lines[tags < 0]] = Fault.UPOS

    if len(faults) and (not skip_bad or faults[-1, 0] in PAST_LIMITS):
        raise describe(block, line_ends, *faults[-1 if skip_bad else 0].tolist())
    if not len(heads) and not len(faults) and len(data) > _limits.GAP_BYTES:
        cause = f"blank lines and comments run on past the limit of {_limits.GAP_BYTES:,} bytes"
        raise InputError(block.source, block.first_line, cause, "Check that the file is CoNLL-U.")
    errors = [describe(block, line_ends, fault, line) for fault, line in faults[:FAULTS_LISTED].tolist()]

    heads = np.where(heads > 0, heads + np.repeat(sentences[:-1].astype(np.int32) - 1, np.diff(sentences)), -1)
    starts, ends = fields[LEMMA]
    lacks_lemma = (ends == starts) | ((ends - starts == 1) & (np.frombuffer(data, np.uint8).take(starts) == ord("_")))
    starts, ends = np.where(lacks_lemma, fields[FORM], fields[LEMMA]) if lacks_lemma.any() else fields[LEMMA]
    lemmas = _column(data, starts, ends, tags)
    return Trees(
        block,
        line_ends,
        sentences,
        heads,
        lines,
        tags,
        labels,
        lemmas,
        lacks_lemma,
        fields,
        ranges,
        faults[:, 1],
        errors,
    )


def _column(data: bytes, starts: Array, ends: Array, kinds: Array | None = None) -> Column:
    numbers, firsts = intern(data, starts, ends, kinds)
    return Column(numbers, Texts(np.frombuffer(data, np.uint8), starts[firsts], ends[firsts]))


def _byte_faults(data: bytes, line_ends: Array) -> Array:
    """For each line, a fault if it is not UTF-8 or holds a NUL, which PostgreSQL's text cannot."""
    faults = np.zeros(len(line_ends), np.uint8)
    if not _is_text(data):
        written = np.frombuffer(data, np.uint8)
        mended = np.frombuffer(data.decode(errors="surrogateescape").encode(errors="replace"), np.uint8)
        starts = np.append(0, line_ends[:-1] + 1)
        faults[np.logical_or.reduceat(written == 0, starts)] = Fault.NUL
        faults[np.logical_or.reduceat(written != mended, starts)] = Fault.ENCODING
    return faults


def _is_text(data: bytes) -> bool:
    """Only the runs of eight bytes that go beyond ASCII need decoding, each with the eight after it."""
    written = np.frombuffer(data, np.uint64, len(data) // 8)  # the rest is padding
    is_odd = written & np.uint64(0x8080808080808080) != 0
    is_odd[1:] |= is_odd[:-1].copy()
    try:
        written.take(np.flatnonzero(is_odd)).tobytes().decode()
    except UnicodeDecodeError:
        return False
    return 0 not in data
