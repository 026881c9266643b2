"""A script that waits until a server has no users, and stops it if they did not: watchdog.py USERS_LOCK PID_FILE."""

import fcntl
import os
import sys


def watch(users_lock: str, pid_file: str) -> None:
    users = os.open(users_lock, os.O_RDWR)
    fcntl.flock(users, fcntl.LOCK_EX)
    os.close(users)
    if not os.access(pid_file, os.F_OK):
        return

    # Imported only now, so that the usual watchdog, which has nothing to do, stays small.
    from pathlib import Path

    from depstore.server import Server

    Server(Path(users_lock).parent)._stop_if_unused()


if __name__ == "__main__":
    watch(*sys.argv[1:])
