"""From the profiles of a word's uses to its senses: many small clusters, of which those that are alike are merged."""

import numpy as np

from depstore._arrays import Array
from depstore.workbench._senses.profiles import CLASS, TOPIC, rounded, unit

_CLUSTERS, _USES_OF_A_CLUSTER, _ROUNDS = 16, 12, 6
_CLASS_PART = 0.2
_FOR_SMALLNESS, _FOR_LOOSENESS = 0.07, 0.6
_ALIKE = 0.02
_LEAST_SHARE, _FEWEST_USES = 0.03, 10


def centres_of(profiles: Array) -> Array:
    """A row for each sense, at length 1. The profiles come in a random order."""
    count = min(_CLUSTERS, len(profiles) // _USES_OF_A_CLUSTER)
    if count < 2:
        return _centres(np.ones((1, len(profiles)), np.float32), profiles)
    clusters = _members(_settled(profiles[:count], profiles, _ROUNDS), profiles)
    groups = _merged(clusters.sum(1), clusters @ profiles) @ clusters
    sizes = groups.sum(1)
    is_sense = sizes >= min(max(_LEAST_SHARE * len(profiles), _FEWEST_USES), sizes.max())
    return _settled(_centres(groups[is_sense], profiles), profiles, 2)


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

    Two groups are as alike as their clusters are on average. More so if one is small, or if the larger is loose: a
    word such as *begin* occurs with any topic.
    """
    sums = sums.astype(np.float64)
    topics, classes, groups = unit(sums[:, TOPIC]), unit(sums[:, CLASS]), np.eye(len(sizes), dtype=np.float32)
    cosines = (1 - _CLASS_PART) * topics @ topics.T + _CLASS_PART * classes @ classes.T
    while len(groups) > 1:
        totals = groups @ sizes
        parts = groups * sizes / totals[:, None]
        tightness = np.linalg.norm(groups @ sums[:, TOPIC], axis=1) / totals
        likeness = (
            parts @ cosines @ parts.T
            - _FOR_SMALLNESS * np.log(2 * np.minimum.outer(totals, totals) / sizes.sum())
            - _FOR_LOOSENESS * np.where(totals[:, None] > totals, tightness[:, None], tightness)
        )
        np.fill_diagonal(likeness, -np.inf)
        kept, merged = np.unravel_index(likeness.round(6).argmax(), likeness.shape)
        if likeness[kept, merged] < _ALIKE:
            break
        groups[kept] += groups[merged]
        groups = np.delete(groups, merged, 0)
    return groups
