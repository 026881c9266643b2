"""Cutting a stream into blocks of CoNLL-U with whole sentences, which can then be read independently."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, cast

import numpy as np

from depstore._arrays import Array
from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._reader.layouts import docbin
from depstore.load._reader.layouts.layout import STANDARD_COLUMNS
from depstore.load._reader.layouts.recognising import OPENING_BYTES, layout_of
from depstore.load._reader.layouts.rewriting import rewritten
from depstore.load._sources.arrow import PARQUET_MAGIC, parquet_as_csv
from depstore.load._sources.files import Source, reading
from depstore.load._sources.streams import Rewound, stream_of

PADDING = b"\n" * 8
"""Ends the last line and sentence, and lets the scanner read eight bytes from any field."""

NEEDED_COLUMNS = ("ID", "LEMMA", "UPOS", "HEAD", "DEPREL")
_BARE_RETURN = re.compile(rb"[^\n]{0,10000}\r(?:\d\t|<)")
_DECLARATION = re.compile(rb"\s*(?:#[^\n]*\n\s*){0,20}?#\s*global\.columns\s*=([^\n]*)")


@dataclass(frozen=True)
class Block:
    source: str
    data: bytes
    """Whole sentences with LF line ends, then `PADDING`."""
    first_line: int = 1
    columns: tuple[str, ...] = STANDARD_COLUMNS
    lines: Array | None = None
    """The source's line for each of the block's, if the source was raw text or had another layout."""
    width: int | None = None
    """How many columns that layout has. Of a row with another number, the block has only that number."""

    def source_lines(self, lines: Array | int) -> Array:
        """For lines of the block, counted from 0."""
        if self.lines is None:
            return np.asarray(lines, np.int64) + self.first_line
        return np.asarray(self.lines.take(lines, mode="clip"), np.int64)


def read_blocks(source: Source, stream: BinaryIO, size: int) -> Iterator[Block]:
    """In whatever layout the source has."""
    with reading(source):
        opening = stream.read(OPENING_BYTES)
        if opening.startswith(PARQUET_MAGIC):
            stream = stream_of(parquet_as_csv(cast(BinaryIO, Rewound(opening, stream))))
            opening = stream.read(OPENING_BYTES)
        text = opening.removeprefix(codecs.BOM_UTF8)
        if opening.startswith(docbin.MAGIC):
            runs, width = docbin.rewritten_docs(source.name, cast(BinaryIO, Rewound(opening, stream)), size), None
        elif layout := layout_of(source, text):
            runs = rewritten(source.name, cast(BinaryIO, Rewound(text, stream)), layout, size)
            width = layout.width or max(layout.positions.values()) + 1
        else:
            yield from _as_written(source, cast(BinaryIO, Rewound(opening, stream)), size)
            return
        for data, lines in runs:
            yield Block(source.name, data + PADDING, int(lines[0]), lines=lines, width=width)


def _as_written(source: Source, stream: BinaryIO, size: int) -> Iterator[Block]:
    """The blocks end early at a line or sentence that is past the limits, which the scanner then refuses."""
    line, columns = 1, STANDARD_COLUMNS
    while chunk := stream.read(size):
        rest, is_cut = _rest_of_sentence(stream) if len(chunk) == size else ([], False)
        data = b"".join([chunk, *rest, PADDING])
        if b"\r" in data:
            data = data[: -len(PADDING)].replace(b"\r\n", b"\n") + PADDING
        if line == 1:
            data = data.removeprefix(codecs.BOM_UTF8)
            if _BARE_RETURN.match(data):
                remedy = "Save the file with LF or CRLF line ends."
                raise InputError(source.name, 1, "lines end in a bare carriage return", remedy)
            columns = _declared_columns(source, data)
        yield Block(source.name, data, line, columns)
        if is_cut:
            return
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) - len(PADDING)


def _rest_of_sentence(stream: BinaryIO) -> tuple[list[bytes], bool]:
    lines: list[bytes] = []
    size = 0
    while line := stream.readline(2 * _limits.LINE_BYTES):
        lines.append(line)
        size += len(line)
        if len(line) == 2 * _limits.LINE_BYTES:
            return lines, True
        if len(lines) > 1 and line.removeprefix(codecs.BOM_UTF8).isspace():  # the first may be the end of a word's line
            break
        if size > 2 * _limits.SENTENCE_BYTES or len(lines) > _limits.SENTENCE_LINES + 1:
            return lines, True
    return lines, False


def _declared_columns(source: Source, data: bytes) -> tuple[str, ...]:
    """The columns that a CoNLL-U Plus file declares at its top."""
    declaration = _DECLARATION.match(data[: _limits.LINE_BYTES])
    if not declaration:
        return STANDARD_COLUMNS
    columns = tuple(declaration[1].decode(errors="replace").upper().split())
    if missing := [name for name in NEEDED_COLUMNS if name not in columns]:
        raise InputError(
            source.name,
            data.count(b"\n", 0, declaration.end()) + 1,
            f"global.columns declares no {' or '.join(missing)} column",
            f"Export the corpus with the columns {', '.join(NEEDED_COLUMNS)}.",
        )
    return columns
