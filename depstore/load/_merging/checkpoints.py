"""Keeping each counted source on disk until the load commits, so that an interrupted load resumes."""

import hashlib
import pickle
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import xxhash

from depstore._parallel import cores, run_all
from depstore.load._counting.counted import Counted, Keep, Options, Piece, Reading
from depstore.load._sources.files import Source

_FORMAT = 6
"""Raise it whenever the same text and rules would give other pieces."""
_KEPT_SECONDS = 30 * 24 * 3600
_WITHOUT_SENTENCES = "counts-"
"""Starts the name of a checkpoint that holds no sentences."""


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Make a corpus's `load_folder`, in private. After a failure only its finished checkpoints stay."""
    root = folder.parent
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    folder.touch()
    for other in root.iterdir():
        with suppress(OSError):  # another load has removed it, or it is a stray file such as .DS_Store
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(other)
    _drop_unfinished(folder)
    try:
        yield folder
    finally:
        with suppress(OSError):
            _drop_unfinished(folder)
            folder.rmdir()


def _drop_unfinished(folder: Path) -> None:
    unfinished = [path for path in folder.iterdir() if not path.with_suffix(".done").exists()]
    run_all(partial(Path.unlink, missing_ok=True), unfinished, cores())  # freeing a gigabyte takes half a second


def discard_checkpoints(folder: Path) -> None:
    for path in folder.glob("*.done"):
        path.unlink()


def discard_sentences(folder: Path) -> None:
    """Delete the checkpoints that hold sentences, for a corpus that is to keep none."""
    for path in folder.glob("*.done"):
        if not path.name.startswith(_WITHOUT_SENTENCES):
            path.unlink()
    _drop_unfinished(folder)


class Checkpoint:
    """The pieces of a batch of sources, under a name that changes with the files and with the options.

    `parser` is the `fingerprint` of the options' parser, on the machine that parses.
    """

    def __init__(self, folder: Path, sources: list[Source], options: Options, parser: str | None = None) -> None:
        self._sources = sources
        self._can_resume = bool(sources) and not any(source.is_stream for source in sources)
        identity = repr((_FORMAT, list(map(vars, sources)), options, parser)).encode()
        name = xxhash.xxh3_128_hexdigest(identity) if self._can_resume else uuid.uuid4().hex
        stem = folder / (name if options.examples else _WITHOUT_SENTENCES + name)
        self._pieces, self._done = stem.with_suffix(".pieces"), stem.with_suffix(".done")

    def resume(self, is_unchanged: Callable[[Source, Counted], bool]) -> Reading | None:
        """The batch's earlier result, if it is whole. Nothing is flushed to disk, so a power cut can spoil it.

        A web page has no version to put in the name, so `is_unchanged` is asked about it.
        """
        try:
            counted, checksum = pickle.loads(self._done.read_bytes())
            with self._pieces.open("rb") as file:
                is_whole = hashlib.file_digest(file, xxhash.xxh3_64).digest() == checksum
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        pairs = zip(self._sources, counted, strict=True)
        if is_whole and all(source.version or is_unchanged(source, old) for source, old in pairs):
            return Reading(counted, self._read)
        return None

    def fill(self, count: Callable[[Keep], list[Counted]]) -> Reading:
        """Call `count` with a function that takes the pieces."""
        self._done.unlink(missing_ok=True)
        with self._pieces.open("wb") as file:
            watched = _Digested(file)
            counted = count(lambda piece: pickle.dump(piece, watched, protocol=5))
        if self._can_resume:
            self._done.write_bytes(pickle.dumps((counted, watched.digest.digest())))
        return Reading(counted, self._read)

    def _read(self) -> Iterator[Piece]:
        with self._pieces.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)


class _Digested:
    """A file that keeps a checksum of what is written to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.digest = file, xxhash.xxh3_64()

    def write(self, data: Any) -> None:
        self.digest.update(data)
        self._file.write(data)
