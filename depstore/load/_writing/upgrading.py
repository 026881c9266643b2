"""Giving the corpora of an older store their factors, neighbours and grammars, in the transaction that upgrades it."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from psycopg.sql import SQL
from sqlalchemy import Table

from depstore._arrays import Array
from depstore._caching import Cache
from depstore._ids import MOST_NEIGHBOURS, STORED_TOP, neighbour_floor
from depstore._words import SPACES
from depstore.load._budget import Budget
from depstore.load._factors.company import SentenceSample
from depstore.load._factors.fitting import Fitter
from depstore.load._factors.words import CONTEXTS_A_WORD
from depstore.load._merging.ledger import Ledger
from depstore.load._merging.spool import Spool
from depstore.load._writing.grammar import GrammarSample
from depstore.load._writing.holders import CELL, Holders
from depstore.load._writing.partitions import attach_partition, copy_in, create_partition
from depstore.load._writing.recall import recall_counts, recall_samples, recall_vocabulary
from depstore.load._writing.vocabulary import word_spaces
from depstore.storage import _catalog, _schema
from depstore.storage._catalog import State
from depstore.storage._counts import StoredCounts
from depstore.storage._database import Connection
from depstore.storage._factors import Fitted
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

_VECTORS_AT_ONCE = 2000


def fill_corpora(connection: Connection) -> None:
    """With what a load of the same corpus would give. The upgrade's locks keep other connections out."""
    factors, holders, grammars = (
        [name for (name,) in connection.execute(query(f"without_{part}"))] for part in ("factors", "holders", "grammar")
    )
    for name in dict.fromkeys([*factors, *holders, *grammars]):
        state = _catalog.read_state(connection, name)
        assert state
        if name in factors or name in grammars:
            _learn(connection, state, factors=name in factors, grammar=name in grammars)
        if name in holders:
            with closing(Spool(CELL, Path(tempfile.gettempdir()), Budget.of(None))) as spool:
                _store(connection, _schema.holders, state, _index(connection, state, spool).rows())


def _learn(connection: Connection, state: State, *, factors: bool, grammar: bool) -> None:
    """Both come from the vocabulary and the sentences, which are read once."""
    folder, budget = Path(tempfile.gettempdir()), Budget.of(None)
    with ExitStack() as stack:
        ledger = Ledger(folder, budget, hits=False)
        stack.enter_context(closing(ledger.rows))
        recall_vocabulary(connection, state, ledger)
        sample = stack.enter_context(closing(SentenceSample(folder)))
        drawn = GrammarSample(_catalog.read_sources(connection, state))
        recall_samples(connection.cursor, state, 1, sample, drawn)
        if factors:
            fitter = Fitter(ledger, word_spaces(ledger.words.texts), sample, folder, budget, stack)
            _store(connection, _schema.factors, state, [_fit(connection, state, fitter, budget).copy_rows()])
        if grammar:
            connection.execute(query("put_grammar"), [*drawn.learn(state, ledger), state.id])


def _store(connection: Connection, table: Table, state: State, batches: Iterable[Array]) -> None:
    part = state.generation
    create_partition(connection, table, part, SQL("ALTER part SET DEFAULT {}").format(part))
    for rows in batches:
        copy_in(connection, table, part, rows)
    attach_partition(connection, table, [part])


def _vectors(connection: Connection, state: State, words: Array, top: int) -> Iterator[tuple[Array, ...]]:
    counts = StoredCounts(Snapshot(connection, state, Cache(0)))
    for start in range(0, len(words), _VECTORS_AT_ONCE):
        some = words[start : start + _VECTORS_AT_ONCE]
        yield some, *counts.top_contexts(some, top)[:3]


def _index(connection: Connection, state: State, spool: Spool) -> Holders:
    counts, floor = StoredCounts(Snapshot(connection, state, Cache(0))), neighbour_floor(state.space_totals)
    candidates = [counts.vocabulary(space, floor, MOST_NEIGHBOURS) for space in range(len(SPACES))]
    holders = Holders(spool, candidates)
    for vectors in _vectors(connection, state, np.concatenate(candidates), STORED_TOP):
        holders.add_vectors(*vectors)
    return holders


def _fit(connection: Connection, state: State, fitter: Fitter, budget: Budget) -> Fitted:
    if fitter.needs_dependencies:
        for part in recall_counts(connection, state, budget):
            fitter.add_dependencies(part)
    for vectors in _vectors(connection, state, fitter.words, CONTEXTS_A_WORD):
        fitter.add_vectors(*vectors)
    return fitter.fit()
