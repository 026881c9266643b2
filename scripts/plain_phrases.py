"""Measure how plain text is read: the dependencies found in treebanks' sentences, against their own trees.

    python scripts/plain_phrases.py STORE wiki en_ewt-ud-test.conllu.xz en_pud-ud-test.conllu.xz

There are three sets. `short` has all sentences of up to 10 words, headings and fragments included. `clauses` has those
of them that look like stimuli: a capital, a verb as root, a final stop, and up to five content words, all known.
`bare` has phrases with no function words, such as "coach runs team" and "red car", cut from sentences of any length.

Both sides pass through the corpus's relation rules, and a dependency is its relation and its two lemmas. A text that
cannot be read counts as missed.
"""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import conllu
from xopen import xopen

import depstore

_FIELDS = ("treebank", "set", "spacy", "texts", "refused", "precision", "recall", "f1", "in_doubt", "f1_if_sure", "ms")
_LONGEST, _MOST_CONTENT_WORDS, _MOST_BARE = 10, 5, 400
_BARE: dict[str, list[tuple[str, ...]]] = {"VERB": [("nsubj", "obj")], "NOUN": [("amod",), ("compound",)]}
Triples = Counter[tuple[str, str, str]]
Items = list[tuple[str, Triples]]


def item_sets(corpus: depstore.Corpus, path: Path) -> dict[str, Items]:
    with xopen(path, encoding="utf-8") as file:
        sentences = list(conllu.parse_incr(file))
    short = [each for each in sentences if sum(token["upos"] not in ("PUNCT", "_") for token in each) <= _LONGEST]
    sets: dict[str, Items] = {"short": [], "clauses": [], "bare": []}
    for sentence, analysis in zip(short, corpus.analyses(short), strict=True):
        text = sentence.metadata["text"]
        if gold := triples(analysis):
            sets["short"].append((text, gold))
            is_clause = text[0].isupper() and text[-1] in ".!?" and sentence.filter(head=0, upos="VERB")
            if is_clause and len(analysis.words) <= _MOST_CONTENT_WORDS and not analysis.unknown:
                sets["clauses"].append((text, gold))
    bare = [phrase for sentence in sentences for phrase in bare_phrases(sentence)]
    for phrase, analysis in zip(bare, corpus.analyses(bare), strict=True):
        if analysis.dependencies and not analysis.unknown and len(sets["bare"]) < _MOST_BARE:
            sets["bare"].append((" ".join(token["form"].lower() for token in phrase), triples(analysis)))
    return sets


def bare_phrases(sentence: conllu.TokenList) -> Iterator[conllu.TokenList]:
    for head in sentence:
        below = [token for token in sentence if token["head"] == head["id"] and token["upos"] in ("NOUN", "ADJ")]
        for labels in _BARE.get(head["upos"], ()):
            chosen = [token for token in below if token["deprel"] in labels]
            if chosen:
                words = sorted([{**head, "head": 0, "deprel": "root"}, *chosen], key=lambda token: token["id"])
                yield conllu.TokenList(list(map(conllu.Token, words)))


def triples(analysis: depstore.Analysis) -> Triples:
    lemmas = {key: (node.word.lemma if node.word else node.spelling).lower() for key, node in analysis.words.items()}
    return Counter((name, lemmas[head], lemmas[dependent]) for name, head, dependent in analysis.dependencies)


def agreement(pairs: list[tuple[Triples, Triples]]) -> tuple[float, float, float]:
    """Precision, recall and F1, for pairs of the gold and the found."""
    right = sum((gold & found).total() for gold, found in pairs)
    wanted, given = sum(gold.total() for gold, _ in pairs), sum(found.total() for _, found in pairs)
    return right / max(given, 1), right / max(wanted, 1), 2 * right / max(wanted + given, 1)


def measure(corpus: depstore.Corpus, items: Items) -> tuple[float, ...]:
    start = time.perf_counter()
    analyses = corpus.analyses([text for text, _ in items])
    milliseconds = 1000 * (time.perf_counter() - start) / len(items)
    pairs = [(gold, triples(analysis)) for (_, gold), analysis in zip(items, analyses, strict=True)]
    sure = [pair for pair, analysis in zip(pairs, analyses, strict=True) if not analysis.doubt]
    refused = sum(analysis.error is not None for analysis in analyses)
    return len(items), refused, *agreement(pairs), 1 - len(sure) / len(items), agreement(sure)[2], milliseconds


@click.command(help=__doc__)
@click.argument("db")
@click.argument("name")
@click.argument("treebanks", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(db: str, name: str, treebanks: tuple[Path, ...]) -> None:
    rows = []
    with depstore.connect(db, create=False) as store:
        corpus = store[name]
        for path in treebanks:
            for kind, items in item_sets(corpus, path).items():
                for uses_spacy in (False,) if kind == "bare" else (False, True):
                    corpus.parser = None if uses_spacy else False
                    rows.append((path.name.split(".")[0], kind, uses_spacy, *measure(corpus, items)))
    print(depstore.Table(rows, _FIELDS))


if __name__ == "__main__":
    main()
