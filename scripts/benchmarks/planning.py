"""Planning one corpus's query, as the store fills up with others."""

from collections.abc import Iterator

import psycopg

import depstore
from benchmarks.run import Run, print_table, shown, typical

_SIZES = (1, 4, 200)
_QUERY = """SELECT dependent, count, llr FROM depstore.preferences
    WHERE corpus = '0' AND head = 'have' AND relation = 'obj' ORDER BY llr DESC LIMIT 10"""


def measure(run: Run) -> None:
    columns = ("Corpora", "Planning", "Times the first", "The first corpus, prepared", "The last")
    print_table("Planning in a store of copies of the treebank", columns, _rows(run))


def _rows(run: Run) -> Iterator[tuple[object, ...]]:
    with depstore.connect(run.scratch / "crowded") as store:
        first = None
        for size in _SIZES:
            for number in range(len(store), size):
                store.load(run.sentences, str(number), progress=False)
            with psycopg.connect(store.url, autocommit=True) as connection:
                planning = typical(lambda: connection.execute(f"EXPLAIN {_QUERY}", prepare=False), 50)
                prepared = (_prepared(connection, name) for name in (0, size - 1))
                first = first or planning
                yield size, shown(planning), f"{planning / first:.1f}", *map(shown, prepared)


def _prepared(connection: psycopg.Connection, name: int) -> float:
    return typical(lambda: connection.execute(_QUERY.replace("'0'", f"'{name}'").encode(), prepare=True), 50)
