#!/usr/bin/env python3
"""Print the papers' tables, with depstore's figures beside theirs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

import depstore
from depstore import Corpus, Recipe, Store, Table
from depstore.compose import LexFunc
from depstore.evaluation import evaluate

RECIPES = ("paper", "depfunc")
MEASURES = ("P@10", "P@50", "P@100", "mean rank")
OBSERVED = {  # the published head baseline, DepFunc and LexFunc
    "3": ("AN", (11.74, 31.36, 42.95, 33.90), (36.39, 53.01, 60.32, 17.69), (21.36, 35.79, 42.87, 22.43)),
    "4": ("NV", (6.21, 23.16, 35.02, 37.74), (17.51, 37.85, 45.76, 25.64), (24.54, 35.24, 39.81, 24.23)),
}
KINDS = {"AN": ("amod", "NOUN", "ADJ"), "NV": ("nsubj", "VERB", "NOUN")}
TOKENS_PER_CONTEXT = 2_000_000
"""The paper asked for over 50 contexts of a composite, in 100 million tokens."""
FORWARD, BACKWARD = "left-to-right", "right-to-left"
LANGUAGES = {"en": "English", "es": "Spanish", "pt": "Portuguese"}


class Row(NamedTuple):
    system: str
    published: float
    options: dict[str, Any]


def row(system: str, published: float, order: str = BACKWARD, readout: str = "sentence", **options: Any) -> Row:
    return Row(system, published, {"order": order, "readout": readout, **options})


TABLE_5 = [
    row("non-compositional (V)", 0.11, readout="head", steps=0),
    row("head + dep", 0.32),
    row("head", 0.27, readout="head"),
    row("dep", 0.31, readout="dependent"),
]
TABLE_6 = [
    row("non-compositional (V)", 0.27, readout="head", steps=0),
    row("nv_head", 0.33, FORWARD, "head", steps=1),
    row("nv_dep", 0.19, FORWARD, "dependent", steps=1),
    row("vn_head", 0.36, BACKWARD, "head", steps=1),
    row("vn_dep", 0.38, BACKWARD, "dependent", steps=1),
    row("nv-n_head + dep", 0.35, FORWARD),
    row("nv-n_head", 0.33, FORWARD, "head"),
    row("nv-n_dep", 0.20, FORWARD, "dependent"),
    row("n-vn_head + dep", 0.46, BACKWARD),
    row("n-vn_head", 0.36, BACKWARD, "head"),
    row("n-vn_dep", 0.42, BACKWARD, "dependent"),
    row("n-vn + nv-n", 0.44, "both"),
]
TABLE_1 = {  # of 2021, in hundredths, from its first row down
    "en": (29, 33, 35, 19, 43, 35, 44, 19, 18, 10, 27, 53, -13),
    "es": (29, 29, 21, 26, 50, 55, 35, 30, 40, 4, 32, 39, 3),
    "pt": (28, 42, 43, 29, 45, 43, 35, -6, -1, 2, 34, 38, 1),
}
TABLE_2 = {  # of 2021, on lemma triples
    "en": {"sentence": 0.10, "head": 0.38, "nsubj": 0.09, "obj": 0.21},
    "es": {"sentence": 0.19, "head": 0.34, "nsubj": 0.27, "obj": 0.32},
    "pt": {"sentence": 0.32, "head": 0.27, "nsubj": 0.16, "obj": 0.27},
}
PUBLISHED_SBERT = 0.61
TABLES = (*OBSERVED, "5", "6", "2021", "2021-2")


def table_1(language: str) -> list[Row]:
    alone, *figures = (each / 100 for each in TABLE_1[language])
    systems = [
        (objects, order, readout)
        for objects in ("lemma", "lemma+rel")
        for order in (FORWARD, BACKWARD)
        for readout in ("sentence", "head", "dependent")
    ]
    composed = (
        row(f"{objects} {order} {readout}", published, order, readout, objects=objects)
        for (objects, order, readout), published in zip(systems, figures, strict=True)
    )
    return [row("nocomp_lemma head", alone, readout="head", steps=0), *composed]


def set_of(language: str) -> tuple[str, str | None]:
    """The set of the 2021 paper, and its part."""
    return ("gs2011", None) if language == "en" else ("gamallo2021", language)


def rated_table(
    corpus: Corpus, path: Path, part: str | None, title: str, rows: list[Row], recipes: Sequence[str]
) -> Table[Any]:
    """For each recipe: ρ against averaged ratings, against individual ones if there are any, and the unscored items."""
    columns: dict[str, list[Any]] = {"system": [each.system for each in rows]}
    columns["published"] = [each.published for each in rows]
    varied = [Recipe.named(name, **each.options) for name in recipes for each in rows]
    results = evaluate(corpus, path.name, path, recipe=varied, parts=part, baselines=False)
    for number, name in enumerate(recipes):
        own = results[number * len(rows) : (number + 1) * len(rows)]
        columns[name] = [each.score for each in own]
        if own[0].individual is not None:
            columns[f"{name} indiv."] = [each.individual for each in own]
        columns[f"{name} unscored"] = [each.unscored for each in own]
    return Table(zip(*columns.values(), strict=True), list(columns), f"{title}: ρ on {results[0].set}")


def bert_table(corpus: Corpus, data: Path, language: str, bert: str, sbert: str | None) -> Table[Any]:
    name, part = set_of(language)
    results = evaluate(corpus, name, data / name, parts=part, baselines=False, bert=bert, sbert=sbert)
    scores = {each.system: each.score for each in results}
    rows = [("SBERT sentence", PUBLISHED_SBERT, scores[sbert])] if sbert else []
    rows += [(f"bert {role}", published, scores[f"{bert} {role}"]) for role, published in TABLE_2[language].items()]
    title = f"2021, Table 2, {LANGUAGES[language]}, lemma triples: ρ on {results[0].set}, with {bert}"
    return Table(rows, ("system", "published", "ours"), title)


def observed_tables(
    half: Corpus, held_out: str, training: str | None, numbers: list[str], names: Sequence[str]
) -> Iterator[Table[Any]]:
    parts = [OBSERVED[number][0] for number in numbers]
    recipes = [Recipe.named(name) for name in (*names, "default")]
    if training:
        recipes.append(trained_lexfunc(half, training, parts))
    results = evaluate(half, "observed", held_out, recipe=recipes, parts=parts)
    scores = {each[:3]: each.score * (100 if "@" in each.measure else 1) for each in results}
    conditions = results.title.partition(", ")[2].partition(":")[0]
    for number in numbers:
        part, *published = OBSERVED[number]
        rows: list[tuple[Any, ...]] = [
            (f"published: {system}", *figures)
            for system, figures in zip(("head", "DepFunc", "LexFunc"), published, strict=True)
        ]
        for system in (name for recipe in recipes for name in (f"head ({recipe.name})", recipe.name)):
            rows.append((system, *(scores[f"observed {part}", system, measure] for measure in MEASURES)))
        yield Table(rows, ("system", *MEASURES), f"2019, Table {number}: {part}, in % ({conditions})")


def trained_lexfunc(half: Corpus, text: str, parts: list[str]) -> Recipe:
    """It learns from the composites of the text that the corpus was loaded from."""
    first, *others = (
        each.training(each.composites(round(each.tokens / TOKENS_PER_CONTEXT) + 1), recipe=LexFunc())
        for each in half.observe(text, [KINDS[part] for part in parts])
    )
    return LexFunc(training=sum(others, first))


def tables_of(store: Store, data: Path, numbers: Sequence[str], given: dict[str, Any]) -> Iterator[Table[Any]]:
    recipes = given["recipes"] or RECIPES
    corpora = {"en": given["corpus"]} | {language: given[language] for language in ("es", "pt") if given[language]}
    if observed := [number for number in OBSERVED if number in numbers]:
        half = store.corpus(given["half"] or given["corpus"])
        yield from observed_tables(half, given["held_out"], given["training"], observed, recipes)
    for number, name, rows in (("5", "ml2008", TABLE_5), ("6", "gs2011", TABLE_6)):
        if number in numbers:
            yield rated_table(store.corpus(corpora["en"]), data / name, None, f"2019, Table {number}", rows, recipes)
    for language in corpora if "2021" in numbers else ():
        (name, part), corpus = set_of(language), store.corpus(corpora[language])
        table = rated_table(
            corpus, data / name, part, f"2021, Table 1, {LANGUAGES[language]}", table_1(language), recipes
        )
        (default,) = evaluate(corpus, name, data / name, parts=part, baselines=False)
        table.title += f" (the default recipe: {default.score:.3f})"
        yield table
    for language in corpora if "2021-2" in numbers else ():
        bert, sbert = (given["bert"], given["sbert"]) if language == "en" else (given["multilingual_bert"], None)
        if bert:
            yield bert_table(store.corpus(corpora[language]), data, language, bert, sbert)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--table", "tables", type=click.Choice(TABLES), multiple=True, help="Print only this one.")
@click.option("--recipe", "recipes", type=click.Choice(RECIPES), multiple=True, help="Use only this one.")
@click.option("--db", help="The store. [default: $DEPSTORE_DB or ./depstore-data]")
@click.option("--corpus", help="The English corpus. Not needed while there is one.")
@click.option("--es", metavar="CORPUS", help="For 2021: a Spanish corpus.")
@click.option("--pt", metavar="CORPUS", help="For 2021: a Portuguese corpus.")
@click.option("--half", help="For Tables 3 and 4: the corpus with one half of the text. [default: --corpus]")
@click.option("--held-out", metavar="PATH", help="For Tables 3 and 4: the other half, as a CoNLL-U folder or glob.")
@click.option("--training", metavar="PATH", help="For their LexFunc rows: the CoNLL-U that --half was loaded from.")
@click.option("--bert", metavar="MODEL", help="For Table 2 of 2021: an English BERT model.")
@click.option("--multilingual-bert", metavar="MODEL", help="For that table: one for Spanish and Portuguese.")
@click.option("--sbert", metavar="MODEL", help="For that table: an English Sentence-BERT model.")
def main(data: Path, tables: tuple[str, ...], db: str | None, **given: Any) -> None:
    """Print Tables 3 to 6 of Gamallo (2019), and Tables 1 ("2021") and 2 ("2021-2") of Gamallo (2021).

    DATA is a folder that holds the folders gs2011, ml2008 and, for --es and --pt, gamallo2021.
    """
    lacking: dict[str, str] = {}
    if not given["held_out"]:
        lacking |= {number: f"Table {number} needs --held-out: text that the corpus lacks." for number in OBSERVED}
    if not given["bert"] and not given["multilingual_bert"]:
        lacking["2021-2"] = "Table 2 of 2021 needs --bert or --multilingual-bert."
    for number, reason in lacking.items():
        if number in tables:
            raise click.UsageError(reason)
        if not tables:
            click.echo(f"{reason} It is left out.", err=True)
    try:
        with depstore.connect(db, create=False) as store:
            for table in tables_of(store, data, [each for each in tables or TABLES if each not in lacking], given):
                click.echo(table.format() + "\n")
    except depstore.DepstoreError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
