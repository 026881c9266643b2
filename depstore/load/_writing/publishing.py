"""Writing a corpus's next generation, and switching readers to it in one transaction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import Table

from depstore._arrays import Array, joined
from depstore._parallel import run_all
from depstore.load._budget import Budget
from depstore.load._counting.tally import ROW_WITH_EXAMPLE, Sentences, Tally
from depstore.load._merging.dependencies import Dependencies, summed
from depstore.load._merging.ledger import Ledger
from depstore.load._writing.partitions import Generation, copy_in
from depstore.load._writing.readers import wait_for_readers
from depstore.load._writing.recall import as_dependencies, recall_dependencies, recall_vocabulary
from depstore.load._writing.vocabulary import form_rows, word_rows
from depstore.load._writing.weighing import Weigher
from depstore.storage import _catalog, _schema
from depstore.storage._binary import copy_rows, fetch_arrays
from depstore.storage._catalog import State, StoredSource
from depstore.storage._database import Connection, Database
from depstore.storage._locks import GENERATION_LOCK
from depstore.storage._resources import query

_MOST_CONNECTIONS = 8
_SMALL_ADDITION = 1 / 20
"""Up to this share of new dependencies, changing rows in place is quicker than writing all of them anew."""


class Settings(NamedTuple):
    measure: str
    top: int
    rules: str
    language: str | None
    examples: bool

    @classmethod
    def of(cls, state: State) -> "Settings":
        return cls(*(getattr(state, name) for name in cls._fields))


class Addition(NamedTuple):
    """What a load adds. `tallies` and `sentences` are each read once; a sentence comes with its source's id."""

    sources: list[StoredSource]
    tallies: Iterable[Tally] = ()
    sentences: Iterable[tuple[int, Sentences]] = ()


@dataclass(frozen=True)
class Publisher:
    database: Database
    connection: Connection
    """From `_catalog.writing`."""
    folder: Path
    budget: Budget
    announce: Callable[[str], object]

    def publish(self, name: str, old: State | None, settings: Settings, addition: Addition) -> State:
        """Make `old` plus the addition the corpus's state. Without `old`, any corpus of that name is replaced."""
        connection, budget = self.connection, replace(self.budget, threads=min(self.budget.threads, _MOST_CONNECTIONS))
        (number,) = connection.execute("SELECT nextval('depstore.generations')::integer").fetchall()[0]
        connection.execute("SELECT pg_advisory_lock(%s, %s)", [GENERATION_LOCK, number])
        with ExitStack() as stack:
            generation = Generation(self.database, number, stack)
            ledger = Ledger(self.folder, budget, examples=settings.examples or old is not None)
            stack.enter_context(closing(ledger.rows))
            self.announce("Merging")
            if old:
                recall_vocabulary(connection, old, ledger)
            run_all(ledger.add, addition.tallies, budget.threads)
            weigher = Weigher(ledger, self.folder, budget, stack)
            cited = _Cited(sum(source.sentences for source in addition.sources))

            self.announce("Storing counts")
            changes = None
            if old and ledger.rows.added <= min(old.dependencies * _SMALL_ADDITION, budget.rows):
                changes = list(ledger.dependencies(cited.note))
                run_all(weigher.add, changes, 1)
                recall_dependencies(self.database, old, budget, weigher.add, examples=False)
            else:
                if old:
                    recall_dependencies(self.database, old, budget, ledger.add_stored, examples=True)
                _fill(
                    generation, _schema.dependencies, ledger.dependencies(lambda part: _pass_on(part, weigher, cited))
                )
            sentence_rows = (cited.rows(source, sentences) for source, sentences in addition.sentences)
            if not old:
                _fill(generation, _schema.sentences, sentence_rows)

            self.announce("Weighing")
            _fill(generation, _schema.contexts, weigher.context_rows(self.database, settings.measure))
            _fill(
                generation, _schema.words, word_rows(ledger, weigher.spaces, weigher.word_totals, weigher.word_contexts)
            )
            _fill(generation, _schema.forms, form_rows(ledger))
            _fill(generation, _schema.vectors, weigher.vector_rows(settings.top))
            self.announce("Indexing")
            generation.attach(connection)
        wait_for_readers(connection)

        state = State(
            old.id if old else number,
            name,
            number,
            old.dependency_part if old and changes is not None else number,
            *settings,
            words=int(np.count_nonzero(weigher.word_contexts)),
            dependencies=int(weigher.word_contexts.sum(dtype=np.int64)) // 2,
            space_totals=weigher.space_totals.tolist(),
        )
        with connection.transaction():
            for part in changes or ():
                _change_in_place(connection, state, part)
            for rows in sentence_rows:  # a new corpus has none left
                copy_in(connection, _schema.sentences, state.id, rows)
            if not old:
                _catalog.drop(connection, name)
            connection.execute(query("put_state"), state)
            connection.cursor().executemany(query("put_source"), [(state.id, *source) for source in addition.sources])
            relations = {
                "id": state.id,
                "names": list(ledger.relations.texts),
                "totals": weigher.relation_totals.tolist(),
            }
            connection.execute(query("put_relations"), relations)
            connection.execute("ANALYZE (SKIP_LOCKED) depstore.stored_corpora, depstore.stored_relations")
        return state


class _Cited:
    """Which sentences are an example of something. It errs now and then, and only by keeping a sentence too many."""

    def __init__(self, sentences: int) -> None:
        self._flags = np.zeros(1 << min((8 * sentences).bit_length(), 28), bool)

    def note(self, part: Dependencies) -> Dependencies:
        self._flags[part.examples.values["sentence"] & (len(self._flags) - 1)] = True
        return part

    def rows(self, source: int, sentences: Sentences) -> Array:
        kept = np.flatnonzero(self._flags[sentences.keys & (len(self._flags) - 1)])
        numbers = [np.full(len(kept), source, np.int32), sentences.keys[kept], sentences.lines[kept]]
        return copy_rows(numbers, [sentences.texts.select(kept)])


def _fill(generation: Generation, table: Table, batches: Iterator[Array]) -> None:
    with generation.building(table) as builder:
        for rows in batches:
            builder.write(rows)


def _dependency_rows(part: Dependencies) -> Array:
    return copy_rows(part[:-1], [part.examples])


def _pass_on(part: Dependencies, weigher: Weigher, cited: _Cited) -> Array:
    weigher.add(cited.note(part))
    return _dependency_rows(part)


def _change_in_place(connection: Connection, state: State, new: Dependencies) -> None:
    keys = {"part": state.dependency_part, "heads": new.head, "relations": new.relation, "dependents": new.dependent}
    connection.execute("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off")  # probe the index
    (stored,) = fetch_arrays(connection, query("take_dependencies"), keys)
    parts = [new] if stored[0] is None else [new, as_dependencies(stored)]
    merged = summed(joined([part.as_rows(ROW_WITH_EXAMPLE) for part in parts], ROW_WITH_EXAMPLE))
    copy_in(connection, _schema.dependencies, state.dependency_part, _dependency_rows(merged))
