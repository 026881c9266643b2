"""Each daily question through Python, the command line and the web page, for common and rare words."""

from collections.abc import Callable, Iterator
from statistics import median
from typing import Any, NamedTuple

from benchmarks.run import LARGE, SMALL, Run, each, print_table, seconds, shown, typical
from depstore.web import create_app

_DRAWS = 15


class Feature(NamedTuple):
    method: str
    arguments: Callable[[str, str], tuple[str, ...]]
    """From a verb and its object."""
    page: tuple[str, ...] = ()
    """The page's path, and the names under which it takes the arguments."""


def _phrase(verb: str, noun: str) -> tuple[str]:
    return (f"obj({verb}, {noun})",)


_FEATURES = (
    Feature("preferences", lambda verb, _: (verb, "obj")),
    Feature("sketch", lambda verb, _: (verb,), ("/sketch", "word")),
    Feature("sketch", lambda _, noun: (noun,), ("/sketch", "word")),
    Feature("diff", lambda verb, _: (f"{verb}/VERB", "make"), ("/compare", "a", "b")),
    Feature("examples", _phrase, ("/examples", "phrase")),
    Feature("compose", _phrase, ("/phrase", "phrase")),
    Feature("compose", lambda verb, noun: (f"people {verb} {noun}",), ("/phrase", "phrase")),
    Feature("similarity", lambda *pair: (*_phrase(*pair), "obj(make, money)")),
    Feature("plausibility", _phrase),
    Feature("predict", lambda verb, _: (f"nsubj({verb}, people)", "obj")),
    Feature("most_similar", lambda _, noun: (noun,)),
    Feature("thesaurus", lambda _, noun: (noun,)),
    Feature("substitutes", lambda verb, noun: (*_phrase(verb, noun), verb)),
    Feature("compositionality", _phrase),
)


def measure(run: Run) -> None:
    columns = ("Call", "Python, cold", "Warm", "Random words", "The same in a treebank", "Command", "Page")
    print_table("Features", columns, _rows(run))


def _pairs(run: Run, name: str) -> list[tuple[str, str]]:
    with run.fresh(name) as corpus:
        verbs = run.words("VERB", 20 * _DRAWS, by_tokens=False, corpus=name)
        found = ((verb, row.word) for verb in verbs for row in corpus.preferences(f"{verb}/VERB", "obj", 1))
        return [(verb, lemma) for verb, (lemma, pos) in found if pos == "NOUN" and lemma.isalpha() and lemma != verb][
            :_DRAWS
        ]


def _rows(run: Run) -> Iterator[tuple[str, ...]]:
    pairs = {name: _pairs(run, name) for name in (LARGE, SMALL)}
    for feature in _FEATURES:
        yield _row(run, feature, pairs)


def _row(run: Run, feature: Feature, pairs: dict[str, list[tuple[str, str]]]) -> tuple[str, ...]:
    arguments, times = feature.arguments("have", "time"), {}
    for name in (SMALL, LARGE):  # the small corpus also loads the code
        with run.fresh(name) as corpus:
            method: Any = getattr(corpus, feature.method)
            cold, warm = (typical(lambda method=method: method(*arguments), count) for count in (1, 3))  # type: ignore[misc]
            times[name] = median(each(lambda pair, method=method: method(*feature.arguments(*pair)), pairs[name]))  # type: ignore[misc]
    command = seconds(lambda: run.command(feature.method.replace("_", "-"), *arguments))
    page = ""
    if feature.page:
        client, query = create_app(run.store, LARGE).test_client(), dict(zip(feature.page[1:], arguments, strict=True))
        if (status := client.get(feature.page[0], query_string=query).status_code) != 200:
            raise RuntimeError(f"{feature.page[0]} answered {status}")
        page = shown(typical(lambda: client.get(feature.page[0], query_string=query), 3))
    call = f"`{feature.method}({', '.join(map(repr, arguments))})`"
    return call, *map(shown, (cold, warm, times[LARGE], times[SMALL], command)), page
