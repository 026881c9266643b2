"""Where depstore keeps what it can fetch or compute again, and the drafts of the files that it writes."""

import atexit
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs
import xxhash

from depstore import _lazy

_DRAFT_PREFIX = ".depstore-draft-"


def cache_folder() -> Path:
    """This user's cache, which may not exist yet. The setting DEPSTORE_CACHE moves it."""
    if chosen := os.environ.get("DEPSTORE_CACHE"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("depstore", appauthor=False)


def system_cache_folder() -> Path:
    """The machine's cache, for what root installs and another user runs."""
    return platformdirs.site_cache_path("depstore", appauthor=False)


def writable_cache_folder() -> Path:
    """The cache, or for a user who has no home to write in, a private folder among the temporary files."""
    if os.environ.get("DEPSTORE_CACHE"):
        return cache_folder()
    with suppress(RuntimeError):  # platformdirs finds no home
        if (folder := cache_folder()).is_absolute() and can_write(folder):
            return folder
    return _private_folder()


def can_write(folder: Path) -> bool:
    """Whether this user can write in the folder, or else make it."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()


@cache
def _private_folder() -> Path:
    """The cache holds code and pickles, so a folder that another user made, or could write in, is never used."""
    with suppress(OSError, AttributeError):  # Windows has no user ids
        folder = Path(tempfile.gettempdir(), f"depstore-cache-{os.geteuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not status.st_mode & 0o077:
            return folder
    folder = Path(tempfile.mkdtemp(prefix="depstore-cache-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def load_folder(store: str, corpus: str) -> Path:
    """Where a corpus's loads keep their checkpoints and scratch files."""
    name = xxhash.xxh3_64_hexdigest(f"{store}\n{corpus}".encode(errors="surrogatepass"))
    return writable_cache_folder() / "loads" / name


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A private folder that goes when the block ends. Those that killed processes left in `parent` go now.

    A process holds a lock in its folder, which the system lets go however the process ends.
    """
    for mark in list(parent.glob(f"{_DRAFT_PREFIX}*/.begun")):
        with suppress(OSError, NotImplementedError):  # it is in use, or is another user's
            if not mark.parent.is_symlink():
                with _lazy.filelock.FileLock(mark.with_name(".lock"), blocking=False):
                    shutil.rmtree(mark.parent)
    with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=parent) as folder, ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # where files cannot be locked, no draft is taken for abandoned
            stack.enter_context(_lazy.filelock.FileLock(Path(folder, ".lock"), blocking=False))
            Path(folder, ".begun").touch()
        yield Path(folder)
