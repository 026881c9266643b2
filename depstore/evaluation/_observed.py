"""Compositional against corpus-observed vectors: the experiment of Gamallo (2019), section 3.1.

For each composite's observed vector, the words of its space, the other observed vectors and all the compositional
vectors are ranked by cosine. A hit is the composite's own compositional vector near the top.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from depstore import Composite, Corpus, Observations, UsageError, Word
from depstore.compose import Array, Sparse, cosines
from depstore.evaluation._baselines import baseline_vectors
from depstore.evaluation._items import Expression
from depstore.evaluation._lookup import Found, head_senses, of_expression
from depstore.evaluation._metrics import mean
from depstore.evaluation._systems import EMPTY_VECTOR, Miss, Outcome, Systems

KINDS = {"AN": ("amod", "NOUN", "ADJ"), "NV": ("nsubj", "VERB", "NOUN")}
PAPER_TOKENS, PAPER_WORD_CONTEXTS, PAPER_COMPOSITE_CONTEXTS = 100_000_000, 100, 50
PAPER_COMPOSITES = {"AN": 1841, "NV": 767}
CUTS = (10, 50, 100)
_TIE = 1e-7
_WORDS_AT_ONCE = 2000


class Sample(NamedTuple):
    observations: Observations
    composites: list[Composite]
    words: list[Word]
    """The words that compete with them."""


class Experiment:
    """A corpus, and held-out text of about its size. The paper's thresholds are scaled to that text's tokens."""

    def __init__(self, corpus: Corpus, paths: Any, parts: Sequence[str], encoding: str | None = None) -> None:
        encoding = "utf-8" if encoding is None else encoding
        found = corpus.observe(paths, [KINDS[part] for part in parts], encoding=encoding)
        self._corpus, self._observations = corpus, dict(zip(parts, found, strict=True))
        self.tokens = found[0].tokens if found else 0
        self.word_floor, self.composite_floor = (
            round(floor * self.tokens / PAPER_TOKENS) for floor in (PAPER_WORD_CONTEXTS, PAPER_COMPOSITE_CONTEXTS)
        )

    def __str__(self) -> str:
        return (
            f"{self.tokens:,} held-out tokens; words with over {self.word_floor} contexts, "
            f"composites with over {self.composite_floor}"
        )

    def sample(self, part: str, seed: int) -> Sample:
        """At most as many composites as the paper had, drawn from those whose two words pass the threshold."""
        observations = self._observations[part]
        composites = observations.composites(self.composite_floor + 1)
        words = list({word for each in composites for word in (each.head, each.dependent)})
        contexts = {row.word: row.contexts for rows in self._corpus.lookups(words) for row in rows}
        usable = [each for each in composites if min(contexts[each.head], contexts[each.dependent]) > self.word_floor]
        if not usable:
            raise UsageError(
                f"The held-out text has no {part} composite of words that the corpus knows ({self}). "
                "Give more text, in the corpus's language."
            )
        drawn = np.sort(np.random.default_rng(seed).permutation(len(usable))[: PAPER_COMPOSITES[part]])
        rivals = self._corpus.vocabulary(usable[0].head.space, min_contexts=self.word_floor + 1)
        return Sample(observations, [usable[each] for each in drawn], [row.word for row in rivals])


def outcomes(systems: Systems, sample: Sample) -> Iterator[Outcome]:
    corpus, recipe = systems.corpus, systems.recipe
    observed = [vector.sparse for vector in sample.observations.vectors(sample.composites, recipe=recipe)]
    phrases = list(map(_phrase, sample.composites))
    composed = {recipe.name: cosines(observed, head_senses(corpus, recipe, phrases))}
    if "head" in systems.baselines:
        composed["head"] = cosines(observed, baseline_vectors(corpus, recipe, "head", phrases))
    own = {system: scores.diagonal()[:, None] for system, scores in composed.items()}
    standings = {system: _standing(own[system], scores) for system, scores in composed.items()}
    for rivals in _rivals(systems, observed, sample.words):
        for system in standings:
            standings[system] += _standing(own[system], rivals)
    for system, (above, tied) in standings.items():
        is_unscored = np.isnan(own[system][:, 0])
        first, *others = _measures(system, np.where(is_unscored, CUTS[-1], above), tied, is_unscored)
        missed = np.flatnonzero(is_unscored).tolist() if system == recipe.name else []
        yield first._replace(misses=[Miss(index, str(phrases[index].expression), EMPTY_VECTOR) for index in missed])
        yield from others


def _phrase(composite: Composite) -> Found:
    words = composite.dependent, composite.head
    return of_expression(Expression(words, ((composite.relation, 1, 0),), 1), words, [composite.relation])


def _rivals(systems: Systems, observed: list[Sparse], words: Sequence[Word]) -> Iterator[Array]:
    """The cosines with the other observed vectors, and then with the words, some at a time."""
    others = cosines(observed, observed)
    np.fill_diagonal(others, -1)
    yield others
    for start in range(0, len(words), _WORDS_AT_ONCE):
        vectors = systems.corpus.vectors(words[start : start + _WORDS_AT_ONCE], recipe=systems.recipe)
        yield cosines(observed, (vector.sparse for vector in vectors))


def _standing(own: Array, rivals: Array) -> Array:
    """For each row, how many rivals beat its own score, and how many equal it."""
    own, rivals = np.nan_to_num(own), np.nan_to_num(rivals)
    above = (rivals > own + _TIE).sum(1)
    return np.stack([above, (rivals >= own - _TIE).sum(1) - above])


def _measures(system: str, above: Array, tied: Array, is_unscored: Array) -> Iterator[Outcome]:
    """A vector is as likely to have any of the ranks that it ties for. `tied` counts the vector itself."""
    is_known = np.ones(len(above), bool)
    places = {cut: np.clip(cut - above, 0, tied) for cut in CUTS}
    for cut, within in places.items():
        yield Outcome(system, f"P@{cut}", mean(within / tied), len(above), is_known, is_unscored)
    hits, ranks = places[CUTS[-1]] / tied, above + (places[CUTS[-1]] + 1) / 2

    def mean_rank(draws: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return np.asarray(draws @ (hits * ranks) / (draws @ hits))

    yield Outcome(system, "mean rank", mean_rank, len(above), is_known, is_unscored)
