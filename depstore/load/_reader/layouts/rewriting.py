"""Rewriting a stream in another layout as blocks of CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._reader.interner import intern
from depstore.load._reader.layouts import splitting
from depstore.load._reader.layouts.layout import DOCUMENT, SENTENCE, STANDARD_COLUMNS, Layout
from depstore.load._reader.layouts.splitting import AFTER_BREAK, END, IS_GLUED, KIND, LINE, START, WIDTH, split
from depstore.load._reader.layouts.structure import Structure, comments_for, new_document
from depstore.load._reader.layouts.tagsets import translated
from depstore.load._reader.layouts.writing import (
    DEPREL,
    FEATS,
    HEAD,
    ID,
    LEMMA,
    NO_NUMBER,
    PLAIN,
    QUOTED,
    UPOS,
    XML,
    XPOS,
    Rows,
    read_numbers,
    write,
)

_DOCUMENT, _SENTENCE, _METADATA = range(len(STANDARD_COLUMNS), len(STANDARD_COLUMNS) + 3)
_DEPCC_DOCUMENT = re.compile(rb"(?m)^# newdoc\turl = ([^\t\n]*)\t")
_TURKU_FEATURE = re.compile(r"(CASE|VOICE)_")
_CHECK = "Check that the file holds parsed text, and that each quotation mark that opens a cell is closed."


def rewritten(name: str, stream: BinaryIO, layout: Layout, size: int) -> Iterator[tuple[bytes, Array]]:
    """Runs of whole sentences, each with the source's line for each of its own."""
    for _ in range(layout.header_lines):
        stream.readline(_limits.LINE_BYTES)
    wanted = [layout.positions.get(field, -1) for field in (*STANDARD_COLUMNS, DOCUMENT, SENTENCE)]
    rewriter, line = _Rewriter(layout), layout.header_lines + 1
    pending, has_ended, is_whole = b"", False, True
    while pending or not has_ended:
        if is_whole and not has_ended:
            more = stream.read(max(size, len(pending))) + stream.readline(2 * _limits.LINE_BYTES)
            has_ended = not more
            pending += more.replace(b"\r\n", b"\n") if b"\r" in more else more
        data = pending + (b"\n" + bytes(8))  # the interner reads eight bytes from any cell
        records, cells, is_whole = split(
            np.frombuffer(data, np.uint8)[:-8], layout, [*wanted, *layout.metadata.values()]
        )
        records[:, LINE] += line
        if len(long := records[records[:, KIND] == splitting.LONG_LINE, LINE]):
            raise InputError(
                name, int(long[0]), f"the line is longer than the limit of {_limits.LINE_BYTES:,} bytes", _CHECK
            )

        rows = np.flatnonzero(records[:, KIND] <= splitting.BAD_ROW)
        is_first = _first_rows(data, records.take(rows, 0), cells, layout)
        is_all = has_ended and is_whole  # or else the last sentence may go on, and its last row be cut within quotes
        count = len(rows) if is_all else int(np.flatnonzero(is_first[:-1]).max(initial=0))
        if count:
            yield rewriter.rewrite(data, records[: rows[count - 1] + 1], cells[:count], is_first[:count], rows)
            line, start, end = records[rows[count - 1], [LINE, START, END]].tolist()
            pending, line = pending[end + 1 :], line + data.count(b"\n", start, end + 1)
        elif not is_whole or len(pending) > _limits.SENTENCE_BYTES:
            limit = f"{_limits.SENTENCE_LINES:,} lines or {_limits.SENTENCE_BYTES:,} bytes"
            raise InputError(name, line, f"no sentence ends within the limit of {limit}", _CHECK)
        if is_all:
            return


def _first_rows(data: bytes, records: Array, cells: Array, layout: Layout) -> Array:
    """Which rows start a sentence: after a break, or in a table or a vertical file where the numbers start anew."""
    is_first = (records[:, AFTER_BREAK] > 0) & (SENTENCE not in layout.positions)
    is_first[:1] = True
    if layout.header_lines or layout.is_vertical:
        ids, leading = read_numbers(np.frombuffer(data, np.uint8), cells[:, ID])
        is_after_range = (ids[:-1] == NO_NUMBER) & (leading[:-1] == leading[1:])
        is_first[1:] |= (leading[1:] == layout.first_id) & (ids[1:] == leading[1:]) & ~is_after_range
        is_first[1:] |= (leading[1:] == layout.first_id) & (leading[:-1] != leading[1:])
    sound = np.flatnonzero(records[:, KIND] == splitting.ROW)
    for field, name in ((_DOCUMENT, DOCUMENT), (_SENTENCE, SENTENCE)):
        if name in layout.positions:
            keys = intern(data, cells[sound, field, 0], cells[sound, field, 1])[0]
            is_first[sound[1:][keys[1:] != keys[:-1]]] = True
    return is_first


class _Rewriter:
    """Remembers what one run of sentences leaves to the next."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._structure = layout, Structure()
        self._last_id = NO_NUMBER
        self._document = ""
        self._pieces: list[bytes] = []

    def rewrite(self, data: bytes, records: Array, cells: Array, is_first: Array, rows: Array) -> tuple[bytes, Array]:
        """`rows` are the places of the rows among the records."""
        layout, rows = self._layout, rows[: len(cells)]
        self._pieces = [data]
        if layout.tags_from == "XPOS" or (layout.tagset and "XPOS" not in layout.positions):
            cells[:, UPOS] = cells[:, XPOS] = cells[:, STANDARD_COLUMNS.index(layout.tags_from)]
        if tagset := layout.tagset:
            self._translate(cells[:, UPOS], lambda tag: translated(tag, tagset))
        if layout.tagset == "Turku":  # its features mark names, and are written like CASE_Ine
            numbers, features = self._distinct(cells[:, FEATS])
            is_name = np.array(["SUBCAT_Prop" in text for text in features])[numbers]
            cells[is_name, UPOS] = self._add([b"PROPN"])
            self._translate(cells[:, FEATS], lambda text: _TURKU_FEATURE.sub(lambda key: f"{key[1].title()}=", text))
        if layout.has_lempos:
            starts, ends = cells[:, LEMMA].T
            ends[(ends - starts > 2) & (np.frombuffer(data, np.uint8)[ends - 2] == ord("-"))] -= 2

        own = records.take(rows, 0)
        ids, heads = self._numbers(data, cells, is_first)
        comments = self._comments(data, records, rows, cells, np.flatnonzero(is_first))
        escapes = XML if layout.is_vertical else QUOTED if layout.header_lines else PLAIN
        return write(
            Rows(
                np.frombuffer(b"".join(self._pieces), np.uint8),
                cells,
                ids,
                heads,
                np.where(own[:, KIND] == splitting.BAD_ROW, own[:, WIDTH], 0),
                own[:, IS_GLUED] > 0,
                np.append(is_first[1:], True),
                own[:, LINE],
                comments,
            ),
            escapes,
        )

    def _add(self, texts: list[bytes]) -> Array:
        """Put texts after the data, and return the start and end of each."""
        bounds = sum(map(len, self._pieces)) + bounds_of(list(map(len, texts)))
        self._pieces.append(b"".join(texts))
        return np.stack([bounds[:-1], bounds[1:]], 1)

    def _distinct(self, cells: Array) -> tuple[Array, list[str]]:
        data = self._pieces[0]
        numbers, firsts = intern(data, cells[:, 0], cells[:, 1])
        texts = [_decoded(data[start:end]) for start, end in zip(*cells[firsts].T.tolist(), strict=True)]
        return numbers, list(map(_unquoted, texts)) if self._layout.header_lines else texts

    def _translate(self, cells: Array, translate: Callable[[str], str]) -> None:
        numbers, texts = self._distinct(cells)
        cells[:] = self._add([_encoded(translate(text)) for text in texts]).take(numbers, 0)

    def _numbers(self, data: bytes, cells: Array, is_first: Array) -> tuple[Array, Array]:
        """IDs and HEADs as CoNLL-U has them. A file may count from 0, or go on counting from sentence to sentence."""
        written, firsts = np.frombuffer(data, np.uint8), np.flatnonzero(is_first)
        sentences, first_id = np.cumsum(is_first) - 1, self._layout.first_id
        ids, leading = read_numbers(written, cells[:, ID])
        heads = read_numbers(written, cells[:, HEAD])[0]
        if "ID" not in self._layout.positions:
            ids = leading = np.arange(1, len(cells) + 1) - firsts[sentences]
        before = np.append(self._last_id, ids[firsts[1:] - 1])
        shifts = 1 - np.where((leading[firsts] == before + 1) & (before >= 0), leading[firsts], first_id)[sentences]
        self._last_id = int(ids[-1])

        numbers, labels = self._distinct(cells[:, DEPREL])
        is_top = np.array([label.strip().lower() == "root" for label in labels])[numbers]
        is_blank = np.array([not label.strip("_ ") for label in labels])[numbers]
        is_root = (is_top & (heads <= 0)) | ((is_top | is_blank) & (heads == ids)) | ((heads == 0) & (first_id == 1))
        loose = np.flatnonzero(is_blank & (heads == NO_NUMBER) & (ids != NO_NUMBER))  # as CoreNLP may leave punctuation
        loose = loose[np.logical_or.reduceat(heads != NO_NUMBER, firsts)[sentences[loose]]]
        is_root[loose], cells[loose, DEPREL] = True, self._add([b"dep"])
        heads = np.where(is_root & (ids != NO_NUMBER), 0, np.where(heads == NO_NUMBER, heads, heads + shifts))
        heads[(heads == 0) & ~is_root] = -1  # it lies just before the sentence
        return np.where(ids == NO_NUMBER, ids, ids + shifts), heads

    def _comments(self, data: bytes, records: Array, rows: Array, cells: Array, firsts: Array) -> Array:
        """The file's own comments, and then those that stand for its tags or its columns."""
        own = np.flatnonzero(records[:, KIND] == splitting.COMMENT)
        spans = records[own][:, [START, END]].astype(np.int64)
        for place in np.flatnonzero(records[own, WIDTH] > 1).tolist():
            text = data[spans[place, 0] : spans[place, 1]]
            if document := _DEPCC_DOCUMENT.match(text):
                text = b"# newdoc id = " + document[1] + text.removeprefix(b"# newdoc").replace(b"\t", b"\n# ")
                spans[place] = self._add([text])[0]
        is_vertical = self._layout.is_vertical
        made = [self._from_tags(data, records, rows[firsts])] if is_vertical else self._from_cells(cells[firsts])
        owners = np.concatenate([np.searchsorted(rows, own), *(firsts for _ in made)])
        comments = np.column_stack([owners, np.concatenate([spans, *made])])
        comments = comments[comments[:, 2] > comments[:, 1]]
        return np.asarray(comments[np.argsort(comments[:, 0], kind="stable")])

    def _from_tags(self, data: bytes, records: Array, firsts: Array) -> Array:
        """The start and end of each sentence's comments."""
        is_event = records[:, KIND] >= splitting.TAG
        is_event[firsts] = True
        events, texts, structure = np.flatnonzero(is_event), [], self._structure
        for kind, start, end in zip(*(records[events, field].tolist() for field in (KIND, START, END)), strict=True):
            if kind <= splitting.BAD_ROW:
                texts.append(_encoded(structure.next_sentence()))
            else:
                structure.read(data[start:end], kind == splitting.INNER_TAG)
        return self._add(texts)

    def _from_cells(self, cells: Array) -> list[Array]:
        """For each column that gives comments, their starts and ends. `cells` has each sentence's first row."""
        if not self._layout.positions.keys() & {DOCUMENT, SENTENCE}:
            return []
        numbers, names = self._distinct(cells[:, _DOCUMENT])
        named = np.flatnonzero(np.array(list(map(bool, names)))[numbers])
        last = names.index(self._document) if self._document in names else -1
        openings = named[np.diff(numbers[named], prepend=last) != 0]
        columns = [np.zeros((len(cells), 2), np.int64)]
        if len(openings):
            columns[0][openings] = self._add([_encoded(new_document(name)) for name in names])[numbers[openings]]
            self._document = names[numbers[openings[-1]]]
        for field in range(_SENTENCE, cells.shape[1]):
            numbers, values = self._distinct(cells[:, field])
            if field == _SENTENCE:
                values = [f"# sent_id = {' '.join(value.split())}" for value in values]
            else:
                key = " ".join(list(self._layout.metadata)[field - _METADATA].replace("=", " ").split())
                values = ["".join(comments_for([(key, value)], "table")) for value in values]
            columns.append(self._add(list(map(_encoded, values)))[numbers])
        return columns


def _decoded(text: bytes) -> str:
    """Bytes that are not UTF-8 pass through, for the reader to refuse."""
    return text.decode(errors="surrogateescape")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"')
    return "" if cell == "NA" else cell
