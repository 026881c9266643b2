"""A use's profile: what its sentence is about, beside which words could stand in its place."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from depstore._arrays import Array, bounds_of
from depstore._ids import DIMENSIONS, FACTOR_LENGTH
from depstore.phrases._phrase import Entry
from depstore.storage._binary import array_elements
from depstore.storage._factors import Factors
from depstore.storage._snapshot import Snapshot
from depstore.workbench._senses.uses import Company, Partners, Uses, read

TOPIC, CLASS = slice(0, DIMENSIONS), slice(DIMENSIONS, 2 * DIMENSIONS)
"""The halves of a profile."""
_COMMON = 1e-4
"""A word with this share of the tokens counts half in a topic."""
_NEARNESS = 3
"""A word at the distance d counts 1 + this / d times."""
_DETAIL = np.arange(1, DIMENSIONS + 1, dtype=np.float32) ** 0.15
"""A topic factor's first dimensions part broad fields, such as science and history, which one sense often spans."""
_MEMBERS, _SMALL_CLASS = 20, 5
_CLASS_WEIGHT, _WEAK_CLASS = 0.6, 0.3
_STEPS = 1 << 11


def unit(rows: Array) -> Array:
    found: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return found


def rounded(rows: Array) -> Array:
    """Sums and products of these are exact. So no label depends on the order of a sum, a batch's size or a thread."""
    found: Array = (np.rint(rows * _STEPS) / _STEPS).astype(np.float32)
    return found


def profiles(snapshot: Snapshot, words: Sequence[Entry], uses: Uses) -> Array:
    """A row for each use of one of the `words`, which are of one space."""
    topics, classes = _sums(snapshot, words, uses)
    topic_scales, class_scales = _scales(topics, classes)
    return rounded(np.hstack([topics * topic_scales, classes * class_scales]))


def profile_parts(snapshot: Snapshot, words: Sequence[Entry], use: Uses) -> tuple[Array, Array]:
    """For a single use: the other words of its sentence, and a row for what each adds to its profile."""
    company, partners = use.company, use.partners
    others = np.array(list(dict.fromkeys([*company.words.tolist(), *partners.words.tolist()])), np.int64)
    rows = {word: row for row, word in enumerate(others.tolist())}
    apart = Uses(
        len(others),
        company._replace(uses=np.array([rows[word] for word in company.words.tolist()], np.int64)),
        partners._replace(uses=np.array([rows[word] for word in partners.words.tolist()], np.int64)),
    )
    topics, classes = _sums(snapshot, words, apart)
    topic_scale, class_scale = _scales(topics.sum(0), classes.sum(0))
    return others, np.hstack([topics * topic_scale, classes * class_scale])


def _scales(topics: Array, classes: Array) -> tuple[Array, Array]:
    topic_lengths, class_lengths = (np.linalg.norm(half, axis=-1, keepdims=True) for half in (topics, classes))
    return 1 / np.maximum(topic_lengths, 1e-9), _CLASS_WEIGHT / np.hypot(class_lengths, _WEAK_CLASS)


def _sums(snapshot: Snapshot, words: Sequence[Entry], uses: Uses) -> tuple[Array, Array]:
    factors = Factors(snapshot)
    return _topics(factors, uses.company, uses.size), _classes(snapshot, factors, words, uses.partners, uses.size)


def _topics(factors: Factors, company: Company, size: int) -> Array:
    rows = factors.rows(company.words)
    weights = factors.topicality[rows] / (1 + factors.shares[rows] / _COMMON) * (1 + _NEARNESS / company.distances)
    topics: Array = _weighted_sums(company.uses, size, weights / FACTOR_LENGTH, factors.topics, rows) * _DETAIL
    return topics


def _classes(snapshot: Snapshot, factors: Factors, words: Sequence[Entry], partners: Partners, size: int) -> Array:
    """The sum of the class factors of each use's contexts, without the words themselves."""
    contexts, places = np.unique(partners.contexts(words[0].space), return_inverse=True)
    ((stored, lengths, ids, weights),) = read(snapshot, "stored_members", contexts=contexts, limit=_MEMBERS)
    if stored is None:
        return np.zeros((size, DIMENSIONS))
    owners, members = np.repeat(np.searchsorted(contexts, stored), lengths), array_elements(ids, np.int32)
    weights = np.log1p(array_elements(weights, np.float64).clip(0))
    weights[np.isin(members, [word.id for word in words])] = 0
    weights /= (np.bincount(owners, weights)[owners] + _SMALL_CLASS) * FACTOR_LENGTH
    classes = _weighted_sums(owners, len(contexts), weights, factors.words, factors.rows(members))
    return _weighted_sums(partners.uses, size, np.ones(len(places)), classes, places)


def _weighted_sums(owners: Array, size: int, weights: Array, table: Array, rows: Array) -> Array:
    """For each owner, the sum of its rows of the table, in the order in which they are given."""
    order, is_used = np.argsort(owners, kind="stable"), np.zeros(len(table), bool)
    is_used[rows] = True
    cells = (
        weights[order].astype(np.float32),
        bounds_of(is_used)[rows[order]],
        bounds_of(np.bincount(owners, minlength=size)),
    )
    used = table[is_used].astype(np.float32)
    sums: Array = csr_array(cells, shape=(size, len(used))) @ used
    return sums
