"""What state a folder's server is in."""

import socket
from pathlib import Path
from typing import NamedTuple

from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from depstore.server._layout import Layout
from depstore.server._locks import Lock

_PATIENCE = 10  # seconds


class Postmaster(NamedTuple):
    """What PostgreSQL last wrote in postmaster.pid."""

    pid: int
    socket_folder: Path
    state: str


def postmaster(layout: Layout) -> Postmaster | None:
    try:
        lines = layout.pid_file.read_text(errors="replace").splitlines()
        pid, _cluster, *_, _started, _port, socket_folder, _address, _memory, state = lines
        return Postmaster(int(pid), Path(socket_folder), state.strip())
    except (FileNotFoundError, ValueError):  # it is shorter early in a start
        return None


def is_alive(layout: Layout) -> bool:
    """Whether any of the server's processes is left."""
    try:
        with Lock(layout.server_lock) as lock:
            return not lock.try_share()
    except FileNotFoundError:
        return False


def is_listening(layout: Layout) -> bool:
    """Whether the socket is open, even if the server is too busy to answer."""
    if not _owns_socket(layout):
        return False
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(_PATIENCE)
        return connection.connect_ex(str(layout.socket)) == 0


def is_ready(layout: Layout) -> bool:
    """Whether the server takes connections. Only asking tells: it stays "ready" for a moment after a crash."""
    if not (is_alive(layout) and (found := postmaster(layout)) and found.state == "ready" and _owns_socket(layout)):
        return False
    # Left to the user's PG* variables, these could send the question elsewhere, or keep it from being asked.
    address = make_conninfo(layout.url, hostaddr="", requirepeer="", gssencmode="disable", connect_timeout=_PATIENCE)
    # NO_ATTEMPT means that libpq refuses one of those variables. Connecting will say which.
    return PGconn.ping(address.encode()) in (Ping.OK, Ping.NO_ATTEMPT)


def _owns_socket(layout: Layout) -> bool:
    """Another user could have made the socket's folder, to pose as the server."""
    try:
        return layout.socket_folder.lstat().st_uid == layout.cluster.stat().st_uid
    except OSError:
        return False
