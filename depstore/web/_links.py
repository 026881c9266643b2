"""The URLs of the views. Words go in the query, where no character of a lemma can change the path."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import g, request

from depstore import Context, Word
from depstore.phrases import Term, split_word, write_term
from depstore.web import _parameters
from depstore.web._captions import whole_word

SOUGHT = ("word", "a", "b", "phrase", "reading", "relation", "head", "dependent")
"""The parameters that say what to look for. The others say how to show it."""
_OF_ONE_CORPUS = ("where", "key", "frame", "sense", "page", "chart")


def to(view: str, /, **parameters: object) -> str:
    """A view in the current corpus, which the URL names so that it outlasts the loading of others."""
    return _url(view, {"corpus": g.get("corpus_name"), **parameters, **_parameters.settings()})


def varied(**changes: object) -> str:
    """The current view with other parameters. None removes one."""
    return _url(g.get("view_name", ""), _current() | changes)


def plain() -> str:
    """The current view of the same words, with no filter or setting."""
    return _url(g.get("view_name", ""), {"corpus": g.get("corpus_name"), **sought()})


def sought() -> dict[str, str]:
    return {name: request.args[name] for name in SOUGHT if request.args.get(name)}


def sought_phrase() -> str:
    """For the search box. A link gives a dependency in three parts, which notation cannot always spell."""
    arguments = request.args
    if not arguments.get("relation"):
        return arguments.get("phrase", "")
    head, dependent = (write_term(Term(*split_word(arguments.get(name, "")))) for name in ("head", "dependent"))
    return f"{arguments['relation']}({head}, {dependent})"


def in_corpus(name: str) -> str:
    """The current view in another corpus. If that is the one that it compares with, the two change places."""
    other = request.args.get("other")
    if other == name:
        other = request.args.get("corpus") or g.corpus_name
    if other == name or other not in g.corpora:
        other = None
    return varied(corpus=name, other=other, **dict.fromkeys(_OF_ONE_CORPUS))


def download(table: str, format: str) -> str:
    return _url(f"{g.view_name or 'home'}.{format}", _current() | {"table": table})


def examples(word: Word, context: Context, **parameters: object) -> str:
    head, dependent = (context.other, word) if context.direction == "up" else (word, context.other)
    return to("examples", relation=context.relation, head=head, dependent=dependent, **parameters)


def corrections(spelling: str, correction: str) -> dict[str, str]:
    """The parameters that hold a misspelt word, with that word put right."""
    changed = {name: whole_word(spelling).sub(lambda _: correction, text) for name, text in sought().items()}
    return {name: text for name, text in changed.items() if text != request.args[name]}


def _current() -> dict[str, object]:
    given = {name: values for name, values in request.args.lists() if name not in ("token", "table", "corpus")}
    return {"corpus": g.get("corpus_name"), **given}


def _url(view: str, parameters: Mapping[str, object]) -> str:
    pairs = [
        (name, value)
        for name, values in parameters.items()
        for value in (values if isinstance(values, list) else [values])
        if value not in (None, "")
    ]
    address = f"{request.script_root}/{view}"
    return f"{address}?{urlencode(pairs, safe='/(),')}" if pairs else address
