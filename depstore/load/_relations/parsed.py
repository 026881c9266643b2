"""Passing sentences from `conllu` or spaCy through the corpus's reader and relation rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from depstore._words import Word
from depstore.errors import InputError, UsageError
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._reader.trees import read_trees
from depstore.load._relations.graphs import apply_rules
from depstore.load._relations.rules import Rules

_LINE_BREAKS = str.maketrans("\t\r\n", "   ")


class Token(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str
    head: int | str
    """Counted from 1, with 0 for a root."""
    label: str
    misc: str = "_"


class Graph(NamedTuple):
    """A sentence's content words by token number, from 1, and its dependencies between those numbers."""

    words: dict[int, Word]
    dependencies: list[tuple[str, int, int]]
    top: int | None


def tokens_of(sentence: Any) -> list[Token]:
    """The words of a `conllu.TokenList`, or of a spaCy `Doc` or `Span`."""
    if isinstance(sentence, list):
        words = [word for word in sentence if isinstance(word.get("id"), int)]
        numbers = {word["id"]: number for number, word in enumerate(words, 1)}
        return [_from_conllu(word, numbers) for word in words]
    start = getattr(sentence, "start", 0)
    return [
        Token(
            word.text,
            word.lemma_,
            word.pos_,
            str(word.morph),
            word.head.i - start + 1 if word.head.i != word.i and 0 <= word.head.i - start < len(sentence) else 0,
            word.dep_,
            "_" if word.whitespace_ else "SpaceAfter=No",
        )
        for word in sentence
    ]


def _from_conllu(word: Mapping[str, Any], numbers: dict[int, int]) -> Token:
    feats, head = word.get("feats") or "", word.get("head")
    if isinstance(feats, Mapping):
        feats = "|".join(f"{name}={value}" for name, value in feats.items())
    form, lemma, upos, label = (word.get(name) or "" for name in ("form", "lemma", "upos", "deprel"))
    return Token(form, lemma, upos, feats, "_" if head is None else numbers.get(head, 0), label)


def as_conllu(tokens: Sequence[Token]) -> str:
    def line(number: int, form: str, lemma: str, upos: str, feats: str, head: int | str, label: str, misc: str) -> str:
        if not (form.isprintable() and lemma.isprintable()):
            form, lemma = form.translate(_LINE_BREAKS), lemma.translate(_LINE_BREAKS)
        return f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{label}\t_\t{misc}\n"

    return "".join([line(number, *token) for number, token in enumerate(tokens, 1)]) + "\n"


def graphs_of(sentences: Sequence[Sequence[Token]], rules: Rules, language: str | None) -> list[Graph]:
    if not all(sentences):
        raise UsageError("The sentence has no words.")
    try:
        trees = read_trees(Block("", "".join(map(as_conllu, sentences)).encode(errors="replace") + PADDING))
        graphs = apply_rules(trees, rules, language)
    except InputError as error:
        raise UsageError(
            f"Cannot compose the sentence: {error.cause}. Give it as a dependency parser leaves it."
        ) from error
    if len(trees.sentences) != len(sentences) + 1:
        raise UsageError("Cannot compose the sentence: one of its fields holds a line break.")

    owners = np.repeat(np.arange(len(sentences)), np.diff(trees.sentences)).tolist()
    numbers = (np.arange(len(owners)) - trees.sentences[owners] + 1).tolist()
    words, relations = list(graphs.words.texts), list(graphs.relations.texts)
    results = [Graph({}, [], None) for _ in sentences]
    for token, (word, is_top) in enumerate(zip(graphs.words.numbers.tolist(), graphs.is_top.tolist(), strict=True)):
        if word >= 0:
            graph = results[owners[token]]
            graph.words[numbers[token]] = Word(*words[word].split("\0"))
            if is_top and graph.top is None:
                results[owners[token]] = graph._replace(top=numbers[token])
    edges = zip(graphs.relations.numbers.tolist(), graphs.heads.tolist(), graphs.dependents.tolist(), strict=True)
    for relation, head, dependent in edges:
        results[owners[head]].dependencies.append((relations[relation], numbers[head], numbers[dependent]))
    return results
