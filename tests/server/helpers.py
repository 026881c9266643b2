import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users or mount a disk")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="stray processes are found through /proc")

PRELUDE = """
import os, subprocess, sys
from pathlib import Path
from depstore.server import Server
server = Server(Path(sys.argv[1]))
"""


def ask(server, query):
    """The first value that a query returns, if any."""
    with psycopg.connect(server.url, autocommit=True) as connection:
        cursor = connection.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


def postmaster(server):
    return psutil.Process(int((server.folder / "cluster/postmaster.pid").read_text().split()[0]))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@contextmanager
def client(folder, code):
    """Another process, in a process group of its own, that runs `code` with a `server` for the folder."""
    command = [sys.executable, "-u", "-c", PRELUDE + code, folder]
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=root, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def other_user_of(folder):
    """A process that holds the server until it is sent a line."""
    with client(folder, "server.acquire(create=False); print('in'); input()") as process:
        assert process.stdout.readline() == "in\n"
        yield process
