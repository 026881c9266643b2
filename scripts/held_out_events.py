#!/usr/bin/env python3
"""Check plausibility and prediction on the clauses of a text that the corpus lacks, and print Markdown tables."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from statistics import fmean
from typing import NamedTuple

import click
import conllu
import numpy as np
from benchmarks.run import print_table
from xopen import xopen

import depstore
from depstore import Corpus, Word

_STRIDE, _AT_ONCE, _LISTED = 4, 1000, 100
_BINS = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


class Clause(NamedTuple):
    subject: Word
    verb: Word
    object: Word

    def links(self) -> list[tuple[str, Word, Word]]:
        return [("nsubj", self.verb, self.subject), ("obj", self.verb, self.object)]

    def swapped(self) -> "Clause":
        return Clause(self.object, self.verb, self.subject)


def clauses_of(corpus: Corpus, path: str) -> Iterator[Clause]:
    """From every fourth sentence, those whose verb has a subject and another object, both nouns that the corpus has."""
    with xopen(path, "rt", encoding="utf-8", threads=0) as file:
        blocks = islice(file.read().split("\n\n"), 0, None, _STRIDE)
    while sentences := conllu.parse("\n\n".join(islice(blocks, _AT_ONCE))):
        for analysis in corpus.analyses(sentences):
            words = {key: node.word for key, node in analysis.words.items()}
            first = {(name, head): words[other] for name, head, other in reversed(analysis.dependencies)}
            for key, verb in words.items():
                subject, noun = first.get(("nsubj", key)), first.get(("obj", key))
                is_whole = verb and subject and noun and subject != noun
                if is_whole and (verb.space, subject.space, noun.space) == ("verb", "noun", "noun"):  # type: ignore[union-attr]
                    yield Clause(subject, verb, noun)  # type: ignore[arg-type]


def swaps(corpus: Corpus, clauses: Sequence[Clause]) -> Iterator[tuple[str, int, str]]:
    right = corpus.plausibilities([each.links() for each in clauses])
    wrong = corpus.plausibilities([each.swapped().links() for each in clauses])
    names = np.array([[each.subject.pos, each.object.pos].count("PROPN") for each in clauses])
    for label, chosen in (("All", names >= 0), *((f"With {count} of 2 names", names == count) for count in range(3))):
        if chosen.any():
            yield label, int(chosen.sum()), f"{(right > wrong)[chosen].mean():.1%}"


def perplexities(store: depstore.Store, corpus: Corpus, clauses: Sequence[Clause]) -> Iterator[tuple[str, str, str]]:
    surprisals = {
        "Witten-Bell P(object given verb)": _witten_bell(store, corpus, clauses),
        "`predict`, given the verb": corpus.surprisals([each.links()[1:] for each in clauses]).tolist(),
        "`predict`, given the subject too": corpus.surprisals([each.links() for each in clauses]).tolist(),
    }
    found = {name: 2 ** fmean(bits) for name, bits in surprisals.items()}
    for name, perplexity in found.items():
        yield name, f"{perplexity:,.0f}", f"{1 - list(found.values())[-1] / perplexity:.0%}"


def _witten_bell(store: depstore.Store, corpus: Corpus, clauses: Sequence[Clause]) -> list[float]:
    """A verb backs off to all objects, and those to all nouns alike."""
    statement = """SELECT dependent, dependent_pos, sum(count)::bigint FROM depstore.preferences
        WHERE corpus = %s AND relation = 'obj' AND dependent_pos IN ('NOUN', 'PROPN') GROUP BY 1, 2"""
    objects = Counter({Word(lemma, pos): count for lemma, pos, count in store.sql(statement, [corpus.name])})
    nouns, total = len(corpus.vocabulary("noun")), objects.total()

    @cache
    def objects_of(verb: Word) -> Counter[Word]:
        rows = corpus.preferences(verb, "obj", None, measure="count")
        return Counter({row.word: row.count for row in rows if row.word.space == "noun"})

    def bits(clause: Clause) -> float:
        anywhere = (objects[clause.object] + len(objects) / nouns) / (total + len(objects))
        seen = objects_of(clause.verb)
        kinds = len(seen) or 1
        return -math.log2((seen[clause.object] + kinds * anywhere) / (seen.total() + kinds))

    return list(map(bits, clauses))


def calibration(corpus: Corpus, clauses: Sequence[Clause]) -> Iterator[tuple[str, str, str, str]]:
    chances, is_right = [], []
    for clause in clauses:
        for word, chance in corpus.predict(clause.links()[:1], "obj", _LISTED):
            chances.append(chance)
            is_right.append(word == clause.object)
    predicted, observed = np.array(chances), np.array(is_right)
    for low, high in pairwise(_BINS):
        if (chosen := (predicted > low) & (predicted <= high)).any():
            means = f"{predicted[chosen].mean():.4f}", f"{observed[chosen].mean():.4f}"
            yield f"{low} to {high}", f"{chosen.sum():,}", *means


@click.command()
@click.argument("held_out")
@click.option("--db", help="The store.")
@click.option("--corpus", "name", help="A corpus that lacks the text.")
@click.option("--clauses", "count", default=4000, show_default=True, help="How many clauses to take.")
def main(held_out: str, db: str | None, name: str | None, count: int) -> None:
    """Check on HELD_OUT, a CoNLL-U file."""
    with depstore.connect(db) as store:
        corpus = store.corpus(name)
        clauses = list(islice(clauses_of(corpus, held_out), count))
        if not clauses:
            raise click.ClickException("The text has no clause with a subject and an object that the corpus knows.")
        print_table("Against subject and object swapped", ("Clauses", "How many", "Right"), swaps(corpus, clauses))
        columns = "Model", "Perplexity", "The last is under it by"
        print_table("Perplexity of the objects", columns, perplexities(store, corpus, clauses))
        bins = "Probability", "Predictions", "Mean", "Came true"
        print_table(f"Calibration of each clause's {_LISTED} likeliest objects", bins, calibration(corpus, clauses))


if __name__ == "__main__":
    main()
