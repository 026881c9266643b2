"""Commands that fill, describe and empty a store."""

from contextlib import nullcontext, suppress
from typing import Any

import click

from depstore import LoadReport, Store, Table, default_rules, find_sources
from depstore.choices import DEFAULT_CORPUS, MEASURES
from depstore.cli._options import (
    columns_option,
    combined,
    command,
    encoding_option,
    open_corpus,
    open_store,
    setting,
    show,
    tell,
)
from depstore.errors import NoStore
from depstore.terminal import some_of

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask before destroying anything.")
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


def confirm(loss: str, yes: bool, can_ask: bool = True) -> None:
    tell(f"This destroys {loss}.")
    if not yes and not (can_ask and click.confirm("Go on? (--yes skips this question)", err=True)):
        raise click.ClickException("Nothing was changed. Pass --yes to go on.")


def confirm_destruction(store: Store, corpus: str | None, yes: bool, can_ask: bool = True) -> None:
    (doomed,) = store.info(store.corpus(corpus).name).records()
    size = f"{doomed['tokens']:,} tokens and {doomed['dependencies']:,} distinct dependencies"
    confirm(f"the corpus {doomed['corpus']!r}: {size}, from {some_of(doomed['sources'])}", yes, can_ask)


def confirm_loss_of_sentences(store: Store, corpus: str | None, yes: bool, can_ask: bool) -> None:
    name = store.corpus(corpus).name
    if store.info(name).records()[0]["examples"]:
        confirm(f"the sentences and examples that the corpus {name!r} keeps; its counts stay", yes, can_ask)


def show_report(report: LoadReport) -> None:
    if setting("format") in (None, "table"):
        click.echo(str(report))
    else:
        click.echo(str(report), err=True)
        show(report.as_table())


def as_pairs(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    """The values for each key of a repeated KEY=VALUE option."""
    pairs: dict[str, list[str]] = {}
    for text in given:
        key, _equals, value = map(str.strip, text.partition("="))
        if not key or not value:
            raise click.BadParameter(f"{text!r} is not KEY=VALUE, as in genre=news.", param=option)
        pairs.setdefault(key, []).append(value)
    return pairs


def add(method: str, paths: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Call one of the store's methods that add to a corpus, and print its report."""
    corpus = setting("corpus")
    if local := [path for path in paths if "://" not in path]:  # a mistyped path must not leave a new store behind
        find_sources(local, raw_text=bool(options.get("parse")), counts=method == "import_counts")
    with open_store(create=True) as store:
        exists = corpus in store if corpus else bool(list(store))
        if exists and options["replace"]:
            confirm_destruction(store, corpus, yes, can_ask="-" not in paths)
        elif exists and options.get("examples") is False:
            confirm_loss_of_sentences(store, corpus, yes, can_ask="-" not in paths)
        report = getattr(store, method)(paths, corpus, **options)
    show_report(report)


@command()
@adding_options
@click.option("--skip-bad", is_flag=True, help="Load the good sentences, and list the others.")
@click.option("--examples/--no-examples", default=None, help="Keep the sentences. [default: as before, else yes]")
@click.option(
    "--label", "labels", metavar="KEY=VALUE", multiple=True, callback=as_pairs, help="Metadata for the files."
)
@columns_option
@click.option("--forms", is_flag=True, help="Count forms in place of lemmas.")
@click.option("--rules", metavar="FILE", help="Relation rules in place of those that `depstore rules` prints.")
@click.option("--language", metavar="CODE", help="The language whose rules apply. [default: recognised]")
@click.option("--parse", metavar="SPACY_MODEL", help="The files are raw text: parse them with this spaCy model.")
@click.option("--cluster", metavar="ADDRESS", help="Count on the workers of the Dask scheduler at this address.")
def load(labels: dict[str, list[str]], **options: Any) -> None:
    """Add parsed files, folders, archives, globs or URLs to a corpus. A FILE of - is standard input."""
    if any(len(values) > 1 for values in labels.values()):
        raise click.BadParameter("a key can have only one value.", param_hint="--label")
    add("load", labels={key: value for key, (value,) in labels.items()}, **options)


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
        table = store.info(setting("corpus"))
    if setting("format") in (None, "table"):
        table = Table([(*row[:-1], some_of(row[-1])) for row in table], table.columns)
    show(table)


@command()
def sources() -> None:
    """List the sources of a corpus, with their sizes."""
    with open_store() as store:
        show(store.sources(setting("corpus")))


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
