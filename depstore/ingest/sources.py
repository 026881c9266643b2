"""Finding the files of a load, and reading them as UTF-8 bytes."""

import codecs
import glob
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from xopen import xopen

from depstore.errors import DepstoreError, InputError, UsageError, needs_extra

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
STANDARD_INPUT = "-"
CONLLU_SUFFIXES = (".conllu", ".conllup", ".conll")
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "Zstandard"}
ENCODING_REMEDY = "Name the file's encoding with --encoding (such as latin-1 or utf-16), or save it as UTF-8."


@dataclass(frozen=True)
class Source:
    """A file, a URL or standard input."""

    location: str
    size: int | None = None
    version: str | None = None
    """Changes when the content does. Pipes and web pages have none."""

    @property
    def name(self) -> str:
        """The location without a URL's password or query string, which may hold a signature."""
        if self.location == STANDARD_INPUT:
            return "standard input"
        return re.sub(r"(?<=://)[^/]*@|\?.*", "", self.location) if self.is_remote else self.location

    @property
    def is_remote(self) -> bool:
        return "://" in self.location

    @property
    def is_stream(self) -> bool:
        """Whether the name says nothing of the content, as with a pipe."""
        return self.version is None and not self.is_remote


def find_sources(paths: Paths, suffixes: tuple[str, ...] = CONLLU_SUFFIXES) -> tuple[list[Source], list[str]]:
    """Expand files, folders, globs and URLs. Also return the files of those folders that have other suffixes."""
    sources: list[Source] = []
    passed_over: list[str] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.fspath(given)
        if path == STANDARD_INPUT:
            sources.append(Source(path))
            continue
        for named, members in _remote_matches(path) if "://" in path else _local_matches(path):
            if members is None:
                sources.append(named)
                continue
            wanted = [member for member in members if _suffix(member.name) in suffixes]
            if not wanted:
                cause = f"the folder holds no {', '.join(suffixes)} file"
                raise InputError(named.name, None, cause, "Name files with other endings directly, or with a glob.")
            sources += wanted
            passed_over += [member.name for member in members if _suffix(member.name) not in suffixes]
    if not sources:
        raise UsageError("There is nothing to load. Name at least one file, folder, glob or URL.")
    return list(dict.fromkeys(sources)), passed_over


def _suffix(name: str) -> str:
    path = Path(name.lower())
    return (path.with_suffix("") if path.suffix in _COMPRESSIONS else path).suffix


def _local_matches(pattern: str) -> Iterator[tuple[Source, list[Source] | None]]:
    literal = Path(pattern).expanduser()
    with reading(Source(pattern)):
        matches = [literal] if pattern and literal.exists() else _glob(str(literal) if pattern else "")
    if not matches:
        raise InputError(pattern, None, "no such file or folder", "Check the path or the glob.")
    for path in matches:
        members = _glob(f"{glob.escape(str(path))}/**") if path.is_dir() else None
        yield _local(path), None if members is None else [_local(each) for each in members if not each.is_dir()]


def _glob(pattern: str) -> list[Path]:
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _local(path: Path) -> Source:
    with reading(Source(str(path))):
        status = path.stat()
        if not path.is_file():
            return Source(str(path))
        return Source(
            str(path.parent.resolve() / path.name), status.st_size, f"{status.st_mtime_ns} {status.st_ctime_ns}"
        )


def _remote_matches(url: str) -> Iterator[tuple[Source, list[Source] | None]]:
    source = Source(url)
    if url.startswith(("http://", "https://")):  # a page of links is no folder
        yield source, None
        return
    with reading(source):
        system, path = _fsspec().core.url_to_fs(url)
        matches = sorted(system.glob(path))
        if not matches:
            raise InputError(source.name, None, "no such file or folder", "Check the URL.")
        root = url[: url.rindex(path)] if path in url else system.unstrip_protocol("")
        for match in matches:
            files = [Source(root + name, system.size(name), system.ukey(name)) for name in sorted(system.find(match))]
            yield (Source(root + match), files) if system.isdir(match) else (files[0], None)


def _fsspec() -> Any:
    with needs_extra("remote", "Loading from a URL"):
        import fsspec
    return fsspec


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn whatever a file system or a decompressor raises into an error that names the source."""
    try:
        yield
    except DepstoreError:
        raise
    except UnicodeError as error:
        raise InputError(source.name, None, f"the text is not in that encoding ({error})", ENCODING_REMEDY) from error
    except Exception as error:  # the decompressors and fsspec's file systems share no narrower class
        reason = getattr(error, "strerror", None) or str(error)
        remedy = "Check that the file is whole and that you may read it."
        if source.is_remote:  # the driver's text may repeat the URL in any spelling, secrets included
            reason = str(error) if isinstance(error, ImportError) else type(error).__name__
            remedy = "Check the URL, the network and your credentials."
            raise InputError(source.name, None, f"cannot be read ({reason})", remedy) from None
        compression = _COMPRESSIONS.get(Path(source.name).suffix.lower())
        kind = f" as {compression}" if compression else ""
        raise InputError(source.name, None, f"cannot be read{kind} ({reason})", remedy) from error


@contextmanager
def open_source(source: Source, encoding: str) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Yield the raw stream, whose position shows progress, and its content as UTF-8. Read inside `reading`."""
    with ExitStack() as stack:
        with reading(source):
            if source.location == STANDARD_INPUT:
                raw: Any = sys.stdin.buffer
            elif source.is_remote:
                options = {"block_size": 0} if source.location.startswith("http") else {}  # 0 streams it
                opened = _fsspec().open(source.location, "rb", expand=False, **options)
                raw = io.BufferedReader(_Unseekable(stack.enter_context(opened)))
            else:
                raw = stack.enter_context(Path(source.location).open("rb"))
            content: Any = xopen(raw, "rb", threads=0)
        if codec_name(encoding) != "utf-8":
            content = io.BufferedReader(_Unseekable(_Utf8(io.TextIOWrapper(content, encoding, newline=""))))
        yield raw, cast(BinaryIO, content)


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise UsageError(f"Unknown encoding {encoding!r}. Use a name such as utf-8, latin-1 or utf-16.") from error
    return codecs.lookup(encoding).name


class _Utf8:
    def __init__(self, text: io.TextIOBase) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(max(1, size // 4)).encode()


class _Unseekable(io.RawIOBase):
    """Lets `io.BufferedReader` add `peek` and a bounded `readline` to anything that can `read`."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
