"""Commands that read a corpus's sentences and documents."""

from typing import Any

import click

from depstore import Table
from depstore.choices import SORTS
from depstore.cli._loading import as_pairs
from depstore.cli._options import (
    combined,
    command,
    open_corpus,
    open_store,
    parse_option,
    sense_option,
    setting,
    show,
    tell,
    topn_option,
)

_COUNT = click.IntRange(min=0)
_page_option = click.option("-n", "--topn", type=_COUNT, default=20, show_default=True, help="How many.")
_limit_option = click.option("-n", "--topn", type=_COUNT, help="How many. [default: all]")
where_option = click.option(
    "--where",
    metavar="KEY=VALUE",
    multiple=True,
    callback=as_pairs,
    help="A key of the metadata, document or source. Repeat a key to let several values pass.",
)
_hit_options = combined(
    click.option("--skip", type=_COUNT, default=0, help="Start after so many hits."),
    where_option,
    click.option("--frame", metavar="SLOTS", help="Only a word's hits in this frame, such as 'nsubj obj'."),
    click.option("--sort", type=click.Choice(SORTS), help="Sort by the words on that side, or by the hit's own."),
    click.option("--seed", type=_COUNT, help="Draw the hits at random. The same seed gives the same sample."),
    sense_option,
    parse_option,
)


@command()
@click.argument("phrase")
@topn_option
@sense_option
@parse_option
def examples(**options: Any) -> None:
    """Show good examples of a word, or of each dependency of a phrase. Formats other than the table add offsets."""
    with open_corpus() as corpus:
        found = corpus.examples(**options)
    brief = Table((row[:4] for row in found), found.columns[:4], found.title)
    show(brief if setting("format") in (None, "table") else found)


@command()
@click.argument("phrase")
@_page_option
@_hit_options
def concordance(**options: Any) -> None:
    """Show the hits of a word or a phrase in context. Formats other than the table add sentences and metadata."""
    with open_corpus() as corpus:
        show(corpus.concordance(**options))


@command()
@click.argument("phrase")
@click.argument("path", metavar="FILE")
@_limit_option
@_hit_options
def export_concordance(path: str, **options: Any) -> None:
    """Write the hits of a word or a phrase to a .csv, .tsv, .json, .xlsx or .parquet file."""
    with open_corpus() as corpus:
        count = corpus.export_concordance(path=path, **options)
    tell(f"Wrote {count:,} {'hit' if count == 1 else 'hits'} to {path}.")


@command()
@click.argument("word")
@topn_option
@click.option("--having", metavar="SLOTS", help="Only the frames with these slots, such as iobj.")
@sense_option
def frames(**options: Any) -> None:
    """List a word's valency patterns, each with its count, its share and an example."""
    with open_corpus() as corpus:
        show(corpus.frames(**options))


@command()
@_page_option
@where_option
def documents(**options: Any) -> None:
    """List the documents, with their sizes and metadata."""
    with open_corpus() as corpus:
        show(corpus.documents(**options))


@command()
@click.argument("key", required=False)
@topn_option
def metadata(**options: Any) -> None:
    """List the commonest values of each key of the metadata, or of one."""
    with open_corpus() as corpus:
        show(corpus.metadata(**options))


@command()
@click.argument("phrase")
@click.argument("key")
@_page_option
@where_option
@parse_option
def frequencies(**options: Any) -> None:
    """Count a word or a phrase for each value of KEY, per million tokens. KEY may also be source or document."""
    with open_corpus() as corpus:
        show(corpus.frequencies(**options))


@command()
@click.argument("other")
@topn_option
@click.option("--min-count", type=_COUNT, default=3, show_default=True, help="Leave out what is rarer in --corpus.")
def keywords(other: str, **options: Any) -> None:
    """List the words and dependencies that mark --corpus off from the corpus OTHER."""
    with open_store() as store:
        show(store.corpus(setting("corpus")).keywords(store[other], **options))
