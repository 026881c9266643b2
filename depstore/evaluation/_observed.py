"""Compositional against corpus-observed vectors: the experiment of Gamallo (2019), section 3.1.

For each composite's observed vector, the words of its space, the other observed vectors and all the compositional
vectors are ranked by cosine. A hit is the composite's own compositional vector near the top.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._ids import context_id, context_parts
from depstore._session import Session
from depstore._words import Word
from depstore.compose import Rows
from depstore.compose._sparse import Sparse
from depstore.corpus import Corpus
from depstore.errors import UsageError
from depstore.evaluation._baselines import baseline_vectors
from depstore.evaluation._composites import KINDS, Composites, HeldOut
from depstore.evaluation._cosines import cosines
from depstore.evaluation._lookup import Found, head_senses
from depstore.evaluation._metrics import mean
from depstore.evaluation._systems import Outcome, Systems
from depstore.load._sources.files import Paths, codec_name
from depstore.phrases._phrase import Entry, Phrase
from depstore.storage._binary import fetch_arrays
from depstore.storage._counts import StoredCounts
from depstore.storage._resources import query
from depstore.workbench._composer import Composer

PAPER_TOKENS, PAPER_WORD_CONTEXTS, PAPER_COMPOSITE_CONTEXTS = 100_000_000, 100, 50
PAPER_COMPOSITES = {"AN": 1841, "NV": 767}
CUTS = (10, 50, 100)
_TIE = 1e-7
_WORDS_AT_ONCE = 2000
_UNKNOWN_WORDS, _UNKNOWN_RELATIONS = 1 << 30, 1 << 28
"""Where the ids start for those that only the held-out text has."""


class Sample(NamedTuple):
    phrases: list[Found]
    observed: list[Sparse]
    """Each one's contexts of positive weight, best first."""
    words: list[Entry]
    """The words that compete with them."""


class Experiment:
    """A corpus, and held-out text of about its size. The paper's thresholds are scaled to that text's tokens."""

    def __init__(self, corpus: Corpus, paths: Paths, encoding: str | None = None) -> None:
        self._corpus = corpus
        with corpus._open() as session:
            rules, language = session.lexicon.rules, session.snapshot.state.language
        self._text = HeldOut(paths, rules, language, codec_name("utf-8" if encoding is None else encoding))
        self.word_floor, self.composite_floor = (
            round(floor * self._text.tokens / PAPER_TOKENS) for floor in (PAPER_WORD_CONTEXTS, PAPER_COMPOSITE_CONTEXTS)
        )

    def __str__(self) -> str:
        return (
            f"{self._text.tokens:,} held-out tokens; words with over {self.word_floor} contexts, "
            f"composites with over {self.composite_floor}"
        )

    def sample(self, part: str, seed: int) -> Sample:
        """At most as many composites as the paper had, drawn from those whose two words pass the threshold."""
        kind, composites = KINDS[part], self._text.composites(part, self.composite_floor)
        with self._corpus._open() as session:
            entries = self._entries(session, np.concatenate([composites.heads, composites.dependents]))
            pairs = enumerate(zip(composites.heads.tolist(), composites.dependents.tolist(), strict=True))
            usable = sorted(
                (entries[head].word, entries[dependent].word, row, (entries[head], entries[dependent]))
                for row, (head, dependent) in pairs
                if all(word in entries and entries[word].contexts > self.word_floor for word in (head, dependent))
            )
            if not usable:
                raise UsageError(
                    f"The held-out text has no {part} composite of words that the corpus knows ({self}). "
                    "Give more text, in the corpus's language."
                )
            drawn = np.sort(np.random.default_rng(seed).permutation(len(usable))[: PAPER_COMPOSITES[part]])
            links = (session.lexicon.link(session.lexicon.relation(kind.relation), 0, 1),)
            rivals = StoredCounts(session.snapshot).vocabulary(kind.space, self.word_floor + 1, None)
            return Sample(
                [Found(Phrase(usable[each][3], links), 0, "") for each in drawn],
                self._observed(session, composites, [usable[each][2] for each in drawn], kind.space),
                session.lexicon.entries(rivals.tolist()),
            )

    def _entries(self, session: Session, numbers: Array) -> dict[int, Entry]:
        """The corpus's entries for those of the text's words that it has."""
        words: dict[int, Word] = {number: self._text.words[number] for number in np.unique(numbers).tolist()}
        session.lexicon.prepare(word.lemma for word in words.values())
        found = {number: session.lexicon.exactly(word) for number, word in words.items()}
        return {number: entry for number, entry in found.items() if entry and entry.word == words[number]}

    def _observed(self, session: Session, composites: Composites, rows: list[int], space: int) -> list[Sparse]:
        """Weigh the counts by the corpus's measure and the held-out text's totals, and give them the corpus's ids."""
        cells = np.concatenate([np.arange(*composites.bounds[row : row + 2]) for row in rows])
        lengths = np.diff(composites.bounds)[rows]
        bounds, contexts, counts = bounds_of(lengths), composites.contexts[cells], composites.counts[cells] * 1.0
        table = counts, np.add.reduceat(counts, bounds[:-1]).repeat(lengths), self._text.context_totals(contexts)
        measure, total = session.snapshot.state.measure, float(self._text.space_totals[space])
        ((weights,),) = fetch_arrays(session.snapshot.connection, query("weigh"), [measure, total, *table])

        others, relations, directions, _ = context_parts(contexts)
        word_ids = _UNKNOWN_WORDS + np.arange(len(self._text.words))
        for number, entry in self._entries(session, others).items():
            word_ids[number] = entry.id
        known = session.lexicon.relations
        relation_ids = [
            known[name].id if name in known else _UNKNOWN_RELATIONS + number
            for number, name in enumerate(self._text.relations)
        ]
        ids = context_id(word_ids[others], np.array(relation_ids)[relations], directions, space)
        weights = np.asarray(weights, np.float64)
        return [Sparse(ids[start:end], weights[start:end]).positive().ranked() for start, end in pairwise(bounds)]


def outcomes(systems: Systems, sample: Sample) -> Iterator[Outcome]:
    corpus, recipe = systems.corpus, systems.recipe
    with corpus._open() as session:
        model = Composer(session, recipe).model
        best = [vector.strongest(model.top) for vector in sample.observed]
        observed = [
            each.reweighted(recipe.weigh(Rows(np.array([0, len(each)]), each.ids, each.weights, each.weights)))
            for each in best
        ]
    composed = {recipe.name: cosines(observed, head_senses(corpus, recipe, sample.phrases))}
    if "head" in systems.baselines:
        composed["head"] = cosines(observed, baseline_vectors(corpus, recipe, "head", sample.phrases))
    own = {system: scores.diagonal()[:, None] for system, scores in composed.items()}
    standings = {system: _standing(own[system], scores) for system, scores in composed.items()}
    for rivals in _rivals(systems, observed, sample.words):
        for system in standings:
            standings[system] += _standing(own[system], rivals)
    for system, (above, tied) in standings.items():
        is_unscored = np.isnan(own[system][:, 0])
        yield from _measures(system, np.where(is_unscored, CUTS[-1], above), tied, is_unscored)


def _rivals(systems: Systems, observed: list[Sparse], words: Sequence[Entry]) -> Iterator[Array]:
    """The cosines with the other observed vectors, and then with the words, some at a time."""
    others = cosines(observed, observed)
    np.fill_diagonal(others, -1)
    yield others
    for start in range(0, len(words), _WORDS_AT_ONCE):
        phrases = [Found(Phrase((entry,)), 0, "") for entry in words[start : start + _WORDS_AT_ONCE]]
        yield cosines(observed, baseline_vectors(systems.corpus, systems.recipe, "head", phrases))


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
