"""A word's senses with empty caches, beside a word sketch and at a tenth of the corpus."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import depstore
from benchmarks.run import LARGE, Run, print_table, seconds, shown

_TENTH = "tenth"
_WORDS = ("have/VERB", "time", "state/NOUN", "large", "charge", "square/NOUN", "oxygen")


def measure(run: Run) -> None:
    run.store.load(run.files[: max(len(run.files) // 10, 1)], _TENTH, replace=True, progress=False)
    columns = ("Call", "Cold", "In sketches", "At a tenth of the corpus", "Growth")
    print_table("Word senses", columns, _rows(run))
    run.store.drop(_TENTH)


def _cold(run: Run, call: Callable[[depstore.Corpus], object], name: str) -> float:
    def once() -> float:
        with run.fresh(name) as corpus:
            return seconds(partial(call, corpus))

    return median(once() for _ in range(5))


def _rows(run: Run) -> Iterator[tuple[str, ...]]:
    calls: dict[str, Callable[[depstore.Corpus], object]] = {"`sketch('have')`": lambda corpus: corpus.sketch("have")}
    calls |= {f"`word_senses({word!r})`": partial(depstore.Corpus.word_senses, word=word) for word in _WORDS}
    yardstick = None
    for label, call in calls.items():
        whole, tenth = _cold(run, call, LARGE), _cold(run, call, _TENTH)
        yardstick = yardstick or whole
        yield label, shown(whole), f"{whole / yardstick:.1f}", shown(tenth), f"{whole / tenth:.1f}"
