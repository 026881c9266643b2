"""The senses of a stretch's tokens: all at once if the recipe can, and else sentence by sentence in the engine."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of, run_bounds, sort_order
from depstore._ids import DOWN, UP, context_id
from depstore._words import SPACE_NUMBER, Word
from depstore.compose._engine import Meaning, mean_senses
from depstore.compose._recipe import Bulk
from depstore.compose._restriction import Uses
from depstore.compose._sparse import EMPTY, Sparse
from depstore.exchange._tokens.stretches import Stretch
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry, Link, Phrase
from depstore.workbench._composer import Composer

_PHRASES_AT_ONCE = 100


class Matched(NamedTuple):
    """A stretch's distinct words, as it has them and as the corpus does; and each token's id, or -1, and space."""

    words: list[Word]
    entries: list[Entry | None]
    ids: Array
    spaces: Array


class SenseRows(NamedTuple):
    """Sense i is the slice of `ids` and `weights` from `starts[i]` to `ends[i]`."""

    starts: Array
    ends: Array
    ids: Array
    weights: Array
    has_heard: Array

    def sense(self, row: int) -> Sparse:
        cells = slice(self.starts[row], self.ends[row])
        return Sparse(self.ids[cells], self.weights[cells])


class _Links(NamedTuple):
    """The distinct dependencies, in a `Phrase`'s order. `relations` are places in `names`."""

    heads: Array
    dependents: Array
    relations: Array
    names: list[str]


def matched(lexicon: Lexicon, stretch: Stretch) -> Matched:
    words = [Word(*text.split("\0")) for text in stretch.words.texts]
    entries = lexicon.all_exactly(words)
    ids = stretch.words.mapped([entry.id if entry else -1 for entry in entries], np.int64)
    return Matched(words, entries, ids, stretch.words.mapped([SPACE_NUMBER[word.pos] for word in words], np.int64))


def senses_of(composer: Composer, stretch: Stretch, match: Matched, tokens: Array) -> SenseRows:
    """A row for each of some rising tokens. It is empty if the corpus lacks the word."""
    is_known, recipe = match.ids[tokens] >= 0, composer.recipe
    targets, links, bulk = tokens[is_known], _links(stretch), recipe.bulk()
    if bulk and len(targets) and recipe.order in ("right-to-left", "left-to-right") and recipe.steps is None:
        found = _at_once(composer, bulk, _uses(composer, stretch, match, links, targets))
    else:
        found = _by_engine(composer, stretch, match, links, targets)
    starts, ends = np.zeros((2, len(tokens)), np.int64)
    has_heard = np.zeros(len(tokens), bool)
    starts[is_known], ends[is_known], has_heard[is_known] = found.starts, found.ends, found.has_heard
    return SenseRows(starts, ends, found.ids, found.weights, has_heard)


def _links(stretch: Stretch) -> _Links:
    names = sorted(set(stretch.relations.texts))
    relations = stretch.relations.texts.places_in(names)[stretch.relations.numbers]
    columns = stretch.dependents, stretch.heads, relations
    order = sort_order(*columns)
    order = order[run_bounds(*(column[order] for column in columns))[:-1]]
    if stretch.is_listed:
        order.sort()
    return _Links(stretch.heads[order], stretch.dependents[order], relations[order], names)


def _uses(composer: Composer, stretch: Stretch, match: Matched, links: _Links, targets: Array) -> Uses:
    """Each link gives a slot to its head and one to its dependent, as in the engine's walk."""
    known = composer.session.lexicon.relations
    relations = np.array([known[name].id if name in known else -1 for name in links.names], np.int64)[links.relations]
    taken = np.flatnonzero((relations >= 0) & (match.ids[links.heads] >= 0) & (match.ids[links.dependents] >= 0))
    if composer.recipe.order == "right-to-left":
        taken = taken[::-1]
    pairs = np.column_stack([links.heads[taken], links.dependents[taken]])
    slots = context_id(match.ids[pairs[:, ::-1]], relations[taken, None], np.array([DOWN, UP]), match.spaces[pairs])
    owners = pairs.ravel()
    kept = np.flatnonzero(np.isin(owners, targets))
    kept = kept[np.argsort(owners[kept], kind="stable")]
    slot_bounds = np.append(np.searchsorted(owners[kept], targets), len(kept))
    return Uses(match.ids, match.spaces, stretch.bounds, targets, slot_bounds, slots.ravel()[kept])


def _at_once(composer: Composer, bulk: Bulk, uses: Uses) -> SenseRows:
    found = bulk.senses(composer.model, uses)
    starts, ends = found.bounds[:-1].copy(), found.bounds[1:].copy()
    has_heard = ends > starts
    if has_heard.all():
        return SenseRows(starts, ends, found.ids, found.weights, has_heard)
    words, places = np.unique(uses.words[uses.targets[~has_heard]], return_inverse=True)
    vectors = [direct.vector for direct in composer.model.directs(words.tolist())]
    bounds, ids, weights = _joined([Sparse(found.ids, found.weights), *vectors])
    starts[~has_heard], ends[~has_heard] = bounds[places + 1], bounds[places + 2]
    return SenseRows(starts, ends, ids, weights, has_heard)


def _by_engine(composer: Composer, stretch: Stretch, match: Matched, links: _Links, targets: Array) -> SenseRows:
    phrases, owners = _phrases(composer, stretch, match, links), np.searchsorted(stretch.bounds, targets, "right") - 1
    wanted: dict[int, list[int]] = {}
    for sentence, node in zip(owners.tolist(), (targets - stretch.bounds[owners]).tolist(), strict=True):
        wanted.setdefault(sentence, []).append(node)
    sentences, senses, has_heard = list(wanted), [], []
    for start in range(0, len(sentences), _PHRASES_AT_ONCE):
        some = sentences[start : start + _PHRASES_AT_ONCE]
        meanings = composer.engine.composed([Meaning(phrases[sentence]) for sentence in some])
        for sentence, meaning in zip(some, meanings, strict=True):
            phrase, runs = meaning.as_composed, meaning.runs
            means = mean_senses(runs)
            senses += [means[node] for node in wanted[sentence]]
            has_heard += [bool(composer.recipe.heard(phrase, node, runs[0].senses[node])) for node in wanted[sentence]]
    bounds, ids, weights = _joined(senses)
    return SenseRows(bounds[:-1], bounds[1:], ids, weights, np.array(has_heard, bool))


def _phrases(composer: Composer, stretch: Stretch, match: Matched, links: _Links) -> list[Phrase]:
    bounds, link = stretch.bounds.tolist(), composer.session.lexicon.link
    entries, is_top = [match.entries[number] for number in stretch.words.numbers.tolist()], stretch.is_top.tolist()
    by_sentence: list[list[Link]] = [[] for _ in bounds[1:]]
    columns = np.searchsorted(stretch.bounds, links.heads, "right") - 1, links.relations, links.heads, links.dependents
    for sentence, relation, head, dependent in zip(*map(np.ndarray.tolist, columns), strict=True):
        by_sentence[sentence].append(link(links.names[relation], head - bounds[sentence], dependent - bounds[sentence]))
    return [
        Phrase(
            tuple(entries[start:end]), tuple(own), next((at - start for at in range(start, end) if is_top[at]), None)
        )
        for (start, end), own in zip(pairwise(bounds), by_sentence, strict=True)
    ]


def _joined(vectors: list[Sparse]) -> tuple[Array, Array, Array]:
    ids = np.concatenate([each.ids for each in (EMPTY, *vectors)])
    weights = np.concatenate([each.weights for each in (EMPTY, *vectors)], dtype=np.float64)
    return bounds_of([len(each) for each in vectors]), ids, weights
