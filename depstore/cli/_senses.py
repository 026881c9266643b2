"""Commands for the senses that a corpus shows."""

from typing import Any

import click

from depstore.choices import SORTS
from depstore.cli._options import command, open_corpus, open_store, parse_option, setting, show, tell
from depstore.cli._sentences import where_option
from depstore.cli._workbench import measure_option, selection_options

_COUNT = click.IntRange(min=0)


@command()
@click.argument("word")
@click.option(
    "-n", "--topn", type=_COUNT, default=5, show_default=True, help="How many neighbours, collocates and frames."
)
def word_senses(**options: Any) -> None:
    """List a word's senses, each with its share, neighbours, collocates, frames and examples."""
    with open_corpus() as corpus:
        show(corpus.word_senses(**options))


@command()
@click.argument("phrase")
@click.argument("word")
@parse_option
def disambiguate(phrase: str, word: str) -> None:
    """Rank the senses of WORD for its use in a phrase or a sentence, with the words that speak for each.

    With --parse, WORD may be a token's number.
    """
    with open_corpus() as corpus:
        show(corpus.disambiguate(phrase, int(word) if word.isdecimal() and corpus.parser else word))


@command()
@click.argument("word")
@selection_options
@measure_option
def sense_sketch(**options: Any) -> None:
    """List a word's best collocates in each relation, sense by sense."""
    with open_corpus() as corpus:
        show(corpus.sense_sketch(**options))


@command()
@click.argument("word")
@click.option("-n", "--topn", type=_COUNT, default=5, show_default=True, help="How many of each sense.")
@where_option
@click.option("--sort", type=click.Choice(SORTS), help="Sort by the words on that side, or by the hit's own.")
@click.option("--seed", type=_COUNT, help="Draw the hits at random. The same seed gives the same sample.")
def sense_concordance(**options: Any) -> None:
    """Show a word's hits in context, sense by sense."""
    with open_corpus() as corpus:
        show(corpus.sense_concordance(**options))


@command()
@click.argument("word")
@click.argument("key", required=False)
@click.option("--other", metavar="NAME", help="Compare with this corpus, in place of a KEY.")
@click.option("-n", "--topn", type=_COUNT, default=20, show_default=True, help="How many values: those with most hits.")
def sense_shares(other: str | None, **options: Any) -> None:
    """Compare the shares of a word's senses across the values of KEY, or between two corpora."""
    with open_store() as store:
        show(store.corpus(setting("corpus")).sense_shares(other=store[other] if other else None, **options))


@command()
@click.option("-n", "--topn", type=click.IntRange(min=1), default=10, show_default=True, help="How many neighbours.")
@click.option("--words", type=_COUNT, default=2000, show_default=True, help="How many of the commonest get senses.")
def precompute(**options: Any) -> None:
    """Store the thesaurus and the common words' senses for SQL. Run it again after the corpus changes.

    It fills the views thesaurus, word_senses and sense_collocates.
    """
    with open_corpus() as corpus:
        tell(f"Stored {corpus.precompute(**options)}.")
