"""What a request gets when it fails: the reason, and on a page the ways on."""

import re
from collections.abc import Iterator
from contextlib import suppress

from flask import Flask, Response, current_app, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, SecurityError

from depstore import DepstoreError, StoreError, UnknownCorpus, UnknownWord
from depstore.web import _links
from depstore.web._access import Locked, is_from_a_browser
from depstore.web._views.phrase import Phrase
from depstore.web._views.view import Way

_FOR_A_TERMINAL = re.compile(r"`|\s--[a-z]|pip install|\bcorpus\.[a-z_]+\(")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
_MOST_CORPORA = 20


def explain_failures(app: Flask) -> None:
    app.register_error_handler(SecurityError, _refuse_host)
    app.register_error_handler(Locked, _refuse_stranger)
    app.register_error_handler(HTTPException, _explain_status)
    app.register_error_handler(DepstoreError, _explain_error)


def _is_for_a_program() -> bool:
    return request.path.endswith((".json", "/completions"))


def _refuse_host(_: SecurityError) -> Response:
    """A site may have pointed its own name at this machine, so the answer tells nothing of the store."""
    names = " and ".join(current_app.config["TRUSTED_HOSTS"])
    return Response(f"depstore answers only to the names {names}.\n", 400, mimetype="text/plain")


def _refuse_stranger(error: Locked) -> ResponseReturnValue:
    if _is_for_a_program() and not is_from_a_browser():
        return jsonify(error="Add the token of the printed address, as token=… or as a Bearer header."), 403
    return render_template("locked.html", message=error.description), 403


def _explain_status(error: HTTPException) -> ResponseReturnValue:
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    if _is_for_a_program():
        return jsonify(error=error.description), error.code or 500, headers
    return render_template("error.html", heading=error.name, message=error.description), error.code or 500, headers


def _explain_error(error: DepstoreError) -> ResponseReturnValue:
    if isinstance(error, StoreError):
        heading, status = "The store does not answer", 503
    elif isinstance(error, KeyError):
        heading, status = "No such word" if isinstance(error, UnknownWord) else "Not found", 404
    else:
        heading, status = "That cannot be shown", 400
    if _is_for_a_program():
        return jsonify(error=str(error)), status

    corrections = _corrections(error)
    message = str(error).partition(" Did you mean")[0] if corrections else str(error)
    ways: list[Way] = []
    draft = None
    with suppress(DepstoreError):  # those that were found by then stay
        for way in _ways_on(error):
            ways.append(way)
    with suppress(DepstoreError):
        draft = g.view.draft() if isinstance(g.get("view"), Phrase) else None
    details = {"heading": heading, "message": _for_a_browser(message), "corrections": corrections, "draft": draft}
    return render_template("error.html", ways=dict(ways), **details), status


def _for_a_browser(message: str) -> str:
    """The cause, without the remedies that take a terminal or Python. The page's links take their place."""
    cause, *others = _SENTENCE_END.split(message)
    return " ".join([cause, *(sentence for sentence in others if not _FOR_A_TERMINAL.search(sentence))])


def _corrections(error: DepstoreError) -> dict[str, str]:
    if not isinstance(error, UnknownWord) or not error.spelling:
        return {}
    changes = {near: _links.corrections(error.spelling, near) for near in error.near}
    return {near: _links.varied(**changed) for near, changed in changes.items() if changed}


def _ways_on(error: DepstoreError) -> Iterator[Way]:
    if isinstance(error, StoreError) or not g.corpora:
        yield Way("Try again", _links.varied(corpus=request.args.get("corpus")))
        return
    if isinstance(error, UnknownCorpus) and "corpus" not in g:
        yield from (Way(f"Show it in {name}", _links.in_corpus(name)) for name in g.corpora[:_MOST_CORPORA])
        return
    others = [name for name in g.corpora if name != g.corpus_name][:_MOST_CORPORA]
    if isinstance(error, UnknownCorpus):
        yield from (Way(f"Compare with {name}", _links.varied(other=name)) for name in others)
    elif isinstance(error, UnknownWord) and error.spelling and error.spelling not in g.corpus:
        store = current_app.config["STORE"]
        for name in others:
            if name != request.args.get("other") and error.spelling in store[name]:
                yield Way(f"Look in {name}, which has it", _links.in_corpus(name))
    elif request.args.keys() - {"corpus", "token", *_links.SOUGHT}:
        yield Way("Show it without filters and settings", _links.plain())
    if "view" in g:
        yield from g.view.ways_on()
