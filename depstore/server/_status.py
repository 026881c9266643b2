"""What state a folder's server is in."""

import socket
import struct
from pathlib import Path
from typing import NamedTuple

from depstore.server._layout import DATABASE, ROLE, Layout
from depstore.server._locks import Lock

_PROTOCOL_3 = 3 << 16
_CANNOT_CONNECT_NOW = b"C57P03\0"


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
    try:
        _connect(layout).close()
    except OSError:
        return False
    return True


def is_ready(layout: Layout) -> bool:
    """Whether the server takes connections. Only asking tells: it stays "ready" for a moment after a crash."""
    if not (is_alive(layout) and (found := postmaster(layout)) and found.state == "ready"):
        return False
    options = f"user\0{ROLE}\0database\0{DATABASE}\0\0".encode()
    try:
        with _connect(layout) as connection:
            connection.sendall(struct.pack("!ii", 8 + len(options), _PROTOCOL_3) + options)
            reply = connection.recv(4096)
    except OSError:
        return False
    return bool(reply) and _CANNOT_CONNECT_NOW not in reply


def _connect(layout: Layout) -> socket.socket:
    if layout.socket_folder.lstat().st_uid != layout.cluster.stat().st_uid:
        raise PermissionError(f"{layout.socket_folder} belongs to another user")
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(10)
        connection.connect(str(layout.socket))
    except OSError:
        connection.close()
        raise
    return connection
