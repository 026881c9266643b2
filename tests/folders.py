"""Temporary folders that can hold a store."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def reachable_folder():
    """An empty folder that other users can enter. Under root, the server's user cannot enter pytest's tmp_path."""
    with tempfile.TemporaryDirectory(prefix="test-depstore-", dir="/tmp") as name:
        folder = Path(name).resolve()
        folder.chmod(0o755)
        yield folder


@contextmanager
def small_disk(size):
    """A reachable folder on a disk of its own, such as "160m". It skips the test unless root can mount one."""
    with reachable_folder() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=755", "tmpfs", folder]
        if os.geteuid() != 0 or subprocess.run(mount, capture_output=True).returncode != 0:
            pytest.skip("only root can mount a small disk, and not on every machine")
        try:
            yield folder
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
