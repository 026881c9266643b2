"""Reading, validating and counting, with no database."""

import csv
import io
import re
import time
import timeit
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path

from xopen import xopen

from benchmarks.run import RACE, Run, print_table, race, seconds, shown
from depstore._parallel import run_all
from depstore.load._budget import Budget
from depstore.load._counting.counted import Options, Piece
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.source import count_source
from depstore.load._merging.ledger import Ledger
from depstore.load._relations.rules import read_rules
from depstore.load._sources.files import find_sources

_LAYOUT_CHARACTERS = 30_000_000
_REPEATS = 10
"""Treebanks are small, so each is written out so many times over."""
_DEPS, _EMPTY_NODE = re.compile(rb"(?m)^((?:[^\t\n]*\t){8})[^\t\n]*"), re.compile(rb"(?m)^\d+\.\d+\t.*\n")
"""The peer refuses enhanced dependencies, so both sides get the files without them."""


def measure(run: Run) -> None:
    print_table("Read, validate and count", RACE, _races(run))
    print_table("The same for other layouts", ("Layout", "CPU time", "Times that of CoNLL-U"), _layouts(run))


def _layouts(run: Run) -> Iterator[tuple[str, ...]]:
    """The start of the corpus's first file, as other tools write it."""
    with run.files[0].open(encoding="utf-8") as file:
        parts = file.read(_LAYOUT_CHARACTERS).split("\n\n")[:-1]
    rows = ([line.split("\t") for line in part.split("\n")] for part in parts)
    sentences = [[row for row in each if row[0].isdigit()] for each in rows]

    def lines(places: Iterable[int], before: str = "", after: str = "\n") -> str:
        pick = itemgetter(*places)
        return "".join(before + "".join("\t".join(pick(row)) + "\n" for row in each) + after for each in sentences)

    table = io.StringIO()
    table.write("sentence_id,token_id,token,lemma,upos,xpos,feats,head_token_id,dep_rel,deps,misc\n")
    csv.writer(table).writerows([number, *row] for number, each in enumerate(sentences) for row in each)
    texts = {
        "CoNLL-U": lines(range(10)),
        "CoreNLP's conll": lines((0, 1, 2, 3, 9, 6, 7)),
        "Vertical": lines((1, 2, 3, 0, 6, 7), "<s>\n", "</s>\n"),
        "CSV": table.getvalue(),
    }
    path, times = run.scratch / "layout", {}
    for name, text in texts.items():
        path.write_text(text, "utf-8")
        times[name] = min(timeit.repeat(partial(_count, [path], run.scratch), timer=time.process_time, number=1))
        yield name, shown(times[name]), f"{times[name] / times['CoNLL-U']:.1f}"


def _races(run: Run) -> Iterator[tuple[str, ...]]:
    expanded = [run.scratch / f"ud-{number}.conllu" for number in range(len(run.treebanks))]
    for treebank, path in zip(run.treebanks, expanded, strict=True):
        with xopen(treebank, "rb", threads=0) as packed:
            path.write_bytes(_REPEATS * _DEPS.sub(rb"\1_", _EMPTY_NODE.sub(b"", packed.read())))
    _count(expanded[:1], run.scratch)  # loads the compiled loops
    for name, files in (("The corpus", run.files), ("Full UD files", expanded)):
        ours, theirs = seconds(partial(_count, files, run.scratch)), seconds(partial(_peer, files))
        yield race(name, ours, "treesearch-ud, verb-noun pairs only", theirs)


def _count(files: list[Path], scratch: Path) -> None:
    budget, options = Budget.of(None), Options(read_rules(), examples=False)
    ledger, rivals = Ledger(scratch, budget, hits=False), min(len(files), budget.threads)

    def add(piece: Piece) -> None:
        assert isinstance(piece, Sentences)
        ledger.add_sentences(piece)

    run_all(
        lambda source: count_source(source, options, budget, add, rivals=lambda: rivals),
        find_sources(files)[0],
        rivals,
    )
    sum(ledger.dependencies(lambda part: len(part.head)))


def _peer(files: list[Path]) -> None:
    import treesearch

    pattern = treesearch.compile_query('MATCH { V [upos="VERB"]; N [upos="NOUN"]; V -> N; }')
    counts = Counter[tuple[str, str, str]]()
    for tree, match in treesearch.Treebank.from_files(list(map(str, files))).search(pattern, ordered=False):
        noun = tree.word(match["N"])
        counts[noun.deprel, tree.word(match["V"]).lemma, noun.lemma] += 1
