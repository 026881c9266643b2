"""Commands that fill, describe and empty a store."""

from contextlib import nullcontext, suppress
from typing import Any

import click

from depstore import Store, default_rules, find_sources
from depstore.choices import DEFAULT_CORPUS, MEASURES
from depstore.cli._options import combined, command, encoding_option, open_corpus, open_store, setting, show, tell
from depstore.errors import NoStore

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask before destroying a corpus.")
writing_options = combined(
    click.option("--memory", metavar="SIZE", help="The loader's memory; it spills to disk past it. [default: 2GB]"),
    click.option("--progress/--no-progress", default=None, help="Show a progress bar. [default: in a terminal]"),
)
adding_options = combined(
    click.argument("paths", metavar="FILE...", nargs=-1, required=True),
    click.option("--replace", is_flag=True, help="Destroy the corpus's old content, once the new is in."),
    yes_option,
    encoding_option,
    writing_options,
)


def confirm_destruction(store: Store, corpus: str | None, yes: bool, can_ask: bool = True) -> None:
    (doomed,) = store.info(store.corpus(corpus).name).records()
    sources = ", ".join(doomed["sources"][:5])
    if len(doomed["sources"]) > 5:
        sources += ", ..."
    tell(
        f"This destroys the corpus {doomed['corpus']!r}: {doomed['tokens']:,} tokens and "
        f"{doomed['dependencies']:,} distinct dependencies, from {sources}."
    )
    if not yes and not (can_ask and click.confirm("Go on? (--yes skips this question)", err=True)):
        raise click.ClickException("Nothing was changed. Pass --yes to go on.")


def add(method: str, paths: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Call one of the store's methods that add to a corpus, and print its report."""
    corpus = setting("corpus")
    if local := [path for path in paths if "://" not in path]:  # a mistyped path must not leave a new store behind
        find_sources(local, raw_text=bool(options.get("parse")), counts=method == "import_counts")
    with open_store(create=True) as store:
        if options["replace"] and (corpus in store if corpus else list(store)):
            confirm_destruction(store, corpus, yes, can_ask="-" not in paths)
        report = getattr(store, method)(paths, corpus, **options)
    if setting("format") in (None, "table"):
        click.echo(str(report))
    else:
        click.echo(str(report), err=True)
        show(report.as_table())


@command()
@adding_options
@click.option("--skip-bad", is_flag=True, help="Load the good sentences, and list the others.")
@click.option("--examples/--no-examples", default=None, help="Keep example sentences. [default: as before, else yes]")
@click.option("--rules", metavar="FILE", help="Relation rules in place of those that `depstore rules` prints.")
@click.option("--language", metavar="CODE", help="The language whose rules apply. [default: recognised in each file]")
@click.option("--parse", metavar="SPACY_MODEL", help="The files are raw text: parse them with this spaCy model.")
@click.option("--cluster", metavar="ADDRESS", help="Count on the workers of the Dask scheduler at this address.")
def load(**options: Any) -> None:
    """Add CoNLL-U files, folders, globs or URLs to a corpus. A FILE of - is standard input."""
    add("load", **options)


@command()
@adding_options
def import_counts(**options: Any) -> None:
    """Add ready counts to a corpus, from TSV, CSV, xlsx or Parquet.

    The columns are relation, head, dependent and count. Words are written run/VERB, or have their tags in the
    columns head_pos and dependent_pos, or take the tag that the relation calls for.
    """
    add("import_counts", **options)


@command()
def info() -> None:
    """List the corpora, with their sizes, settings and sources."""
    with open_store() as store:
        show(store.info(setting("corpus")))


@command()
@click.option("--built-in", is_flag=True, help="Print the rules that a new corpus gets.")
def rules(built_in: bool) -> None:
    """Print the relation rules in force: those of --corpus or of the only corpus, or else the built-in ones."""
    text, corpus = default_rules(), setting("corpus")
    if not built_in:
        with nullcontext() if corpus else suppress(NoStore), open_store() as store:
            if corpus or len(store) == 1:
                text = store.rules(corpus)
    click.echo(text, nl=False)


@command()
@click.option("--measure", type=click.Choice(MEASURES), help="What ranks each word's contexts.")
@click.option("--top", type=click.IntRange(min=1), help="R: how many contexts each word keeps.")
@writing_options
def reweigh(**options: Any) -> None:
    """Change a corpus's measure or R, without loading it again."""
    with open_corpus() as corpus:
        corpus.reweigh(**options)
        tell(f"The corpus {corpus.name!r} keeps each word's top {corpus.top} contexts by {corpus.measure}.")


@command()
@click.argument("name", required=False)
@yes_option
def drop(name: str | None, yes: bool) -> None:
    """Destroy a corpus, and what its failed loads left in the cache."""
    with open_store() as store:
        if name is None:
            name = setting("corpus")
        if name is None:
            name = store.corpus().name if len(store) else DEFAULT_CORPUS
        if name in store:
            confirm_destruction(store, name, yes)
        store.drop(name)
    tell(f"Dropped {name!r}.")
