"""Fetching from conda-forge what pip cannot install: PostgreSQL, and spaCy's models."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

_CHANNEL = "conda-forge"
_PATIENCE = 60  # seconds for which an install may make no progress


class FetchError(Exception):
    """Its text is the cause. The caller knows the remedy."""


def fetch(action: Literal["install", "unpack"], package: str, prefix: Path, *, keep_open: Sequence[int] = ()) -> None:
    """Install a package with all that it needs, or unpack it alone. The installer inherits the files in `keep_open`.

    It runs in a process of its own, since it needs an event loop and a notebook already has one.
    """
    script = Path(__file__).with_name("installer.py")
    lifeline, our_end = os.pipe()  # the installer ends when this closes, as it does if we are killed
    try:
        result = subprocess.run(
            [sys.executable, "-P", script, action, _CHANNEL, package, prefix, str(_PATIENCE)],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=lifeline,
            capture_output=True,
            errors="replace",
            pass_fds=keep_open,
            umask=0o022,
        )
    finally:
        os.close(lifeline)
        os.close(our_end)
    if result.returncode != 0:
        shutil.rmtree(prefix, ignore_errors=True)
        raise FetchError(result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}")
