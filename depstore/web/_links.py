"""The URLs of the views. Words go in the query, where no character of a lemma can change the path."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import g, request

from depstore import Context, Word
from depstore.web._captions import whole_word


def to(view: str, /, **parameters: object) -> str:
    """A view in the current corpus, which the URL names so that it outlasts the loading of others."""
    return _url(f"/{view}", {"corpus": g.get("corpus_name"), **parameters})


def varied(**changes: object) -> str:
    """The current view with other parameters. None removes one."""
    return _url(request.path, {"corpus": g.get("corpus_name"), **request.args, "token": None, **changes})


def examples(word: Word, context: Context, **parameters: object) -> str:
    head, dependent = (context.other, word) if context.direction == "up" else (word, context.other)
    return to("examples", relation=context.relation, head=head, dependent=dependent, **parameters)


def corrected(parameters: Mapping[str, str], spelling: str, correction: str) -> str:
    """The current view with a misspelt word put right."""
    typed = parameters.keys() & {"word", "a", "b", "phrase", "head", "dependent"}
    return varied(**{name: whole_word(spelling).sub(lambda _: correction, parameters[name]) for name in typed})


def _url(path: str, parameters: Mapping[str, object]) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value not in (None, "")}, safe="/(),")
    address = request.script_root + path
    return f"{address}?{query}" if query else address
