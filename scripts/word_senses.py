#!/usr/bin/env python3
"""Print the figures and entries of "Word senses" in docs/results.md, for an English corpus."""

from pathlib import Path

import click

import depstore

ONE_SENSE = {
    "NOUN": "helium uranium chlorine calcium flute saxophone monastery university volcano glacier nephew husband "
    "painter philosopher physician frigate aircraft rice sugar butter elephant whale enzyme malaria kidney decade "
    "month peninsula referendum poem basketball treaty slavery passenger",
    "VERB": "baptize imprison purchase abolish renovate donate prefer manufacture",
    "ADJ": "wealthy linguistic urban southern electoral toxic monthly volcanic",
}
"""Model-labelled, and never tuned on."""
ENTRIES = {
    "NOUN": "bank club crane seal spring bow pitcher deck crown port table scale",
    "VERB": "execute conduct launch treat strike",
    "ADJ": "civil solid positive",
}


def words_in(lists: dict[str, str]) -> list[str]:
    return [f"{lemma}/{pos}" for pos, lemmas in lists.items() for lemma in lemmas.split()]


@click.command()
@click.argument("coarsewsd", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--db", help="The store. [default: $DEPSTORE_DB or ./depstore-data]")
@click.option("--corpus", "name", help="The corpus. Not needed while there is one.")
@click.option("--part", type=click.Choice(["train", "test"]), default="test", show_default=True)
def main(coarsewsd: Path, db: str | None, name: str | None, part: str) -> None:
    """COARSEWSD is that set's folder."""
    try:
        with depstore.connect(db, create=False) as store:
            corpus = store.corpus(name)
            corpus.parser = "en_core_web_md"
            click.echo(depstore.evaluate(corpus, "induction", coarsewsd, parts=part))
            words = words_in(ONE_SENSE)
            split = [word for word in words if len(corpus.word_senses(word, 0)) > 1]
            click.echo(f"\nOf {len(words)} words with one sense, {len(words) - len(split)} get one.")
            for word in [*split, *words_in(ENTRIES)]:
                click.echo(f"\n{corpus.word_senses(word, 3)}")
    except depstore.DepstoreError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
