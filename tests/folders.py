"""Temporary folders that can hold a store."""

import tempfile
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def reachable_folder():
    """An empty folder that other users can enter. Under root, the server's user cannot enter pytest's tmp_path."""
    with tempfile.TemporaryDirectory(prefix="test-depstore-", dir="/tmp") as name:
        folder = Path(name).resolve()
        folder.chmod(0o755)
        yield folder
