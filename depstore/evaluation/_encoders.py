"""Pretrained encoders as baselines: Sentence-BERT for a text, and BERT for a word in it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from depstore.choices import checked_name
from depstore.compose import Array
from depstore.errors import UsageError, needs_extra

Span = tuple[int, int]
_LAYERS, _BATCH = 4, 32


class Wording(NamedTuple):
    """A phrase as plain text."""

    text: str
    spans: dict[str, Span]
    """Where its head stands, under "head", and each of the head's dependents, under its relation."""


class Encoders(NamedTuple):
    sbert: str | None = None
    bert: str | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.sbert or self.bert)

    def vectors(self, wordings: Sequence[Wording]) -> Iterator[tuple[str, Array]]:
        """Each system's name, and its vectors at length 1. A blank text, or a word that is not found, has NaN.

        BERT has a system for the whole text, one for the head, and one for each dependent that all the texts have.
        """
        texts = [each.text for each in wordings]
        if self.sbert:
            yield self.sbert, _unit(_sentence_vectors(self.sbert, texts), texts)
        if self.bert:
            placed = [each.spans for each in wordings if each.spans]
            roles = ["head", *sorted(set.intersection(*map(set, placed or [{}])) - {"head"})]
            spans = [[each.spans.get(role, (0, 0)) for role in roles] for each in wordings]
            wholes, words = _bert_vectors(self.bert, texts, spans)
            yield f"{self.bert} sentence", _unit(wholes, texts)
            for place, role in enumerate(roles):
                yield f"{self.bert} {role}", _unit(words[:, place], texts)

    def word_vectors(self, texts: Sequence[str], spans: Sequence[Span]) -> Iterator[tuple[str, Array]]:
        """The same for one word of each text. Sentence-BERT has only the whole text's vector to give it."""
        if self.sbert:
            yield self.sbert, _unit(_sentence_vectors(self.sbert, texts), texts)
        if self.bert:
            yield self.bert, _unit(token_vectors(self.bert, texts, spans), texts)


def spans_in(text: str, spellings: Sequence[str]) -> list[Span | None]:
    """Where each word stands. The second of two like words is the second that the text has."""
    seen, spans = Counter[str](), []
    for spelling in spellings:
        found = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(spelling)}(?!\w)", text, re.IGNORECASE)]
        spans.append(found[seen[spelling]] if seen[spelling] < len(found) else None)
        seen[spelling] += 1
    return spans


def token_vectors(model: str, sentences: Sequence[str], spans: Sequence[Span]) -> Array:
    """For each sentence, a BERT model's vector of the word at `sentence[start:end]`.

    It is the mean of the last four layers over the word's pieces. A span with no piece, such as one past the
    length that the model reads, has a row of NaN.
    """
    if isinstance(sentences, str) or len(sentences) != len(spans):
        raise UsageError("token_vectors takes a list of sentences, and a (start, end) for each.")
    return _bert_vectors(model, sentences, [[span] for span in spans])[1][:, 0]


def _bert_vectors(model: str, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> tuple[Array, Array]:
    """The mean of each text's outputs, and the vectors of its spans. All texts have equally many spans."""
    tokenizer, network = _bert(model)
    width, longest = network.config.hidden_size, min(tokenizer.model_max_length, network.config.max_position_embeddings)
    wholes = np.empty((len(texts), width), np.float32)
    words = np.full((len(texts), max(map(len, spans), default=1), width), np.nan, np.float32)
    places: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        places.setdefault(text, []).append(place)
    distinct = sorted(places, key=len)  # so that a batch has little padding
    for first in range(0, len(distinct), _BATCH):
        batch = distinct[first : first + _BATCH]
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=longest, return_offsets_mapping=True, return_tensors="pt"
        )
        offsets, masks = inputs.pop("offset_mapping").numpy(), inputs["attention_mask"].numpy()
        layers = [each.numpy() for each in network(**inputs, output_hidden_states=True).hidden_states[-_LAYERS:]]
        means = np.mean(layers, axis=0)
        for row, text in enumerate(batch):
            wholes[places[text]] = layers[-1][row, masks[row] == 1].mean(0)
            starts, ends = offsets[row].T
            for place in places[text]:
                for number, (start, end) in enumerate(spans[place]):
                    if (pieces := np.maximum(starts, start) < np.minimum(ends, end)).any():
                        words[place, number] = means[row, pieces].mean(0)
    return wholes, words


def _sentence_vectors(model: str, texts: Sequence[str]) -> Array:
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    vectors = _sbert(model).encode(list(numbers), show_progress_bar=False)
    return np.asarray(vectors)[[numbers[text] for text in texts]]


def _unit(vectors: Array, texts: Sequence[str]) -> Array:
    scaled = vectors.astype(np.float64)
    scaled /= np.linalg.norm(scaled, axis=1, keepdims=True)
    scaled[[not text for text in texts]] = np.nan
    return scaled


@lru_cache(maxsize=1)
def _sbert(model: str) -> Any:
    with needs_extra("sbert", "The Sentence-BERT baseline"):
        from sentence_transformers import SentenceTransformer
    with loading("Sentence-BERT", model, "sentence-transformers/all-MiniLM-L6-v2"):
        return SentenceTransformer(model)


@lru_cache(maxsize=1)
def _bert(model: str) -> tuple[Any, Any]:
    with needs_extra("bert", "The BERT baseline"):
        import torch
        from transformers import AutoModel, AutoTokenizer
    with loading("BERT", model, "google-bert/bert-base-uncased"):
        network = AutoModel.from_pretrained(model, dtype=torch.float32)
        return AutoTokenizer.from_pretrained(model), network.eval().requires_grad_(False)


@contextmanager
def loading(kind: str, model: str, example: str) -> Iterator[None]:
    checked_name(f"the {kind} model", model)
    try:
        yield
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot load the {kind} model {model!r} ({str(error).splitlines()[0]}). "
            f"Give a model's folder, or a name such as {example}."
        ) from error
