"""The Flask application: its views, its guards and its error pages."""

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, SecurityError

from depstore import DepstoreError, Store, StoreError, UnknownWord
from depstore.web import _access, _captions, _links
from depstore.web._views import views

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


def create_app(store: Store, corpus: str | None = None, *, token: str | None = None, share: bool = False) -> Flask:
    """The page as a WSGI application. A URL that names no corpus shows `corpus`, or else the store's first.

    Unless `share` opens it to all, a request needs `token`: by default a new one, in `app.config["TOKEN"]`.
    """
    app = Flask(__name__)
    app.config.update(
        STORE=store,
        CORPUS=store.corpus(next(iter(store), None) if corpus is None else corpus).name,
        TRUSTED_HOSTS=_HOSTS,
        PROVIDE_AUTOMATIC_OPTIONS=False,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(links=_links, captions=_captions)
    if not share:
        _access.lock(app, _access.new_token() if token is None else token)
    app.register_blueprint(views)
    app.after_request(_guarded)
    app.register_error_handler(SecurityError, _refuse_host)
    app.register_error_handler(_access.Locked, _refuse_stranger)
    app.register_error_handler(HTTPException, _explain_status)
    app.register_error_handler(DepstoreError, _explain_error)
    return app


def _guarded(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refuse_host(_: SecurityError) -> Response:
    """A site may have pointed its own name at this machine, so the answer tells nothing of the store."""
    return Response(f"depstore answers only to the names {' and '.join(_HOSTS)}.\n", 400, mimetype="text/plain")


def _refuse_stranger(error: HTTPException) -> ResponseReturnValue:
    return render_template("locked.html", message=error.description), 403


def _explain_status(error: HTTPException) -> ResponseReturnValue:
    page = render_template("error.html", heading=error.name, message=error.description)
    return page, error.code or 500, error.get_headers()


def _explain_error(error: DepstoreError) -> ResponseReturnValue:
    if isinstance(error, UnknownWord) and error.spelling:
        corrections = {near: _links.corrected(request.args, error.spelling, near) for near in error.near}
        message = str(error).partition(" Did you mean")[0]
        return render_template("error.html", heading="No such word", message=message, corrections=corrections), 404
    if isinstance(error, StoreError):
        heading, status = "The store does not answer", 503
    elif isinstance(error, KeyError):
        heading, status = "Not found", 404
    else:
        heading, status = "That cannot be shown", 400
    return render_template("error.html", heading=heading, message=error), status
