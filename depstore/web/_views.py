"""The views. Each reads its URL's parameters, calls a corpus's methods and fills a template."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from flask import Blueprint, current_app, g, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from depstore import Context, Corpus, Store, UsageError, Word
from depstore.phrases import is_notation, split_word
from depstore.web import _links
from depstore.web._arcs import diagram
from depstore.web._captions import TAGS
from depstore.web._shifts import shift

views = Blueprint("views", __name__)
_MOST_ROWS, _MOST_WORDS = 100, 20
_STARTING_WORDS, _EXAMPLES = 200, 20


@views.before_request
def choose_corpus() -> None:
    g.corpora = list(_store())
    name = request.args.get("corpus") or current_app.config["CORPUS"]
    g.corpus_name = name if name in g.corpora else next(iter(g.corpora), None)
    g.corpus = _store()[name]


@views.get("/")
def home() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    common = [word for word, _ in corpus.completions("", _STARTING_WORDS)]
    return render_template("home.html", info=_store().info(corpus.name).records()[0], common=common)


@views.get("/completions")
def completions() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    found = corpus.completions(_typed("prefix"))
    return jsonify([{"word": str(word), "lemma": word.lemma, "tag": TAGS[word.pos], "count": n} for word, n in found])


@views.get("/sketch")
def sketch() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    if not (text := _typed("word")):
        return redirect(_links.to(""))
    candidates = corpus.lookup(text)
    if not candidates and (is_notation(text) or len(text.split()) > 1):
        return redirect(_links.to("phrase", phrase=text))
    measure = _typed("measure") or "log_dice"
    groups = _grouped(corpus.sketch(text, _topn(), measure=measure, min_count=_min_count(), all_relations=True))
    entry = candidates[0]
    return render_template(
        "sketch.html",
        entry=entry,
        others=[each for each in corpus.lookup(split_word(text)[0]) if each != entry],
        measure=measure,
        topn=_topn(),
        groups=groups,
        thesaurus=corpus.thesaurus(entry.word, _topn()),
    )


@views.get("/examples")
def examples() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    phrase: Any = _typed("phrase")
    if relation := _typed("relation"):
        phrase = [(relation, _word("head"), _word("dependent"))]
    if not phrase:
        return render_template("examples.html")
    return render_template("examples.html", found=corpus.examples(phrase, _EXAMPLES))


@views.get("/compare")
def compare() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    other = _store()[_typed("other") or corpus.name]
    a, b = _typed("a"), _typed("b")
    if not a or (not b and other is corpus):
        return render_template("compare.html")
    second = None if other is corpus else other
    rows = corpus.diff(a, b or None, _topn(), other=second, min_count=_min_count(), all_relations=True)
    return render_template("compare.html", words=rows.words, other=other.name, topn=_topn(), groups=_grouped(rows))


@views.get("/phrase")
def phrase() -> ResponseReturnValue:
    corpus: Corpus = g.corpus
    if not (text := _typed("phrase")):
        return render_template("phrase.html")
    senses = corpus.compose(text)
    if not senses.dependencies:
        raise UsageError(f"{text[:80]!r} has no two words that depend on each other. Add a word, or open its sketch.")
    if len(senses) + len(senses.unknown) > _MOST_WORDS:
        raise UsageError(f"The page draws up to {_MOST_WORDS} words. Shorten the phrase, or use `depstore compose`.")
    drawn = diagram(text, senses.dependencies)
    return render_template(
        "phrase.html",
        senses=senses,
        diagram=drawn,
        plausibility=corpus.plausibility(senses),
        shifts={key: shift(corpus, senses[key]) for key in drawn.words if key in senses},
    )


def _store() -> Store:
    store: Store = current_app.config["STORE"]
    return store


def _typed(name: str) -> str:
    text = request.args.get(name, "").strip()
    if "\0" in text:
        raise UsageError(f"The {name} holds a NUL character, which no corpus has. Remove it.")
    return text


def _word(name: str) -> Word | str:
    """A link gives a word with its tag, and then no mark in its lemma is notation."""
    lemma, pos = split_word(_typed(name))
    return Word(lemma, pos) if pos else lemma


def _topn() -> int:
    topn = request.args.get("topn", type=int) if "topn" in request.args else 10
    if topn is None or not 1 <= topn <= _MOST_ROWS:
        raise UsageError(f"topn must be a whole number from 1 to {_MOST_ROWS}, not {_typed('topn')[:80]!r}.")
    return topn


def _min_count() -> int | None:
    return 1 if _typed("rare") == "yes" else None


def _grouped(rows: Iterable[Any]) -> list[list[tuple[Context, Any]]]:
    """Collocates as contexts with their rows, in one list for each relation and direction."""
    pairs = ((Context(row.relation, row.direction, row.word), row) for row in rows)
    return [list(group) for _, group in groupby(pairs, lambda pair: pair[0][:2])]
