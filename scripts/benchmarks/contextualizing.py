"""A sense for each token of running text, against BERT's token vectors."""

import gc
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import conllu
from xopen import xopen

import depstore
from benchmarks.run import Run, print_table, seconds
from depstore.evaluation import token_vectors

_MODEL = "google-bert/bert-base-uncased"
_LONGER_SENTENCES = 10_000
_BERT_SENTENCES = 1000
"""BERT's rate is taken from so many, spread over the file."""


def measure(run: Run) -> None:
    columns = "Job", "Tokens a second", "BERT base", "Times as fast"
    print_table("Contextualizing: all tokens count, since BERT reads them all", columns, _rows(run))


def _rows(run: Run) -> Iterator[tuple[str, ...]]:
    with xopen(run.sentences, "rt", threads=0) as file:
        sentences = conllu.parse(file.read())
    forms = [[word["form"] for word in sentence if isinstance(word["id"], int)] for sentence in sentences]
    some, tokens = list(islice(forms, 0, None, max(1, len(forms) // _BERT_SENTENCES))), sum(map(len, forms))
    texts, spans = list(map(" ".join, some)), [(0, len(each[0])) for each in some]
    token_vectors(_MODEL, texts[:50], spans[:50])  # both sides load their code first
    for dimensions in (None, 512):
        with run.fresh() as corpus:
            corpus.contextualize(sentences[0], dimensions=dimensions)
    gc.freeze()
    theirs = sum(map(len, some)) / seconds(lambda: token_vectors(_MODEL, texts, spans))

    def stream(corpus: depstore.Corpus, file: Path, dimensions: int | None) -> None:
        deque(corpus.contextualize_batches(file, dimensions=dimensions), maxlen=0)

    for path, size in ((run.sentences, tokens), _longer_file(run)):
        for kind, dimensions in (("sparse", None), ("512 dimensions", 512)):
            with run.fresh() as corpus:
                for job in (f"{size:,} tokens, {kind}, empty caches", "The same again"):
                    ours = size / seconds(partial(stream, corpus, path, dimensions))
                    yield job, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"


def _longer_file(run: Run) -> tuple[Path, int]:
    """The first sentences of the corpus, and how many tokens they have."""
    with run.files[0].open(encoding="utf-8") as file:
        sentences = list(islice(conllu.parse_incr(file), _LONGER_SENTENCES))
    path = run.scratch / "longer.conllu"
    path.write_text("".join(sentence.serialize() for sentence in sentences), "utf-8")
    return path, sum(isinstance(word["id"], int) for sentence in sentences for word in sentence)
