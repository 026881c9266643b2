"""Who may read the page: whoever has its token, or the cookie that a browser gets for it.

A browser sends a cookie to every port of its host, and so to other users' servers, but only under the cookie's path.
So a browser reads the page under a *private path*, which only the token's owner knows.
"""

import hashlib
import hmac
import re
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import platformdirs
from flask import Flask, current_app, redirect, request
from flask.testing import FlaskClient
from werkzeug import Response
from werkzeug.exceptions import Forbidden, SecurityError

from depstore import Store, UsageError

_TOKEN = re.compile(r"[A-Za-z0-9_-]{16,200}")
_PRIVATE_PATH = re.compile(r"/~[0-9a-f]{16}(?=/|$)")
_COOKIE, _COOKIE_LIFE = "depstore", timedelta(days=365)


class Locked(Forbidden):
    description = "This page is its owner's. Open the whole address that was printed when it started, with its token."


class _OwnersClient(FlaskClient):
    """Whoever holds the application needs no token."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.application.config['TOKEN']}"


def new_token() -> str:
    return secrets.token_hex(24)


def kept_token(store: Store, *, renew: bool = False) -> str:
    """This user's token for a store. It is kept in a file that only they can read, so bookmarks outlast a restart.

    A user with nowhere to keep it gets a new one each time.
    """
    token = new_token()
    with suppress(OSError, RuntimeError):  # platformdirs raises the second where there is no home
        folder = platformdirs.user_state_path("depstore", appauthor=False) / "tokens"
        file = folder / _digest(store.url)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file.exists() and not renew and _TOKEN.fullmatch(kept := file.read_text("ascii", errors="replace")):
            return kept
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:  # which has the mode 600
            draft.write(token)
        Path(draft.name).replace(file)
    return token


def lock(app: Flask, token: str) -> None:
    if not isinstance(token, str) or not _TOKEN.fullmatch(token):
        raise UsageError("A token has from 16 to 200 letters, digits, hyphens and underscores, all of them ASCII.")
    app.config["TOKEN"] = token
    app.test_client_class = _OwnersClient
    app.before_request(_admit)


def private_path(token: str) -> str:
    return f"/~{_digest(token)}"


def with_private_paths(application: WSGIApplication) -> WSGIApplication:
    """Answer under any such path too, so that a bookmark outlasts its token. The path itself lets no one in."""

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if found := _PRIVATE_PATH.match(environ.get("PATH_INFO", "")):
            environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "") + found[0]
            environ["PATH_INFO"] = found.string[found.end() :] or "/"
        return application(environ, start_response)

    return mounted


def is_from_a_browser() -> bool:
    return "text/html" in request.accept_mimetypes.values()


def _admit() -> Response | None:
    """A browser trades the token for a cookie, so that no address that it shows or bookmarks holds the secret."""
    if isinstance(request.routing_exception, SecurityError):  # a foreign host name is refused first
        raise request.routing_exception
    if request.endpoint == "static":
        return None
    token: str = current_app.config["TOKEN"]
    in_address = _is_token(request.args.get("token"), token)
    if in_address and is_from_a_browser():
        root = _PRIVATE_PATH.sub("", request.script_root) + private_path(token)
        query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "token"])
        response = redirect(quote(root + request.path) + (f"?{query}" if query else ""), 303)
        response.set_cookie(_COOKIE, token, _COOKIE_LIFE, path=root, httponly=True, samesite="Lax")
        return response
    in_header = _is_token(request.authorization.token if request.authorization else None, token)
    if not (in_address or in_header or _is_token(request.cookies.get(_COOKIE), token)):
        raise Locked
    return None


def _is_token(given: str | None, token: str) -> bool:
    return hmac.compare_digest((given or "").strip().encode(errors="replace"), token.encode())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
