"""Giving factors and grammars to the corpora of an older store, within the transaction that upgrades it."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from psycopg.sql import SQL, Identifier

from depstore._caching import Cache
from depstore.load._budget import Budget
from depstore.load._factors.company import SentenceSample
from depstore.load._factors.fitting import Fitter
from depstore.load._factors.words import CONTEXTS_A_WORD
from depstore.load._merging.ledger import Ledger
from depstore.load._writing.grammar import put_grammar
from depstore.load._writing.partitions import copy_in, partition_name
from depstore.load._writing.recall import recall_counts, recall_sample, recall_vocabulary
from depstore.load._writing.vocabulary import word_spaces
from depstore.storage import _catalog, _schema
from depstore.storage._catalog import State
from depstore.storage._counts import StoredCounts
from depstore.storage._database import Connection
from depstore.storage._factors import Fitted
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

_VECTORS_AT_ONCE = 2000
_CREATE = SQL(
    "CREATE TABLE {0} PARTITION OF {1} FOR VALUES IN ({2}) WITH (toast_tuple_target = 8160);"
    "ALTER TABLE {0} REPLICA IDENTITY FULL, ALTER part SET DEFAULT {2}, ALTER data SET STORAGE EXTERNAL"
)


def fill_corpora(connection: Connection) -> None:
    _add_factors(connection)
    for (name,) in connection.execute(query("without_grammar")).fetchall():
        state = _catalog.read_state(connection, name)
        assert state
        put_grammar(connection, state)


def _add_factors(connection: Connection) -> None:
    """They are those that a load of the same corpus would give. The upgrade's locks keep other connections out."""
    table = _schema.factors
    for (name,) in connection.execute(query("without_factors")).fetchall():
        state = _catalog.read_state(connection, name)
        assert state
        rows, part = _fit(connection, state).copy_rows(), state.generation
        connection.execute(_CREATE.format(partition_name(table, part), Identifier(_schema.SCHEMA, table.name), part))
        copy_in(connection, table, part, rows)


def _fit(connection: Connection, state: State) -> Fitted:
    folder, budget = Path(tempfile.gettempdir()), Budget.of(None)
    with ExitStack() as stack:
        ledger = Ledger(folder, budget, hits=False)
        stack.enter_context(closing(ledger.rows))
        recall_vocabulary(connection, state, ledger)
        sample = stack.enter_context(closing(SentenceSample(folder)))
        recall_sample(connection, state, sample)
        fitter = Fitter(ledger, word_spaces(ledger.words.texts), sample, folder, budget, stack)
        if fitter.needs_dependencies:
            for part in recall_counts(connection, state, budget):
                fitter.add_dependencies(part)
        counts = StoredCounts(Snapshot(connection, state, Cache(0)))
        for start in range(0, len(fitter.words), _VECTORS_AT_ONCE):
            words = fitter.words[start : start + _VECTORS_AT_ONCE]
            fitter.add_vectors(words, *counts.top_contexts(words, CONTEXTS_A_WORD)[:3])
        return fitter.fit()
