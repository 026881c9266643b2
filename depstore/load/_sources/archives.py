"""Zip and tar archives, which load like folders. Nothing is unpacked to disk."""

import stat
import tarfile
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from depstore import _lazy
from depstore.errors import InputError
from depstore.load import _limits

SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_HEADER_BYTES, _TRAILER_BYTES = 2048, 1 << 20
"""What a tar file may spend on each name, on average, and after its last file."""
_MOST_IDLE = 8
_idle: list[tuple[tuple[str, str], Any]] = []
"""Open archives. A compressed tar file can only be read forwards, so each member goes on from an earlier one."""
_lock = threading.Lock()


class Member(NamedTuple):
    archive: str
    name: str
    size: int
    start: int | None
    """Its place in a tar file."""


@lru_cache(maxsize=4)
def members_of(archive: str, version: str) -> list[Member]:
    """The plain files that are not hidden, in the archive's order. `version` only tells the cache of a change."""
    most = max(_limits.ARCHIVE_BYTES, _limits.ARCHIVE_RATIO * Path(archive).stat().st_size)
    members, size = {}, 0
    for count, member in enumerate(_in_zip(archive) if _is_zip(archive) else _in_tar(archive), 1):
        size += member.size
        if count > _limits.ARCHIVE_FILES:
            raise _past_limit(archive, f"has more than the limit of {_limits.ARCHIVE_FILES:,} entries")
        if size > most:
            raise _past_limit(archive, f"unpacks to more than the limit of {_limits.ARCHIVE_RATIO} times its size")
        parts = PurePosixPath(member.name).parts
        if member.start != -1 and not any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts):
            members[parts] = member
    return list(members.values())


def _is_zip(archive: str) -> bool:
    return archive.lower().endswith(".zip")


def _in_zip(archive: str) -> Iterator[Member]:
    """As in `_in_tar`, what is no plain file starts at -1."""
    with zipfile.ZipFile(archive) as opened:
        for entry in opened.infolist():
            is_file = not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16)
            yield Member(archive, entry.filename, entry.file_size, None if is_file else -1)


def _in_tar(archive: str) -> Iterator[Member]:
    with _unpacked(archive) as stream, tarfile.open(fileobj=_Headers(archive, stream), mode="r:") as opened:  # type: ignore[call-overload]
        for entry in opened:
            is_file = entry.isreg() and not entry.issparse()
            yield Member(archive, entry.name, entry.size, entry.offset_data if is_file else -1)
        trailer = stream.read(_TRAILER_BYTES)  # its end holds the checksum
        if not trailer or trailer.strip(b"\0"):
            raise EOFError("the archive is cut short or damaged")


def _unpacked(archive: str) -> Any:
    return _lazy.xopen.xopen(archive, "rb", threads=0)


def _past_limit(archive: str, cause: str) -> InputError:
    return InputError(archive, None, f"the archive {cause}", "If you trust it, unpack it and load the folder.")


class _Headers:
    """A stream for listing a tar file, of which only so much may be read. The files themselves are skipped."""

    def __init__(self, archive: str, stream: Any) -> None:
        self._archive, self._stream, self._left = archive, stream, _HEADER_BYTES * _limits.ARCHIVE_FILES
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        self._left -= size
        if self._left < 0 or not 0 <= size <= _limits.LINE_BYTES:
            raise _past_limit(self._archive, "has names that are longer than the limit")
        return bytes(self._stream.read(size))


class _Stretch:
    def __init__(self, stream: Any, size: int) -> None:
        self._stream, self._left = stream, size

    def read(self, size: int) -> bytes:
        data = bytes(self._stream.read(min(size, self._left)))
        self._left -= len(data)
        return data


@contextmanager
def open_member(member: Member, version: str) -> Iterator[Any]:
    """Something that can `read`."""
    key = (member.archive, version)
    opened: Any = None
    with _lock:
        ready = [each for each in _idle if each[0] == key and (member.start is None or each[1].tell() <= member.start)]
        if ready:
            nearest = ready[0] if member.start is None else max(ready, key=lambda each: each[1].tell())
            _idle.remove(nearest)
            opened = nearest[1]
    if opened is None:
        opened = zipfile.ZipFile(member.archive) if member.start is None else _unpacked(member.archive)
    try:
        if member.start is None:
            with opened.open(member.name) as stream:
                yield stream
        else:
            opened.seek(member.start)
            yield _Stretch(opened, member.size)
    except BaseException:
        opened.close()
        raise
    with _lock:
        _idle.append((key, opened))
    close_archives(_MOST_IDLE)


def close_archives(spared: int = 0) -> None:
    with _lock:
        while len(_idle) > spared:
            _idle.pop(0)[1].close()
