"""The list of corpora: reading it, locking an entry for writing, and dropping one."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from psycopg import Error, errors
from psycopg.sql import SQL, Identifier

from depstore._ids import spelling_id
from depstore.errors import NoStore, StoreError, UnknownCorpus
from depstore.storage._database import Connection, Database
from depstore.storage._locks import CORPUS_LOCK
from depstore.storage._resources import query
from depstore.storage._sweeping import sweep, vacuum_shared

REVISION = "0008"
"""The stored format of this release: the head of the migrations."""
STATISTICS_TARGET = 10
"""A small sample does, since the schema gives the planner the figures that matter."""
_PATIENCE = 0.5


class State(NamedTuple):
    """A row of `stored_corpora`."""

    id: int
    name: str
    generation: int
    dependency_part: int
    measure: str
    top: int
    rules: str
    language: str | None
    examples: bool
    words: int
    dependencies: int
    space_totals: list[int]
    sentence_part: int | None
    excerpt_part: int | None


class StoredSource(NamedTuple):
    """A row of `stored_sources`, without its fingerprints."""

    id: int
    name: str
    is_stream: bool
    digest: str
    scheme: str
    language: str
    sentences: int
    tokens: int
    skipped: int
    has_sentences: bool


def prepare(database: Database, *, create: bool) -> str | None:
    """The store's format, or None if it is yet to be made. In a current one, clear what failed loads left."""
    with database.borrow() as cursor:
        revision = _stored_revision(cursor.connection)
        if revision == REVISION:
            sweep(cursor.connection)
            _analyze_restored(cursor.connection)
    if revision is None and not create:
        raise NoStore(f"There is no store in {database.name}. Make one with `depstore load FILE --corpus NAME`.")
    return revision


def _stored_revision(connection: Connection) -> str | None:
    with suppress(errors.UndefinedTable):
        for (revision,) in connection.execute("SELECT version_num FROM depstore.alembic_version"):
            return str(revision)
    return None


def _analyze_restored(connection: Connection) -> None:
    """A dump holds no statistics, and without them a filter on a word may read the whole corpus."""
    for (table,) in connection.execute(query("unanalyzed")).fetchall():
        analyze = SQL("SET LOCAL default_statistics_target = {}; ANALYZE (SKIP_LOCKED) {}")
        connection.execute(analyze.format(STATISTICS_TARGET, Identifier("depstore", table)))


def corpus_names(connection: Connection) -> list[str]:
    return sorted(name for (name,) in connection.execute("SELECT name FROM depstore.stored_corpora"))


def read_state(connection: Connection, name: str) -> State | None:
    row = connection.execute(query("state"), [name]).fetchone()
    return State(*row) if row else None


def read_sources(connection: Connection, state: State | None) -> list[StoredSource]:
    return [StoredSource(*row) for row in connection.execute(query("sources"), [state.id])] if state else []


def main_language(state: State, sources: list[StoredSource]) -> str | None:
    """The language of most of the corpus, if it is known."""
    tokens = Counter[str]()
    for source in sources:
        tokens[source.language] += source.tokens
    return state.language or max(sorted(tokens), key=tokens.__getitem__, default=None) or None


def unknown_corpus(name: str, names: list[str]) -> UnknownCorpus:
    stored = ", ".join(names) or "none"
    return UnknownCorpus(f"No corpus named {name!r}. Stored corpora: {stored}. Run `depstore load` to add one.")


@contextmanager
def writing(database: Database, name: str, on_wait: Callable[[], object] = int) -> Iterator[Connection]:
    """A connection that alone may change the corpus. If it is lost, so are the lock and the power to commit."""
    with database.session() as connection:
        connection.execute("DELETE FROM depstore.stored_corpora WHERE false")  # a reader's role fails here, not late
        key = [CORPUS_LOCK, spelling_id(name)]
        if not connection.execute("SELECT pg_try_advisory_lock(%s, %s)", key).fetchall()[0][0]:
            on_wait()
            connection.execute("SELECT pg_advisory_lock(%s, %s)", key)
        if _stored_revision(connection) != REVISION:
            raise StoreError(
                f"The store in {database.name} was removed, or given a format from a newer release of depstore, "
                "after it was opened. Nothing was written. Open it again, and upgrade depstore if it asks for that."
            )
        sweep(connection)
        vacuum_shared(connection)
        try:
            yield connection
        finally:
            with suppress(Error):  # the outcome is settled, and a later command can sweep
                connection.execute("SELECT pg_advisory_unlock_all()")
                sweep(connection, _PATIENCE)


def drop(connection: Connection, name: str) -> None:
    connection.execute("DELETE FROM depstore.stored_corpora WHERE name = %s", [name])
