"""Getting back the disk space that a crash leaves taken, and starting on a disk that is full."""

import re
import shutil
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from depstore.server._account import Account
from depstore.server._layout import DATABASE, Layout
from depstore.server._locks import locked

RESERVE = 32 << 20  # two segments of the write-ahead log

_CONTROL_STATE = struct.Struct("=16xi")  # ControlFileData.state
_SHUT_DOWN = 1
_FIRST_USER_FILE = 16384
_TABLE_FILE = re.compile(r"(\d+)(_fsm|_vm|_init)?(\.\d+)?")
_LIVE_FILES = """
    SELECT (SELECT oid FROM pg_database WHERE datname = current_database()) || ':' ||
           string_agg(pg_relation_filenode(oid)::text, ' ') AS live
    FROM pg_class
    WHERE NOT EXISTS (SELECT FROM pg_prepared_xacts);
"""


def disk_is_full(layout: Layout) -> bool:
    return shutil.disk_usage(layout.folder).free < RESERVE


def manage_reserve(layout: Layout) -> None:
    """Hold some space while there is plenty, and give it up when there is none: even recovery has to write."""
    if disk_is_full(layout):
        layout.reserve.unlink(missing_ok=True)
    elif not layout.reserve.exists() and shutil.disk_usage(layout.folder).free > 2 * RESERVE:
        with suppress(OSError), layout.reserve.open("xb") as file:
            file.write(bytes(RESERVE))


def crashed(layout: Layout) -> bool:
    """Whether the stopped server has to recover. A damaged control file is left for PostgreSQL to report."""
    with suppress(OSError, struct.error):
        return _CONTROL_STATE.unpack_from((layout.cluster / "global/pg_control").read_bytes()) != (_SHUT_DOWN,)
    return False


def recover(layout: Layout, account: Account, postgres: Path, options: Sequence[str]) -> None:
    """Recover in single-user mode, and delete the files of the tables that unfinished transactions were making.

    PostgreSQL never deletes those, and a load's can be gigabytes. Only with no one else connected is every file that
    the catalogue lacks known to be one of them.
    """
    command: list[str | Path] = [postgres, "--single", "-j", "-D", layout.cluster, *options, DATABASE]
    with locked(layout.server_lock) as lock:
        result = account.run(command, stdin=_LIVE_FILES, fds=[lock.fd])
    found = re.search(r'live = "(\d+):([\d ]+)"', result.stdout)
    if result.returncode != 0 or not found:
        return
    live = set(found[2].split())
    for path in (layout.cluster / "base" / found[1]).iterdir():
        if (name := _TABLE_FILE.fullmatch(path.name)) and int(name[1]) >= _FIRST_USER_FILE and name[1] not in live:
            path.unlink()
