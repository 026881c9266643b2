"""Reading a block of CoNLL-U into validated trees, held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from depstore.arrays import Array, bounds_of
from depstore.errors import InputError
from depstore.ingest import limits
from depstore.ingest.blocks import STANDARD_COLUMNS, Block
from depstore.ingest.faults import describe
from depstore.ingest.interner import intern, texts
from depstore.ingest.scanner import DEPREL, FIELDS, FORM, LEMMA, UPOS, Fault, scan
from depstore.words import CONTENT_TAGS

_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X")
TAGS = (*CONTENT_TAGS, *_FUNCTION_TAGS, "SPACE", "_")
"""UD v2's tags, content words first; also v1's CONJ, spaCy's SPACE, and no tag."""
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)} | {"": TAGS.index("_")}
FAULTS_LISTED = 100
_ENCODING_STEP = 1 << 14


class Column(NamedTuple):
    """A text for each word: `texts[numbers[word]]`."""

    numbers: Array
    texts: list[str]

    def mapped(self, values: Sequence[int], dtype: type) -> Array:
        """Spread one value for each distinct text over the words."""
        return np.array(values, dtype).take(self.numbers)


@dataclass(frozen=True)
class Trees:
    """The sound sentences of a block. Words are numbered through the block."""

    block: Block
    sentences: Array
    heads: Array
    """The number of each word's head, or -1."""
    lines: Array
    tags: Array
    labels: Column
    lemmas: Column
    """One text for each pair of lemma and tag, as written."""
    lacks_lemma: Array
    fields: Array
    ranges: Array
    skipped: int
    faults: list[InputError]
    """Why the first `FAULTS_LISTED` skipped sentences were skipped."""

    def column(self, field: int) -> Column:
        return _column(self.block.data, *self.fields[field])


def read_trees(block: Block, skip_bad: bool = False) -> Trees:
    positions = np.array([block.columns.index(name) if name in block.columns else -1 for name in FIELDS])
    fewest = 8 if block.columns == STANDARD_COLUMNS else len(block.columns)
    byte_faults = _byte_faults(block.data, skip_bad and not block.is_cut)
    if byte_faults and (block.is_cut or not skip_bad):
        raise _errors(block, byte_faults[:1])[0]
    data = block.data.decode(errors="replace").encode() if byte_faults else block.data
    sound_block = block if data is block.data else Block(block.source, data, block.first_line, block.columns)
    fields, heads, lines, ranges, sentences, scanned = scan(data, positions, fewest, len(block.columns))

    upos = _column(data, *fields[UPOS])
    tags = upos.mapped([_TAG_NUMBERS.get(tag.strip().upper(), -1) for tag in upos.texts], np.int8)
    labels = _column(data, *fields[DEPREL])
    unlabelled = labels.mapped([label == "_" or len(label.split()) != 1 for label in labels.texts], bool)

    # Each fault is keyed by the last line of its sentence, so that a sentence is skipped once.
    faults = {last: (line, fault) for fault, line, last in scanned[:FAULTS_LISTED].tolist()}
    last_lines = lines[sentences[1:] - 1]
    sound = np.ones(len(last_lines), bool)
    for fault, bad_lines in (
        (Fault.DEPREL, lines[unlabelled]),
        (Fault.UPOS, lines[tags < 0]),
        *((fault, np.array([line])) for line, fault in byte_faults if _outside(scanned, last_lines, line)),
    ):
        spoilt, first = np.unique(np.searchsorted(last_lines, bad_lines), return_index=True)
        sound[spoilt] = False
        for last, line in zip(last_lines[spoilt].tolist(), bad_lines[first[:FAULTS_LISTED]].tolist(), strict=False):
            faults[last] = min(faults.get(last, (line, fault)), (line, fault))
    errors = _errors(block, sorted(faults.values())[:FAULTS_LISTED])
    if block.is_cut or (block.is_full and not sound.any()):
        raise errors[0] if errors else _endless(block)
    if errors and not skip_bad:
        raise errors[0]

    lengths = np.diff(sentences)
    if not sound.all():
        kept = np.repeat(sound, lengths)
        ranges = ranges[np.append(kept, False)[ranges[:, 0]]]
        ranges[:, :2] -= np.cumsum(~kept, dtype=np.int32)[ranges[:, :1]]
        fields, heads, lines, tags, lengths = fields[:, :, kept], heads[kept], lines[kept], tags[kept], lengths[sound]
        labels, sentences = _column(data, *fields[DEPREL]), bounds_of(lengths)
    heads = np.where(heads > 0, heads + np.repeat(sentences[:-1].astype(np.int32) - 1, lengths), -1)

    starts, ends = fields[LEMMA]
    lacks_lemma = (ends == starts) | ((ends - starts == 1) & (np.frombuffer(data, np.uint8).take(starts) == ord("_")))
    starts, ends = np.where(lacks_lemma, fields[FORM], fields[LEMMA])
    lemmas = _column(data, starts, ends, tags)
    skipped = len(scanned) + int(np.count_nonzero(~sound))
    return Trees(
        sound_block, sentences, heads, lines, tags, labels, lemmas, lacks_lemma, fields, ranges, skipped, errors
    )


def _column(data: bytes, starts: Array, ends: Array, kinds: Array | None = None) -> Column:
    numbers, firsts = intern(data, starts, ends, kinds)
    return Column(numbers, texts(data, starts[firsts], ends[firsts]))


def _byte_faults(data: bytes, find_all: bool) -> list[tuple[int, int]]:
    """The lines that are not UTF-8 or that hold a NUL, which PostgreSQL's text cannot."""
    faults: list[tuple[int, int]] = []
    start = line = counted = 0
    while start < len(data) and (find_all or not faults):
        end = data.find(b"\n", start + _ENCODING_STEP) + 1 or len(data)  # small pieces stay in the CPU's cache
        if _byte_fault(data[start:end]):
            line += data.count(b"\n", counted, start)
            counted = start
            found = enumerate(map(_byte_fault, data[start:end].split(b"\n")), line)
            faults += [(number, fault) for number, fault in found if fault]
        start = end
    return faults


def _byte_fault(text: bytes) -> Fault:
    try:
        text.decode()
    except UnicodeDecodeError:
        return Fault.ENCODING
    return Fault.NUL if 0 in text else Fault.NONE


def _outside(scanned: Array, last_lines: Array, line: int) -> bool:
    """Whether a line belongs to a sentence that the scanner passed, and not to one that it dropped or to none."""
    passed, dropped = np.searchsorted(last_lines, line), np.searchsorted(scanned[:, 2], line)
    return bool(passed < len(last_lines) and (dropped == len(scanned) or last_lines[passed] < scanned[dropped, 2]))


def _errors(block: Block, faults: list[tuple[int, int]]) -> list[InputError]:
    lines = block.data.split(b"\n", faults[-1][0] + 1) if faults else []
    return [describe(block, Fault(fault), line, lines[line]) for line, fault in faults]


def _endless(block: Block) -> InputError:
    cause = f"no sentence ends within the limit of {limits.SENTENCE_BYTES:,} bytes"
    return InputError(block.source, block.first_line, cause, "Check that the file is CoNLL-U.")
