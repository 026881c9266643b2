"""Finding PostgreSQL's programs, and installing them on first use."""

import os
import shutil
import sys
from pathlib import Path

from depstore._conda import FetchError, fetch
from depstore._folders import cache_folder, system_cache_folder
from depstore.errors import StoreError
from depstore.server._locks import locked

DEFAULT_VERSION = "18"
OLDEST_VERSION = 15


def client_program(name: str) -> Path:
    """A client program for an outside server: the one on PATH, else the embedded server's."""
    found = shutil.which(name)
    return Path(found) if found else program(name, None)


def program(name: str, version: str | None) -> Path:
    """A program of that major version of PostgreSQL, or of the one that new stores get."""
    if chosen := os.environ.get("DEPSTORE_PG_BIN"):
        folder = Path(chosen).expanduser().absolute()
    elif sys.platform == "win32":
        raise StoreError(f"{name} is not on PATH. Install PostgreSQL's client programs, or set DEPSTORE_PG_BIN.")
    else:
        folder = _installed(version or DEFAULT_VERSION) / "bin"
    if found := shutil.which(name, path=folder):
        return Path(found)
    remedy = (
        "Set DEPSTORE_PG_BIN to the folder that holds PostgreSQL's programs, or unset it."
        if chosen
        else f"Delete {folder.parent}, and depstore will install it again."
    )
    raise StoreError(f"There is no program {name} in {folder}. {remedy}")


def _installed(version: str) -> Path:
    if not version.isdecimal():
        raise StoreError(f"The store's cluster/PG_VERSION is damaged: it holds {version[:20]!r}. Restore a backup.")
    cache = system_cache_folder() if os.geteuid() == 0 else cache_folder()
    prefix = cache / f"postgresql-{version}"
    finished = prefix / ".installed"
    if finished.exists():
        return prefix
    try:
        if not cache.exists():
            cache.mkdir(parents=True, exist_ok=True)
            cache.chmod(0o755)
        lock_file = cache / "install.lock"
        lock_file.touch(0o600)
        with locked(lock_file) as lock:
            if not finished.exists():
                _install(version, prefix, lock.fd)
                finished.touch()
    except OSError as error:
        raise StoreError(
            f"Cannot install PostgreSQL in {cache}: {error}. Set DEPSTORE_PG_BIN to an installed PostgreSQL's programs"
            + ("." if os.geteuid() == 0 else ", or DEPSTORE_CACHE to a folder that you can write to.")
        ) from error
    return prefix


def _install(version: str, prefix: Path, lock_fd: int) -> None:
    print(f"Installing PostgreSQL {version} from conda-forge into {prefix} (once; about 40 MB)", file=sys.stderr)
    try:
        fetch("install", f"postgresql {version}.*", prefix, keep_open=[lock_fd])
    except FetchError as cause:
        raise StoreError(
            f"Could not install PostgreSQL {version} from conda-forge ({cause}). The first start needs a network. "
            f"Without one, set DEPSTORE_PG_BIN to the programs of an installed PostgreSQL {OLDEST_VERSION} or later, "
            "or give the postgresql:// URL of a server."
        ) from cause
