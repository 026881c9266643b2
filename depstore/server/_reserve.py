"""Disk space that is set aside, so that the server can start on a disk that is full."""

import shutil
from contextlib import suppress

from depstore.server._layout import Layout

RESERVE = 32 << 20  # two segments of the write-ahead log


def disk_is_full(layout: Layout) -> bool:
    return shutil.disk_usage(layout.folder).free < RESERVE


def manage_reserve(layout: Layout) -> None:
    """Hold some space while there is plenty, and give it up when there is none: even recovery has to write."""
    if disk_is_full(layout):
        layout.reserve.unlink(missing_ok=True)
    elif not layout.reserve.exists() and shutil.disk_usage(layout.folder).free > 2 * RESERVE:
        with suppress(OSError), layout.reserve.open("xb") as file:
            file.write(bytes(RESERVE))
