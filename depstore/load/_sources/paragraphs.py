"""Reading plain text and Markdown as paragraphs of bounded length."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import ENCODING_REMEDY, Source, reading

LONGEST = 10_000
"""Characters. A parser's memory grows with its input, so a longer paragraph is cut after a sentence."""
_CUTS = tuple(re.compile(f"(?s).*{end}") for end in (r"(?:[.!?][\"'”’»)]*\s|[。！？])", r"\n", r"\s"))
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")

_FENCE = re.compile(r"\s*+(```++|~~~++)[^`]*$")
_NO_PROSE = re.compile(r"\s*+(?:\||[-=*_\s]*+$|\[[^\]]+\]:\s)")  # a table's row, a rule, or a link's address
_OPENER = re.compile(r"[\s>]*(?:(?:(?P<heading>#{1,6})|(?P<item>[-*+]|\d{1,3}[.)]))\s+(?:\[[ xX]\]\s)?)?")
_LINK = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = re.compile(r"[*`]+|~~|(?<!\w)_+|(?<=[^\W_])_+(?!\w)|<[A-Za-z/!][^<>]*>")


class Paragraph(NamedTuple):
    line: int
    text: str
    """Its lines, with single spaces between words."""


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
            number += line.endswith("\n")
            yield line


def read_paragraphs(source: Source, lines: Iterable[str]) -> Iterator[Paragraph]:
    """A blank line ends a paragraph. Other line ends are spaces."""
    pieces = _prose(lines) if source.suffix == ".md" else ((line, False) for line in lines)
    text, first = "", 1
    for piece, is_new in pieces:
        if is_new or (piece.isspace() and text[-1:] == "\n"):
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
        lines = (" ".join(line.split()) for line in body.split("\n"))
        yield Paragraph(first + text.count("\n", 0, text.index(body[0])), "\n".join(lines))


def _prose(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Markdown's lines without markup, code and tables, and whether each starts a paragraph."""
    fence, was_heading = "", False
    for line in lines:
        blank = "\n" * line.endswith("\n")
        opened = _FENCE.match(line)
        if fence or opened or _NO_PROSE.match(line.rstrip()):
            if opened:
                fence = opened[1] if not fence else "" if opened[1].startswith(fence) else fence
            yield blank, True
        elif opener := _OPENER.match(line.removesuffix("\n")):
            words = _MARKUP.sub("", _LINK.sub(r"\1", line.removesuffix("\n")[opener.end() :]))
            yield words + blank, was_heading or bool(opener["heading"] or opener["item"])
            was_heading = bool(opener["heading"])
