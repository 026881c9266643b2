"""Asking the server for the weights of cells, since the measures exist only in SQL.

Most cells have the same count and totals as some other, so each such row of numbers is asked for about once.
"""

import threading

import numpy as np

from depstore._arrays import MIX, Array, run_bounds, sort_order
from depstore.storage._binary import fetch_arrays
from depstore.storage._database import Database
from depstore.storage._resources import query

_BATCH = 1 << 16
_COUNT_BITS, _TOTAL_BITS = 9, 26
"""A row of larger numbers has no key. It is too rare to be worth remembering."""


class Measure:
    """Remembers the weights of up to about `size` rows. Threads may ask at once."""

    def __init__(self, database: Database, name: str, space_totals: Array, size: int) -> None:
        self._database, self._name, self.space_totals = database, name, space_totals
        self._bits = max(size.bit_length() - 1, 1)
        self._known = np.zeros(
            1 << self._bits, [("key", "i8"), ("weight", "f8")]
        )  # a later row takes an earlier's place
        self._lock = threading.Lock()

    def weights(self, spaces: Array, counts: Array, word_totals: Array, context_totals: Array) -> Array:
        keys = ((counts << _TOTAL_BITS | word_totals) << _TOTAL_BITS | context_totals) << 2 | spaces
        keys[(counts >> _COUNT_BITS | (word_totals | context_totals) >> _TOTAL_BITS) > 0] = 0
        mixed = keys.view(np.uint64) * MIX
        slots = ((mixed ^ mixed >> np.uint64(32)) * MIX >> np.uint64(64 - self._bits)).view(np.int64)
        with self._lock:
            found = self._known.take(slots)
        missing = np.flatnonzero((found["key"] != keys) | (keys == 0))
        missing_spaces = spaces.take(missing)
        for space, total in enumerate(self.space_totals.tolist()):
            rows = missing[missing_spaces == space]
            found["weight"][rows] = self._ask(
                total, *(each.take(rows) for each in (counts, word_totals, context_totals))
            )
        found["key"] = keys
        with self._lock:
            self._known.put(slots.take(missing), found.take(missing))
        return np.ascontiguousarray(found["weight"])

    def _ask(self, space_total: int, *table: Array) -> Array:
        order = sort_order(*table)
        table = tuple(column.take(order) for column in table)
        bounds = run_bounds(*table)
        distinct = np.empty(len(bounds) - 1)
        with self._database.borrow() as cursor:
            for start in range(0, len(distinct), _BATCH):
                batch = [column[bounds[:-1][start : start + _BATCH]].astype(np.float64) for column in table]
                rows = fetch_arrays(cursor.connection, query("weigh"), [self._name, float(space_total), *batch])
                distinct[start : start + _BATCH] = rows[0][0]
        weights = np.empty(len(order))
        weights[order] = np.repeat(distinct, np.diff(bounds))
        return weights
