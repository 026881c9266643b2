"""Reading a stored corpus back, to add to it or to weigh it again."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from psycopg import Cursor

from depstore._arrays import Array, Ragged, bounds_of
from depstore._parallel import in_threads, run_all
from depstore.errors import StoreError
from depstore.load._budget import Budget
from depstore.load._counting.originals import Originals
from depstore.load._factors.company import SentenceSample
from depstore.load._merging.dependencies import HIT, Dependencies
from depstore.load._merging.ledger import Ledger
from depstore.load._reader.texts import Texts
from depstore.load._writing.addition import SourceRow
from depstore.load._writing.grammar import Drawn, GrammarSample
from depstore.load._writing.packing import unpack_original
from depstore.load._writing.partitions import partition_name
from depstore.storage import _schema
from depstore.storage._binary import array_elements, fetch_arrays
from depstore.storage._catalog import State, StoredSource
from depstore.storage._database import Connection, Database
from depstore.storage._resources import query

_WORDS_AT_ONCE = 1 << 18
_ROWS_A_PAGE = 150
_TOKENS_AT_ONCE = 500_000
Borrow = Callable[[], AbstractContextManager[Cursor[tuple[Any, ...]]]]


def recall_vocabulary(connection: Connection, state: State, ledger: Ledger) -> None:
    """Give an empty ledger the corpus's words, forms and relations, under their stored ids."""
    for start in range(0, 1 << 31, _WORDS_AT_ONCE):
        span = {"part": state.generation, "start": start, "end": start + _WORDS_AT_ONCE}
        ((words, counts),) = fetch_arrays(connection, query("recall_words"), span)
        if words is None:
            break
        ledger.words.add(_texts(words), counts)
    step = (1 << 31) // (len(ledger.words) // _WORDS_AT_ONCE + 1) + 1
    for start in range(0, 1 << 31, step):
        span = {"part": state.generation, "start": start, "end": start + step}
        ((forms, counts),) = fetch_arrays(connection, query("recall_forms"), span)
        if forms is not None:
            ledger.forms.add(_texts(forms), counts)
    ledger.relations.add([name for _, name, _ in connection.execute(query("relations"), {"id": state.id})])


def recall_dependencies(
    database: Database, state: State, budget: Budget, take: Callable[[Dependencies], object], *, hits: bool
) -> None:
    """Hand all stored dependencies to `take`, in parts and on several threads."""
    step = max(1, budget.rows // 2 // _ROWS_A_PAGE)

    def recall(page: int) -> None:
        span = {
            "part": state.dependency_part,
            "start": f"({page},0)",
            "end": f"({page + step},0)",
            "hits": hits,
        }
        with database.borrow() as cursor:
            (row,) = fetch_arrays(cursor.connection, query("recall_dependencies"), span)
        if row[0] is not None:
            take(as_dependencies(row))

    def find_file() -> tuple[int, ...]:
        with database.borrow() as cursor:
            return _dependency_file(cursor.connection, state)

    pages, file = find_file()
    run_all(recall, range(0, pages, step), budget.threads)
    if find_file()[1] != file:
        raise StoreError(
            f"VACUUM FULL or CLUSTER moved the rows of {state.name!r} while they were being read. "
            "The store is as it was. Run the command again."
        )


def recall_counts(connection: Connection, state: State, budget: Budget) -> Iterator[Dependencies]:
    """The same without hits, for a transaction whose locks keep other connections out."""
    step, part = max(1, budget.rows // 2 // _ROWS_A_PAGE), state.dependency_part
    pages, _ = _dependency_file(connection, state)
    for page in range(0, pages, step):
        span = {"part": part, "start": f"({page},0)", "end": f"({page + step},0)", "hits": False}
        (row,) = fetch_arrays(connection, query("recall_dependencies"), span)
        if row[0] is not None:
            yield as_dependencies(row)


def _dependency_file(connection: Connection, state: State) -> tuple[int, ...]:
    partition = partition_name(_schema.dependencies, state.dependency_part).as_string()
    return connection.execute(query("dependency_file"), [partition]).fetchall()[0]


def recall_samples(borrow: Borrow, state: State, threads: int, sample: SentenceSample, grammar: GrammarSample) -> None:
    """Offer both samples all the sentences that the corpus keeps."""
    part = state.sentence_part

    def recall(start: int) -> tuple[Array, Array, Array, list[Drawn]] | None:
        with borrow() as cursor:
            span = {"part": part, "start": start, "end": start + _TOKENS_AT_ONCE}
            ((firsts, sizes, starts, keys, tokens),) = fetch_arrays(cursor.connection, query("recall_sentences"), span)
            if firsts is None:
                return None
            words, keys = np.frombuffer(tokens, ">i4").astype(np.int32), array_elements(keys, np.int64)
            bounds = np.append(np.repeat(firsts - firsts[0], sizes) + array_elements(starts, np.int32), len(words))
            chosen, row_bounds = grammar.choose(keys, np.diff(bounds)), bounds_of(sizes)
            rows = np.searchsorted(row_bounds, chosen, "right") - 1
            places = (chosen - row_bounds[rows] + 1).astype(np.int32)
            asked = {"part": part, "firsts": firsts[rows], "places": places}
            drawn = fetch_arrays(cursor.connection, query("recall_drawn"), asked) if len(chosen) else []
        return words, bounds, keys, [Drawn(*row) for row in drawn]

    with borrow() as cursor:
        tokens, _ = cursor.execute(query("next_position"), {"part": part}).fetchall()[0]
    for words, bounds, keys, drawn in filter(None, in_threads(recall, range(0, tokens, _TOKENS_AT_ONCE), threads)):
        sample.add(words, bounds, keys)
        grammar.add(drawn)


def recall_sources(connection: Connection, state: State | None) -> list[SourceRow]:
    rows = connection.execute(query("recall_sources"), [state.id], binary=True) if state else ()
    return [
        SourceRow(StoredSource(*source), _fingerprints(counted), _fingerprints(spare), loaded, labels or {})
        for *source, counted, spare, loaded, labels in rows
    ]


def recall_originals(connection: Connection, state: State) -> Originals:
    """The corpus's sentences as they were read."""
    number = -1
    while row := connection.execute(query("next_original"), [state.sentence_part, number], binary=True).fetchone():
        number, is_spare, *packed = row
        yield unpack_original(*packed), is_spare


def _fingerprints(data: bytes | None) -> Array:
    return np.frombuffer(data or b"", ">i8").astype(np.int64)


def as_dependencies(row: tuple[Any, ...]) -> Dependencies:
    head, relation, dependent, counts, transitive, sizes, hits = row
    lengths = np.zeros(len(head), np.int64) if sizes is None else sizes // HIT.itemsize
    return Dependencies(
        head,
        relation,
        dependent,
        counts,
        transitive,
        Ragged(bounds_of(lengths), np.frombuffer(hits or b"", HIT)),
    )


def _texts(joined: bytes) -> Texts:
    return Texts.of_lines(joined + b"\n")
