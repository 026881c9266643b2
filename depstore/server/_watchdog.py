"""A script that stops a server whose last user died: _watchdog.py USERS_LOCK SERVER_LOCK."""

import fcntl
import os
import sys
from contextlib import suppress


def watch(users_lock: str, server_lock: str) -> None:
    users = os.open(users_lock, os.O_RDWR)
    fcntl.flock(users, fcntl.LOCK_EX)
    os.close(users)
    with suppress(BlockingIOError):
        fcntl.flock(os.open(server_lock, os.O_RDWR), fcntl.LOCK_SH | fcntl.LOCK_NB)
        return

    # Imported only now, so that the usual watchdog, which has nothing to do, stays small.
    from pathlib import Path

    from depstore.server import Server

    Server(Path(users_lock).parent)._stop_if_unused()


if __name__ == "__main__":
    watch(*sys.argv[1:])
