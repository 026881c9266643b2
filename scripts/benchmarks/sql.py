"""One word's rows through the views, against a primary-key look-up on the same connection."""

from collections.abc import Iterator
from statistics import median

import psycopg

from benchmarks.run import LARGE, SMALL, Run, each, print_table, shown

_DRAWS = 300
_TOP_TEN = """SELECT {}, count, llr FROM depstore.preferences
    WHERE corpus = %s AND {} = %s AND relation = 'obj' ORDER BY llr DESC LIMIT 10"""
_TOP_CONTEXTS = "SELECT relation, direction, other, weight FROM depstore.top_contexts WHERE corpus = %s AND lemma = %s"
_FUNCTION = "SELECT * FROM depstore.top_preferences(%s, %s, 'obj', inverse => {})"
_QUERIES = (
    ("`top_preferences`", "VERB", _FUNCTION.format("false")),
    ("`top_preferences`, inverse", "NOUN", _FUNCTION.format("true")),
    ("Top ten of `preferences`", "VERB", _TOP_TEN.format("dependent", "head")),
    ("Top ten of `preferences`, inverse", "NOUN", _TOP_TEN.format("head", "dependent")),
    ("All top contexts", "NOUN", _TOP_CONTEXTS),
)


def measure(run: Run) -> None:
    columns = ("Query", "Corpus", "Words drawn by", "Median", "Times a key look-up", "Worst", "Sequential scans")
    print_table("SQL", columns, _rows(run))


def _rows(run: Run) -> Iterator[tuple[str, ...]]:
    with psycopg.connect(run.store.url, autocommit=True) as connection:
        connection.execute("CREATE TEMP TABLE keyed (id integer PRIMARY KEY, name text)")
        connection.execute("INSERT INTO keyed SELECT id, id::text FROM generate_series(1, 500000) id; ANALYZE keyed")
        keys = run.random.choices(range(1, 500_000), k=10 * _DRAWS)
        base = median(
            each(lambda key: connection.execute("SELECT name FROM keyed WHERE id = %s", [key]).fetchall(), keys)
        )
        yield "A primary-key look-up", "", "", shown(base), "1.0", "", ""
        for title, pos, statement in _QUERIES:
            for corpus, by_tokens in ((LARGE, False), (LARGE, True), (SMALL, True)):

                def ask(word: str, query: str = statement, corpus: str = corpus) -> list[tuple[str]]:
                    return connection.execute(query.encode(), [corpus, word]).fetchall()

                words = run.words(pos, _DRAWS, by_tokens=by_tokens, corpus=corpus)
                times = each(ask, [*words, "have", "time"] if by_tokens else words)
                plan = [
                    line for (line,) in ask(words[0], f"EXPLAIN ANALYZE {statement}") if "never executed" not in line
                ]
                scans = sum("Seq Scan" in line and "stored_corpora" not in line for line in plan)
                size, draw = "whole" if corpus == LARGE else "treebank", "token" if by_tokens else "type"
                yield (
                    title,
                    size,
                    draw,
                    shown(median(times)),
                    f"{median(times) / base:.1f}",
                    shown(max(times)),
                    str(scans),
                )
