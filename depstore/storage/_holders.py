"""The bytes of `stored_holders`, which lists for each context the possible neighbours that hold it.

A row has a run of contexts from the id `first` on, as `_CONTEXT` records, and their holders end to end, as `_HOLDER`
records. A holder is a place among the candidates of the context's space, whose ids are in the row -1 - space.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, run_bounds
from depstore.storage._binary import copy_rows, fetch_arrays
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

_CONTEXT = np.dtype([("id", "<i8"), ("holders", "<u2")])
_HOLDER = np.dtype([("place", "<u2"), ("weight", "<f4")])
_WORD = np.dtype("<i4")
_ROW_BYTES = 1500


def candidate_rows(candidates: Sequence[Array]) -> Array:
    """From the ids of each space's candidates."""
    ids = np.concatenate(candidates).astype(_WORD).view(np.uint8)
    lists = Ragged(_WORD.itemsize * bounds_of(list(map(len, candidates))), ids)
    return copy_rows([-1 - np.arange(len(candidates))], [Ragged(0 * lists.bounds, ids), lists])


def holder_rows(ids: Array, places: Ragged, weights: Array) -> Array:
    """From rising ids of contexts, each with its holders' places and their weights."""
    contexts, holders = np.empty(len(ids), _CONTEXT), np.empty(len(weights), _HOLDER)
    contexts["id"], contexts["holders"] = ids, places.lengths
    holders["place"], holders["weight"] = places.values, weights
    ends = np.cumsum(_CONTEXT.itemsize + _HOLDER.itemsize * places.lengths)
    cuts = run_bounds(ends // _ROW_BYTES)
    return copy_rows([ids[cuts[:-1]]], [Ragged(cuts, contexts), Ragged(places.bounds[cuts], holders)])


def read_candidates(snapshot: Snapshot, space: int) -> Array:
    ((_, ids),) = _read(snapshot, np.array([-1 - space]))
    return np.frombuffer(ids or b"", _WORD).astype(np.int64)


def read_holders(snapshot: Snapshot, wanted: Array) -> tuple[Array, Array, Array, Array]:
    """Rising ids of contexts, among them those wanted that have holders; then the bounds, places and weights."""
    found = [row for row in _read(snapshot, wanted[wanted >= 0]) if row[0]]  # a row of candidates has no contexts
    contexts = np.frombuffer(b"".join(contexts for contexts, _ in found), _CONTEXT)
    holders = np.frombuffer(b"".join(holders for _, holders in found), _HOLDER)
    bounds = bounds_of(contexts["holders"].astype(np.int64))
    return contexts["id"].copy(), bounds, holders["place"].astype(np.uint32), holders["weight"].copy()


def _read(snapshot: Snapshot, ids: Array) -> list[tuple[Any, ...]]:
    return fetch_arrays(snapshot.connection, query("holders"), snapshot.parameters(contexts=ids))
