"""Dropping the partitions that no corpus points to: old generations, and what failed loads left."""

import time
from contextlib import suppress

from psycopg import errors
from psycopg.sql import SQL, Identifier

from depstore.storage._database import Connection
from depstore.storage._locks import GENERATION_LOCK
from depstore.storage._resources import query


def sweep(connection: Connection, patience: float = 0) -> None:
    """Drop what can be dropped within about `patience` seconds.

    Tables that a transaction holds, or that its snapshot may still lead it to, wait for a later sweep.
    """
    if not (suspects := _leftovers(connection)):
        return
    leftovers = suspects & _leftovers(connection)  # a load that ended during the first look seemed dead
    deadline = time.monotonic() + patience
    (now,) = connection.execute("SELECT pg_current_xact_id()::xid::text").fetchall()[0]
    while connection.execute(query("older_snapshots"), [now]).fetchall():
        if time.monotonic() > deadline:
            leftovers = {(table, is_attached) for table, is_attached in leftovers if not is_attached}
            break
        time.sleep(0.01)
    with suppress(errors.LockNotAvailable, errors.DeadlockDetected):
        for table, _ in sorted(leftovers, key=_dropping_order):
            with suppress(errors.DependentObjectsStillExist), connection.transaction():
                # New readers queue behind a waiting DROP, so it waits only for a moment.
                connection.execute(SQL("SET LOCAL lock_timeout = {}").format(100 if patience else 1))
                connection.execute(SQL("DROP TABLE IF EXISTS {}").format(Identifier("depstore", table)))
                connection.execute(query("add_placeholders"))


def _dropping_order(leftover: tuple[str, bool]) -> tuple[bool, bool]:
    """First the unattached, which no reader holds. Then the words, by which a reader tells that the rest is there."""
    table, is_attached = leftover
    return is_attached, not table.startswith("stored_words_")


def _leftovers(connection: Connection) -> set[tuple[str, bool]]:
    return set(connection.execute(query("leftovers"), {"lock": GENERATION_LOCK}, prepare=False))
