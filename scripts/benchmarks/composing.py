"""Composition and neighbours against dense models, and whole commands."""

import gc
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import conllu
import numpy as np
from xopen import xopen

from benchmarks.run import LARGE, RACE, Run, each, print_table, race, seconds, shown, typical

_PHRASES, _QUERIES = 10_000, 300
_COMMON = {"NOUN": 3000, "VERB": 1000}
_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def measure(run: Run) -> None:
    print_table(
        "Composition, neighbours and commands",
        RACE,
        (*_commands(run), *_labels(run), *_neighbours(run), *_phrases(run)),
    )


def _clauses(run: Run) -> list[tuple[str, str, str]]:
    """Subjects, verbs and objects drawn evenly from the commonest words, so that the corpus has few of the pairs."""
    run.ensure(LARGE)
    statement = """SELECT lemma FROM depstore.words WHERE corpus = %s AND pos = %s AND lemma ~ '^[a-z]+$'
        ORDER BY count DESC, lemma LIMIT %s"""
    nouns, verbs = ([lemma for (lemma,) in run.store.sql(statement, [LARGE, *each])] for each in _COMMON.items())
    choice = run.random.choice
    return [(choice(nouns), choice(verbs), choice(nouns)) for _ in range(_PHRASES)]


def _phrases(run: Run) -> Iterator[tuple[str, ...]]:
    from sentence_transformers import SentenceTransformer

    clauses, model = _clauses(run), SentenceTransformer(_MODEL, device="cpu")
    phrases = [f"nsubj({verb}, {subject}) obj({verb}, {object})" for subject, verb, object in clauses]
    with xopen(run.sentences, "rt", threads=0) as file:
        sentences = conllu.parse(file.read())
    texts = [" ".join(word["form"] for word in sentence if isinstance(word["id"], int)) for sentence in sentences]
    with run.fresh() as corpus:  # both sides load their code first
        corpus.similarity(phrases[0], sentences[0])
    model.encode(texts[:50])
    gc.freeze()  # or each side would pay for the collector's walks over what this script has loaded

    def encode_and_compare() -> None:
        vectors = model.encode(list(map(" ".join, clauses)), batch_size=128, normalize_embeddings=True)
        np.einsum("ij,ij->i", vectors[::2][: len(vectors) // 2], vectors[1::2])

    peer, pairs = "all-MiniLM-L6-v2, batched", list(zip(phrases[::2], phrases[1::2], strict=False))
    for job, ours, theirs in (
        (f"Compose and compare {len(phrases):,} phrases", lambda: corpus.similarities(pairs), encode_and_compare),
        (f"Compose {len(sentences):,} sentences", lambda: corpus.compositions(sentences), lambda: model.encode(texts)),
    ):
        with run.fresh() as corpus:
            cold, warm = seconds(ours), seconds(ours)
        duration = seconds(theirs)
        yield race(f"{job}, empty caches", cold, peer, duration)
        yield race("The same again", warm, peer, duration)


def _labels(run: Run) -> Iterator[tuple[str, ...]]:
    clauses = _clauses(run)[:_QUERIES]
    with run.fresh() as corpus:
        for job in ("`top(None)` of a sense, each asked once", "The same again"):
            composing, spelling = [], []
            for _, verb, noun in clauses:
                started = time.perf_counter()
                sense = corpus.compose(f"obj({verb}/VERB, {noun}/NOUN)")[f"{verb}/VERB"]
                composing.append(time.perf_counter() - started)
                spelling.append(seconds(partial(sense.top, None)))
            yield race(job, median(spelling), "composing it", median(composing))


def _neighbours(run: Run) -> Iterator[tuple[str, ...]]:
    from gensim.models import KeyedVectors

    with run.fresh() as corpus:
        # Every word that shares a context with one of these is a possible neighbour: nearly the whole vocabulary.
        common = run.words("NOUN", 10, by_tokens=True) + run.words("VERB", 10, by_tokens=True)
        common += run.words("ADJ", 10, by_tokens=True)
        vocabulary = sorted({str(word) for lemma in common for word, _ in corpus.most_similar(lemma, None)})
        dense = KeyedVectors(300)
        dense.add_vectors(vocabulary, np.random.default_rng(0).standard_normal((len(vocabulary), 300), np.float32))
        words = run.random.choices(vocabulary, k=_QUERIES)
        peer = f"gensim, {len(vocabulary):,} words of 300 dimensions"
        dense.most_similar(vocabulary[0])
        for job in ("Ten nearest words, each word asked once", "The same again"):
            ours, theirs = (median(each(model.most_similar, words)) for model in (corpus, dense))
            yield race(job, ours, peer, theirs)


def _commands(run: Run) -> Iterator[tuple[str, ...]]:
    run.ensure(LARGE)
    ours = typical(lambda: run.command("preferences", "drink", "obj"), 7)
    theirs = typical(lambda: run.python("-c", "import sqlalchemy, psycopg"), 7)
    yield race("`depstore preferences`, a whole process", ours, "`import sqlalchemy, psycopg`", theirs)
    composing = typical(lambda: run.command("compose", "obj(drink, coffee)"), 7)
    yield race("`depstore compose`, a whole process", composing, "`depstore preferences`", ours)
    if run.evaluation:
        script = Path(__file__).parent.parent / "reproduce_papers.py"
        options = "--table", "6", "--recipe", "paper", "--corpus", LARGE
        ours = typical(lambda: run.python(script, run.evaluation, *options), 3)
        yield "gs2011 in the twelve configurations of 2019, a whole process", shown(ours), "", "", ""
