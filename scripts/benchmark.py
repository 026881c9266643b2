#!/usr/bin/env python3
"""Time depstore beside its peers, in one run, and print Markdown tables. It needs the `benchmark` extra."""

import importlib
import os
import random
import tempfile
from pathlib import Path

import click
from benchmarks.run import Run

import depstore
from depstore.load._sources.files import find_sources

JOBS = (
    *("reading", "loading", "sql", "planning", "composing", "contextualizing"),
    *("features", "concordances", "senses", "stimuli"),
)


@click.command()
@click.argument("corpus")
@click.option("--treebanks", required=True, help="Full UD files: a folder or a glob.")
@click.option("--sentences", required=True, type=Path, help="A treebank in the corpus's language.")
@click.option("--eval", "evaluation", type=Path, help="A folder that holds the folder gs2011.")
@click.option("--only", type=click.Choice(JOBS), multiple=True, help="Run only this job. [default: all]")
@click.option("--db", help="A store to use and keep. Its corpora 'benchmark' and 'treebank' are replaced.")
@click.option("--seed", default=0, show_default=True, help="Draws the words and phrases.")
def main(
    corpus: str,
    treebanks: str,
    sentences: Path,
    evaluation: Path | None,
    only: tuple[str, ...],
    db: str | None,
    seed: int,
) -> None:
    """Benchmark on CORPUS: uncompressed CoNLL-U files, as a folder or a glob."""
    with tempfile.TemporaryDirectory(prefix="depstore-benchmark-", dir="/var/tmp") as scratch:
        Path(scratch).chmod(0o755)  # under root, the server is another user
        target = db or f"{scratch}/store"
        with depstore.connect(target) as store:
            files, banks = ([Path(each.location) for each in find_sources(paths)[0]] for paths in (corpus, treebanks))
            run = Run(store, target, files, banks, sentences, evaluation, Path(scratch), random.Random(seed))
            click.echo(f"{os.cpu_count()} cores, PostgreSQL {store.sql('SHOW server_version')[0][0]}, seed {seed}")
            for job in only or JOBS:
                importlib.import_module(f"benchmarks.{job}").measure(run)


if __name__ == "__main__":
    main()
