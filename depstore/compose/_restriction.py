"""The default recipe's senses, for many uses of words at once. docs/method.md has the formulas."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of, inlined, kernel
from depstore._ids import DIMENSIONS, UP
from depstore._words import SPACES
from depstore.compose._loops import index, length, slot_in
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse

_STORED, _FINE = 127, 2048
"""The lengths of a stored factor and of a query. Whole numbers multiply faster than floats, in any order alike."""
_POSITION = 0xFFFFFFFC
"""The bits of a context's id that hold its relation and direction."""


class Numbers(NamedTuple):
    """Those of the recipe's options that senses depend on. `Default` explains each."""

    own_contexts: int
    class_size: int
    damping: float
    class_topics: float
    same_relation: float
    narrowing: float
    later: float
    class_share: float
    kept: float
    borrowing: float
    most_heard: int


class Uses(NamedTuple):
    """Sentences, as the content words of all of them end to end, and the words whose senses are wanted."""

    words: Array
    """Their ids, with -1 for one that the corpus lacks."""
    spaces: Array
    sentence_bounds: Array
    targets: Array
    """Places among `words`, rising."""
    slot_bounds: Array
    slots: Array
    """For each target, the contexts that its dependencies give it, in the order of composition."""


class Restrictions(NamedTuple):
    """Each target's sense, as a row of context ids and weights. It is empty if the target heard nothing."""

    bounds: Array
    ids: Array
    weights: Array
    is_audible: Array
    """For each of the sentences' words, whether it has factors."""
    fits: Array
    """For each slot: how like its class the word is, and the weight of the pair itself."""
    topics: Array
    """For each target, what the rest of its sentence is about: a topic factor at length 1, or zeros."""


class _Vectors(NamedTuple):
    """Vectors end to end. The other word of each context has a space, and a row among the factors."""

    bounds: Array
    ids: Array
    weights: Array
    spaces: Array
    rows: Array


class _Typical(NamedTuple):
    """The typical contexts of the four spaces, end to end, with their other words' topics and their class factors."""

    bounds: Array
    ids: Array
    table: Array
    topics: Array
    classes: Array

    @property
    def nbytes(self) -> int:
        return 3 * self.topics.nbytes


class _Factors(NamedTuple):
    topics: Array
    words: Array
    topicality: Array
    shares: Array


def restricted(model: Model, numbers: Numbers, uses: Uses, starts: Mapping[int, Sparse] | None = None) -> Restrictions:
    """`starts` gives some targets, by their places among `targets`, other vectors to start from than their words'."""
    factors, starts = model.counts.factors(), starts or {}
    words, places = np.unique(np.concatenate([uses.words[uses.targets], uses.slots >> 32]), return_inverse=True)
    own, others = places[: len(uses.targets)], places[len(uses.targets) :]
    own[list(starts)] = len(words) + np.arange(len(starts))
    vectors = _read_vectors(model, words.tolist(), list(starts.values()))
    sizes = np.diff(vectors.bounds)
    sizes[: len(words)] = sizes[: len(words)].clip(max=numbers.own_contexts)
    rows, other_rows = factors.rows(uses.words), factors.rows(uses.slots >> 32)
    typical = model.remembered("typical contexts", None, lambda _: [_read_typical(model)])
    tables = _Factors(factors.topics, factors.words, factors.topicality, factors.shares)
    found = _senses(numbers, tables, typical, vectors, uses, rows, own, sizes[own], others, other_rows)
    return Restrictions(found[0], found[1], found[2], rows > 0, found[3], found[4])


def support(model: Model, numbers: Numbers, word: int, slot: int, contexts: Array) -> tuple[Array, Array]:
    """The members of a slot's class, as a word hears it, and how far each one's topic speaks for each context."""
    factors, vectors = model.counts.factors(), _read_vectors(model, [slot >> 32], [])
    cells, weights = np.empty(numbers.class_size, np.int64), np.empty(numbers.class_size)
    own = factors.words[factors.rows(np.array([word]))[0]].astype(np.int16)
    size = _members(numbers, factors.words, vectors, 0, slot, word, own, cells, weights)
    topics = factors.topics[vectors.rows[cells[:size]]].astype(np.float32)
    return vectors.ids[cells[:size]] >> 32, factors.topics[factors.rows(contexts >> 32)] @ topics.T * weights[:size]


def _read_vectors(model: Model, words: list[int], extras: list[Sparse]) -> _Vectors:
    """The words' vectors and then the others. Only the former can give a class its members."""
    directs = model.directs(words)
    parts = [*(each.vector for each in directs), *extras]
    ids, spaces = np.concatenate([each.ids for each in parts]), np.concatenate([each.spaces for each in directs])
    if model.min_contexts:
        others, places = np.unique(ids[: len(spaces)] >> 32, return_inverse=True)
        spaces[model.counts.distinct_contexts(others)[places] < model.min_contexts] = len(SPACES)
    bounds, weights = bounds_of([len(each.ids) for each in parts]), np.concatenate([each.weights for each in parts])
    return _Vectors(bounds, ids, weights, spaces, model.counts.factors().rows(ids >> 32))


def _read_typical(model: Model) -> _Typical:
    factors = model.counts.factors()
    ids, classes = zip(*map(factors.typical, range(len(SPACES))), strict=True)
    joined = np.concatenate(ids)
    stored_classes = np.rint(np.concatenate(classes) * _STORED).astype(np.int8)
    topics = factors.topics[factors.rows(joined >> 32)]
    return _Typical(bounds_of([len(each) for each in ids]), joined, index(joined), topics, stored_classes)


@inlined
def _dot(factors: Array, row: int, query: Array) -> np.int32:
    total = np.int32(0)
    for dimension in range(DIMENSIONS):
        total = np.int32(total + np.int32(factors[np.uint64(row), dimension]) * np.int32(query[dimension]))
    return total


@inlined
def _add(total: Array, factor: float, factors: Array, row: int) -> None:
    scale = np.float32(factor)
    for dimension in range(DIMENSIONS):
        total[dimension] += scale * np.float32(factors[np.uint64(row), dimension])


@inlined
def _add_unit(total: Array, share: float, part: Array) -> None:
    """Add a part at the length `share`."""
    scale = np.float32(share / (length(part) or 1.0))
    for dimension in range(DIMENSIONS):
        total[dimension] += scale * part[dimension]


@inlined
def _query(values: Array, scale: float) -> Array:
    query, factor = np.empty(DIMENSIONS, np.int16), np.float32(scale * _FINE)
    for dimension in range(DIMENSIONS):
        query[dimension] = np.int16(
            np.rint(min(max(values[dimension] * factor, np.float32(-32000)), np.float32(32000)))
        )
    return query


@kernel
def _members(
    numbers: Numbers,
    word_factors: Array,
    vectors: _Vectors,
    other: int,
    slot: int,
    word: int,
    like: Array,
    cells: Array,
    weights: Array,
) -> int:
    """A slot's best members, as cells of its other word's vector. For a dependent, those like it count more."""
    ids, spaces, rows, stored, size = vectors.ids, vectors.spaces, vectors.rows, vectors.weights, 0
    mirrored = (slot & _POSITION) ^ 4
    for cell in range(np.uint64(vectors.bounds[other]), np.uint64(vectors.bounds[other + 1])):
        if ids[cell] & _POSITION == mirrored and spaces[cell] == slot & 3 and rows[cell] and ids[cell] >> 32 != word:
            cells[size], weights[size] = cell, stored[cell]
            if slot >> 2 & 1 == UP:
                weights[size] *= np.exp(numbers.narrowing * _dot(word_factors, rows[cell], like) / _STORED**2)
            size += 1
            if size == len(cells):
                break
    return size


@kernel
def _sentence_topics(numbers: Numbers, factors: _Factors, uses: Uses, rows: Array) -> tuple[Array, Array]:
    """For each target, what its sentence is about without it, and how many words that was heard from."""
    topics, voices = np.zeros((len(uses.targets), DIMENSIONS), np.float32), np.zeros(len(uses.targets), np.int64)
    whole, part = np.zeros(DIMENSIONS, np.float32), np.zeros(DIMENSIONS, np.float32)
    words, table, sentence, first, last = uses.words, factors.topics, -1, 0, 0
    loudness = factors.topicality[rows] / (1 + factors.shares[rows] / numbers.damping)
    for use, target in enumerate(uses.targets):
        if target >= last:
            while uses.sentence_bounds[sentence + 1] <= target:
                sentence += 1
            first, last, whole[:] = uses.sentence_bounds[sentence], uses.sentence_bounds[sentence + 1], 0
            for place in range(first, last):
                _add(whole, loudness[place], table, rows[place])
        copies = 0
        for place in range(first, last):
            copies += words[place] == words[target]
            voices[use] += words[place] != words[target] and rows[place] > 0
        if voices[use]:
            for dimension in range(DIMENSIONS):
                part[dimension] = whole[dimension]
            _add(part, -copies * loudness[target], table, rows[target])
            _add_unit(topics[use], 1.0, part)
    return topics, voices


@kernel
def _class_factor(table: Array, rows: Array, cells: Array, weights: Array) -> Array:
    """The weighted sum of some members' factors, at length 1."""
    total = np.zeros(DIMENSIONS, np.float32)
    for member in range(len(cells)):
        _add(total, weights[member], table, rows[cells[member]])
    total *= np.float32(1 / (length(total) or 1.0))
    return total


@kernel
def _score_alike(
    numbers: Numbers, word_factors: Array, ids: Array, rows: Array, slot: int, row: int, share: float, scores: Array
) -> None:
    """Raise the word's contexts in the slot's relation, as far as their other word is like the one in `row`."""
    query = word_factors[row].astype(np.int16)
    for cell in range(len(scores)):
        if ids[cell] & _POSITION == slot & _POSITION:
            scores[cell] += share * (numbers.same_relation + _dot(word_factors, rows[cell], query) / _STORED**2)


@kernel
def _senses(
    numbers: Numbers,
    factors: _Factors,
    typical: _Typical,
    vectors: _Vectors,
    uses: Uses,
    rows: Array,
    starts: Array,
    sizes: Array,
    others: Array,
    other_rows: Array,
) -> tuple[Array, Array, Array, Array, Array]:
    """`starts` and `others` are the vectors of each target and of each slot's other word; `rows` are of the factors."""
    topic_factors, word_factors, widest = factors.topics, factors.words, np.diff(typical.bounds).max()
    room = sizes.sum() + widest * len(starts) + 1
    bounds, ids, weights = np.zeros(len(starts) + 1, np.int64), np.empty(room, np.int64), np.empty(room)
    fits, scores, borrowed = np.zeros((len(uses.slots), 2)), np.empty(sizes.max()), np.empty(widest)
    cells, member_weights = np.empty(numbers.class_size, np.int64), np.empty(numbers.class_size)
    topics, voices = _sentence_topics(numbers, factors, uses, rows)

    for use, target in enumerate(uses.targets):
        first_slot, last_slot = uses.slot_bounds[use], uses.slot_bounds[use + 1]
        bounds[use + 1] = bounds[use]
        if not sizes[use] or not (voices[use] or first_slot < last_slot):
            continue
        start, end = vectors.bounds[starts[use]], vectors.bounds[starts[use] + 1]
        own_ids, own_rows, own = vectors.ids[start:end], vectors.rows[start:end], scores[: sizes[use]]
        own[:] = 0
        asked, classes = topics[use].copy(), np.zeros(DIMENSIONS, np.float32)
        word, own_factor = uses.words[target], word_factors[rows[target]].astype(np.int16)

        # Dependency by dependency. Each counts less than the one before, and their shares have length 1.
        squares = 0.0
        for earlier in range(last_slot - first_slot):
            squares += numbers.later ** (2 * earlier)
        share = 1 / np.sqrt(squares or 1.0)
        for place in range(first_slot, last_slot):
            slot = uses.slots[place]
            size = _members(
                numbers, word_factors, vectors, others[place], slot, word, own_factor, cells, member_weights
            )
            trust = size / (size + 2)
            class_factor = _class_factor(word_factors, vectors.rows, cells[:size], member_weights)
            class_topic = _class_factor(topic_factors, vectors.rows, cells[:size], member_weights)
            for dimension in range(DIMENSIONS):
                classes[dimension] += share * trust * class_factor[dimension]
                asked[dimension] += share * trust * numbers.class_topics * class_topic[dimension]
            _score_alike(numbers, word_factors, own_ids, own_rows, slot, other_rows[place], share, own)
            fits[place, 0] = trust * _dot(word_factors, rows[target], _query(class_factor, 1.0)) / (_STORED * _FINE)
            for cell in range(len(own_ids)):
                if own_ids[cell] == slot:
                    fits[place, 1] = vectors.weights[start + cell]
                    break
            share *= numbers.later

        query = _query(asked, 1.0)
        for cell in range(len(own)):
            own[cell] += _dot(topic_factors, own_rows[cell], query) * (1 / (_STORED * _FINE))
        _weigh_own(numbers, vectors, start, uses.slots[first_slot:last_slot], own)
        first, last = typical.bounds[uses.spaces[target]], typical.bounds[uses.spaces[target] + 1]
        lent, lent_share = borrowed[: last - first], numbers.borrowing * min(voices[use], numbers.most_heard)
        _score_typical(typical, first, _query(topics[use], 1.0), _query(classes, numbers.class_share), lent)
        bounds[use + 1] += _write(
            typical, first, own_ids, own, lent, lent_share, ids[bounds[use] :], weights[bounds[use] :]
        )
    return bounds, ids[: bounds[-1]], weights[: bounds[-1]], fits, topics


@kernel
def _weigh_own(numbers: Numbers, vectors: _Vectors, start: int, slots: Array, scores: Array) -> None:
    """Turn the scores of a word's own contexts into their new weights."""
    ids, before, mean = (
        vectors.ids[start : start + len(scores)],
        vectors.weights[start : start + len(scores)],
        scores.mean(),
    )
    # A head is ambiguous itself, so the contexts that name it say less than their scores do.
    for slot in slots:
        if slot >> 2 & 1 == UP:
            for cell in range(len(scores)):
                if ids[cell] >> 32 == slot >> 32:
                    scores[cell] = -np.inf
    middling = (mean + max(scores.max(), mean)) / 2
    for cell in range(len(scores)):
        score = middling if scores[cell] == -np.inf else scores[cell]
        scores[cell] = before[cell] * max(score - mean - 1e-9, 0.0)
    restricted_scale, kept_scale = 1 / (length(scores) or 1.0), numbers.kept / (length(before) or 1.0)
    for cell in range(len(scores)):
        scores[cell] = restricted_scale * scores[cell] + kept_scale * before[cell]


@kernel
def _score_typical(typical: _Typical, first: int, heard: Array, classes: Array, scores: Array) -> None:
    """How far each typical context of a space suits the sentence more than most."""
    topics, class_factors, total = typical.topics, typical.classes, 0.0
    for place in range(len(scores)):
        scores[place] = _dot(topics, first + place, heard) + _dot(class_factors, first + place, classes)
        total += scores[place]
    mean = total / max(len(scores), 1)
    for place in range(len(scores)):
        scores[place] = max(scores[place] - mean, 0.0)


@kernel
def _write(
    typical: _Typical,
    first: int,
    own_ids: Array,
    own: Array,
    lent: Array,
    lent_share: float,
    ids: Array,
    weights: Array,
) -> int:
    """Write a sense at length 1, from the weights of its own and of the typical contexts. Gives its size."""
    table, typical_ids, size = typical.table, typical.ids, np.uint64(0)
    own_scale, lent_scale = 1 / (length(own) or 1.0), lent_share / (length(lent) or 1.0)
    for cell in range(len(own)):
        ids[size], weights[size] = own_ids[cell], own_scale * own[cell]
        place = np.int64(table[slot_in(table, typical_ids, own_ids[cell])]) - 1 - first
        if 0 <= place < len(lent):
            weights[size] += lent_scale * lent[place]
            lent[place] = 0
        size += np.uint64(weights[size] > 0)
    for cell in range(len(lent)):
        ids[size], weights[size] = typical_ids[np.uint64(first + cell)], lent_scale * lent[cell]
        size += np.uint64(weights[size] > 0)
    sense = weights[: np.int64(size)]
    sense *= 1 / (length(sense) or 1.0)
    return len(sense)
