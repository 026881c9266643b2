"""GPT-2, or another causal language model, as a baseline for events and compounds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from depstore.compose import Array
from depstore.errors import UsageError, needs_extra
from depstore.evaluation._encoders import loading
from depstore.evaluation._items import Rated, RatedEvents
from depstore.evaluation._rated import correlation
from depstore.evaluation._systems import Outcome

SETS = ("dtfit", "nctti", "reddy2011")
_BATCH = 32


def outcome(model: str, task: Rated | RatedEvents) -> Outcome:
    """An event scores its sentence's log probability, and a compound its cosine with the sum of its words."""
    if isinstance(task, RatedEvents):
        scores = log_probabilities(model, [sentence.replace(" .", ".") for sentence in task.sentences])
    else:
        texts = [text for (compound,) in task.items for text in (str(compound), *str(compound).split(" ", 1))]
        whole, first, second = _vectors(model, texts).reshape(len(task.items), 3, -1).transpose(1, 0, 2)
        scores = (whole * (first + second)).sum(1) / np.linalg.norm(first + second, axis=1)
    return correlation(model, task.ratings, scores, np.ones(len(scores), bool))


def log_probabilities(model: str, sentences: Sequence[str]) -> Array:
    """The natural logarithm of each sentence's probability under a causal language model, such as GPT-2."""
    if isinstance(sentences, str):
        raise UsageError("log_probabilities takes a list of sentences.")
    scores, network = np.zeros(len(sentences)), _loaded(model)[1]
    for places, tokens in _batches(model, sentences):
        if tokens.shape[1] > 1:
            logs = network(tokens[:, :-1]).logits.log_softmax(-1).gather(2, tokens[:, 1:, None])
            scores[places] = logs.sum((1, 2)).numpy()
    return scores


def _vectors(model: str, texts: Sequence[str]) -> Array:
    """The mean of each text's last layer, centred on all the texts, at length 1."""
    network = _loaded(model)[1]
    vectors = np.zeros((len(texts), network.config.hidden_size))
    for places, tokens in _batches(model, [f" {text}" for text in texts]):
        vectors[places] = network.base_model(tokens).last_hidden_state[:, 1:].mean(1).numpy()
    vectors -= vectors.mean(0)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _batches(model: str, texts: Sequence[str]) -> Iterator[tuple[list[int], Any]]:
    """Texts of one length, so that none needs padding: their places, and their tokens after a start token."""
    tokenizer = _loaded(model)[0]
    encode = partial(tokenizer, add_special_tokens=False, truncation=True)
    marked = [tokenizer.bos_token + text for text in texts]
    by_length: dict[int, list[int]] = {}
    for place, text in enumerate(marked):
        by_length.setdefault(len(encode(text).input_ids), []).append(place)
    for places in by_length.values():
        for start in range(0, len(places), _BATCH):
            some = places[start : start + _BATCH]
            yield some, encode([marked[place] for place in some], return_tensors="pt").input_ids


@lru_cache(maxsize=1)
def _loaded(model: str) -> tuple[Any, Any]:
    with needs_extra("bert", "The GPT-2 baseline"):
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer
    with loading("GPT-2", model, "openai-community/gpt2"):
        tokenizer = AutoTokenizer.from_pretrained(model)
        if not tokenizer.bos_token:
            raise ValueError("it has no token that starts a text")
        network: Any = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    return tokenizer, network.eval().requires_grad_(False)
