"""Where depstore keeps what it can fetch or compute again, and the drafts of the files that it writes."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs
import xxhash

_DRAFT_PREFIX = ".depstore-draft-"


def cache_folder() -> Path:
    """This user's cache, which may not exist yet. The setting DEPSTORE_CACHE moves it."""
    if chosen := os.environ.get("DEPSTORE_CACHE"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("depstore", appauthor=False)


def system_cache_folder() -> Path:
    """The machine's cache, for what root installs and another user runs."""
    return platformdirs.site_cache_path("depstore", appauthor=False)


def load_folder(store: str, corpus: str) -> Path:
    """Where a corpus's loads keep their checkpoints and scratch files."""
    return cache_folder() / "loads" / xxhash.xxh3_64_hexdigest(f"{store}\n{corpus}".encode(errors="surrogatepass"))


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A private folder that goes when the block ends. Those that killed processes left in `parent` go now.

    A process holds a lock in its folder, which the system lets go however the process ends.
    """
    from filelock import FileLock  # it would add 8 ms to the start of every command

    for mark in list(parent.glob(f"{_DRAFT_PREFIX}*/.begun")):
        with suppress(OSError, NotImplementedError):  # it is in use, or is another user's
            if not mark.parent.is_symlink():
                with FileLock(mark.with_name(".lock"), blocking=False):
                    shutil.rmtree(mark.parent)
    with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=parent) as folder, ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # where files cannot be locked, no draft is taken for abandoned
            stack.enter_context(FileLock(Path(folder, ".lock"), blocking=False))
            Path(folder, ".begun").touch()
        yield Path(folder)
