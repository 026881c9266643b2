"""Reading plain text and Markdown as paragraphs of bounded length."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._sources import markdown
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import ENCODING_REMEDY, Source, reading

LONGEST = 10_000
"""Characters. A parser's memory grows with its input, so a longer paragraph is cut after a sentence."""
_CUTS = tuple(re.compile(f"(?s).*{end}") for end in (r"(?:[.!?][\"'”’»)]*\s|[。！？])", r"\n", r"\s"))
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


class Paragraph(NamedTuple):
    line: int
    text: str
    """Its lines, with single spaces between words, in NFC as parsers were trained on."""


def read_lines(source: Source, content: BinaryIO, digest: Digest) -> Iterator[str]:
    """The lines, of which a very long one comes in pieces."""
    file = io.TextIOWrapper(content, "utf-8-sig", errors="surrogateescape")
    number = 1
    with reading(source):
        for line in iter(partial(file.readline, _limits.LINE_BYTES), ""):
            if _NOT_TEXT.search(line):
                remedy = f"{ENCODING_REMEDY} Save PDF and Word files as plain text."
                raise InputError(source.name, number, "this is not plain text in the UTF-8 encoding", remedy)
            digest.update(line.encode())
            number += line.count("\n")
            yield line


def read_paragraphs(source: Source, lines: Iterable[str]) -> Iterator[Paragraph]:
    """A blank line ends a paragraph. Other line ends are spaces."""
    if source.suffix == ".md":
        for first, text in markdown.prose(lines):
            yield from _paragraphs(source, [text], first)
    else:
        yield from _paragraphs(source, lines, 1)


def _paragraphs(source: Source, pieces: Iterable[str], first: int) -> Iterator[Paragraph]:
    text = ""
    for piece in pieces:
        if piece.isspace() and text[-1:] == "\n":
            yield from _tidied(first, text)
            text, first = "", first + text.count("\n")
        text += piece
        while len(text) > LONGEST:
            cut = next(filter(None, (pattern.match(text, 0, LONGEST) for pattern in _CUTS)), None)
            if not cut:
                cause = f"a word is longer than the limit of {LONGEST:,} characters"
                raise InputError(source.name, first, cause, "Check that the file is running text.")
            yield from _tidied(first, cut[0])
            text, first = text[cut.end() :], first + cut[0].count("\n")
    yield from _tidied(first, text)


def _tidied(first: int, text: str) -> Iterator[Paragraph]:
    if body := text.strip():
        lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", body).split("\n"))
        yield Paragraph(first + text.count("\n", 0, text.index(body[0])), "\n".join(lines))
