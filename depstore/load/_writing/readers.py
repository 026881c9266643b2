"""Letting short transactions end before a corpus points to partitions that their plans may not know.

One that outlasts the wait, and reruns such a plan, gets an error from the view `readable_corpora`.
"""

import time

from depstore.storage._database import Connection
from depstore.storage._resources import query

_PATIENCE = 1  # seconds


def wait_for_readers(connection: Connection) -> None:
    """Wait a moment for the transactions that have already read the partitioned tables."""
    readers, deadline = _readers(connection), time.monotonic() + _PATIENCE
    while readers and time.monotonic() < deadline:
        time.sleep(0.005)
        readers &= _readers(connection)


def _readers(connection: Connection) -> set[tuple[str]]:
    return set(connection.execute(query("readers")))
