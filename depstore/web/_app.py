"""The Flask application and its guards."""

from typing import Any

from flask import Flask, Response

from depstore import Store
from depstore.web import _access, _captions, _links, _parameters
from depstore.web._bulk import LONGEST_BODY
from depstore.web._dead_ends import explain_failures
from depstore.web._routes import routes
from depstore.web._views import VIEWS

_HOSTS = ["127.0.0.1", "localhost"]
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    store: Store, corpus: str | None = None, *, token: str | None = None, share: bool = False, parser: Any = None
) -> Flask:
    """The page as a WSGI application. A URL that names no corpus shows `corpus`, or else the store's first.

    Unless `share` opens it to all, a request needs `token`: by default a new one, in `app.config["TOKEN"]`.
    `parser` becomes the `parser` of each corpus that is shown.
    """
    app = Flask(__name__)
    app.config.update(
        STORE=store,
        CORPUS=store.corpus(next(iter(store), None) if corpus is None else corpus).name,
        PARSER=parser,
        TRUSTED_HOSTS=_HOSTS,
        MAX_CONTENT_LENGTH=LONGEST_BODY,
        PROVIDE_AUTOMATIC_OPTIONS=False,
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(links=_links, captions=_captions, parameters=_parameters, views=VIEWS)
    if not share:
        _access.lock(app, _access.new_token() if token is None else token)
    app.wsgi_app = _access.with_private_paths(app.wsgi_app)  # type: ignore[assignment]
    app.register_blueprint(routes)
    app.after_request(_guarded)
    explain_failures(app)
    return app


def _guarded(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
