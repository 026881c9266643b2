#!/usr/bin/env python3
"""Print the table of current results in docs/results.md."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import click

import depstore
from depstore import Corpus
from depstore.evaluation import Result, evaluate

SIX = ("gs2011", "ml2008", "ks2014 turk", "ml2010 AN", "ml2010 NN", "ml2010 VO")
TUNED_ON = (*SIX, "relpron dev", "sp10k nsubj", "sp10k dobj", "simlex999", "lexsub2007 trial")
REPORT_ONLY = ("gs2012", "sp10k amod", "sp10k nsubj_amod", "sp10k dobj_amod", "reddy2011", "lexsub2007 test")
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
        if name not in ("reddy2011", "lexsub2007"):  # one takes no recipe, and the other would take minutes
            yield from evaluate(corpus, name, data / name, parts=part, recipe="paper", baselines=False)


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
                own.set,
                "yes" if own.set in TUNED_ON else "no",
                own.measure.replace("rho", "ρ"),
                f"**{own.score:.3f}**",
                f"{own.low:.2f} to {own.high:.2f}",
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
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--db", help="The store. [default: $DEPSTORE_DB or ./depstore-data]")
@click.option("--corpus", help="The corpus. Not needed while there is one.")
@click.option("--sbert", metavar="MODEL", help="Add a column for this Sentence-BERT model.")
@click.option("--tuning", is_flag=True, help="Leave out the report-only sets, as you must while changing the recipe.")
def main(data: Path, db: str | None, corpus: str | None, sbert: str | None, tuning: bool) -> None:
    """Print the results on the published sets as a Markdown table. DATA holds a folder for each set, by its name."""
    try:
        with depstore.connect(db, create=False) as store:
            sets = TUNED_ON if tuning else TUNED_ON + REPORT_ONLY
            click.echo(markdown(list(results(store.corpus(corpus), data, sets, sbert))))
    except depstore.DepstoreError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
