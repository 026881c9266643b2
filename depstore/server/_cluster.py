"""Making a new cluster: all of it or none, and only in a folder that holds nothing else."""

import os
import re
import shutil
from pathlib import Path

from depstore.errors import StoreError
from depstore.server import _binaries
from depstore.server._account import Account, for_new_cluster, require_reach
from depstore.server._layout import ROLE, Layout
from depstore.server._locks import locked

_CLUTTER = {"lost+found", ".DS_Store", ".gitignore", ".gitkeep"}


def create(layout: Layout) -> None:
    _require_unused(layout)
    account = for_new_cluster()
    require_reach(account, layout.folder)
    version = version_of(_binaries.program("initdb", None), account)
    if version < _binaries.OLDEST_VERSION:
        raise StoreError(
            f"DEPSTORE_PG_BIN names PostgreSQL {version}, and depstore needs {_binaries.OLDEST_VERSION} or later. "
            "Name a newer one, or unset it."
        )
    make_folders(layout.folder, account)
    layout.make_locks()
    with locked(layout.control_lock) as lock:
        if not layout.has_cluster():
            _initialize(layout, account, version, lock.fd)


def version_of(program: Path, account: Account) -> int:
    """The major version of one of PostgreSQL's programs, which the server's user must be able to run."""
    remedy = "Set DEPSTORE_PG_BIN to the programs of a working PostgreSQL that any user can run, or unset it."
    if not account.can_reach(program):
        raise StoreError(f"The unprivileged user that runs PostgreSQL may not run {program}. {remedy}")
    output = account.run([program, "--version"]).stdout
    if found := re.search(r"\(PostgreSQL\) (\d+)", output):
        return int(found[1])
    raise StoreError(f"{program} does not work ({output.strip()}). {remedy}")


def _require_unused(layout: Layout) -> None:
    folder = layout.folder
    if not folder.exists():
        return
    if not folder.is_dir():
        raise StoreError(f"{folder} is a file, and a store is a folder. Name a new or empty folder.")
    others = sorted({path.name for path in folder.iterdir()} - _CLUTTER)
    if others and not layout.control_lock.exists():
        raise StoreError(
            f"{folder} is not a store, and holds other files (such as {others[0]}). "
            f"Name a new or empty folder, such as {folder / 'depstore-data'}."
        )


def make_folders(folder: Path, account: Account) -> None:
    """Make what is missing of the path, so that the server's user can pass whatever root's umask is."""
    for path in reversed((folder, *folder.parents)):
        if not path.exists():
            path.mkdir(exist_ok=True)
            if not account.can_reach(path):
                path.chmod(path.stat().st_mode | 0o011)


def _initialize(layout: Layout, account: Account, version: int, lock_fd: int) -> None:
    """Run initdb, which holds the lock too: if we are killed, no one clears its folder while it still writes."""
    new = layout.unfinished_cluster
    options = ["--encoding=UTF8", "--locale=C", f"--username={ROLE}", "--auth-local=trust", "--auth-host=reject"]
    settings = Path(__file__).with_name(layout.settings.name).read_text()
    if version >= 18:
        options.append("--no-data-checksums")  # with them, the first scan of a new table copies it all to the log
    shutil.rmtree(new, ignore_errors=True)
    account.make_private_folder(new)
    try:
        result = account.run([_binaries.program("initdb", None), *options, "--pgdata", new], fds=[lock_fd])
        if result.returncode != 0:
            cause = "; ".join(re.findall(r"(?:FATAL|PANIC|error): +(.*)", result.stdout)) or result.stdout[-300:]
            raise StoreError(
                f"Could not make a store in {layout.folder}: {cause.strip()}. "
                "Choose a folder on a local disk that has Unix permissions and 150 MB free."
            )
        _append(new / layout.settings.name, settings, account)
        _append(new / "postgresql.conf", f"include = '{layout.settings.name}'\n", account)
        new.rename(layout.cluster)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _append(path: Path, text: str, account: Account) -> None:
    with os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file)
    account.take(path)
