"""Learning a corpus's grammar from a sample of its stored sentences, and storing it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from depstore._words import Word, fold
from depstore.load._grammar.learning import Seen, Sentence, Token, language_for, learn
from depstore.load._reader.trees import TAGS
from depstore.load._relations.rules import parse_rules
from depstore.storage._catalog import State, main_language, read_sources
from depstore.storage._database import Connection
from depstore.storage._resources import query

_SHARE, _FEWEST, _MOST = 1 / 100, 1500, 20_000
"""How many of a corpus's sentences give its function words. Those that are short also give its word order."""
_SHORT, _SHORTEST = 16, 10
_LOTS = 1 << 32


def put_grammar(connection: Connection, state: State) -> None:
    """Within the transaction that publishes the state."""
    connection.execute(query("put_grammar"), [*grammar_of(connection, state), state.id])


def grammar_of(connection: Connection, state: State) -> tuple[str, str]:
    sources = read_sources(connection, state)
    sentences = sum(source.sentences for source in sources if source.has_sentences)
    wanted = min(max(_SHARE * sentences, _FEWEST), _MOST)
    asked = {
        "part": state.sentence_part,
        "limit": int(_LOTS * wanted / max(sentences, 1)),
        "short": _SHORT,
        "shortest": _SHORTEST,
    }
    rows = connection.execute(query("sample_sentences"), asked, binary=True).fetchall() if sentences else []
    language = language_for(parse_rules(state.rules), main_language(state, sources))
    tokens = sum(source.tokens for source in sources) or sum(state.space_totals)
    return learn(_sentences(connection, state, rows), _function_words(rows), language, tokens)


def _pieces(text: str) -> list[str]:
    return fold(text).replace("’", "'").split("\t")


def _function_words(rows: Sequence[tuple[Any, ...]]) -> Seen:
    ids = np.frombuffer(b"".join(words for _, words, _, _ in rows), ">i4")
    pieces = np.array(_pieces(" \t".join(text for text, _, _, _ in rows)) if rows else [], object)
    places = np.flatnonzero(ids < 0)
    found, attached = Counter[tuple[str, str]](), 0
    for (piece, number), count in Counter(zip(pieces[places].tolist(), ids[places].tolist(), strict=True)).items():
        found[piece.strip(), TAGS[-1 - number]] += count
        if piece.isalpha():
            attached += count
    return Seen(len(ids), found, attached)


def _sentences(connection: Connection, state: State, rows: Sequence[tuple[Any, ...]]) -> Iterator[Sentence]:
    short = [row for row in rows if row[3] is not None]
    ids = np.unique(np.frombuffer(b"".join(words for _, words, _, _ in short), ">i4"))
    asked = {"generation": state.generation, "words": ids[ids >= 0].tolist(), "id": state.id}
    words = {id: Word(lemma, pos) for id, lemma, pos, *_ in connection.execute(query("entries"), asked)}
    names = {id: name for id, name, _ in connection.execute(query("relations"), asked)}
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
