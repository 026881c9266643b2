"""Making open transactions notice new partitions, before anything points to them.

A session learns of ATTACH PARTITION when it next begins a transaction, parses a statement or takes a new lock. One
that reruns a prepared statement in an open READ COMMITTED transaction does none of these: it would see the corpus's
new row with its old plan, and find no rows. So would a statement that is planned and has yet to start.
"""

import time

from psycopg.sql import SQL, Identifier

from depstore.storage._database import Connection
from depstore.storage._resources import query

_PATIENCE = 0.2
_ROUNDS, _COLUMNS = 8, 100
"""Making and dropping a column is four catalog changes. Sessions that fall 2,048 behind are woken to read them."""


def alert_readers(connection: Connection, generation: int) -> None:
    """Wait a moment for the transactions that have read the tables to end, and then wake those that remain."""
    readers, deadline = _readers(connection), time.monotonic() + _PATIENCE
    while readers and time.monotonic() < deadline:
        time.sleep(0.005)
        readers &= _readers(connection)
    if not readers:
        return
    columns = SQL(", ").join(SQL("{} integer").format(Identifier(f"c{number}")) for number in range(_COLUMNS))
    churn = SQL("CREATE TABLE {0} ({1}); DROP TABLE {0}").format(Identifier("depstore", f"alert_{generation}"), columns)
    for _ in range(_ROUNDS):  # in steps, since a session that falls 4,096 behind at once is no longer woken
        connection.execute(churn, prepare=False)
        time.sleep(_PATIENCE / _ROUNDS)
    time.sleep(_PATIENCE)  # each session wakes the next


def _readers(connection: Connection) -> set[tuple[str]]:
    return set(connection.execute(query("readers")))
