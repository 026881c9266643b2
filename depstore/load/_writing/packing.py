"""The rows that hold sentences. "The sentences" in docs/architecture.md describes their bytes."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, kernel, run_bounds
from depstore.load._counting.originals import Origin, Original
from depstore.load._counting.sentences import Sentences, Text
from depstore.load._merging.ledger import Ids
from depstore.load._writing.grammar import Drawn
from depstore.storage._binary import copy_rows

EXTENT = np.dtype([("size", ">i4"), ("origin", ">i4"), ("line", ">i8")])
"""What `stored_originals` says of each sentence."""
_ROW_BYTES = 7980
"""What a page of PostgreSQL has room for, once a row's own overhead is taken off."""
_JSONB_VERSION = "\x01"


def sentence_rows(
    sentences: Sentences, text: Text, ids: Ids, first_token: int, chosen: Array
) -> tuple[Array, list[Drawn]]:
    """The rows, and what they hold of the chosen sentences."""
    tokens, edges = sentences.bounds, sentences.dependency_bounds
    sizes = text.texts.lengths + text.ids.lengths + 4 * np.diff(tokens) + 8 * np.diff(edges) + 20
    cuts = _fill_pages(sizes)
    firsts = tokens[cuts]
    origins = np.repeat(firsts[:-1], np.diff(edges[cuts]))
    packed = ((sentences.heads - origins) << 46 | (sentences.dependents - origins) << 28 | ids.relations).astype(">i8")
    words = (ids.words - (ids.words < 0) * text.tags).astype(">i4")
    starts = (tokens[:-1] - np.repeat(firsts[:-1], np.diff(cuts))).astype(np.int32)
    rows = copy_rows(
        [firsts[:-1] + first_token],
        [
            Ragged(cuts, starts),
            Ragged(cuts, text.original.lines.astype(np.int64)),
            Ragged(cuts, text.keys),
            Ragged(text.ids.bounds[cuts], text.ids.values),
            Ragged(text.texts.bounds[cuts], text.texts.values),
            Ragged(4 * firsts, words.view(np.uint8)),
            Ragged(8 * edges[cuts], packed.view(np.uint8)),
        ],
    )
    lines, numbers, links = (
        [values[start:end].tobytes() for start, end in zip(bounds[chosen], bounds[chosen + 1], strict=True)]
        for bounds, values in (text.texts, (tokens, words), (edges, packed))
    )
    return rows, list(map(Drawn, (line[:-1].decode() for line in lines), numbers, starts[chosen].tolist(), links))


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
