"""The user that PostgreSQL runs as: the caller, or an unprivileged one in place of root, whom PostgreSQL refuses."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from depstore.errors import StoreError

if sys.platform != "win32":
    import pwd

SERVICE_USER = "depstore"


class Account(NamedTuple):
    uid: int
    gid: int

    def run(
        self, command: Sequence[str | Path], *, output: int = subprocess.PIPE, fds: Sequence[int] = ()
    ) -> subprocess.CompletedProcess[str]:
        """Run a command as this user, away from the terminal's signals and the caller's PG* and locale settings."""
        other = self.uid != os.geteuid()
        inherited = {name: value for name, value in os.environ.items() if name.startswith(("LD_", "DYLD_", "NSS_"))}
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            errors="replace",
            pass_fds=fds,
            cwd="/",
            env={**inherited, "PATH": os.defpath, "LC_ALL": "C"},
            start_new_session=True,
            user=self.uid if other else None,
            group=self.gid if other else None,
            extra_groups=[] if other else None,
        )

    def can_reach(self, path: Path) -> bool:
        """Whether this user may enter the folder, or run the program."""
        if self.uid == os.geteuid():
            return os.access(path, os.X_OK)
        return self.run(["/bin/sh", "-c", 'test -x "$0"', path]).returncode == 0

    def make_private_folder(self, path: Path) -> None:
        path.mkdir(mode=0o700)
        self.take(path)

    def take(self, path: Path) -> None:
        if self.uid != os.geteuid():
            os.chown(path, self.uid, self.gid, follow_symlinks=False)


def for_new_cluster() -> Account:
    return _service_account() if os.geteuid() == 0 else Account(os.geteuid(), os.getegid())


def for_cluster(cluster: Path) -> Account:
    """The cluster's owner. One that root has copied, and so owns, goes back to the service user."""
    owner = cluster.stat()
    if owner.st_uid != 0:
        return Account(owner.st_uid, owner.st_gid)
    account = _service_account()
    for path in [*cluster.rglob("*"), cluster]:
        account.take(path)
    return account


def require_reach(account: Account, folder: Path) -> None:
    """Refuse a store's folder, existing or not, that the server's user could not enter."""
    if os.geteuid() != 0:
        return
    existing = [path for path in (folder, *folder.parents) if path.exists()]
    if not account.can_reach(existing[0]):
        closed = next(path for path in reversed(existing) if not account.can_reach(path))
        raise StoreError(
            f"Cannot keep a store in {folder}: PostgreSQL will not run as root, and the unprivileged user that runs "
            f"it may not enter {closed}. depstore never loosens a folder's permissions. "
            f"Use a folder that others may enter, such as /var/lib/depstore/{folder.name} "
            "(name it with --db or DEPSTORE_DB); the data inside stays private."
        )


def _service_account() -> Account:
    if account := _find(SERVICE_USER):
        return account
    problem = "there is no useradd"
    if useradd := shutil.which("useradd", path="/usr/sbin:/sbin:/usr/bin:/bin"):
        options = ["--system", "--user-group", "--no-create-home", "--home-dir=/nonexistent", "--shell=/bin/false"]
        problem = subprocess.run([useradd, *options, SERVICE_USER], capture_output=True, text=True).stderr.strip()
    if account := _find(SERVICE_USER):  # whether we made it or a process that ran at the same time did
        return account
    raise StoreError(
        f"PostgreSQL will not run as root, and the user '{SERVICE_USER}' could not be made for it ({problem}). "
        "Make that user, run depstore as an ordinary user, or give the postgresql:// URL of a server."
    )


def _find(name: str) -> Account | None:
    with suppress(KeyError):
        entry = pwd.getpwnam(name)
        return Account(entry.pw_uid, entry.pw_gid)
    return None
