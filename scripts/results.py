#!/usr/bin/env python3
"""Print the tables of current results in docs/results.md."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import click

import depstore
from depstore import Corpus
from depstore.evaluation import Result, evaluate

SIX = ("gs2011", "ml2008", "ks2014 turk", "ml2010 AN", "ml2010 NN", "ml2010 VO")
TUNED_ON = (*SIX, "relpron dev", "sp10k nsubj", "sp10k dobj", "simlex999", "lexsub2007 trial")
EVENTS_TUNED_ON = ("dtfit Triples", "dtfit Instr", "nctti en")
EVENTS_REPORT_ONLY = ("dtfit Pairs", "reddy2011")
REPORT_ONLY = ("gs2012", "sp10k amod", "sp10k nsubj_amod", "sp10k dobj_amod", "reddy2011", "lexsub2007 test")
USES_TUNED_ON = ("wic train", "coarsewsd train", "sawc")
USES_REPORT_ONLY = ("wic dev", "coarsewsd test", "scws")
PARSERS = {"en": "en_core_web_md", "es": "es_core_news_md"}
BERTS = {"en": "google-bert/bert-base-uncased", "es": "google-bert/bert-base-multilingual-cased"}
COLUMNS = {
    "default": "Default",
    "paper": "`paper`",
    "head": "Head",
    "no context": "Head",
    "additive": "Add",
    "word cosine": "Add",
    "multiplicative": "Multiply",
}
"""Where each system goes. Any other is a Sentence-BERT model."""


def results(corpus: Corpus, data: Path, sets: tuple[str, ...], sbert: str | None = None) -> Iterator[Result]:
    for label in sets:
        name, _, part = label.partition(" ")
        encoder = None if name == "lexsub2007" else sbert  # a sentence for each candidate would take an hour
        yield from evaluate(corpus, name, data / name, parts=part, sbert=encoder)
        if name not in ("sp10k", "reddy2011", "lexsub2007"):  # two take no recipe, and the last would take minutes
            yield from evaluate(corpus, name, data / name, parts=part, recipe="paper", baselines=False)


def results_of_uses(corpus: Corpus, data: Path, sets: list[str], language: str, bert: bool) -> Iterator[Result]:
    corpus.parser = PARSERS[language]
    for label in sets:
        name, _, part = label.partition(" ")
        yield from evaluate(corpus, name, data / name, parts=part, bert=BERTS[language] if bert else None)


def markdown(rows: list[Result]) -> str:
    cells = {(row.set, COLUMNS.get(row.system, row.system.rpartition("/")[2])): row for row in rows}
    others = [
        column for column in dict.fromkeys([*COLUMNS.values(), *(key[1] for key in cells)]) if column != "Default"
    ]
    header = ["Set", "Tuned on", "Measure", "Default", "95% interval", "Individual ρ", "Coverage", *others]
    lines = [header, ["---"] * len(header)]
    for own in (row for row in rows if row.system == "default"):
        lines.append(
            [
                *score_cells(own, own.set in TUNED_ON),
                "" if own.individual is None else f"{own.individual:.3f}",
                f"{own.coverage:.1%}",
                *(f"{cells[own.set, column].score:.3f}" if (own.set, column) in cells else "" for column in others),
            ]
        )
        if own.set == SIX[-1]:
            default, *means = (
                f"{fmean(cells[name, column].score for name in SIX):.3f}" for column in ("Default", *others)
            )
            lines.append(["*mean of these six*", "yes", "ρ", f"**{default}**", "", "", "", *means])
    return as_table(lines)


def uses_markdown(rows: list[Result]) -> str:
    """A row for each measure of each set of words in sentences, or of events."""
    scores = {(row.set, row.measure, row.system): f"{row.score:.3f}" for row in rows}
    others = [system for system in dict.fromkeys(row.system for row in rows) if system != "default"]
    names = ["Word alone" if system == "no context" else system.rpartition("/")[2] for system in others]
    header = ["Set", "Tuned on", "Measure", "Default", "95% interval", "Coverage", *names]
    lines = [header, ["---"] * len(header)]
    for own in (row for row in rows if row.system == "default"):
        lines.append(
            [
                *score_cells(own, own.set in USES_TUNED_ON + EVENTS_TUNED_ON),
                f"{own.coverage:.1%}",
                *(scores.get((own.set, own.measure, system), "") for system in others),
            ]
        )
    return as_table(lines)


def score_cells(row: Result, tuned_on: bool) -> list[str]:
    """How a row of either table begins: the set, whether it was tuned on, the measure, the score and its interval."""
    return [
        row.set,
        "yes" if tuned_on else "no",
        row.measure.replace("rho", "ρ"),
        f"**{row.score:.3f}**",
        f"{row.low:.2f} to {row.high:.2f}",
    ]


def as_table(lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--db", help="The store. [default: $DEPSTORE_DB or ./depstore-data]")
@click.option("--corpus", help="The corpus. Not needed while there is one.")
@click.option("--sbert", metavar="MODEL", help="Add a column for this Sentence-BERT model.")
@click.option("--tuning", is_flag=True, help="Leave out the report-only sets, as you must while changing the recipe.")
@click.option("--uses", is_flag=True, help="Print the table of words in sentences instead.")
@click.option("--spanish", metavar="CORPUS", help="With --uses: add sawc, on this corpus.")
@click.option("--bert", is_flag=True, help="With --uses: add BERT base, multilingual for sawc.")
@click.option("--events", is_flag=True, help="Print the table of events and compounds instead.")
@click.option("--gpt2", metavar="MODEL", help="With --events: add this language model.")
def main(
    data: Path,
    db: str | None,
    corpus: str | None,
    sbert: str | None,
    tuning: bool,
    uses: bool,
    spanish: str | None,
    bert: bool,
    events: bool,
    gpt2: str | None,
) -> None:
    """Print the results on the published sets as a Markdown table. DATA holds a folder for each set, by its name."""
    try:
        with depstore.connect(db, create=False) as store:
            if uses:
                english = [name for name in (USES_TUNED_ON if tuning else USES_REPORT_ONLY) if name != "sawc"]
                rows = list(results_of_uses(store.corpus(corpus), data, english, "en", bert))
                if spanish:
                    rows += results_of_uses(store[spanish], data, ["sawc"], "es", bert)
                click.echo(uses_markdown(rows))
            elif events:
                rows = []
                for label in EVENTS_TUNED_ON if tuning else EVENTS_TUNED_ON + EVENTS_REPORT_ONLY:
                    name, _, part = label.partition(" ")
                    rows += evaluate(store.corpus(corpus), name, data / name, parts=part, gpt2=gpt2)
                click.echo(uses_markdown(rows))
            else:
                sets = TUNED_ON if tuning else TUNED_ON + REPORT_ONLY
                click.echo(markdown(list(results(store.corpus(corpus), data, sets, sbert))))
    except depstore.DepstoreError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
