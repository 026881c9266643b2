"""From the profiles of a word's uses to its senses: many small clusters, of which those that are alike are merged."""

import numpy as np

from depstore._arrays import Array
from depstore.workbench._senses.profiles import CLASS, TOPIC, rounded, unit

_CLUSTERS, _USES_OF_A_CLUSTER = 10, 30
FEWEST_TO_DIVIDE = 2 * _USES_OF_A_CLUSTER
_CLASS_PART, _FOR_RARITY, _FOR_NOISE, _FOR_LOOSENESS = 0.2, 0.03, 0.5, 0.15
_ALIKE = 0.23
"""Groups that are less alike are different senses."""
LEAST_SHARE, FEWEST_USES = 0.04, 20
"""Of a sense."""


def centres_of(profiles: Array) -> Array:
    """A row for each sense, at length 1. The profiles come in a random order."""
    if len(profiles) < FEWEST_TO_DIVIDE:
        return _centres(np.ones((1, len(profiles)), np.float32), profiles)
    clusters = _clusters(profiles, min(_CLUSTERS, len(profiles) // _USES_OF_A_CLUSTER))
    groups = _merged(clusters.sum(1), clusters @ profiles) @ clusters
    sizes = groups.sum(1)
    is_sense = sizes >= min(max(LEAST_SHARE * len(profiles), FEWEST_USES), sizes.max())
    return _settled(_centres(groups[is_sense], profiles), profiles, 2)


def _clusters(profiles: Array, count: int) -> Array:
    """k-means. So that a rare sense gets a centre, it starts with thrice as many, and joins those that lose least."""
    centres = _settled(rounded(unit(profiles[: 3 * count])), profiles, 2)
    sums = (_members(centres, profiles) @ profiles).astype(np.float64)
    while len(sums) > count:
        products = sums @ sums.T
        squares = products.diagonal()
        losses = np.add.outer(np.sqrt(squares), np.sqrt(squares)) - np.sqrt(
            np.add.outer(squares, squares) + 2 * products
        )
        np.fill_diagonal(losses, np.inf)
        kept, joined = np.unravel_index(losses.argmin(), losses.shape)
        sums[kept] += sums[joined]
        sums = np.delete(sums, joined, 0)
    return _members(_settled(rounded(unit(sums)), profiles, 6), profiles)


def _members(centres: Array, profiles: Array) -> Array:
    """For each centre that any use is nearest to, a row with 1 for those uses."""
    nearest = (profiles @ centres.T).argmax(1)
    members: Array = (np.unique(nearest)[:, None] == nearest).astype(np.float32)
    return members


def _centres(members: Array, profiles: Array) -> Array:
    return rounded(unit(members @ profiles))


def _settled(centres: Array, profiles: Array, rounds: int) -> Array:
    """Rounds of k-means, by cosine."""
    for _ in range(rounds):
        centres = _centres(_members(centres, profiles), profiles)
    return centres


def _merged(sizes: Array, sums: Array) -> Array:
    """For each group of clusters, a row with 1 for its clusters.

    Two groups are as alike as their clusters are on average. More so if the smaller is rare or has few uses, or if
    the larger is loose: a word such as *begin* occurs with any topic.
    """
    sums = sums.astype(np.float64)
    topics, classes, groups = unit(sums[:, TOPIC]), unit(sums[:, CLASS]), np.eye(len(sizes), dtype=np.float32)
    cosines = (1 - _CLASS_PART) * topics @ topics.T + _CLASS_PART * classes @ classes.T
    while len(groups) > 1:
        totals = groups @ sizes
        parts, smaller = groups * sizes / totals[:, None], np.minimum.outer(totals, totals)
        tightness = np.linalg.norm(groups @ sums[:, TOPIC], axis=1) / totals
        likeness = (
            parts @ cosines @ parts.T
            - _FOR_RARITY * np.log(2 * smaller / sizes.sum())
            + _FOR_NOISE / smaller
            - _FOR_LOOSENESS * np.where(totals[:, None] > totals, tightness[:, None], tightness)
        )
        np.fill_diagonal(likeness, -np.inf)
        kept, merged = np.unravel_index(likeness.round(6).argmax(), likeness.shape)
        if likeness[kept, merged] < _ALIKE:
            break
        groups[kept] += groups[merged]
        groups = np.delete(groups, merged, 0)
    return groups
