"""Cutting a CoNLL-U stream into blocks of whole sentences, which can then be read independently."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._sources.files import Source, reading

PADDING = b"\n" * 8
"""Ends the last line and sentence, and lets the scanner read eight bytes from any field."""

STANDARD_COLUMNS: tuple[str, ...] = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
NEEDED_COLUMNS = ("ID", "LEMMA", "UPOS", "HEAD", "DEPREL")
_BARE_RETURN = re.compile(rb"[^\n]{0,10000}\r\d\t")
_DECLARATION = re.compile(rb"\s*(?:#[^\n]*\n\s*){0,20}?#\s*global\.columns\s*=([^\n]*)")


@dataclass(frozen=True)
class Block:
    source: str
    data: bytes
    """Whole sentences with LF line ends, then `PADDING`."""
    first_line: int = 1
    columns: tuple[str, ...] = STANDARD_COLUMNS


def read_blocks(source: Source, stream: BinaryIO, size: int) -> Iterator[Block]:
    """The blocks end early at a line or sentence that is past the limits, which the scanner then refuses."""
    line, columns = 1, STANDARD_COLUMNS
    with reading(source):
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
