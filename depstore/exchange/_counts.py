"""Writing a corpus's dependencies as a table of counts."""

from depstore._tables import file_format, write_rows
from depstore._tables.files import FilePath
from depstore.load._counting.ready_counts import COLUMNS
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

_ROWS_AT_ONCE = 1 << 16


def export_counts(snapshot: Snapshot, path: FilePath, format: str | None) -> int:
    format = file_format(path, format)
    with snapshot.connection.cursor("export") as cursor:
        snapshot.connection.execute("SET LOCAL cursor_tuple_fraction = 1")  # plan for all rows, not for the first
        cursor.execute(query("export_counts"), snapshot.parameters())
        write_rows(path, list(COLUMNS), iter(lambda: cursor.fetchmany(_ROWS_AT_ONCE), []), format)
    return snapshot.state.dependencies
