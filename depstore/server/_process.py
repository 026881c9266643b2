"""Starting and stopping PostgreSQL. The caller holds the control lock."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from depstore.errors import StoreError
from depstore.server import _binaries, _reserve, _status
from depstore.server._account import Account, for_cluster, require_reach
from depstore.server._cluster import version_of
from depstore.server._layout import NAME_PREFIX, PORT, SOCKETS, Layout
from depstore.server._locks import locked

_PATIENCE = 600  # seconds: recovery and the closing checkpoint can each have a gigabyte to write
_STRAY_PATIENCE = 10
_DETACHED = ["/bin/sh", "-c", '"$@" &', "sh"]  # no child of the caller, which may exit or kill its children


def start(layout: Layout) -> None:
    """Bring the server up from any state: stopped, starting, stopping, recovering or killed."""
    if _wait_until_ready(layout):
        return
    account = for_cluster(layout.cluster)
    require_reach(account, layout.folder)
    postgres = _postgres(layout, account)
    _clear_remains(layout)
    _reserve.manage_reserve(layout)
    watch(layout)
    _launch(layout, account, postgres)
    if not _wait_until_ready(layout, just_launched=True):
        stop(layout)
        raise _failure(layout)


def stop(layout: Layout) -> None:
    if not layout.has_cluster():
        _abandon(layout)
        return
    signalled = False
    for _ in _polls(layout, "stop"):
        if not _status.is_alive(layout):
            break
        if not signalled:
            if (postmaster := _status.postmaster(layout)) and _status.is_listening(layout):
                with suppress(ProcessLookupError):
                    os.kill(postmaster.pid, signal.SIGINT)
            else:
                _end_strays(layout)
            signalled = True
    with suppress(OSError):
        layout.socket_folder.rmdir()


def watch(layout: Layout) -> None:
    """Leave a process behind that stops the server if its last user dies without doing so."""
    script = Path(__file__).with_name("_watchdog.py")
    subprocess.run(
        [*_DETACHED, sys.executable, "-P", script, layout.users_lock, layout.server_lock],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    )


def _postgres(layout: Layout, account: Account) -> Path:
    wanted = layout.version()
    postgres = _binaries.program("postgres", wanted)
    if os.environ.get("DEPSTORE_PG_BIN") and str(found := version_of(postgres, account)) != wanted:
        raise StoreError(
            f"The store in {layout.folder} needs PostgreSQL {wanted}, and DEPSTORE_PG_BIN names {found}. "
            f"Name the programs of version {wanted}, or unset it."
        )
    return postgres


def _clear_remains(layout: Layout) -> None:
    """Remove a dead server's lock files, which PostgreSQL would respect if their process id is a zombie's or reused."""
    postmaster = _status.postmaster(layout)
    if not postmaster or postmaster.socket_folder.name.startswith(NAME_PREFIX):  # else it was started by hand
        layout.pid_file.unlink(missing_ok=True)
    if os.path.lexists(layout.socket_folder):
        _abandon(layout)  # that of an earlier store at this path may still run
    if os.path.lexists(layout.socket_folder):
        raise StoreError(
            f"The server's socket belongs in {layout.socket_folder}, which another user has taken. "
            "Have it removed, or move the store to another folder."
        )


def _options(layout: Layout) -> list[str]:
    """The settings that no configuration file may change."""
    fixed = {
        "cluster_name": layout.name,
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": layout.socket_folder,
        "unix_socket_permissions": "0700",
    }
    return [f"--{name}={value}" for name, value in fixed.items()]


def _launch(layout: Layout, account: Account, postgres: Path) -> None:
    account.make_private_folder(layout.socket_folder)
    with suppress(FileNotFoundError):
        layout.log.replace(layout.log.with_suffix(".previous.log"))
    log = os.open(layout.log, os.O_CREAT | os.O_EXCL | os.O_WRONLY | os.O_APPEND, 0o600)
    try:
        with locked(layout.server_lock) as lock:
            account.run([*_DETACHED, postgres, "-D", layout.cluster, *_options(layout)], output=log, fds=[lock.fd])
    finally:
        os.close(log)


def _wait_until_ready(layout: Layout, *, just_launched: bool = False) -> bool:
    """Wait until the server takes connections (True) or none of its processes is left (False)."""
    for _ in _polls(layout, "start"):
        if _status.is_ready(layout):
            return True
        if not _status.is_alive(layout):
            break
        if not just_launched and not _status.is_listening(layout):
            _end_strays(layout)
    return False


def _abandon(layout: Layout) -> None:
    """End the server of a folder that is no longer there."""
    for _ in _polls(layout, "stop"):
        if not _quit(layout.name):
            break
    shutil.rmtree(layout.socket_folder, ignore_errors=True)


def _end_strays(layout: Layout) -> None:
    """End processes that no client can reach: their postmaster was killed, or their socket or folder was moved."""
    postmaster = _status.postmaster(layout)
    name = postmaster.socket_folder.name if postmaster else layout.name
    for waited in _polls(layout, "stop"):
        if not _status.is_alive(layout):
            break
        if not _quit(name) and waited > _STRAY_PATIENCE:
            raise StoreError(
                f"The server of {layout.folder} is running, but cannot be reached from here. If another machine or "
                f"container uses the store, close it there first; else end the postgres processes named {name}."
            )
    with suppress(OSError):
        (SOCKETS / name).rmdir()


def _quit(name: str) -> bool:
    """Tell the processes of the server with this cluster_name to exit now. False if none is seen (no /proc: macOS)."""
    found = False
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            title = (folder / "cmdline").read_bytes()
            if title.startswith(f"postgres: {name}: ".encode()) or f"\0--cluster_name={name}\0".encode() in title:
                os.kill(int(folder.name), signal.SIGQUIT)
                found = True
    return found


def _polls(layout: Layout, goal: str) -> Iterator[float]:
    """The seconds waited so far, every millisecond at first and then less often."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < _PATIENCE:
        yield waited
        time.sleep(min(0.001 + waited / 50, 0.1))
    raise StoreError(f"The server of {layout.folder} did not {goal} in {_PATIENCE} seconds. See {layout.log}.")


def _failure(layout: Layout) -> StoreError:
    log = layout.log.read_text(errors="replace")
    cause = "; ".join(re.findall(r"(?:FATAL|PANIC): +(.*)", log)[:3]) or log[-300:].strip() or "it left no message"
    if _reserve.disk_is_full(layout):
        remedy = "Its disk is full: free some space and try again."
    else:
        remedy = f"Its log is {layout.log}."
    return StoreError(f"The server of {layout.folder} did not start: {cause}. {remedy}")
