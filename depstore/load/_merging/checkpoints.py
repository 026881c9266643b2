"""Keeping each counted source on disk until the load commits, so that an interrupted load resumes."""

import pickle
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import xxhash

from depstore.load._counting.source import Counted, Options
from depstore.load._counting.tally import Sentences, Tally
from depstore.load._sources.files import Source
from depstore.load._sources.pipelines import fingerprint

_FORMAT = 3
"""Raise it whenever the same text and rules would give other tallies."""
_KEPT_SECONDS = 30 * 24 * 3600
_WITHOUT_SENTENCES = "counts-"
"""Starts the name of a checkpoint that holds no example sentences."""


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Make a corpus's `load_folder`, in private. After a failure only its finished checkpoints stay."""
    root = folder.parent
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    folder.touch()
    for other in root.iterdir():
        with suppress(FileNotFoundError):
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
    for path in folder.iterdir():
        if not path.with_suffix(".done").exists():
            path.unlink(missing_ok=True)


def discard_checkpoints(folder: Path) -> None:
    for path in folder.glob("*.done"):
        path.unlink()


def discard_sentences(folder: Path) -> None:
    """Delete the checkpoints that hold example sentences, for a corpus that is to keep none."""
    for path in folder.glob("*.done"):
        if not path.name.startswith(_WITHOUT_SENTENCES):
            path.unlink()
    _drop_unfinished(folder)


class Checkpoint:
    """The tallies of one source, under a name that changes with the file and with the options."""

    def __init__(self, folder: Path, source: Source, options: Options) -> None:
        self.source = source
        identity = repr((_FORMAT, vars(source), options, options.parser and fingerprint(options.parser))).encode()
        name = xxhash.xxh3_128_hexdigest(identity) if source.version else uuid.uuid4().hex
        stem = folder / (name if options.examples else _WITHOUT_SENTENCES + name)
        self._tallies, self._sentences, self._done = map(stem.with_suffix, (".tallies", ".sentences", ".done"))

    def resume(self) -> Counted | None:
        """The source's earlier result, if it is whole. Nothing is flushed to disk, so a power cut can spoil it."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            counted, checksum = pickle.loads(self._done.read_bytes())
            digest = xxhash.xxh3_64()
            for pieces in zip(_read(self._tallies), _read(self._sentences), strict=False):
                for piece in pieces:
                    digest.update(piece)
            if digest.digest() == checksum:
                return replace(counted, source=self.source)  # type: ignore[no-any-return]
        return None

    def fill(self, count: Callable[[Callable[[Tally], None]], Counted]) -> Counted:
        """Call `count` with a function that takes the source's tallies."""
        digest = xxhash.xxh3_64()
        with self._tallies.open("wb") as tallies, self._sentences.open("wb") as sentences:

            def keep(tally: Tally) -> None:
                for file, value in ((tallies, replace(tally, sentences=None)), (sentences, tally.sentences)):
                    data = pickle.dumps(value, protocol=5)
                    digest.update(data)
                    file.writelines([len(data).to_bytes(8), data])

            counted = count(keep)
        if self.source.version:
            self._done.write_bytes(pickle.dumps((replace(counted, source=Source("")), digest.digest())))
        return counted

    def tallies(self) -> Iterator[Tally]:
        return map(pickle.loads, _read(self._tallies))

    def sentences(self) -> Iterator[Sentences]:
        return filter(None, map(pickle.loads, _read(self._sentences)))


def _read(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while size := file.read(8):
            yield file.read(min(int.from_bytes(size), path.stat().st_size))
