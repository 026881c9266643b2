"""Writing a corpus's next generation, and switching readers to it in one transaction."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from psycopg.types.json import Jsonb
from sqlalchemy import Table

from depstore._arrays import Array, Ragged, bounds_of, joined
from depstore._parallel import run_all
from depstore.load._budget import Budget
from depstore.load._factors.company import SentenceSample
from depstore.load._merging.dependencies import ROW_WITH_HIT, Dependencies, summed
from depstore.load._merging.ledger import Ledger
from depstore.load._writing import sharing
from depstore.load._writing.addition import Addition, SourceRow
from depstore.load._writing.grammar import GrammarSample
from depstore.load._writing.partitions import Appendix, Generation, analyze, copy_in
from depstore.load._writing.readers import wait_for_readers
from depstore.load._writing.recall import as_dependencies, recall_dependencies, recall_samples, recall_vocabulary
from depstore.load._writing.sentences import TABLES, Position, merge_portions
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
        sentence_part = old.sentence_part if old and settings.examples else None
        if sentence_part is None and any(row.source.has_sentences for row in addition.sources):
            sentence_part = number
        loses_hits = bool(old and old.sentence_part and not sentence_part)
        with closing(Appendix(self.folder)) as appendix:
            with ExitStack() as stack:
                generation = Generation(self.database, number, stack)
                ledger = Ledger(self.folder, budget, hits=sentence_part is not None)
                stack.enter_context(closing(ledger.rows))
                self.announce("Merging")
                sample = stack.enter_context(closing(SentenceSample(self.folder)))
                grammar = GrammarSample(_all_sources(connection, old, addition))
                if old:
                    with ThreadPoolExecutor(1) as thread:
                        vocabulary = thread.submit(recall_vocabulary, connection, old, ledger)
                        if old.sentence_part and sentence_part:
                            recall_samples(self.database.borrow, old, budget.threads, sample, grammar)
                        vocabulary.result()
                self._merge(addition, ledger, budget, sentence_part, generation, appendix, sample, grammar)
                weigher = Weigher(ledger, sample, self.folder, budget, stack)

                self.announce("Storing counts")
                changes = None
                is_small = old and ledger.rows.added <= min(old.dependencies * _SMALL_ADDITION, budget.rows)
                if old and is_small and not addition.restores and not loses_hits:
                    changes = list(ledger.dependencies(lambda part: part))
                    run_all(weigher.add, changes, 1)
                    recall_dependencies(self.database, old, budget, weigher.add, hits=False)
                else:
                    if old:
                        recall_dependencies(self.database, old, budget, ledger.add_stored, hits=not loses_hits)
                    rows = ledger.dependencies(lambda part: _pass_on(part, weigher))
                    _fill_side_by_side(generation, _schema.dependencies, rows, budget)

                self.announce("Weighing")
                rows = weigher.context_rows(self.database, settings.measure)
                _fill_side_by_side(generation, _schema.contexts, rows, budget)
                words = word_rows(ledger, weigher.spaces, weigher.word_totals, weigher.word_contexts)
                _fill(generation, _schema.words, words)
                _fill(generation, _schema.forms, form_rows(ledger))
                state = State(
                    old.id if old else number,
                    name,
                    number,
                    old.dependency_part if old and changes is not None else number,
                    *settings,
                    words=int(np.count_nonzero(weigher.word_contexts)),
                    dependencies=int(weigher.word_contexts.sum(dtype=np.int64)) // 2,
                    space_totals=weigher.space_totals.tolist(),
                    sentence_part=sentence_part,
                    excerpt_part=old.excerpt_part if old and not addition.drops_excerpts else None,
                )
                learnt = grammar.learn(state, ledger)  # it holds the GIL, so it runs while the server builds indexes
                vectors, holders = weigher.vector_rows(settings.top)
                _fill(generation, _schema.vectors, vectors)
                with generation.building(_schema.holders) as builder:
                    builder.write_last(holders)
                self.announce("Fitting factors")
                with generation.building(_schema.factors) as builder:
                    builder.write(weigher.fitter.fit().copy_rows())
                self.announce("Indexing")
                is_shared = sharing.should_share(connection, name, state.dependencies)
                if sentence_part and sentence_part < 0 and not is_shared:
                    sharing.move_out(generation, sentence_part)
                    state = state._replace(sentence_part=number)
                tables = generation.finished()
                if is_shared:
                    sharing.make_room(connection, -number)
                    parts = ("generation", "dependency_part", "sentence_part")
                    state = state._replace(**{part: -number for part in parts if getattr(state, part) == number})
                else:
                    generation.attach(connection)
            wait_for_readers(connection)

            with connection.transaction():
                if is_shared:
                    sharing.copy_over(connection, tables, number)
                for part in changes or ():
                    _change_in_place(connection, state, part)
                if state.sentence_part:
                    appendix.copy_in(connection, state.sentence_part)
                if not old:
                    _catalog.drop(connection, name)
                _put_catalog(connection, state, addition.sources, list(ledger.relations.texts), weigher.relation_totals)
                connection.execute(query("put_grammar"), [*learnt, state.id])
            if is_shared:
                analyze(connection, tables)
        return state

    def _merge(
        self,
        addition: Addition,
        ledger: Ledger,
        budget: Budget,
        sentence_part: int | None,
        generation: Generation,
        appendix: Appendix,
        sample: SentenceSample,
        grammar: GrammarSample,
    ) -> None:
        """A corpus's first sentences fill new partitions. Later ones wait in the appendix for the last transaction."""
        if sentence_part == generation.number:
            with ExitStack() as stack:
                builders = {table: stack.enter_context(generation.building(table)) for table in TABLES}
                last = merge_portions(
                    addition.portions,
                    ledger,
                    budget,
                    Position(),
                    lambda table, rows: builders[table].write(rows),
                    sample,
                    grammar,
                )
                builders[_schema.occurrences].write_last(last)  # while the server stores counts, a core is free
        else:
            start = Position(*self.connection.execute(query("next_position"), {"part": sentence_part}).fetchall()[0])
            for rows in merge_portions(addition.portions, ledger, budget, start, appendix.write, sample, grammar):
                appendix.write(_schema.occurrences, rows)


def _all_sources(connection: Connection, old: State | None, addition: Addition) -> list[StoredSource]:
    """As they will be stored. A source that has grown keeps its language."""
    sources = {source.id: source for source in _catalog.read_sources(connection, old)}
    for new in (row.source for row in addition.sources):
        sources[new.id] = new._replace(language=sources.get(new.id, new).language)
    return list(sources.values())


def _put_catalog(
    connection: Connection, state: State, sources: list[SourceRow], relations: list[str], totals: Array
) -> None:
    connection.execute(query("put_state"), state)
    connection.execute(query("forget_precomputed"), {"id": state.id})
    if not state.sentence_part:
        connection.execute(query("forget_sentences"), [state.id])
    rows = (
        (state.id, *source, counted.astype(">i8").tobytes(), spare.astype(">i8").tobytes(), loaded, Jsonb(labels))
        for source, counted, spare, loaded, labels in sources
    )
    connection.cursor().executemany(query("put_source"), rows)
    connection.execute(query("put_relations"), {"id": state.id, "names": relations, "totals": totals.tolist()})
    connection.execute("ANALYZE (SKIP_LOCKED) depstore.stored_corpora, depstore.stored_relations")


def _fill(generation: Generation, table: Table, batches: Iterator[Array]) -> None:
    with generation.building(table) as builder:
        for rows in batches:
            builder.write(rows)


def _fill_side_by_side(generation: Generation, table: Table, batches: Iterator[Array], budget: Budget) -> None:
    """For small rows, which one server process takes more slowly than a few threads make them.

    Each batch is committed by itself, into a table that no reader sees yet.
    """

    def write(rows: Array) -> None:
        with generation.database.borrow() as cursor:
            copy_in(cursor.connection, table, generation.number, rows)

    with generation.building(table) as builder:
        builder.wait()  # until the table is there
        run_all(write, batches, max(1, budget.threads // 2), waits=True)


def _dependency_rows(part: Dependencies) -> Array:
    commonest = part.commonest()
    is_given = commonest > 0  # NULL takes no room
    cells = Ragged(4 * bounds_of(is_given), commonest[is_given].astype(">i4").view(np.uint8))
    return copy_rows(part[:-1], [cells, part.hits])


def _pass_on(part: Dependencies, weigher: Weigher) -> Array:
    weigher.add(part)
    return _dependency_rows(part)


def _change_in_place(connection: Connection, state: State, new: Dependencies) -> None:
    keys = {"part": state.dependency_part, "heads": new.head, "relations": new.relation, "dependents": new.dependent}
    connection.execute("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off")  # probe the index
    (stored,) = fetch_arrays(connection, query("take_dependencies"), keys)
    parts = [new] if stored[0] is None else [new, as_dependencies(stored)]
    merged = summed(joined([part.as_rows(ROW_WITH_HIT) for part in parts], ROW_WITH_HIT))
    copy_in(connection, _schema.dependencies, state.dependency_part, _dependency_rows(merged))
