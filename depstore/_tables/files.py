"""Table files on disk: what their names say, and replacing them in one step."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from depstore import _lazy
from depstore._checks import checked_path
from depstore._folders import draft_folder
from depstore.errors import UsageError

FilePath = str | os.PathLike[str]
COMPRESSIONS = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "Zstandard"}


def is_compressed(path: FilePath) -> bool:
    return Path(path).suffix in COMPRESSIONS


def extension(path: FilePath) -> str:
    """`csv` for both `counts.CSV` and `counts.csv.gz`."""
    name = Path(Path(path).stem if is_compressed(path) else path)
    return name.suffix.lower().removeprefix(".")


def open_file(path: FilePath, mode: Literal["rb", "wt"], **options: Any) -> IO[Any]:
    """Like `open`, for a file that may be compressed."""
    return _lazy.xopen.xopen(path, mode, threads=0, **options)


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Give a draft of the same name to write. It takes the place of `path` only if the block succeeds."""
    target = checked_path("the file to write", path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device, such as /dev/stdout
            yield target
            return
        name, target = target.name, target.resolve()
        with draft_folder(target.parent) as folder:
            draft = folder / name
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror or error}. Name a file in a folder that you can write and has room."
        ) from error
