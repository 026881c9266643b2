"""From a URL to its answer: a view as a page, as JSON or as a file."""

import json
from typing import Any

from flask import Blueprint, current_app, g, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from depstore import Store, Table, UsageError
from depstore.web import _bulk, _parameters
from depstore.web._captions import TAGS
from depstore.web._downloads import FORMATS, download
from depstore.web._views import VIEWS, View

routes = Blueprint("routes", __name__)


@routes.before_app_request
def choose_corpus() -> None:
    """The corpus that the URL names; or else the one to show first, as long as the store has it."""
    if request.endpoint == "static":
        return
    name = request.path[1:].partition(".")[0]
    g.view_name = name if name in VIEWS else ""
    store: Store = current_app.config["STORE"]
    g.corpora = list(store)
    asked = request.args.get("corpus")
    g.corpus_name = next(
        (each for each in (asked, current_app.config["CORPUS"], *g.corpora) if each in g.corpora), None
    )
    g.corpus = store.corpus(asked or g.corpus_name)
    if (parser := current_app.config["PARSER"]) is not None:
        g.corpus.parser = parser


@routes.get("/")
@routes.get("/<name>")
def page(name: str = "") -> ResponseReturnValue:
    view = _view(name)
    if url := view.elsewhere():
        return redirect(url)
    return render_template(view.template, view=view)


@routes.get("/<name>.<format>")
def data(name: str, format: str) -> ResponseReturnValue:
    if format not in ("json", *FORMATS):
        raise NotFound
    view, table = _view("" if name == "home" else name), _parameters.typed("table")
    if view.is_blank:
        raise UsageError(f"Say what to look for, in the parameter {view.needs}.")
    if format != "json":
        return download(view, table or view.tables[0], format)
    if table:
        return jsonify(_records(view.table(table)))
    tables = {name: _records(rows) for name in view.tables if (rows := getattr(view, name)) is not None}
    return jsonify({"corpus": g.corpus.name, **view.facts, **tables})


@routes.get("/completions")
def completions() -> ResponseReturnValue:
    found = g.corpus.completions(_parameters.typed("prefix"))
    return jsonify([{"word": str(word), "lemma": word.lemma, "tag": TAGS[word.pos], "count": n} for word, n in found])


@routes.route("/similarity.json", methods=["GET", "POST"])
def similarity() -> ResponseReturnValue:
    return jsonify(_records(_bulk.similarities(g.corpus)))


@routes.route("/plausibility.json", methods=["GET", "POST"])
def plausibility() -> ResponseReturnValue:
    return jsonify(_records(_bulk.plausibilities(g.corpus)))


def _view(name: str) -> View:
    if name not in VIEWS:
        raise NotFound
    g.view = view = VIEWS[name](current_app.config["STORE"], g.corpus)
    return view


def _records(table: Table[Any]) -> Any:
    """Just as the commands print them."""
    return json.loads(table.format("json"))
