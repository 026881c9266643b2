"""Commands that look up words and their attested partners."""

from typing import Any

import click

from depstore.choices import RANKINGS, SPACES
from depstore.cli._options import combined, command, open_corpus, show, topn_option

measure_option = click.option(
    "--measure", type=click.Choice(RANKINGS), default="llr", show_default=True, help="Rank by this."
)
_slot = combined(
    click.argument("word"),
    click.argument("relation"),
    click.option("--inverse", is_flag=True, help="Take WORD as the dependent, and list its heads."),
    topn_option,
)


@command()
@click.argument("word")
def lookup(word: str) -> None:
    """List the words that a spelling may mean."""
    with open_corpus() as corpus:
        show(corpus.lookup(word))


@command()
@_slot
@measure_option
def preferences(**options: Any) -> None:
    """List a word's strongest dependents in a relation."""
    with open_corpus() as corpus:
        show(corpus.preferences(**options))


@command()
@_slot
@click.option("--space", type=click.Choice(SPACES), help="[default: the one that the relation calls for]")
def paradigmatic_class(**options: Any) -> None:
    """List the words of one space that fill a word's relation."""
    with open_corpus() as corpus:
        show(corpus.paradigmatic_class(**options))


@command()
@click.argument("word")
@topn_option
def vector(word: str, topn: int) -> None:
    """List a word's top contexts."""
    with open_corpus() as corpus:
        show(corpus.vector(word).top(topn))
