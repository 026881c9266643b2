"""Web addresses and object stores, through fsspec."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

import xxhash

from depstore.errors import needs_extra

WEB_SCHEMES = ("http://", "https://")
_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE = 30, 300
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
    fsspec = _fsspec()
    if not url.startswith(WEB_SCHEMES):
        return fsspec.open(url, "rb", expand=False)
    with needs_extra("remote", "Loading from a URL"):
        from aiohttp import ClientTimeout

    # aiohttp would end any download after five minutes, and would respell a query, which breaks its signature.
    patience = ClientTimeout(total=None, sock_connect=_SECONDS_TO_CONNECT, sock_read=_SECONDS_OF_SILENCE)
    is_signed = "?" in url
    web = fsspec.filesystem("http", encoded=is_signed, client_kwargs={"timeout": patience})
    address = quote(url, safe="%:/?#[]@!$&'()*+,;=") if is_signed else url
    return web.open(address, "rb", block_size=0, size=-1)  # a stream, from one request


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
