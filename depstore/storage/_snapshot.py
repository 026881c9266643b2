"""Reading one consistent state of a corpus."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from psycopg import OperationalError, errors
from psycopg.sql import SQL

from depstore._caching import Cache
from depstore.errors import UsageError
from depstore.storage import _catalog
from depstore.storage._catalog import State
from depstore.storage._database import Connection, Database
from depstore.storage._resources import query

CACHE_BYTES = 1 << 30
_ROWS_AT_ONCE = 1 << 15
_OPENING = SQL(
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
    "LOCK ONLY depstore.stored_words IN ACCESS SHARE MODE;"  # so that a standby cannot drop the generation unnoticed
    "SELECT generation FROM depstore.stored_corpora WHERE name = {}"
)


def prepares(name: str) -> bool | None:
    """Probes by id take less time to run than to plan, and have one good plan. Other queries are planned each time."""
    return None if name in ("spellings", "entries", "words", "top_contexts", "best_members") else False


@contextmanager
def _refusals() -> Iterator[None]:
    """The functions in `sql/` word these errors for users."""
    try:
        yield
    except (errors.InvalidParameterValue, errors.ObjectNotInPrerequisiteState) as error:
        raise UsageError(error.diag.message_primary) from error


class Snapshot(NamedTuple):
    """A transaction, and the cache of the generation that it sees."""

    connection: Connection
    state: State
    cache: Cache

    def parameters(self, **others: Any) -> dict[str, Any]:
        """`fewest` is how many contexts a word needs for its spelling to be found."""
        state = self.state
        ids = {"id": state.id, "generation": state.generation, "dependency_part": state.dependency_part}
        return {"name": state.name, **ids, "sentence_part": state.sentence_part, "fewest": 1, **others}

    def with_lone_words(self) -> "Snapshot":
        """One that also finds the words that are in no dependency, as *sneeze* in "He sneezed". They have hits."""
        return _WithLoneWords(self.connection, self.state, self.cache.get("lone", lambda: Cache(CACHE_BYTES // 16)))

    def rows(self, name: str, **parameters: Any) -> list[tuple[Any, ...]]:
        """Run a query from `sql/queries`."""
        with _refusals():
            cursor = self.connection.execute(query(name), self.parameters(**parameters), prepare=prepares(name))
        return cursor.fetchall()

    def batches(self, name: str, **parameters: Any) -> Generator[list[tuple[Any, ...]], None, None]:
        """The same for a result that may not fit in memory."""
        with _refusals(), self.connection.cursor(name) as cursor:
            self.connection.execute("SET LOCAL cursor_tuple_fraction = 1")  # plan for all rows, not for the first
            cursor.execute(query(name), self.parameters(**parameters))
            yield from iter(lambda: cursor.fetchmany(_ROWS_AT_ONCE), [])


class _WithLoneWords(Snapshot):
    def parameters(self, **others: Any) -> dict[str, Any]:
        return super().parameters(**others) | {"fewest": 0}


class Snapshots:
    """Opens snapshots of a corpus by name. Each asks which generation is current, so no cache is ever stale."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self.name = database, name
        self._opening = _OPENING.format(name).as_bytes()
        self._latest: tuple[State, Cache] | None = None

    @contextmanager
    def open(self) -> Iterator[Snapshot]:
        with self.database.borrow(self._opening) as cursor:
            cursor.set_result(-1)
            connection, row, latest = cursor.connection, cursor.fetchone(), self._latest
            if not latest or row != (latest[0].generation,):
                if not (state := _catalog.read_state(connection, self.name)):
                    raise _catalog.unknown_corpus(self.name, _catalog.corpus_names(connection))
                self._latest = latest = state, Cache(CACHE_BYTES)
            yield Snapshot(connection, *latest)
            with suppress(OperationalError):
                connection.commit()  # on a rollback, psycopg forgets its prepared statements
