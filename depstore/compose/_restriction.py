"""The default recipe's senses, for many uses of words at once. docs/method.md has the formulas."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, inlined, kernel, summing
from depstore._ids import (
    DIMENSIONS,
    DIRECTION,
    FACTOR_LENGTH,
    RELATION_AND_DIRECTION,
    UP,
    direction_of,
    other_word,
    space_of,
)
from depstore.compose._cells import Classes, cells_of, classes_of
from depstore.compose._loops import length
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse

_QUERY_LENGTH = 2048
"""That of a factor that stored ones are set against. Whole numbers multiply faster than floats, in any order alike."""
_LEAST_SHARE, _MOST_SHARE = 1e-7, 1e-3
"""A word that has no factors has the least. In a small corpus every word has a large share, but few senses."""
_other_word, _direction_of, _space_of = inlined(other_word), inlined(direction_of), inlined(space_of)


class Numbers(NamedTuple):
    """Those of the recipe's options that senses depend on. `Default` explains each."""

    class_size: int
    damping: float
    class_topics: float
    like_words: float
    like_classes: float
    narrowing: float
    later: float
    kept: float
    borrowing: float
    most_heard: int
    faintest: float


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


class _Factors(NamedTuple):
    topics: Array
    words: Array
    topicality: Array
    shares: Array


def restricted(model: Model, numbers: Numbers, uses: Uses, starts: Mapping[int, Sparse] | None = None) -> Restrictions:
    """`starts` gives some targets, by their places among `targets`, other vectors to start from than their words'."""
    factors, starts = model.counts.factors(), starts or {}
    words, places = np.unique(np.concatenate([uses.words[uses.targets], other_word(uses.slots)]), return_inverse=True)
    own, others = places[: len(uses.targets)], places[len(uses.targets) :]
    own[list(starts)] = len(words) + np.arange(len(starts))
    vectors = cells_of(model, words.tolist(), list(starts.values()))
    rows, other_rows = factors.rows(uses.words), factors.rows(other_word(uses.slots))
    tables = _Factors(factors.topics, factors.words, factors.topicality, factors.shares)
    classes = classes_of(model)
    room = vectors.lengths[own].sum() + np.diff(classes.typical_bounds).max() * len(own) + 1
    ids, weights = np.empty(room, np.int64), np.empty(room)  # numpy asks for large pages, which fill far sooner
    bounds, fits, topics = _senses(numbers, tables, classes, vectors, uses, rows, own, others, other_rows, ids, weights)
    return Restrictions(bounds, ids[: bounds[-1]], weights[: bounds[-1]], rows > 0, fits, topics)


def support(model: Model, numbers: Numbers, word: int, slot: int, contexts: Array) -> tuple[Array, Array]:
    """The members of a slot's class, as a word hears it, and how far each one's topic speaks for each context."""
    factors, cells = model.counts.factors(), cells_of(model, [other_word(slot)]).values
    places, weights = np.empty(numbers.class_size, np.int64), np.empty(numbers.class_size)
    own = factors.words[factors.rows(np.array([word]))[0]].astype(np.int16)
    size = _members(numbers, factors.words, cells, slot, word, own, places, weights)
    members = cells[places[:size]]
    topics = factors.topics[members["other"]].astype(np.float32)
    context_topics = factors.topics[factors.rows(other_word(contexts))]
    return other_word(members["context"]), context_topics @ topics.T * weights[:size]


@inlined
def _dot(factors: Array, row: int, query: Array) -> np.int32:
    total = np.int32(0)
    for dimension in range(DIMENSIONS):
        total = np.int32(total + np.int32(factors[np.uint64(row), dimension]) * np.int32(query[dimension]))
    return total


@inlined
def _score(topics: Array, row: int, topic: Array, classes: Array, class_row: int, expected: Array) -> np.float32:
    """How well a context suits a use: its other word's topic with the sentence's, and its class with the slots'."""
    total = np.int32(0)
    for dimension in range(DIMENSIONS):
        total = np.int32(total + np.int32(topics[np.uint64(row), dimension]) * np.int32(topic[dimension]))
    for dimension in range(DIMENSIONS):
        total = np.int32(total + np.int32(classes[np.uint64(class_row), dimension]) * np.int32(expected[dimension]))
    return np.float32(total) * np.float32(1 / (FACTOR_LENGTH * _QUERY_LENGTH))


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
    query, factor = np.empty(DIMENSIONS, np.int16), np.float32(scale * _QUERY_LENGTH)
    for dimension in range(DIMENSIONS):
        query[dimension] = np.int16(
            np.rint(min(max(values[dimension] * factor, np.float32(-32000)), np.float32(32000)))
        )
    return query


@kernel
def _in_relation(cells: Array, context: int) -> Array:
    """The places of the cells that have a context's relation and direction."""
    places, size = np.empty(len(cells) + 1, np.uint32), np.uint64(0)
    for place in range(len(cells)):
        places[size] = place
        size += np.uint64((cells[place].context ^ context) & RELATION_AND_DIRECTION == 0)  # no branch to mispredict
    return places[:size]


@kernel
def _members(
    numbers: Numbers,
    word_factors: Array,
    cells: Array,
    slot: int,
    word: int,
    like: Array,
    places: Array,
    weights: Array,
) -> int:
    """A slot's best members, as places in its other word's vector. For a dependent, those like it count more."""
    size = 0
    for place in _in_relation(cells, slot ^ DIRECTION):
        cell = cells[place]
        if cell.space == _space_of(slot) and cell.other and _other_word(cell.context) != word:
            places[size], weights[size] = place, cell.weight
            size += 1
            if size == len(places):
                break
    if _direction_of(slot) == UP:
        for member in range(size):
            alike = _dot(word_factors, cells[places[member]].other, like) * (1 / FACTOR_LENGTH**2)
            weights[member] *= np.exp(np.float32(numbers.narrowing * alike))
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
def _class_factor(table: Array, cells: Array, places: Array, weights: Array) -> Array:
    """The weighted sum of some members' factors, at length 1."""
    total = np.zeros(DIMENSIONS, np.float32)
    for member in range(len(places)):
        _add(total, weights[member], table, cells[places[member]].other)
    total *= np.float32(1 / (length(total) or 1.0))
    return total


@kernel
def _score_alike(word_factors: Array, cells: Array, slot: int, row: int, share: float, scores: Array) -> float:
    """Raise the word's contexts in the slot's relation, as far as their other word is like the one in `row`.

    Gives the weight of the slot's own context.
    """
    query, seen = word_factors[row].astype(np.int16), 0.0
    for place in _in_relation(cells, slot):
        cell = cells[place]
        scores[place] += np.float32(share / FACTOR_LENGTH**2) * np.float32(_dot(word_factors, cell.other, query))
        if cell.context == slot:
            seen = cell.weight
    return seen


@kernel
def _senses(
    numbers: Numbers,
    factors: _Factors,
    classes: Classes,
    vectors: Ragged,
    uses: Uses,
    rows: Array,
    starts: Array,
    others: Array,
    other_rows: Array,
    ids: Array,
    weights: Array,
) -> tuple[Array, Array, Array]:
    """`starts` and `others` are the vectors of each target and of each slot's other word; `rows` are of the factors."""
    topic_factors, word_factors, class_factors = factors.topics, factors.words, classes.factors
    sizes = vectors.bounds[starts + 1] - vectors.bounds[starts]
    widest = _highest(classes.typical_bounds[1:] - classes.typical_bounds[:-1], 0)
    all_scores, all_lent = np.empty(_highest(sizes, 0), np.float32), np.empty(widest + 1, np.float32)
    places, member_weights = np.empty(numbers.class_size, np.int64), np.empty(numbers.class_size)
    bounds, fits = np.zeros(len(starts) + 1, np.int64), np.zeros((len(uses.slots), 2))
    topics, voices = _sentence_topics(numbers, factors, uses, rows)

    for use, target in enumerate(uses.targets):
        first_slot, last_slot = uses.slot_bounds[use], uses.slot_bounds[use + 1]
        bounds[use + 1] = bounds[use]
        if not sizes[use] or not (voices[use] or first_slot < last_slot):
            continue
        own, scores = vectors.values[vectors.bounds[starts[use]] :][: sizes[use]], all_scores[: sizes[use]]
        scores[:] = 0
        topic, expected = topics[use].copy(), np.zeros(DIMENSIONS, np.float32)
        word, own_factor = uses.words[target], word_factors[rows[target]].astype(np.int16)

        # Dependency by dependency. Each counts less than the one before, and their shares have length 1.
        squares = 0.0
        for earlier in range(last_slot - first_slot):
            squares += numbers.later ** (2 * earlier)
        share = 1 / np.sqrt(squares or 1.0)
        for step in range(first_slot, last_slot):
            slot = uses.slots[step]
            other = vectors.values[vectors.bounds[others[step]] : vectors.bounds[others[step] + 1]]
            size = _members(numbers, word_factors, other, slot, word, own_factor, places, member_weights)
            trust = size / (size + 2)
            class_factor = _class_factor(word_factors, other, places[:size], member_weights)
            class_topic = _class_factor(topic_factors, other, places[:size], member_weights)
            for dimension in range(DIMENSIONS):
                expected[dimension] += share * trust * class_factor[dimension]
                topic[dimension] += share * trust * numbers.class_topics * class_topic[dimension]
            fits[step, 0] = (
                trust * _dot(word_factors, rows[target], _query(class_factor, 1.0)) / (FACTOR_LENGTH * _QUERY_LENGTH)
            )
            fits[step, 1] = _score_alike(word_factors, own, slot, other_rows[step], share * numbers.like_words, scores)
            share *= numbers.later

        asked_topic, asked_class = _query(topic, 1.0), _query(expected, numbers.like_classes)
        for place in range(len(own)):
            cell = own[place]
            scores[place] += _score(topic_factors, cell.other, asked_topic, class_factors, cell.class_row, asked_class)
        kept = numbers.kept / min(max(factors.shares[rows[target]], _LEAST_SHARE), _MOST_SHARE) ** (1 / 3)
        _weigh_own(own, uses.slots[first_slot:last_slot], kept, scores)

        first, last = classes.typical_bounds[uses.spaces[target]], classes.typical_bounds[uses.spaces[target] + 1]
        lent, share = all_lent[: last - first + 1], numbers.borrowing * np.sqrt(min(voices[use], numbers.most_heard))
        _weigh_typical(classes, first, asked_topic, asked_class, share, lent)
        typical, least = classes.contexts[first:last], _join(own, scores, first, lent, numbers.faintest)
        bounds[use + 1] += _write(own, scores, typical, lent, least, ids[bounds[use] :], weights[bounds[use] :])
    return bounds, fits, topics


@summing
def _mean(values: Array) -> np.float32:
    total = np.float32(0)
    for place in range(len(values)):
        total += values[place]
    return total / np.float32(max(len(values), 1))


@kernel
def _highest(values: Array, least: Any) -> Any:
    """A compiled loop that calls numpy's `max` or `diff` imports SciPy as it loads."""
    for value in values:
        if value > least:
            least = value
    return least


@summing
def _squares(values: Array) -> float:
    total = values.dtype.type(0)
    for place in range(len(values)):
        total += values[place] * values[place]
    return float(total)


@kernel
def _scale(values: Array, wanted: float) -> None:
    """Bring the values to the length `wanted`."""
    factor = values.dtype.type(wanted / (np.sqrt(_squares(values)) or 1.0))
    for place in range(len(values)):
        values[place] *= factor


@kernel
def _weigh_own(cells: Array, slots: Array, kept: float, scores: Array) -> None:
    """Turn the scores of a word's own contexts into their new weights, at length 1."""
    mean, left_out = _mean(scores), np.float32(-np.inf)
    # A head is ambiguous itself, so the contexts that name it say less than their scores do.
    for slot in slots:
        if _direction_of(slot) == UP:
            for place in range(len(cells)):
                if _other_word(cells[place].context) == _other_word(slot):
                    scores[place] = left_out
    middling, floor = (mean + _highest(scores, mean)) / np.float32(2), mean + np.float32(1e-6)
    for place in range(len(cells)):
        score = middling if scores[place] == left_out else scores[place]
        scores[place] = cells[place].weight * max(score - floor, np.float32(0))
    _scale(scores, 1.0)
    for place in range(len(cells)):
        scores[place] += np.float32(kept) * cells[place].weight
    _scale(scores, 1.0)


@kernel
def _weigh_typical(classes: Classes, first: int, topic: Array, expected: Array, share: float, lent: Array) -> None:
    """How far each typical context of a space suits the use more than most, at the length `share`. The last is 0."""
    topics, class_factors, scores = classes.topics, classes.factors, lent[:-1]
    for place in range(len(scores)):
        scores[place] = _score(topics, first + place, topic, class_factors, first + place, expected)
    floor = _mean(scores) + np.float32(1e-6)
    for place in range(len(scores)):
        scores[place] = max(scores[place] - floor, np.float32(0))
    _scale(scores, share)
    lent[-1] = 0


@kernel
def _join(cells: Array, own: Array, first: int, lent: Array, faintest: float) -> np.float32:
    """Move to a word's own contexts what is lent to them. Gives the least weight that the sense keeps."""
    for place in range(len(cells)):
        shared = min(np.uint64(np.int64(cells[place].class_row) - first), np.uint64(len(lent) - 1))  # the 0, if none
        own[place], lent[shared] = own[place] + lent[shared], 0
    share = min(faintest, 0.5 / np.sqrt(len(own) + len(lent)))  # or a very long vector could lose all
    return np.float32(share * np.sqrt(_squares(own) + _squares(lent)))


@kernel
def _write(cells: Array, own: Array, typical: Array, lent: Array, least: np.float32, ids: Array, weights: Array) -> int:
    """Write a sense at length 1, from the weights of its own and of the typical contexts. Gives its size."""
    size = np.uint64(0)
    for place in range(len(cells)):
        ids[size], weights[size] = cells[place].context, own[place]
        size += np.uint64(own[place] > least)
    for place in range(len(typical)):
        ids[size], weights[size] = typical[place], lent[place]
        size += np.uint64(lent[place] > least)
    sense = weights[: np.int64(size)]
    _scale(sense, 1.0)
    return len(sense)
