"""Learning a corpus's grammar from a sample of its sentences, which is drawn as they pass."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import Word, fold
from depstore.load._grammar.learning import Seen, Sentence, Token, language_for, learn
from depstore.load._merging.ledger import Ledger
from depstore.load._reader.trees import TAGS
from depstore.load._relations.rules import parse_rules
from depstore.storage._catalog import State, StoredSource, main_language

_SHARE, _FEWEST, _MOST = 1 / 100, 1500, 20_000
"""How many of a corpus's sentences give its function words. Those that are short also give its word order."""
_SHORT, _SHORTEST = 16, 10
_LOTS = 1 << 32
_ROOM = 200_000
"""Only a sentence that recurs without end can fill it."""


class Drawn(NamedTuple):
    """One sentence, in the terms of `stored_sentences`."""

    text: str
    words: bytes
    start: int
    """Its first token, as the dependencies number them."""
    dependencies: bytes
    """They may include those of its neighbours."""


class GrammarSample:
    """`sources` are all that the corpus will have."""

    def __init__(self, sources: list[StoredSource]) -> None:
        self._sources = sources
        sentences = sum(source.sentences for source in sources if source.has_sentences)
        wanted = min(max(_SHARE * sentences, _FEWEST), _MOST)
        self._limit = int(_LOTS * wanted / sentences) if sentences else 0
        self._drawn: list[Drawn] = []

    def choose(self, keys: Array, lengths: Array) -> Array:
        """The sentences whose checksum is below a limit, which is four times as high for the shortest."""
        return np.flatnonzero(keys & _LOTS - 1 < np.where(lengths <= _SHORTEST, 4, 1) * self._limit)

    def add(self, chosen: Iterable[Drawn]) -> None:
        for each in chosen:
            if len(self._drawn) < _ROOM:
                self._drawn.append(each if _is_short(each) else each._replace(dependencies=b""))

    def learn(self, state: State, ledger: Ledger) -> tuple[str, str]:
        """The corpus's `function_words` and `grammar`."""
        language = language_for(parse_rules(state.rules), main_language(state, self._sources))
        tokens = sum(source.tokens for source in self._sources) or sum(state.space_totals)
        short = list(filter(_is_short, self._drawn))
        return learn(_sentences(ledger, short), _function_words(self._drawn), language, tokens)


def _is_short(sentence: Drawn) -> bool:
    return len(sentence.words) <= 4 * _SHORT


def _pieces(text: str) -> list[str]:
    return fold(text).replace("’", "'").split("\t")


def _function_words(rows: list[Drawn]) -> Seen:
    ids = np.frombuffer(b"".join(words for _, words, _, _ in rows), ">i4")
    pieces = np.array(_pieces(" \t".join(text for text, _, _, _ in rows)) if rows else [], object)
    places = np.flatnonzero(ids < 0)
    found, attached = Counter[tuple[str, str]](), 0
    for (piece, number), count in Counter(zip(pieces[places].tolist(), ids[places].tolist(), strict=True)).items():
        found[piece.strip(), TAGS[-1 - number]] += count
        if piece.isalpha():
            attached += count
    return Seen(len(ids), found, attached)


def _sentences(ledger: Ledger, short: list[Drawn]) -> Iterator[Sentence]:
    ids = np.unique(np.frombuffer(b"".join(words for _, words, _, _ in short), ">i4"))
    ids, names = ids[ids >= 0], list(ledger.relations.texts)
    words = {id: Word(*text.split("\0")) for id, text in zip(ids.tolist(), ledger.words.texts[ids], strict=True)}
    for text, numbers, start, links in short:
        tokens = [
            Token(piece.strip(), words[id].pos, words[id]) if id >= 0 else Token(piece.strip(), TAGS[-1 - id], None)
            for piece, id in zip(_pieces(text), np.frombuffer(numbers, ">i4").tolist(), strict=True)
        ]
        packed = np.frombuffer(links, ">u8")
        low, high = np.searchsorted(packed >> 46, [start, start + len(tokens)])
        dependencies = [
            (names[link & (1 << 28) - 1], (link >> 46) - start, (link >> 28 & (1 << 18) - 1) - start)
            for link in packed[low:high].tolist()
        ]
        yield Sentence(tokens, dependencies)
