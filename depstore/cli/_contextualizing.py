"""The command that writes a sense for each word of running text."""

from typing import Any, NamedTuple

import click

from depstore.choices import SPACES
from depstore.cli._options import columns_option, command, encoding_option, open_corpus, recipe_options, tell

_FAULTS_SHOWN = 5


class _File(NamedTuple):
    """A name that cannot be taken for a sentence. A `Path` would spoil a URL."""

    name: str

    def __fspath__(self) -> str:
        return self.name


@command()
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="FILE", required=True, help="A .npz, .parquet or .conllu file to write.")
@click.option("--word", help="Only this word's tokens. With no FILE, its hits in the corpus.")
@click.option("-n", "--topn", type=click.IntRange(min=0), help="How many hits. [default: all]")
@click.option("--space", type=click.Choice(SPACES), help="Only this space's tokens.")
@click.option("--dimensions", type=int, help="Write dense vectors of this size. [default: sparse ones]")
@click.option("--neighbours", type=int, help="How many nearest words CoNLL-U gets in MISC. [default: 5]")
@click.option("--tag-senses", is_flag=True, help="Give each token the number of one of its word-senses.")
@columns_option
@click.option("--skip-bad", is_flag=True, help="Pass over malformed sentences.")
@encoding_option
@recipe_options
def contextualize(paths: tuple[str, ...], output: str, **options: Any) -> None:
    """Write the sense of every content token of files, or of a word's hits, as a matrix or as neighbours in CoNLL-U."""
    with open_corpus() as corpus:
        tally = corpus.export_senses(output, list(map(_File, paths)) or None, **options)
    for fault in tally.faults[:_FAULTS_SHOWN]:
        tell(f"Skipped {fault}")
    tell(f"Wrote {output}: {tally}.")
