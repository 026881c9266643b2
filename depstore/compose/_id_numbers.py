"""Dense numbers for context ids, so that vectors can be summed and indexed in plain arrays."""

import numpy as np

from depstore._arrays import Array, kernel
from depstore.compose._loops import new_table, rows_by_table, slot_in


class IdNumbers:
    """Numbers ids from 0 as they arrive. One thread at a time may add."""

    def __init__(self) -> None:
        self.ids, self._table = np.zeros(0, np.int64), np.zeros(8, np.uint32)
        """Each column's id, then room to spare; and the way back."""
        self._width = np.zeros(1, np.int64)
        """The kernel itself keeps it, so that Ctrl-C cannot leave it behind the table."""

    def __len__(self) -> int:
        return int(self._width[0])

    @property
    def nbytes(self) -> int:
        return 8 * len(self) + self._table.nbytes

    def add(self, wanted: Array) -> Array:
        """Each id's column, which is a new one if need be."""
        columns, done = np.empty(len(wanted), np.uint32), 0
        while done < len(wanted):
            if len(self) == len(self.ids):
                self.ids, self._table = _enlarged(self.ids)
            some = slice(done, done + len(self.ids) - len(self))
            _number(wanted[some], columns[some], self.ids, self._table, self._width)
            done = some.stop
        return columns

    def find(self, wanted: Array) -> Array:
        """Each id's column plus 1, or 0 if it has none."""
        return rows_by_table(self._table, self.ids, wanted)


@kernel
def _enlarged(old: Array) -> tuple[Array, Array]:
    ids = np.empty(4 * len(old) + 4096, np.int64)
    table = new_table(len(ids))
    for column in range(len(old)):
        ids[column] = old[column]
        table[slot_in(table, ids, old[column])] = column + 1
    return ids, table


@kernel
def _number(wanted: Array, columns: Array, ids: Array, table: Array, width: Array) -> None:
    for place in range(len(wanted)):
        slot = slot_in(table, ids, wanted[place])
        if not table[slot]:
            ids[width[0]] = wanted[place]
            width[0] += 1
            table[slot] = width[0]
        columns[place] = table[slot] - 1
