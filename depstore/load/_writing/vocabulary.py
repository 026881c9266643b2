"""Writing a generation's words and inflected forms."""

from collections.abc import Iterator

import numpy as np

from depstore._arrays import Array
from depstore._ids import spelling_id
from depstore._words import CONTENT_TAGS, SPACE_NUMBER, fold, skeleton
from depstore.load._merging.ledger import Ledger
from depstore.load._reader.interner import octets
from depstore.load._reader.texts import Texts
from depstore.storage._binary import copy_rows
from depstore.storage._ranking import text_ranks

_BATCH = 1 << 17
_SPACES = np.array([SPACE_NUMBER[tag] for tag in CONTENT_TAGS], np.int16)


def word_spaces(words: Texts) -> Array:
    return np.concatenate([_SPACES[:0], *(_SPACES[tags.places_in(CONTENT_TAGS)] for _, _, tags in _batches(words))])


def word_ranks(words: Texts) -> Array:
    """As `text_ranks`, which is far quicker once numpy has put the words in the order of their first eight bytes."""
    order, ranks = np.argsort(octets(words.data)[words.starts].byteswap()), np.empty(len(words), np.int64)
    ranks[order] = text_ranks(words[order])
    return ranks


def word_rows(ledger: Ledger, spaces: Array, totals: Array, contexts: Array) -> Iterator[Array]:
    inflected = np.zeros(len(ledger.words), bool)
    for _, _, words in _batches(ledger.forms.texts):
        inflected[ledger.words.add(words)] = True
    for ids, lemmas, tags in _batches(ledger.words.texts):
        numbers = [ids, ledger.words.counts[ids], totals[ids], contexts[ids], _spellings(lemmas), spaces[ids]]
        yield copy_rows([*numbers, inflected[ids]], [tags.packed(), lemmas.packed()])


def form_rows(ledger: Ledger) -> Iterator[Array]:
    for ids, forms, words in _batches(ledger.forms.texts):
        yield copy_rows([ledger.words.add(words), ledger.forms.counts[ids], _spellings(forms)], [forms.packed()])


def _batches(texts: Texts) -> Iterator[tuple[Array, Texts, Texts]]:
    """The texts' numbers, and what stands before and after their first NUL."""
    for start in range(0, len(texts), _BATCH):
        ids = np.arange(start, min(start + _BATCH, len(texts)), dtype=np.int32)
        before, after = texts[ids].split_at_nul()
        yield ids, before, after


def _spellings(texts: Texts) -> Array:
    return np.fromiter(map(spelling_id, skeleton(fold(texts.lines())).split("\n")), np.int32, len(texts))
