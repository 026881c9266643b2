"""What the jobs share: the inputs, clocks, and the way to print."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import depstore

LARGE, SMALL = "benchmark", "treebank"
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Run:
    store: depstore.Store
    target: str
    files: list[Path]
    treebanks: list[Path]
    sentences: Path
    evaluation: Path | None
    scratch: Path
    random: random.Random

    @contextmanager
    def fresh(self, name: str = LARGE) -> Iterator[depstore.Corpus]:
        """A corpus with empty caches."""
        self.ensure(name)
        with depstore.connect(self.target) as store:
            yield store[name]

    def ensure(self, name: str) -> None:
        if name not in self.store:
            self.store.load(self.files if name == LARGE else self.sentences, name, progress=False)

    def python(self, *arguments: object) -> None:
        environment = os.environ | {"DEPSTORE_DB": self.target}
        subprocess.run([sys.executable, *map(str, arguments)], env=environment, check=True, capture_output=True)

    def command(self, *arguments: object, corpus: str = LARGE) -> None:
        self.python("-m", "depstore", *arguments, "--corpus", corpus)

    def words(self, pos: str, count: int, *, by_tokens: bool, corpus: str = LARGE) -> list[str]:
        """Lemmas drawn evenly from the vocabulary, so mostly rare, or as often as they occur in text."""
        self.ensure(corpus)
        statement = "SELECT lemma, count FROM depstore.words WHERE corpus = %s AND pos = %s ORDER BY lemma"
        lemmas, tokens = zip(
            *(row for row in self.store.sql(statement, [corpus, pos]) if row[0].isalpha()), strict=True
        )
        return self.random.choices(lemmas, tokens if by_tokens else None, k=count)


def seconds(function: Callable[[], object]) -> float:
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


def each(function: Callable[[_Item], object], items: Iterable[_Item]) -> list[float]:
    return [seconds(partial(function, item)) for item in items]


def typical(function: Callable[[], object], times: int) -> float:
    return median(seconds(function) for _ in range(times))


def shown(duration: float) -> str:
    return f"{duration:.1f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (columns, ["---"] * len(columns)):
        print("|", " | ".join(row), "|")
    for cells in rows:
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def race(job: str, ours: float, peer: str, theirs: float) -> tuple[str, ...]:
    return job, shown(ours), peer, shown(theirs), f"{theirs / ours:.1f}"


RACE = ("Job", "depstore", "Peer", "Its time", "Times as fast")
