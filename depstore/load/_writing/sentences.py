"""Merging what a load adds into the ledger, and writing its sentences as they pass."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from sqlalchemy import Table

from depstore._arrays import Array
from depstore._parallel import in_threads
from depstore.load._budget import Budget
from depstore.load._counting.tally import Tally
from depstore.load._factors.company import SentenceSample
from depstore.load._merging.ledger import Ledger
from depstore.load._writing.addition import Fate, Portion
from depstore.load._writing.grammar import Drawn, GrammarSample
from depstore.load._writing.occurrences import Occurrences
from depstore.load._writing.packing import original_row, passage_rows, sentence_rows
from depstore.storage import _schema

TABLES = (_schema.originals, _schema.sentences, _schema.passages, _schema.occurrences)


class Position(NamedTuple):
    """The numbers that a corpus's next token and next original get."""

    token: int = 0
    original: int = 0


class _Merged(NamedTuple):
    rows: dict[Table, Array]
    tokens: tuple[Array, Array, Array, Array] | None = None
    """What `Occurrences.add` takes."""
    drawn: Iterable[Drawn] = ()


def merge_portions(
    portions: Iterable[Portion | Tally],
    ledger: Ledger,
    budget: Budget,
    start: Position,
    write: Callable[[Table, Array], object],
    sample: SentenceSample,
    grammar: GrammarSample,
) -> Iterator[Array]:
    """`write` gets the rows of the `TABLES`, if the sentences have their text.

    It merges at once. What it returns are the last rows of `occurrences`, which are made as they are taken.
    """
    occurrences = Occurrences(start.token, budget.segment_tokens)

    def merge(job: tuple[Portion | Tally, Position]) -> _Merged:
        portion, position = job
        if isinstance(portion, Tally):
            ledger.add_tally(portion)
            return _Merged({})
        (fate, sentences), text, rows = portion, portion.sentences.text, {}
        if text:
            rows[_schema.originals] = original_row(text.original, position.original, is_spare=fate is Fate.SPARE)
        if fate is Fate.SPARE:
            return _Merged(rows)
        ids = ledger.add_sentences(sentences, position.token, 1 if fate is Fate.COUNTED else 0)
        if not text:
            return _Merged(rows)
        chosen = grammar.choose(text.keys, np.diff(sentences.bounds))
        rows[_schema.sentences], drawn = sentence_rows(sentences, text, ids, position.token, chosen)
        rows[_schema.passages] = passage_rows(text.original, sentences.bounds, position.token)
        frames = occurrences.frames.add(text.frames.texts).take(text.frames.numbers)
        return _Merged(rows, (ids.words, frames, sentences.bounds, text.keys), drawn)

    for merged in in_threads(merge, _positioned(portions, start), budget.threads):
        for table, rows in merged.rows.items():
            write(table, rows)
        if merged.tokens:
            words, _, bounds, keys = merged.tokens
            sample.add(words, bounds, keys)
            grammar.add(merged.drawn)
            for rows in occurrences.add(*merged.tokens):
                write(_schema.occurrences, rows)
    return occurrences.finish_segment()


def _positioned(portions: Iterable[Portion | Tally], start: Position) -> Iterator[tuple[Portion | Tally, Position]]:
    token, original = start
    for portion in portions:
        yield portion, Position(token, original)
        if isinstance(portion, Portion):
            original += 1
            if portion.fate is not Fate.SPARE:
                token += int(portion.sentences.bounds[-1])
