"""Clearing away what no corpus points to: old generations, what failed loads left, and deleted text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psycopg import errors
from psycopg.sql import SQL, Identifier

from depstore.storage._database import Connection
from depstore.storage._locks import GENERATION_LOCK
from depstore.storage._resources import query

SHARED_PARTS = 500
"""So many negative parts in a row have one partition. Before version 17, PostgreSQL's catalog cannot list 900."""


def sweep(connection: Connection, patience: float = 0) -> None:
    """Clear what can be cleared after waiting about `patience` seconds.

    Tables that a transaction holds, or that its snapshot may still lead it to, wait for a later sweep.
    """
    suspects, marked = _leftovers(connection), _with_deleted_text(connection)
    if not suspects and not marked:
        return
    leftovers = suspects & _leftovers(connection)  # a load that ended during the first look seemed dead
    if not _outlast_snapshots(connection, patience):
        leftovers, marked = {(table, is_attached) for table, is_attached in leftovers if not is_attached}, []
    with suppress(errors.LockNotAvailable, errors.DeadlockDetected):
        for table, _ in sorted(leftovers, key=_dropping_order):
            with suppress(errors.DependentObjectsStillExist), _impatient_transaction(connection, patience):
                connection.execute(SQL("DROP TABLE IF EXISTS {}").format(Identifier("depstore", table)))
                connection.execute(query("add_placeholders"))
        for table, index in marked:
            with suppress(errors.UndefinedTable, errors.DiskFull), _impatient_transaction(connection, patience):
                _rewrite(connection, table, index)


def vacuum_shared(connection: Connection) -> None:
    """Make room in the shared partitions. A folder's server may never run for long enough for autovacuum to do so."""
    for (table,) in connection.execute(query("bloated")).fetchall():
        connection.execute(SQL("VACUUM (SKIP_LOCKED, TRUNCATE off) {}").format(Identifier("depstore", table)))


def _outlast_snapshots(connection: Connection, patience: float) -> bool:
    """Wait for the snapshots that are open now. Gives whether they have all ended."""
    deadline = time.monotonic() + patience
    (now,) = connection.execute("SELECT pg_current_xact_id()::xid::text").fetchall()[0]
    while connection.execute(query("older_snapshots"), [now]).fetchall():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


@contextmanager
def _impatient_transaction(connection: Connection, patience: float) -> Iterator[None]:
    """New readers queue behind a statement that waits for a table, so it waits only for a moment."""
    with connection.transaction():
        connection.execute(SQL("SET LOCAL lock_timeout = {}").format(100 if patience else 1))
        yield


def _rewrite(connection: Connection, table: str, index: str) -> None:
    """CLUSTER is the VACUUM FULL that a transaction may run. It keeps the deleted rows that anyone might still see."""
    name = Identifier("depstore", table)
    connection.execute(SQL("CLUSTER {} USING {}").format(name, Identifier(index)))
    is_clean = SQL("SELECT reltuples = (SELECT count(*)::real FROM {}) FROM pg_class WHERE oid = {}::regclass")
    if connection.execute(is_clean.format(name, name.as_string())).fetchall()[0][0]:
        connection.execute(SQL("COMMENT ON TABLE {} IS NULL").format(name))


def _with_deleted_text(connection: Connection) -> list[tuple[str, str]]:
    return connection.execute(query("with_deleted_text"), prepare=False).fetchall()


def _dropping_order(leftover: tuple[str, bool]) -> tuple[bool, bool]:
    """First the unattached, which no reader holds. Then the words, by which a reader tells that the rest is there."""
    table, is_attached = leftover
    return is_attached, not table.startswith("stored_words_")


def _leftovers(connection: Connection) -> set[tuple[str, bool]]:
    return set(connection.execute(query("leftovers"), {"lock": GENERATION_LOCK, "shared": SHARED_PARTS}, prepare=False))
