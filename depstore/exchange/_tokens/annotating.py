"""Copying CoNLL-U, with the nearest words of each token's sense in MISC."""

import re
from codecs import BOM_UTF8
from itertools import repeat
from urllib.parse import quote

from xopen import xopen

from depstore._tables.files import FilePath, replacing
from depstore.compose._neighbours import nearest
from depstore.errors import InputError
from depstore.exchange._tokens.results import TokenTally
from depstore.exchange._tokens.streaming import Batch, Stream
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._reader.layouts.layout import STANDARD_COLUMNS
from depstore.workbench._composer import Composer

_KEY, _SENSE = b"Neighbours=", b"Sense="
_SPECIAL = re.compile(r"[%,|=\s\x00-\x1f\x7f]")
"""What would end a word, an attribute, a field or a line is escaped as in a URL."""


def write_conllu(path: FilePath, stream: Stream, count: int, tag_senses: bool) -> TokenTally:
    keys = (_KEY, _SENSE) if tag_senses else (_KEY,)

    def finish(batch: Batch) -> tuple[Block, bytes, TokenTally]:
        assert batch.stretch.trees is not None
        block = batch.stretch.trees.block
        if "MISC" not in block.columns:
            raise InputError(block.source, None, "global.columns declares no MISC column", "Add one, or write .npz.")
        return block, _annotated(block, _attributes(stream.composer, batch, count), keys), batch.tally

    total, ending, source = TokenTally(), b"\n\n", ""
    first: Block | None = None
    with replacing(path) as draft, xopen(draft, "wb", threads=0) as file, stream.each(finish) as results:
        for block, data, tally in results:
            first, total = first or block, total.plus(tally)
            if block.columns != first.columns:
                cause = f"its columns are not those of {first.source}"
                raise InputError(block.source, None, cause, "Write each to a file of its own.")
            if block.source != source and ending != b"\n\n":  # the file before it left its last sentence open
                file.write(b"\n" if ending.endswith(b"\n") else b"\n\n")
            file.write(data)
            ending, source = data[-2:], block.source
    return total


def _attributes(composer: Composer, batch: Batch, count: int) -> dict[int, list[bytes]]:
    """By the line of the block, from 0."""
    stretch, model = batch.stretch, composer.model
    assert stretch.trees is not None
    lines = stretch.trees.lines[stretch.trees.sentences[batch.tokens.sentences] + batch.tokens.numbers - 1]
    found: list[list[int]] = [
        nearest(model, batch.senses.sense(row), space, count, [word]).ids.tolist() if word >= 0 else []
        for row, (word, space) in enumerate(zip(batch.word_ids.tolist(), batch.tokens.spaces.tolist(), strict=True))
    ]
    ids = list({word for words in found for word in words})
    spelt = zip(ids, composer.session.lexicon.words(ids), strict=True)
    names = {id: _SPECIAL.sub(lambda match: quote(match[0]), str(word)).encode() for id, word in spelt}
    attributes = {}
    for line, words, sense in zip(lines.tolist(), found, batch.tokens.sense_numbers.tolist(), strict=True):
        attributes[line] = [_KEY + b",".join(map(names.__getitem__, words))] if words else []
        if sense:
            attributes[line].append(b"%s%d" % (_SENSE, sense))
    return attributes


def _annotated(block: Block, attributes: dict[int, list[bytes]], keys: tuple[bytes, ...]) -> bytes:
    """The attributes that had these keys give way."""
    lines, misc = block.data[: -len(PADDING)].split(b"\n"), block.columns.index("MISC")
    if block.columns == STANDARD_COLUMNS:
        lines = list(map(_widened, lines))
    for line, new in attributes.items():
        if new or any(key in lines[line] for key in keys):
            fields = lines[line].split(b"\t")
            had = [] if fields[misc].strip() in (b"", b"_") else fields[misc].split(b"|")
            kept = [each for each in had if not each.startswith(keys)]
            fields[misc] = b"|".join(kept + new) or b"_"
            lines[line] = b"\t".join(fields)
    return b"\n".join(lines)


def _widened(line: bytes) -> bytes:
    """A word's line may end before DEPS or MISC. All of a sentence's must be equally wide."""
    missing = len(STANDARD_COLUMNS) - 1 - line.count(b"\t")
    if missing in (1, 2) and line.removeprefix(BOM_UTF8)[:1].isdigit():
        return line + b"".join(repeat(b"\t_", missing))
    return line
