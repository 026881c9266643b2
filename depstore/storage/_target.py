"""Telling a server's address from a folder, and showing it without its password."""

import re

import psycopg
from psycopg.conninfo import conninfo_to_dict

from depstore.errors import UsageError

_POSTGRES_SCHEME = re.compile(r"\s*postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_KEYWORDS = re.compile(r"(?:^|\s)(?:host|hostaddr|dbname|user|password|service)\s*=")
_LOOSE_PASSWORD = re.compile(r"postgresql://[^/@:]*:(?!\d+/[^@]*\?)[^@/]*[/@][^?]*@")
"""libpq would take the rest of such a password for a host or a database, and repeat it in errors."""


def server_address(target: str) -> tuple[str, str] | None:
    """The address for libpq and a name for messages, or None if the target is a folder."""
    if scheme := _POSTGRES_SCHEME.match(target):
        address = "postgresql://" + target[scheme.end() :].strip()
    elif re.search(r"://|^postgres(ql)?:", target):
        raise UsageError("A store is a folder or a URL that starts with postgresql://. This URL does not.")
    elif _KEYWORDS.search(target):
        address = target
    else:
        return None
    try:
        parts = None if _LOOSE_PASSWORD.match(address) else conninfo_to_dict(address)
    except psycopg.Error:  # its text may quote the password
        parts = None
    if parts is None:
        raise UsageError(
            "The store's URL is malformed. Write it as postgresql://user:password@host:port/database, "
            "with any @, /, % or space in the password percent-encoded (%40, %2F, %25, %20)."
        )
    host = ":".join(str(parts[key]) for key in ("host", "port") if key in parts)
    return address, f"the database {parts.get('dbname', '(default)')} at {host or 'the default host'}"
