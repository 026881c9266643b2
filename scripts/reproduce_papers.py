#!/usr/bin/env python3
"""Print the papers' tables, with depstore's figures beside theirs."""

from pathlib import Path
from typing import Any

import click

import depstore
from depstore import Corpus, Recipe, Table
from depstore.evaluation import evaluate

RECIPES = ("paper", "default")
MEASURES = ("P@10", "P@50", "P@100", "mean rank")
OBSERVED = {  # the published head baseline, DepFunc and LexFunc
    "3": ("AN", (11.74, 31.36, 42.95, 33.90), (36.39, 53.01, 60.32, 17.69), (21.36, 35.79, 42.87, 22.43)),
    "4": ("NV", (6.21, 23.16, 35.02, 37.74), (17.51, 37.85, 45.76, 25.64), (24.54, 35.24, 39.81, 24.23)),
}
FORWARD, BACKWARD = "left-to-right", "right-to-left"


def paper(order: str = BACKWARD, readout: str = "sentence", **options: Any) -> Recipe:
    return Recipe.named("paper", order=order, readout=readout, **options)


VERB_ALONE = paper(readout="head", steps=0)
RATED: dict[str, tuple[str, str, list[tuple[str, float, Recipe]]]] = {
    "5": (
        "2019, Table 5",
        "ml2008",
        [
            ("non-compositional (V)", 0.11, VERB_ALONE),
            ("head + dep", 0.32, paper()),
            ("head", 0.27, paper(readout="head")),
            ("dep", 0.31, paper(readout="dependent")),
        ],
    ),
    "6": (
        "2019, Table 6",
        "gs2011",
        [
            ("non-compositional (V)", 0.27, VERB_ALONE),
            ("nv_head", 0.33, paper(FORWARD, "head", steps=1)),
            ("nv_dep", 0.19, paper(FORWARD, "dependent", steps=1)),
            ("vn_head", 0.36, paper(BACKWARD, "head", steps=1)),
            ("vn_dep", 0.38, paper(BACKWARD, "dependent", steps=1)),
            ("nv-n_head + dep", 0.35, paper(FORWARD)),
            ("nv-n_head", 0.33, paper(FORWARD, "head")),
            ("nv-n_dep", 0.20, paper(FORWARD, "dependent")),
            ("n-vn_head + dep", 0.46, paper(BACKWARD)),
            ("n-vn_head", 0.36, paper(BACKWARD, "head")),
            ("n-vn_dep", 0.42, paper(BACKWARD, "dependent")),
            ("n-vn + nv-n", 0.44, paper("both")),
        ],
    ),
    "2021": (
        "2021, Table 1, English",
        "gs2011",
        [
            ("nocomp_lemma head", 0.29, VERB_ALONE),
            *(
                (f"{objects} {order} {readout}", published, paper(order, readout, objects=objects))
                for objects, order, figures in (
                    ("lemma", FORWARD, (0.33, 0.35, 0.19)),
                    ("lemma", BACKWARD, (0.43, 0.35, 0.44)),
                    ("lemma+rel", FORWARD, (0.19, 0.18, 0.10)),
                    ("lemma+rel", BACKWARD, (0.27, 0.53, -0.13)),
                )
                for readout, published in zip(("sentence", "head", "dependent"), figures, strict=True)
            ),
        ],
    ),
}


def rated_table(corpus: Corpus, data: Path, number: str) -> Table[Any]:
    title, name, configurations = RATED[number]
    results = evaluate(corpus, name, data / name, recipe=[recipe for *_, recipe in configurations], baselines=False)
    rows = [
        (system, published, ours.score, ours.individual, ours.unscored)
        for (system, published, _), ours in zip(configurations, results, strict=True)
    ]
    return Table(rows, ("system", "published", "averaged", "individual", "unscored"), f"{title}: ρ on {name}")


def observed_tables(half: Corpus, held_out: str, numbers: list[str]) -> list[Table[Any]]:
    results = evaluate(half, "observed", held_out, recipe=RECIPES, parts=[OBSERVED[number][0] for number in numbers])
    scores = {row[:3]: row.score * (100 if "@" in row.measure else 1) for row in results}
    conditions = results.title.partition(", ")[2].partition(":")[0]
    tables: list[Table[Any]] = []
    for number in numbers:
        part, *published = OBSERVED[number]
        rows: list[tuple[Any, ...]] = [
            (f"published: {system}", *figures)
            for system, figures in zip(("head", "DepFunc", "LexFunc"), published, strict=True)
        ]
        for system in (name for recipe in RECIPES for name in (f"head ({recipe})", recipe)):
            rows.append((system, *(scores[f"observed {part}", system, measure] for measure in MEASURES)))
        tables.append(Table(rows, ("system", *MEASURES), f"2019, Table {number}: {part}, in % ({conditions})"))
    return tables


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--table", "tables", type=click.Choice([*OBSERVED, *RATED]), multiple=True, help="Print only this one.")
@click.option("--db", help="The store. [default: $DEPSTORE_DB or ./depstore-data]")
@click.option("--corpus", help="The corpus for the rated sets. Not needed while there is one.")
@click.option("--half", help="For Tables 3 and 4: the corpus with one half of the text. [default: --corpus]")
@click.option("--held-out", metavar="PATH", help="For Tables 3 and 4: the other half, as a CoNLL-U folder or glob.")
def main(
    data: Path, tables: tuple[str, ...], db: str | None, corpus: str | None, half: str | None, held_out: str | None
) -> None:
    """Print Tables 3 to 6 of Gamallo (2019) and the English column of Table 1 of Gamallo (2021).

    DATA is a folder that holds the folders gs2011 and ml2008.
    """
    observed = [number for number in OBSERVED if number in tables or not tables]
    if observed and not held_out:
        if tables:
            raise click.UsageError("Tables 3 and 4 need --held-out: text that the corpus lacks.")
        click.echo("Tables 3 and 4 are left out. They need --half and --held-out.", err=True)
    try:
        with depstore.connect(db, create=False) as store:
            if observed and held_out:
                for table in observed_tables(store.corpus(half or corpus), held_out, observed):
                    click.echo(table.format() + "\n")
            for number in RATED:
                if number in tables or not tables:
                    click.echo(rated_table(store.corpus(corpus), data, number).format() + "\n")
    except depstore.DepstoreError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
