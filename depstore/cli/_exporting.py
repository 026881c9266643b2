"""Commands that write a corpus's counts and vectors to files."""

from typing import Any

import click

from depstore.choices import SPACES, VECTOR_FORMATS
from depstore.cli._options import command, open_corpus, setting, tell


@command()
@click.argument("path", metavar="FILE")
def export_counts(path: str) -> None:
    """Write every dependency to a file that import-counts reads: .tsv, .csv (also .gz, .zst...) or .parquet."""
    format = setting("format")
    with open_corpus() as corpus:
        written = corpus.export_counts(path, None if format == "table" else format)
    tell(f"Wrote {written:,} distinct dependencies to {path}.")


@command()
@click.argument("path", metavar="FILE")
@click.option("--space", type=click.Choice(SPACES), default="noun", show_default=True, help="Whose vectors.")
@click.option("--as", "kind", type=click.Choice(VECTOR_FORMATS), help="The file's format. [default: by its ending]")
@click.option("--dimensions", type=int, help="The size of word2vec's vectors. [default: 300]")
@click.option("--min-contexts", type=int, default=1, help="Leave out the words with fewer distinct contexts.")
@click.option("--seed", type=int, default=0, show_default=True, help="The random start of word2vec's SVD.")
def export_vectors(kind: str | None, **options: Any) -> None:
    """Write a space's vectors for SciPy (.npz), for DISSECT (.sm), or reduced, in word2vec's format (.vec)."""
    with open_corpus() as corpus:
        tell(f"Wrote {', '.join(corpus.export_vectors(format=kind, **options))}.")
