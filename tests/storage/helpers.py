"""A made-up corpus, a store's whole state, and ways to step into a load."""

import multiprocessing
import os
import random
import signal
import warnings
from collections import Counter
from contextlib import contextmanager

import psycopg
import pytest
from psycopg.sql import Composable

from tests.storage.factors import read_factors

VIEWS = ("corpora", "sources", "words", "counts", "weights", "top_contexts", "preferences", "examples")
VIEWS += ("frames", "documents", "metadata", "sentences")
READS = [f"SELECT count(*) FROM depstore.{view} WHERE corpus = 'c'" for view in VIEWS[2:] if view != "metadata"]
READS += ["SELECT count(*) FROM depstore.corpora, depstore.concordance(corpus, '{see/VERB}') WHERE corpus = 'c'"]
READS += [
    f"SELECT count(*) FROM depstore.{function}('c', 'noun', 'obj', 'up', 'see', 'VERB')"
    for function in ("paradigmatic_class", "indirect_vector")
]
"""Each public way to read the partitions of the corpus "c"."""
CELL = "lemma, pos, relation, direction, other, other_pos, count"
# Names that a dictionary's order and code point order sort differently, and a lemma in two spaces.
_NOUNS = [*((lemma, "NOUN") for lemma in ("cat", "run", "éclair", "zebra", "a-b", "ab")), ("Zoë", "PROPN")]
_NOUNS += [(f"noun{number}", "NOUN") for number in range(25)]
_VERBS = [(lemma, "VERB") for lemma in ("see", "run", "eat", *(f"verb{number}" for number in range(9)))]
_ADJECTIVES = [(lemma, "ADJ") for lemma in ("big", "old", "übel", "wet")]


def write_corpus(path, sentences, seed):
    """Write sentences such as "big cat sees zebra", and return the counts of (head, relation, dependent)."""
    generator, counts, lines = random.Random(seed), Counter(), []

    def pick(words):
        return generator.choices(words, [1 / rank for rank in range(1, len(words) + 1)])[0]

    for number in range(sentences):
        words = [pick(_ADJECTIVES), pick(_NOUNS), pick(_VERBS), pick(_NOUNS) if number else (f"only{seed}", "NOUN")]
        links = [(2, "amod"), (3, "nsubj"), (0, "root"), (3, "obj")]
        for place, (word, (head, label)) in enumerate(zip(words, links, strict=True), 1):
            form = word[0] + "s" if head == 0 else word[0]
            lines.append(f"{place}\t{form}\t{word[0]}\t{word[1]}\t_\t_\t{head}\t{label}\t_\t_")
            if head:
                counts[words[head - 1], label, word] += 1
        lines.append("")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return counts


def rows(url, statement, parameters=None):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None


def state(url, corpus="c"):
    """Every row of every view for one corpus, without its name and the times of loading; and its factors."""
    statement = "SELECT (to_jsonb(v) - 'corpus' - 'loaded')::text FROM depstore.{} v WHERE corpus = %s"
    with psycopg.connect(url) as connection:
        found = {view: sorted(connection.execute(statement.format(view), [corpus])) for view in VIEWS}
        return found | {"factors": read_factors(connection, corpus)} if found["corpora"] else found


def stored_counts(url, corpus="c"):
    columns = "head, head_pos, relation, dependent, dependent_pos, count"
    found = rows(url, f"SELECT {columns} FROM depstore.preferences WHERE corpus = %s", [corpus])
    counts = Counter({(row[:2], row[2], row[3:5]): row[5] for row in found})
    assert len(counts) == len(found)
    return counts


def assert_top_contexts_are_right(url, measure, top):
    """Against a live ranking of `weights`, in which equal weights must occur."""
    order = f'{measure} DESC, count DESC, relation COLLATE "C", direction, other COLLATE "C", other_pos'
    ranked = f"""SELECT {CELL}, {measure}::float8, row_number() OVER (PARTITION BY lemma, pos ORDER BY {order}) AS rank
        FROM depstore.weights WHERE {measure} > 0"""
    live = sorted(rows(url, f"SELECT * FROM ({ranked}) ranked WHERE rank <= {top}"))
    assert sorted(rows(url, f"SELECT {CELL}, weight, rank FROM depstore.top_contexts")) == live
    assert len({(*row[:2], *row[6:8]) for row in live}) < len(live)


def leftovers(url):
    """How many more partitions there are than the corpora point to. A table that has no other has a placeholder."""
    tables = """SELECT count(*) FROM pg_class t LEFT JOIN pg_inherits own ON inhrelid = t.oid
        WHERE relnamespace = 'depstore'::regnamespace AND relkind = 'r' AND relname !~ '_shared_'
            AND (relname !~ '_0$' OR 1 < (SELECT count(*) FROM pg_inherits WHERE inhparent = own.inhparent))"""
    wanted = """6 + coalesce(sum(6 * (generation > 0)::int + (dependency_part > 0)::int), 0)
        + 4 * count(*) FILTER (WHERE sentence_part > 0) + 2 * count(excerpt_part)"""
    return rows(url, f"SELECT ({tables}) - ({wanted}) FROM depstore.stored_corpora")[0][0]


@contextmanager
def after_statement(marker, action):
    """Call `action` once, as soon as any thread has run a statement that holds `marker`."""
    execute, pending = psycopg.Cursor.execute, {marker: action}

    def watched(cursor, statement, *arguments, **options):
        result = execute(cursor, statement, *arguments, **options)
        text = statement.as_string() if isinstance(statement, Composable) else str(statement)
        if marker in text and pending.pop(marker, None):
            action()
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(psycopg.Cursor, "execute", watched)
        yield
    assert not pending, f"no statement held {marker!r}"


def in_process(function):
    """Start `function` in a fork, which has the loader's compiled code at hand."""
    process = multiprocessing.get_context("fork").Process(target=function, daemon=True)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    return process


def killed(marker, action):
    """Run `action` in a process that is killed once it has run a statement that holds `marker`."""

    def act():
        with after_statement(marker, lambda: os.kill(os.getpid(), signal.SIGKILL)):
            action()

    process = in_process(act)
    process.join()
    assert process.exitcode == -signal.SIGKILL
