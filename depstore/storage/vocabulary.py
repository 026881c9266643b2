"""Writing a generation's words and inflected forms."""

from collections.abc import Iterable, Iterator

import numpy as np

from depstore.arrays import Array, Ragged
from depstore.ids import spelling_id
from depstore.ingest.merging.ledger import Ledger
from depstore.storage.binary import copy_rows
from depstore.words import SPACE_OF, SPACES, fold

_BATCH = 1 << 17
_SPACE_NUMBERS = {pos: SPACES.index(space) for pos, space in SPACE_OF.items()}


def word_spaces(words: list[str]) -> Array:
    return np.fromiter((_SPACE_NUMBERS[word[word.rindex("\0") + 1 :]] for word in words), np.int16, len(words))


def word_rows(ledger: Ledger, spaces: Array, totals: Array, contexts: Array) -> Iterator[Array]:
    inflected = np.zeros(len(ledger.words), bool)
    inflected[ledger.words.add([form.partition("\0")[2] for form in ledger.forms.texts])] = True
    for ids, lemmas, tags in _batches(ledger.words.texts):
        numbers = [ids, ledger.words.counts[ids], totals[ids], contexts[ids], _spellings(lemmas), spaces[ids]]
        yield copy_rows([*numbers, inflected[ids]], [Ragged.of_texts(tags), Ragged.of_texts(lemmas)])


def form_rows(ledger: Ledger) -> Iterator[Array]:
    for ids, forms, words in _batches(ledger.forms.texts):
        yield copy_rows(
            [ledger.words.add(words), ledger.forms.counts[ids], _spellings(forms)], [Ragged.of_texts(forms)]
        )


def _batches(texts: list[str]) -> Iterator[tuple[Array, list[str], list[str]]]:
    """The texts' numbers, and what stands before and after their first NUL."""
    for start in range(0, len(texts), _BATCH):
        before, _, after = zip(*(text.partition("\0") for text in texts[start : start + _BATCH]), strict=True)
        yield np.arange(start, start + len(before), dtype=np.int32), list(before), list(after)


def _spellings(texts: Iterable[str]) -> Array:
    return np.fromiter(map(spelling_id, fold("\0".join(texts)).split("\0")), np.int32)
