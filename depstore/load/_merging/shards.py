"""Merging tallies into shards, so that the same dependency from any source falls in the same one."""

import zlib
from collections.abc import Iterator

import numpy as np

from depstore._arrays import Array, bounds_of, joined
from depstore.load._counting.tally import Tally
from depstore.load._merging.dependencies import compact
from depstore.load._merging.ledger import Ledger
from depstore.load._reader.texts import Texts


def shards_of(ledger: Ledger, count: int) -> Iterator[Tally]:
    """Tallies whose sum is the ledger, which this uses up. A dependency goes with its head."""
    words, forms = ledger.words.texts, ledger.forms.texts
    word_homes, form_homes = _homes(words, count), _homes(forms, count)
    pieces: list[list[Array]] = [[] for _ in range(count)]
    for rows in ledger.rows.parts(compact):
        for shard, members in zip(pieces, _members(word_homes[rows["word"]], count), strict=True):
            shard.append(rows.take(members))
    own = zip(pieces, _members(word_homes, count), _members(form_homes, count), strict=True)
    for number, (shard, own_words, own_forms) in enumerate(own):
        rows = joined(shard, ledger.rows.dtype)
        shard.clear()
        used = np.unique(np.concatenate([own_words, rows["other"]]))
        rows["word"], rows["other"] = used.searchsorted(rows["word"]), used.searchsorted(rows["other"])
        tokens = np.where(word_homes[used] == number, ledger.words.counts[used], 0)
        form_counts = ledger.forms.counts[own_forms]
        yield Tally(words[used], tokens, ledger.relations.texts, rows, forms[own_forms], form_counts)


def _homes(texts: Texts, count: int) -> Array:
    """Each text's shard, which is the same in every process, as Python's own hash is not."""
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.int64, len(texts)) % count


def _members(homes: Array, count: int) -> list[Array]:
    return np.split(np.argsort(homes, kind="stable"), bounds_of(np.bincount(homes, minlength=count))[1:-1])
