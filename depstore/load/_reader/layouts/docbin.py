"""spaCy's DocBin, which holds its tokens as columns of hashes."""

import zlib
from collections.abc import Iterator
from importlib import import_module
from typing import Any, BinaryIO

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.errors import InputError, needs_extra
from depstore.load import _limits
from depstore.load._reader.interner import intern_numbers
from depstore.load._reader.layouts.writing import DEPREL, FEATS, FORM, LEMMA, MISC, PLAIN, UPOS, XPOS, Rows, write

MAGIC = b"\x78\x9c"
"""zlib's, which no UTF-8 starts with."""
_FIELDS = {"ORTH": FORM, "LEMMA": LEMMA, "POS": UPOS, "TAG": XPOS, "MORPH": FEATS, "DEP": DEPREL}
_NEW_DOCUMENT = b"# newdoc"
_BYTES_A_TOKEN = 64


def rewritten_docs(name: str, stream: BinaryIO, size: int) -> Iterator[tuple[bytes, Array]]:
    """Runs of whole sentences. A Doc is a document, and its number stands for the line."""
    with needs_extra("spacy", "A DocBin"):
        spacy = import_module("spacy")

    docs, attributes = spacy.tokens.DocBin().from_bytes(_within_limit(name, stream)), spacy.attrs.IDS
    if attributes["HEAD"] not in docs.attrs or attributes["DEP"] not in docs.attrs:
        raise InputError(name, None, "the DocBin holds no HEAD or no DEP", "Save it with DocBin's default attributes.")
    if not docs.tokens:
        return
    strings = spacy.strings.StringStore(docs.strings)
    places = {
        field: docs.attrs.index(attributes[key]) for key, field in _FIELDS.items() if attributes[key] in docs.attrs
    }
    tokens, spaces = np.concatenate(docs.tokens), np.concatenate(docs.spaces).ravel()
    lengths = list(map(len, docs.tokens))
    documents = np.repeat(np.arange(1, len(lengths) + 1), lengths)
    spaces |= np.array([bool(flags.get("has_unknown_spaces")) for flags in docs.flags])[documents - 1]
    numbers = np.arange(len(tokens))
    heads = numbers + tokens[:, docs.attrs.index(attributes["HEAD"])].view(np.int64)
    is_last = _sentence_ends(heads)
    is_last[:-1] |= documents[1:] != documents[:-1]
    is_last[-1:] = True
    ends, start = np.flatnonzero(is_last) + 1, 0
    while start < len(tokens):
        run = slice(start, ends[min(int(np.searchsorted(ends, start + size // _BYTES_A_TOKEN + 1)), len(ends) - 1)])
        is_first = np.append(True, is_last[run][:-1])
        before = np.maximum.accumulate(np.where(is_first, numbers[run], 0)) - 1
        data, cells = _cells({field: tokens[run, place] for field, place in places.items()}, strings)
        opening = np.flatnonzero(np.diff(documents[run], prepend=documents[start - 1] if start else 0))
        comments = np.column_stack([opening, np.tile([0, len(_NEW_DOCUMENT)], (len(opening), 1))])
        own_heads = np.where(heads[run] == numbers[run], 0, np.clip(heads[run] - before, -1, 1 << 29))
        ids, widths = numbers[run] - before, np.zeros(len(cells), np.int32)
        yield write(
            Rows(data, cells, ids, own_heads, widths, ~spaces[run], is_last[run], documents[run], comments), PLAIN
        )
        start = run.stop


def _within_limit(name: str, stream: BinaryIO) -> bytes:
    """A DocBin can only be read whole, so its unpacked size is measured first."""
    pieces, decompressor, size = [], zlib.decompressobj(), 0
    while piece := stream.read(1 << 14):
        pieces.append(piece)
        size += max(len(piece), len(decompressor.decompress(piece)))
        if size > _limits.DOCBIN_BYTES:
            cause = f"the DocBin unpacks to more than the limit of {_limits.DOCBIN_BYTES:,} bytes"
            raise InputError(name, None, cause, "Save its Docs in several smaller ones.")
    return b"".join(pieces)


def _sentence_ends(heads: Array) -> Array:
    """The tokens after which no arc goes on."""
    numbers = np.arange(len(heads))
    reach_back = np.append(np.minimum.accumulate(heads[::-1])[::-1][1:], len(heads))
    return np.asarray((np.maximum.accumulate(heads) <= numbers) & (reach_back[: len(heads)] > numbers))


def _cells(columns: dict[int, Array], strings: Any) -> tuple[Array, Array]:
    """The distinct texts, after the comment that opens a document; and each token's cells in them."""
    texts, cells = [_NEW_DOCUMENT], np.zeros((len(columns[FORM]), MISC + 1), np.int64)
    for field, keys in columns.items():
        numbers, firsts = intern_numbers(keys)
        cells[:, field] = len(texts) + numbers
        texts += [strings[key].encode() if key in strings else b"" for key in keys[firsts].tolist()]
    bounds = bounds_of(list(map(len, texts)))
    spans = np.stack([bounds[:-1], bounds[1:]], 1).astype(np.int32)
    spans[0] = 0  # for the columns that a DocBin does not have
    return np.frombuffer(b"".join(texts), np.uint8), spans[cells]
