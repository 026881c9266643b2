"""First pages, frames and whole concordances, beside a whole word sketch and at a tenth of the corpus."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import depstore
from benchmarks.run import LARGE, Run, print_table, seconds, shown, typical
from depstore.workbench import _sketches
from depstore.workbench._search import read_search

_TENTH = "tenth"
_PAIR = "compound(States/PROPN, United/PROPN)"
_PAGES = (
    "have/VERB",
    _PAIR,
    "obj(draw, attention)",
    "compound(II/PROPN, War/PROPN) compound(II/PROPN, World/PROPN)",
    f"{_PAIR} nsubj(have, States/PROPN)",
    f"{_PAIR} nsubj(declare, States/PROPN) obj(declare, war)",
)
_PATTERNS = {
    phrase: f'MATCH {{ H [lemma="{head}"]; D [lemma="{dependent}"]; H -> D; }}'
    for phrase, head, dependent in (
        ("obj(draw, attention)", "draw", "attention"),
        ("obj(play, role)", "play", "role"),
        (_PAIR, "States", "United"),
    )
}
_Call = Callable[[depstore.Corpus], object]


def measure(run: Run) -> None:
    tenth = run.files[: max(len(run.files) // 10, 1)]
    run.store.load(tenth, _TENTH, replace=True, progress=False)
    columns = ("Call", "Cold", "Warm", "Warm, in sketches", "At a tenth of the corpus", "Growth")
    print_table("First pages", columns, _pages(run, {"source": tenth[0]}))
    whole = ("Call", "Hits", "Cold", "Warm", "Finding alone, cold", "treesearch-ud", "Times as fast, cold", "Finding")
    print_table("Every hit", whole, _whole(run))
    run.store.drop(_TENTH)


def _whole_sketch(corpus: depstore.Corpus) -> object:
    """The yardstick: ten collocates of *have* in every relation, without their wordings."""
    with corpus._open() as session:
        selection = _sketches.Selection(10, "log_dice", None, 1, all_relations=True)
        return _sketches._collocates(session, session.lexicon.find("have"), selection)


def _page(phrase: str, corpus: depstore.Corpus, **options: object) -> depstore.Concordance:
    return corpus.concordance(phrase, **options)  # type: ignore[arg-type]


def _times(run: Run, call: _Call, name: str = LARGE) -> tuple[float, float]:
    with run.fresh(name) as corpus:
        return seconds(partial(call, corpus)), typical(partial(call, corpus), 9)


def _pages(run: Run, where: dict[str, object]) -> Iterator[tuple[str, ...]]:
    calls: dict[str, _Call] = {
        "A sketch of *have* in every relation": _whole_sketch,
        "`sketch('have')`": lambda corpus: corpus.sketch("have"),
        "`frames('have')`": lambda corpus: corpus.frames("have"),
        "`examples('have')`": lambda corpus: corpus.examples("have"),
        **{f"`concordance({phrase!r})`": partial(_page, phrase) for phrase in _PAGES},
        "A page of *have* from one file": partial(_page, "have/VERB", where=where),
        "The same with its total": lambda corpus: _page("have/VERB", corpus, where=where).total,
        "A page of *World War II* from one file": partial(_page, _PAGES[3], where=where),
        "A page of *World War II* with its total": lambda corpus: _page(_PAGES[3], corpus).total,
        "A sample of *have*": partial(_page, "have/VERB", seed=0),
    }
    yardstick = None
    for label, call in calls.items():
        (cold, warm), (_, small) = _times(run, call), _times(run, call, _TENTH)
        yardstick = yardstick or warm
        yield label, shown(cold), shown(warm), f"{warm / yardstick:.2f}", shown(small), f"{warm / small:.1f}"


def _whole(run: Run) -> Iterator[tuple[object, ...]]:
    for phrase, pattern in _PATTERNS.items():
        with run.fresh() as corpus:
            total = corpus.concordance(phrase).total
        times = _times(run, partial(_page, phrase, topn=None))
        finding, _ = _times(run, partial(_positions, phrase))
        peer = seconds(partial(_search, run.files, pattern))
        ratios = (f"{peer / ours:.0f}" for ours in (times[0], finding))
        yield f"`concordance({phrase!r}, None)`", f"{total:,}", *map(shown, (*times, finding, peer)), *ratios


def _positions(phrase: str, corpus: depstore.Corpus) -> object:
    """Every hit's two tokens, without its sentence and its source. The peer is not asked for those either."""
    statement = "SELECT tokens FROM depstore.hits(depstore.corpus_named(%s, true), %s, NULL, NULL, NULL, NULL)"
    with corpus._open() as session:
        return session.snapshot.connection.execute(statement, [LARGE, read_search(session, phrase).items]).fetchall()


def _search(files: list[Path], pattern: str) -> list[tuple[str, str]]:
    import treesearch

    found = treesearch.Treebank.from_files(list(map(str, files))).search(
        treesearch.compile_query(pattern), ordered=False
    )
    return [(tree.word(match["H"]).form, tree.word(match["D"]).form) for tree, match in found]
