"""Finding the files of a load, and reading them as UTF-8 bytes."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import unquote

import xxhash

from depstore import _lazy
from depstore._tables.files import COMPRESSIONS
from depstore.errors import DepstoreError, InputError, UsageError
from depstore.load._sources import archives, remote, walking
from depstore.load._sources.arrow import Frame, is_frame
from depstore.load._sources.streams import stream_of

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
STANDARD_INPUT = "-"
CONLLU_SUFFIXES = (".conllu", ".conllup", ".conll", ".conllx", ".vrt", ".vert", ".spacy")
"""Of parsed text in any layout but a table."""
TEXT_SUFFIXES = (".txt", ".md")
TABLE_SUFFIXES = (".tsv", ".csv", ".parquet", ".xlsx")
_TOKEN_TABLE_SUFFIXES = (".tsv", ".csv", ".parquet")
_MAGIC_BYTES = 6
"""How much of its start tells a stream's compression."""
ENCODING_REMEDY = "Name the file's encoding with --encoding (such as latin-1 or utf-16), or save it as UTF-8."


@dataclass(frozen=True)
class Source:
    """A file, one in an archive, a URL, standard input or a data frame."""

    location: str
    size: int | None = None
    version: str | None = None
    """Changes when the content does. Pipes and web pages have none."""
    member: archives.Member | None = None
    frame: Frame | None = None
    columns: tuple[str, ...] | None = None
    """Their names, if the user gave them."""

    def __repr__(self) -> str:
        return f"<Source {self.name}>"

    @property
    def name(self) -> str:
        """The location without a URL's password. A checksum stands for its query string, which may be a signature."""
        if self.location == STANDARD_INPUT:
            return "standard input"
        if not self.is_remote:
            return os.fsencode(self.location).decode(errors="backslashreplace")
        address, query = remote.without_secrets(self.location)
        return f"{address} (query {xxhash.xxh3_64_hexdigest(os.fsencode(query))[:10]})" if query else address

    @property
    def suffix(self) -> str:
        """The name's ending, before that of any compression."""
        path = Path((remote.without_secrets(self.location)[0] if self.is_remote else self.location).lower())
        return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix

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
    is_many = isinstance(paths, Iterable) and not isinstance(paths, str) and not is_frame(paths)
    for given in cast(Iterable[Any], paths if is_many else [paths]):
        if is_frame(given) and suffixes == CONLLU_SUFFIXES:
            sources.append(Source("a data frame", frame=Frame(given)))
            continue
        if not isinstance(given, str | os.PathLike):
            raise UsageError(f"A source is a path, a glob or a URL, not a {type(given).__name__}.")
        path = os.fspath(given)
        if path.startswith("file://"):
            path = _file_path(path)
        if not path:
            raise UsageError("The name of a source is empty. Name a file, a folder, a glob or a URL.")
        if path == STANDARD_INPUT:
            sources.append(Source(path))
            continue
        for named, members in _remote_matches(path) if "://" in path else _local_matches(path, suffixes):
            if members is None:
                sources.append(named)
                continue
            wanted = [member for member in members if member.suffix in suffixes]
            if not wanted and suffixes == CONLLU_SUFFIXES:  # beside other parsed text, a table is seldom more of it
                tables = (member for member in members if member.suffix in _TOKEN_TABLE_SUFFIXES)
                wanted = [each if each.version else _local(Path(each.location)) for each in tables]
            if not wanted:
                cause = f"the folder holds no {', '.join(suffixes)} file"
                raise InputError(named.name, None, cause, _remedy_for(members, suffixes))
            sources += wanted
            taken = {member.suffix for member in wanted}
            passed_over += [member.name for member in members if member.suffix not in taken]
    if not sources:
        raise UsageError("There is nothing to load. Name at least one file, folder, glob or URL.")
    return list(dict.fromkeys(sources)), passed_over


def _file_path(url: str) -> str:
    """fsspec's file:// URLs are literal, and those of browsers and `Path.as_uri` are escaped."""
    path = url.removeprefix("file://")
    return path if os.path.lexists(path) else unquote(path)


def _remedy_for(members: list[Source], wanted: tuple[str, ...]) -> str:
    ways = {
        CONLLU_SUFFIXES: " CoNLL-U takes `depstore load` without --parse.",
        TEXT_SUFFIXES: " Raw text takes `depstore load --parse MODEL`.",
        TABLE_SUFFIXES: " Tables of counts take `depstore import-counts`.",
    }
    others = (way for kind, way in ways.items() if kind != wanted and any(each.suffix in kind for each in members))
    return "Name files with other endings directly, or with a glob." + "".join(others)


def _local_matches(pattern: str, suffixes: tuple[str, ...]) -> Iterator[tuple[Source, list[Source] | None]]:
    with reading(Source(pattern)):
        literal = Path(pattern).expanduser()
        matches = [literal] if literal.exists() else walking.matching(literal)
    if not matches:
        raise InputError(pattern, None, "no such file or folder", "Check the path or the glob.")
    for path in matches:
        named = _local(path)
        if named.version and named.suffix in archives.SUFFIXES:
            yield named, _archived(named, named.version)
        else:
            yield named, [_member(each, suffixes) for each in walking.files_under(path)] if path.is_dir() else None


def _archived(archive: Source, version: str) -> list[Source]:
    with reading(archive):
        members = archives.members_of(archive.location, version)
    return [Source(str(Path(archive.location, each.name.lstrip("/"))), each.size, version, each) for each in members]


def _member(path: Path, suffixes: tuple[str, ...]) -> Source:
    """A file in a folder. One that will be passed over need not be readable, or even be there."""
    if Source(str(path)).suffix in suffixes:
        return _local(path)
    return Source(str(path.parent.resolve() / path.name))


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
    if url.startswith(remote.WEB_SCHEMES):  # a page of links is no folder
        yield source, None
        return
    with reading(source):
        matches = list(remote.matches(url))
    if not matches:
        raise InputError(source.name, None, "no such file or folder", "Check the URL.")
    for match, is_folder, files in matches:
        members = [Source(*file) for file in files]
        yield (Source(match), members) if is_folder else (members[0], None)


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn whatever a file system or a decompressor raises into an error that names the source."""
    try:
        yield
    except (DepstoreError, MemoryError):
        raise
    except UnicodeError as error:
        raise InputError(source.name, None, f"the text is not in that encoding ({error})", ENCODING_REMEDY) from error
    except Exception as error:  # the decompressors and fsspec's file systems share no narrower class
        reason = getattr(error, "strerror", None) or str(error)
        remedy = "Check that the file is whole and that you may read it."
        if source.frame:
            remedy = "Give each of its columns values of one type."
        if source.is_remote:
            remedy = "Check the URL, the network and your credentials."
            raise InputError(source.name, None, f"cannot be read ({remote.reason_of(error)})", remedy) from None
        compression = COMPRESSIONS.get(Path(source.name).suffix.lower())
        kind = f" as {compression}" if compression else ""
        raise InputError(source.name, None, f"cannot be read{kind} ({reason})", remedy) from error


@contextmanager
def open_source(source: Source, encoding: str) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Yield the raw stream, whose position shows progress, and its content as UTF-8. Read inside `reading`."""
    with ExitStack() as stack:
        with reading(source):
            if source.location == STANDARD_INPUT:
                raw: Any = sys.stdin.buffer
            elif source.frame:
                raw, encoding = stream_of(source.frame.as_csv()), "utf-8"
            elif source.member:
                raw = stack.enter_context(archives.open_member(source.member, source.version or ""))
            elif source.is_remote:
                raw = stack.enter_context(remote.open_url(source.location))
            else:
                raw = stack.enter_context(Path(source.location).open("rb"))
            if source.is_stream or source.is_remote or source.member:
                raw = io.BufferedReader(_Unseekable(raw))
            content: Any = _lazy.xopen.xopen(raw, "rb", threads=0)
        if codec_name(encoding) != "utf-8":
            content = io.BufferedReader(_Unseekable(_Utf8(io.TextIOWrapper(content, encoding, newline=""))))
        yield raw, cast(BinaryIO, content)


def validator_of(raw: BinaryIO) -> str | None:
    """For the raw stream of a web page: what its server says will change when the page does."""
    stream = getattr(raw, "raw", None)
    return stream.validator if isinstance(stream, _Unseekable) else None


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
        self.validator = stream.validator if isinstance(stream, remote.Download) else None
        self._position = 0
        self._has_ended = False  # a terminal would wait for a second Ctrl-D

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        size = 0
        while size < min(len(buffer), _MAGIC_BYTES) and not self._has_ended:
            data = self._stream.read(len(buffer) - size)
            buffer[size : size + len(data)] = data
            size, self._has_ended = size + len(data), not data
        self._position += size
        return size
