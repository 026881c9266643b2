"""A space's word factors, from its words' vectors, and the class factors of its typical and common contexts."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import MIX, Array, Ragged, inlined, joined, kernel, run_bounds, sort_order
from depstore._ids import DIMENSIONS, FACTOR_LENGTH, context_parts
from depstore._parallel import in_threads
from depstore.load._factors.ranked import Ranked, batches, nth_largest
from depstore.load._factors.row_file import RowFile
from depstore.load._factors.svd import SparseRows, at_unit_length, fit_basis, lengths_of
from depstore.storage._factors import quantized

CELL = np.dtype([("context", "i8"), ("weight", "f4")])
CONTEXTS_A_WORD = 1000
_FITTED = 8000
_COLUMNS = 50_000
"""A column must fit 16 bits."""
_TYPICAL, _LARGEST_CLASSES = 1000, 10_000
"""Those of all four spaces must fit 16 bits."""
_COMMON = 5000
_OF_A_KIND, _ALIKE = 2, 0.85
_HEAVY = 20
_FEWEST_CANDIDATES = 2000
_BATCH = 512
_TABLE_BITS = 18


class Classes(NamedTuple):
    """Contexts, with the weighted sum of their members' factors, and the sum of those weights."""

    contexts: Array
    sums: Array
    weights: Array

    def chosen(self, ranked: Ranked, topicality: Array) -> list[tuple[Array, Array]]:
        """The typical contexts and then the common ones, with their class factors as they are stored."""
        contexts, sums, weights = self.contexts, self.sums, self.weights.copy()
        typical = _typical(contexts, sums, weights, ranked.rank_of[contexts >> 32], topicality)
        weights[typical] = 0
        common = np.argsort(-weights, kind="stable")[: min(_LARGEST_CLASSES, np.count_nonzero(weights))]
        return [(contexts[places], quantized(at_unit_length(sums[places]))) for places in (typical, common)]


def space_factors(
    ranked: Ranked, ranks: Array, vectors: RowFile, relation_ranks: Array, threads: int
) -> tuple[Array, Classes]:
    """The word factors as they are stored, and the classes. `vectors` has the `CELL`s of the space's `ranks`."""
    fitted = batches(ranked.to_fit(ranks, _FITTED), _BATCH)
    ids = joined([np.ascontiguousarray(vectors.get(some).values["context"]) for some in fitted], np.int64)
    contexts, most_cells = _shared_contexts(ids, ranked, relation_ranks), len(ids)
    del ids
    table = _hash_table(contexts)

    def rows_of(some: Array) -> tuple[SparseRows, SparseRows]:
        return _rows(vectors.get(some), contexts, table)

    rows = SparseRows.stacked((rows for rows, _ in in_threads(rows_of, fitted, threads)), most_cells)
    basis = fit_basis(rows, len(contexts), threads)
    del rows

    def project(some: Array) -> tuple[Array, SparseRows]:
        rows, memberships = rows_of(some)
        return at_unit_length(basis.project(rows)), memberships

    words = [np.zeros((0, DIMENSIONS), np.int8)]
    sums, weights = np.zeros((len(contexts), DIMENSIONS), np.float32), np.zeros(len(contexts))
    for factors, memberships in in_threads(project, batches(ranks, _BATCH), threads):
        words.append(quantized(factors))
        memberships.add_transposed_times(factors, sums)
        weights += np.bincount(memberships.columns, memberships.values, len(contexts))
    return np.concatenate(words), Classes(contexts, sums, weights)


def _shared_contexts(contexts: Array, ranked: Ranked, relation_ranks: Array) -> Array:
    """The contexts that occur most often and whose other word has factors, in the order of their text.

    Of equally frequent ones, those with the commoner other word are taken. It sorts the given array.
    """
    contexts.sort()
    bounds = run_bounds(contexts)
    contexts, members = contexts[bounds[:-1]], np.diff(bounds)
    members[ranked.rank_of[contexts >> 32] < 0] = 0
    rivals = np.flatnonzero(members >= max(nth_largest(members, _COLUMNS), 1))
    other, relation, direction, _ = context_parts(contexts[rivals])
    other, slot = ranked.rank_of[other], 2 * relation_ranks[relation] + direction
    best = sort_order(-members[rivals], other, slot)[:_COLUMNS]
    in_order: Array = contexts[rivals[best[sort_order(slot[best], ranked.text_ranks[other[best]])]]]
    return in_order


def _rows(vectors: Ragged, contexts: Array, table: Array) -> tuple[SparseRows, SparseRows]:
    """The unit vectors, and the words' weights as members of classes. Both keep only the given contexts."""
    weights = np.ascontiguousarray(vectors.values["weight"])
    ids = np.ascontiguousarray(vectors.values["context"])
    bounds, columns, values, kept = _in_columns(vectors.bounds, ids, np.log1p(weights / 4), weights, contexts, table)
    return SparseRows(bounds, columns, values), SparseRows(bounds, columns, np.log1p(kept))


def _typical(contexts: Array, sums: Array, weights: Array, others: Array, topicality: Array) -> Array:
    """The places of small, coherent classes with a common and topical other word: best first, and one for each.

    Few words have such a context, so senses that borrow it grow alike without drawing other words near.
    """
    is_common, lengths = others < _COMMON, lengths_of(sums)
    least = min(_HEAVY, nth_largest(weights[is_common], _FEWEST_CANDIDATES))
    candidates = np.flatnonzero(is_common & (weights >= least) & (lengths > 0))
    scores = topicality[others[candidates]] * lengths[candidates] / weights[candidates] ** 1.1
    candidates = candidates[np.argsort(-scores, kind="stable")]
    _, firsts = np.unique(contexts[candidates] >> 32, return_index=True)
    candidates = candidates[np.sort(firsts)]
    if len(candidates) <= _TYPICAL:
        return candidates
    return np.asarray(candidates[_varied(quantized(at_unit_length(sums[candidates])), _TYPICAL)])


@kernel
def _varied(classes: Array, most: int) -> Array:
    """The places of the first classes, but few of a kind. Hundreds hold the months, which would be near all senses.

    They come as bytes, whose products are exact, so no rounding decides.
    """
    places, size = np.empty(most, np.int64), 0
    for place in range(len(classes)):
        likes = 0
        for earlier in places[:size]:
            product = np.int32(0)
            for k in range(DIMENSIONS):
                product = np.int32(product + np.int32(classes[earlier, k]) * np.int32(classes[place, k]))
            likes += int(product > _ALIKE * FACTOR_LENGTH**2)
        if likes < _OF_A_KIND:
            places[size], size = place, size + 1
        if size == most:
            break
    return places[:size]


@inlined
def _place(context: int, contexts: Array, table: Array) -> int:
    """Where the hash table has the context's column, or would have it."""
    place = (np.uint64(context) * MIX) >> np.uint64(64 - _TABLE_BITS)
    while table[place] >= 0 and contexts[table[place]] != context:
        place = (place + np.uint64(1)) & np.uint64(len(table) - 1)
    return int(place)


@kernel
def _hash_table(contexts: Array) -> Array:
    table = np.full(1 << _TABLE_BITS, -1, np.int32)
    for column in range(len(contexts)):
        table[_place(contexts[column], contexts, table)] = column
    return table


@kernel
def _in_columns(
    bounds: Array, ids: Array, values: Array, weights: Array, contexts: Array, table: Array
) -> tuple[Array, Array, Array, Array]:
    """The bounds, columns, values and weights of the cells in the given contexts. Values are divided by row length."""
    kept_bounds, columns, size = np.zeros(len(bounds), np.int64), np.empty(len(ids), np.uint16), 0
    kept_values, kept_weights = np.empty(len(ids), np.float32), np.empty(len(ids), np.float32)
    for row in range(len(bounds) - 1):
        squares = 0.0
        for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            column = table[_place(ids[cell], contexts, table)]
            columns[size], kept_values[size], kept_weights[size] = column, values[cell], weights[cell]
            size += (column >= 0) & (values[cell] > 0)
            squares += np.float64(values[cell]) ** 2
        for kept in range(kept_bounds[row], size):
            kept_values[kept] /= np.sqrt(squares)
        kept_bounds[row + 1] = size
    return kept_bounds, columns[:size], kept_values[:size], kept_weights[:size]
