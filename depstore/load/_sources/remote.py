"""Web addresses and object stores, through fsspec."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import quote

import xxhash

from depstore.errors import needs_extra

WEB_SCHEMES = ("http://", "https://")
_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE = 30, 300
_SETTLED = timedelta(minutes=1)
"""A page that is younger may change again under the same date."""
_USER = re.compile(r"(?<=://)(?:[^/?:\[@]*:(?!\d*(?:[/?]|$))[^@]*@(?:[^/?]*@)?|[^/?]*@)")
"""A user and a password, even one whose slashes were not escaped."""


class File(NamedTuple):
    url: str
    size: int | None
    version: str


def without_secrets(url: str) -> tuple[str, str]:
    """The URL without its user, password and query string, and then the query string, which may hold a signature."""
    address, _, query = _USER.sub("", url).partition("?")
    return address, query


def matches(url: str) -> Iterator[tuple[str, bool, list[File]]]:
    """Each file or folder that a URL or a glob names: its URL, whether it is a folder, and its files."""
    system, path = _fsspec().core.url_to_fs(url)
    system.invalidate_cache()  # or a session would not see what has changed since its last load
    root = url[: url.rindex(path)] if path in url else system.unstrip_protocol("")
    for match in [path] if system.exists(path) else sorted(system.glob(path)):
        is_folder = system.isdir(match)
        found = system.find(match, detail=True) if is_folder else {match: system.info(match)}
        files = [
            File(root + name, details.get("size"), xxhash.xxh3_128_hexdigest(ascii(details).encode()))
            for name, details in sorted(found.items())
            if "/." not in name[len(match) :]
        ]
        yield root + match, is_folder, files


def open_url(url: str) -> Any:
    """A binary file to use in a `with` block."""
    if url.startswith(WEB_SCHEMES):
        return closing(Download(url))
    return _fsspec().open(url, "rb", expand=False)


class Download:
    """A web page as a stream. After a lost connection it asks for the rest, if the server vouches for the content."""

    def __init__(self, url: str) -> None:
        self._url, self._position, self._reconnected_at = url, 0, 0
        self._file = _request(url, {})
        self.validator = _validator(self._file.r.headers)

    def read(self, size: int) -> bytes:
        try:
            data: bytes = self._file.read(size)
        except Exception:  # aiohttp's errors and those of sockets share no narrower class
            if not self._reconnect():
                raise
            return self.read(size)
        self._position += len(data)
        return data

    def close(self) -> None:
        self._file.close()

    def _reconnect(self) -> bool:
        is_encoded = "Content-Encoding" in self._file.r.headers  # a range would count bytes that we never see
        if not self.validator or is_encoded or self._position == self._reconnected_at:
            return False
        self._file.close()
        self._reconnected_at = self._position
        self._file = _request(self._url, {"Range": f"bytes={self._position}-", "Accept-Encoding": "identity"})
        headers = self._file.r.headers
        is_rest = headers.get("Content-Range", "").startswith(f"bytes {self._position}-")
        return is_rest and _validator(headers) == self.validator


def _request(url: str, headers: dict[str, str]) -> Any:
    with needs_extra("remote", "Loading from a URL"):
        from aiohttp import ClientTimeout

    # aiohttp would end any download after five minutes, and would respell a query, which breaks its signature.
    patience = ClientTimeout(total=None, sock_connect=_SECONDS_TO_CONNECT, sock_read=_SECONDS_OF_SILENCE)
    is_signed = "?" in url
    web = _fsspec().filesystem("http", encoded=is_signed, client_kwargs={"timeout": patience})
    address = quote(url, safe="%:/?#[]@!$&'()*+,;=") if is_signed else url
    return web.open(address, "rb", block_size=0, size=-1, headers=headers)  # a stream, from one request


def _validator(headers: Mapping[str, str]) -> str | None:
    """What changes whenever the page does, if the server gives that: a strong validator, in RFC 9110's words."""
    length = headers.get("Content-Range", "").partition("/")[2] or headers.get("Content-Length")
    if (tag := headers.get("ETag")) and not tag.startswith("W/"):
        return f"{tag} {length}"
    with suppress(KeyError, TypeError, ValueError):
        changed, sent = (parsedate_to_datetime(headers[name]) for name in ("Last-Modified", "Date"))
        if length and sent - changed >= _SETTLED:
            return f"{changed} {length}"
    return None


def reason_of(error: Exception) -> str:
    """Why a URL failed. The driver's own text may repeat the URL in any spelling, secrets included."""
    if isinstance(error, ImportError) or str(error).startswith("Protocol not known"):
        return str(error).partition("://")[0]
    if isinstance(status := getattr(error, "status", None), int):
        return f"HTTP status {status}"
    reasons = {
        "FileNotFoundError": "not found",
        "PermissionError": "access denied",
        "ClientPayloadError": "the download was cut short",
        "EOFError": "the compressed data was cut short",
        "ClientConnectorError": "no connection to the server",
        "ClientConnectorDNSError": "unknown host",
    }
    return reasons.get(type(error).__name__, type(error).__name__)


def _fsspec() -> Any:
    with needs_extra("remote", "Loading from a URL"):
        import fsspec
    return fsspec
