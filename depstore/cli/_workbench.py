"""Commands for a linguist's daily questions."""

from typing import Any

import click

from depstore.choices import RANKINGS
from depstore.cli._options import (
    combined,
    command,
    open_corpus,
    open_store,
    parse_option,
    recipe_options,
    sense_option,
    setting,
    show,
    tell,
    topn_option,
)

selection_options = combined(
    topn_option,
    click.option("-r", "--relation", "relations", multiple=True, help="List only this relation. May be repeated."),
    click.option("--all-relations", is_flag=True, help="List every relation, and not only the 12 commonest."),
    click.option(
        "--min-count", type=click.IntRange(min=0), help="Leave out rarer collocates. [default: by the word's frequency]"
    ),
)
measure_option = click.option(
    "--measure", type=click.Choice(RANKINGS), default="log_dice", show_default=True, help="Rank by this."
)


@command()
@click.argument("word")
@selection_options
@measure_option
@sense_option
@parse_option
def sketch(**options: Any) -> None:
    """List the best collocates of a word or a pair in each relation. "down" marks the dependents."""
    with open_corpus() as corpus:
        show(corpus.sketch(**options))


@command()
@click.argument("a")
@click.argument("b", required=False)
@click.option("--other", metavar="NAME", help="The corpus in which to find B, or A again.")
@selection_options
def diff(other: str | None, **options: Any) -> None:
    """Contrast the collocates of two words, or of one word in two corpora."""
    with open_store() as store:
        show(store.corpus(setting("corpus")).diff(other=store[other] if other else None, **options))


@command()
@click.argument("prefix")
@topn_option
def completions(prefix: str, topn: int) -> None:
    """List the commonest words that begin with a prefix."""
    with open_corpus() as corpus:
        show(corpus.completions(prefix, topn))


@command()
@click.argument("word")
@topn_option
@click.option("--contexts", type=click.IntRange(min=0), default=3, show_default=True, help="Shared contexts to show.")
@recipe_options
def thesaurus(**options: Any) -> None:
    """List a word's nearest words, with the shared contexts that explain each."""
    with open_corpus() as corpus:
        show(corpus.thesaurus(**options))


@command()
@click.argument("path", metavar="FILE")
@topn_option
@recipe_options
def export_thesaurus(path: str, **options: Any) -> None:
    """Write every word's nearest words to a .csv, .tsv, .json, .xlsx or .parquet file."""
    with open_corpus() as corpus:
        tell(f"Wrote the neighbours of {corpus.export_thesaurus(path, **options):,} words to {path}.")


@command()
@click.argument("phrase")
@click.argument("word")
@click.argument("candidates", metavar="[CANDIDATE]...", nargs=-1)
@topn_option
@recipe_options
def substitutes(candidates: tuple[str, ...], **options: Any) -> None:
    """List the words that could best replace WORD in a phrase, or rank the candidates given."""
    with open_corpus() as corpus:
        show(corpus.substitutes(candidates=candidates or None, **options))
