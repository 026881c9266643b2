"""Writing a corpus's dependencies as a table of counts."""

from depstore._tables import write_rows
from depstore._tables.files import FilePath
from depstore.load._counting.ready_counts import COLUMNS
from depstore.storage._snapshot import Snapshot


def export_counts(snapshot: Snapshot, path: FilePath, format: str | None) -> int:
    write_rows(path, list(COLUMNS), snapshot.batches("export_counts"), format)
    return snapshot.state.dependencies
