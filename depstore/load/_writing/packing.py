"""The rows that hold sentences. "The sentences" in docs/architecture.md describes their bytes."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, kernel, run_bounds
from depstore.load._counting.originals import Origin, Original
from depstore.load._counting.sentences import Sentences, Text
from depstore.load._merging.ledger import Ids
from depstore.storage._binary import copy_rows

EXTENT = np.dtype([("size", ">i4"), ("origin", ">i4"), ("line", ">i8")])
"""What `stored_originals` says of each sentence."""
_ROW_BYTES = 7980
"""What a page of PostgreSQL has room for, once a row's own overhead is taken off."""
_JSONB_VERSION = "\x01"


def sentence_rows(sentences: Sentences, text: Text, ids: Ids, first_token: int) -> Array:
    tokens, edges = sentences.bounds, sentences.dependency_bounds
    sizes = text.texts.lengths + text.ids.lengths + 4 * np.diff(tokens) + 8 * np.diff(edges) + 20
    cuts = _fill_pages(sizes)
    starts = tokens[cuts]
    origins = np.repeat(starts[:-1], np.diff(edges[cuts]))
    packed = (sentences.heads - origins) << 46 | (sentences.dependents - origins) << 28 | ids.relations
    words = np.where(ids.words >= 0, ids.words, -1 - text.tags.astype(np.int32))
    return copy_rows(
        [starts[:-1] + first_token],
        [
            Ragged(cuts, (tokens[:-1] - np.repeat(starts[:-1], np.diff(cuts))).astype(np.int32)),
            Ragged(cuts, text.original.lines.astype(np.int64)),
            Ragged(cuts, text.keys),
            Ragged(text.ids.bounds[cuts], text.ids.values),
            Ragged(text.texts.bounds[cuts], text.texts.values),
            Ragged(4 * starts, words.astype(">i4").view(np.uint8)),
            Ragged(8 * edges[cuts], packed.astype(">i8").view(np.uint8)),
        ],
    )


def passage_rows(original: Original, bounds: Array, first_token: int) -> Array:
    """A row for each run of sentences with one origin. `bounds` are those of the sentences' tokens."""
    cuts = run_bounds(original.origin_numbers)
    origins = [original.origins[number] for number in original.origin_numbers[cuts[:-1]].tolist()]
    tokens = bounds[cuts] + first_token
    return copy_rows(
        [
            tokens[:-1],
            tokens[1:],
            np.array([origin.source for origin in origins], np.int32),
            np.diff(cuts).astype("i4"),
        ],
        [
            _cells((origin.document or "").encode() for origin in origins),
            _cells((_JSONB_VERSION + _json(origin.metadata)).encode() for origin in origins),
        ],
    )


def original_row(original: Original, number: int, *, is_spare: bool) -> Array:
    description, extents = describe(original)
    return copy_rows(
        [np.array([number], np.int32), np.array([is_spare])],
        [_cells([cell]) for cell in (description, extents, original.conllu)],
    )


def describe(original: Original) -> tuple[bytes, bytes]:
    """All but its CoNLL-U: a description in JSON, and an `EXTENT` for each sentence."""
    description = {name: getattr(original, name) for name in ("columns", "language", "scheme", "origins", "marks")}
    extents = np.empty(len(original.sizes), EXTENT)
    extents["size"], extents["origin"], extents["line"] = original.sizes, original.origin_numbers, original.lines
    return _json(description).encode(), extents.tobytes()


def unpack_original(description: bytes, extents: bytes, conllu: bytes) -> Original:
    """The reverse of `describe`."""
    known, rows = json.loads(description), np.frombuffer(extents, EXTENT)
    sizes, numbers, lines = (rows[name].astype(np.int64) for name in ("size", "origin", "line"))
    origins = [Origin(*origin) for origin in known["origins"]]
    columns, marks = tuple(known["columns"]), None if known.get("marks") is None else tuple(known["marks"])
    return Original(columns, known["language"], known["scheme"], conllu, sizes, lines, origins, numbers, marks)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cells(values: Iterable[bytes]) -> Ragged:
    cells = list(values)
    return Ragged(bounds_of(list(map(len, cells))), np.frombuffer(b"".join(cells), np.uint8))


@kernel
def _fill_pages(sizes: Array) -> Array:
    """The bounds of runs of sentences that each fill a page. A longer sentence is a run of its own."""
    cuts, count, filled = np.empty(len(sizes) + 1, np.int64), 0, _ROW_BYTES
    for sentence in range(len(sizes)):
        if filled + sizes[sentence] > _ROW_BYTES:
            cuts[count] = sentence
            count, filled = count + 1, 0
        filled += sizes[sentence]
    cuts[count] = len(sizes)
    return cuts[: count + 1]
