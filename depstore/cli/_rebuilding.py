"""Commands that make a corpus from stored sentences."""

from typing import Any

import click

from depstore.cli._loading import (
    as_pairs,
    confirm,
    confirm_destruction,
    show_report,
    writing_options,
    yes_option,
)
from depstore.cli._options import command, open_store, setting, tell
from depstore.terminal import some_of

replace_option = click.option("--replace", is_flag=True, help="Destroy any corpus of that name, once the new is in.")


@command()
@click.argument("name")
@click.option(
    "--where",
    metavar="KEY=VALUE",
    multiple=True,
    required=True,
    callback=as_pairs,
    help="A key of the metadata, document or source. Repeat a key to let several values pass.",
)
@replace_option
@yes_option
@writing_options
def subcorpus(name: str, yes: bool, **options: Any) -> None:
    """Make the corpus NAME from the sentences of --corpus that pass a filter."""
    with open_store() as store:
        corpus = store.corpus(setting("corpus")).name
        if options["replace"] and name in store:
            confirm_destruction(store, name, yes)
        report = store.subcorpus(corpus, name, **options)
    show_report(report)


@command()
@click.argument("given", metavar="SOURCE...", nargs=-1, required=True)
@yes_option
@writing_options
def remove(given: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Take sources out of a corpus, as if they had never been loaded. A folder stands for all that came from it."""
    with open_store() as store:
        corpus = store.corpus(setting("corpus")).name
        doomed = store.sources(corpus, given).records()
        names = [source["source"] for source in doomed]
        if len(doomed) == len(store.sources(corpus)):
            confirm_destruction(store, corpus, yes)
        else:
            tokens = sum(source["tokens"] for source in doomed)
            size = f", {tokens:,} tokens in all" if tokens else ""
            confirm(f"the text and the counts that {corpus!r} has from {some_of(names)}{size}", yes)
        removed = store.remove(corpus, names, **options)
    tell(f"Removed {some_of(removed)} from {corpus!r}.")


@command()
@click.option("--rules", metavar="FILE", help="Count by these relation rules. [default: the corpus's own]")
@click.option("--built-in", is_flag=True, help="Count by the rules that a new corpus gets.")
@click.option("--language", metavar="CODE", help="The language whose rules apply. [default: as before]")
@click.option("--into", metavar="NAME", help="Make a new corpus, and leave the old one as it is.")
@writing_options
def recount(**options: Any) -> None:
    """Count a corpus again from its sentences, without its files."""
    with open_store() as store:
        report = store.recount(setting("corpus"), **options)
    show_report(report)


@command()
@click.argument("path", metavar="FILE")
def export_corpus(path: str) -> None:
    """Write a corpus whole, with its sentences and settings, to a zip file that import-corpus reads."""
    with open_store() as store:
        corpus = store.corpus(setting("corpus")).name
        store.export_corpus(corpus, path)
    tell(f"Wrote {corpus!r} to {path}.")


@command()
@click.argument("path", metavar="FILE", type=click.Path(exists=True, dir_okay=False))
@replace_option
@yes_option
@writing_options
def import_corpus(path: str, yes: bool, **options: Any) -> None:
    """Make a corpus from a file that export-corpus wrote. Without --corpus it has the name that it had."""
    corpus = setting("corpus")
    with open_store(create=True) as store:
        if options["replace"] and corpus in store:
            confirm_destruction(store, corpus, yes)
        report = store.import_corpus(path, corpus, **options)
    show_report(report)
