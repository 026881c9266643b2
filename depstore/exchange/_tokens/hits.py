"""Reading the stored sentences that have a word as stretches. docs/architecture.md describes their bytes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore.exchange._tokens.stretches import Citations, Stretch
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Column
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry
from depstore.storage._binary import fetch_arrays
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

HITS_AT_ONCE = 2000
_HIT = np.dtype([("key", ">i4"), ("place", ">i8")])
_LARGEST_VALUE = 1 << 30


def read_hits(lexicon: Lexicon, word: Entry, count: int) -> Iterator[Stretch]:
    """The first hits as a concordance lists them, in the order of the corpus."""
    snapshot = lexicon.snapshot
    snapshot.rows("need_sentences")
    values = _rows(snapshot, "word_hits", word=word.id, size=min(_HIT.itemsize * count, _LARGEST_VALUE))
    hits = np.frombuffer(b"".join(value for (value,) in values), _HIT)
    tokens = np.sort(hits["place"][np.argsort(hits["key"], kind="stable")[:count]] >> 24)
    while len(tokens):
        rows = _rows(snapshot, "sentences_of_hits", tokens=tokens[:HITS_AT_ONCE])
        stretch, stop = _stretch(lexicon, rows, tokens)
        yield stretch
        tokens = tokens[np.searchsorted(tokens, stop) :]


def _rows(snapshot: Snapshot, name: str, **parameters: Any) -> list[tuple[Any, ...]]:
    return fetch_arrays(snapshot.connection, query(name), snapshot.parameters(**parameters))


def _stretch(lexicon: Lexicon, rows: list[tuple[Any, ...]], hits: Array) -> tuple[Stretch, int]:
    """Also gives the corpus's next token after these sentences."""
    sources, lines, sent_ids, firsts, pieces, words, row_firsts, dependencies = zip(*rows, strict=True)
    ids, starts = np.frombuffer(b"".join(words), ">i4"), np.array(firsts)
    lengths = np.array([len(each) // 4 for each in words])
    content, all_bounds = np.flatnonzero(ids >= 0), bounds_of(lengths)
    bounds = np.searchsorted(content, all_bounds)
    numbers = content - np.repeat(all_bounds[:-1], np.diff(bounds))
    tokens = numbers + np.repeat(starts, np.diff(bounds))

    # Each sentence comes with the dependencies of its whole row.
    packed = np.frombuffer(b"".join(dependencies), ">u8")
    owners = np.repeat(np.arange(len(rows)), [len(each) // 8 for each in dependencies])
    heads, dependents = ((packed >> bit & 0x3FFFF).astype(np.int64) + np.array(row_firsts)[owners] for bit in (46, 28))
    is_own = (heads >= starts[owners]) & (heads < (starts + lengths)[owners])
    relation_ids, relations = np.unique(packed[is_own] & 0xFFFFFFF, return_inverse=True)

    word_ids, word_numbers = np.unique(ids[content], return_inverse=True)
    stretch = Stretch(
        Citations(sources, lines, sent_ids),
        bounds,
        numbers + 1,
        Texts.of(form for sentence in pieces for form in _forms(sentence))[content],
        Column(word_numbers, Texts.of(map("\0".join, lexicon.words(word_ids.tolist())))),
        np.zeros(len(content), bool),
        np.searchsorted(tokens, heads[is_own]),
        np.searchsorted(tokens, dependents[is_own]),
        Column(relations, Texts.of(map(lexicon.relation_names.__getitem__, relation_ids.tolist()))),
        hits.take(np.searchsorted(hits, tokens), mode="clip") == tokens,
    )
    return stretch, int(starts[-1] + lengths[-1])


def _forms(sentence: str) -> Iterator[str]:
    """The words of a multiword token all get its form, since the corpus keeps no other."""
    form = ""
    for piece in sentence.split("\t"):
        form = piece.rstrip(" ") or form
        yield form
