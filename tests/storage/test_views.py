"""What the views return, against computations that share no code with them."""

import math
from collections import Counter, defaultdict

import numpy as np
import psycopg
import pytest
from scipy.stats import chi2_contingency

from depstore.choices import MEASURES
from depstore.load._budget import Budget
from depstore.load._counting.tally import ROW, Tally
from depstore.load._exclusive import publisher_of
from depstore.load._progress import Progress
from depstore.load._writing.addition import Addition, SourceRow
from depstore.load._writing.publishing import Settings
from depstore.storage import _catalog
from tests.storage.helpers import CELL, assert_top_contexts_are_right, rows, stored_counts

SPACES = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
PLACES = {"amod": (0, 1), "nsubj": (1, 2), "obj": (2, 3)}


def measures(table):
    """LLR, PPMI, LMI and logDice for each (row, column) of a table of counts."""
    row_totals, column_totals, total = Counter(), Counter(), sum(table.values())
    for (row, column), count in table.items():
        row_totals[row] += count
        column_totals[column] += count
    for (row, column), count in table.items():
        across, down = row_totals[row], column_totals[column]
        observed = np.array([[count, across - count], [down - count, total - across - down + count]], float)
        pmi = math.log2(count * total / (across * down))
        llr = math.copysign(chi2_contingency(observed, correction=False, lambda_="log-likelihood")[0], pmi)
        yield (row, column), (llr, max(pmi, 0), count * pmi, 14 + math.log2(2 * count / (across + down)))


def assert_measures_are_right(url, counts):
    spaces, relations = defaultdict(dict), defaultdict(dict)
    slack = 1e-14 * counts.total()  # both sides subtract terms as large as the total
    for (head, relation, dependent), count in counts.items():
        spaces[SPACES[head[1]]][head, (relation, "down", *dependent)] = count
        spaces[SPACES[dependent[1]]][dependent, (relation, "up", *head)] = count
        relations[relation][head, dependent] = count

    found = {row[:7]: row[7:] for row in rows(url, f"SELECT {CELL}, llr, ppmi, lmi, log_dice FROM depstore.weights")}
    assert found == {
        (*word, *context, table[word, context]): pytest.approx(values, rel=1e-7, abs=slack)
        for table in spaces.values()
        for (word, context), values in measures(table)
    }
    assert min(values[0] for values in found.values()) < 0
    assert sorted(rows(url, f"SELECT {CELL} FROM depstore.counts")) == sorted(found)

    columns = "head, head_pos, relation, dependent, dependent_pos, llr, log_dice"
    assert {row[:5]: row[5:] for row in rows(url, f"SELECT {columns} FROM depstore.preferences")} == {
        (*head, relation, *dependent): pytest.approx((values[0], values[3]), rel=1e-7, abs=slack)
        for relation, table in relations.items()
        for (head, dependent), values in measures(table)
    }


def test_counts_and_measures(loaded, texts):
    assert stored_counts(loaded.url) == texts.a.counts
    assert_measures_are_right(loaded.url, texts.a.counts)


def test_words_and_corpora(loaded, texts):
    lines = [line.split("\t") for line in texts.a.path.read_text("utf-8").splitlines() if line]
    tokens = Counter((line[2], line[3]) for line in lines)
    contexts = Counter(word for head, _, dependent in texts.a.counts for word in (head, dependent))
    assert sorted(loaded.sql("SELECT lemma, pos, space, count, contexts FROM depstore.words")) == sorted(
        (*word, SPACES[word[1]], count, contexts[word]) for word, count in tokens.items()
    )
    assert list(loaded.sql("SELECT sentences, tokens, words, dependencies, measure, top FROM depstore.corpora")) == [
        (200, 800, len(tokens), len(texts.a.counts), "llr", 500)
    ]


@pytest.mark.parametrize(
    ("name", "values", "result"),
    [("llr", (5, 5, 5, 5), 0), ("llr", (5, 5, 9, 9), 0), ("llr", (1, 1, 1, 2), 4 * math.log(2)), ("ppmi", (5,) * 4, 0)],
)
def test_tables_with_empty_cells_have_a_value(template, name, values, result):
    assert rows(template, "SELECT depstore.measure(%s, %s, %s, %s, %s)", [name, *values]) == [(pytest.approx(result),)]


def test_top_contexts_are_the_best_rows_of_weights(loaded):
    for measure, top in zip(MEASURES, (7, 3, 2000, 5, 4), strict=True):
        loaded["c"].reweigh(measure, top)
        assert_top_contexts_are_right(loaded.url, measure, top)


def test_classes_and_indirect_vectors(loaded):
    corpus = loaded["c"]
    corpus.reweigh(top=6)
    vectors = defaultdict(dict)
    for lemma, pos, *context, _, weight in loaded.sql(f"SELECT {CELL}, weight FROM depstore.top_contexts"):
        vectors[lemma, pos][tuple(context)] = weight

    for space, context, left_out, inverse in [
        ("noun", ("obj", "up", "eat", "VERB"), "cat/NOUN", False),
        ("verb", ("nsubj", "down", "cat", "NOUN"), "run/VERB", True),
    ]:
        members = rows(
            loaded.url, "SELECT * FROM depstore.paradigmatic_class('c', %s, %s, %s, %s, %s)", [space, *context]
        )
        having = "SELECT lemma, pos, count, llr FROM depstore.weights WHERE (relation, direction, other, other_pos) = "
        attested = sorted(rows(loaded.url, having + "(%s, %s, %s, %s)", context), key=lambda r: (-r[3], -r[2], r[:2]))
        assert members == [(*row, context in vectors[row[:2]]) for row in attested]
        assert {member[-1] for member in members} == {True, False}

        for leave_out in (left_out, "/".join(next(member[:2] for member in members if member[-1]))):
            total = Counter()
            for lemma, pos, _, _, in_top in members:
                total.update(vectors[lemma, pos] if in_top and f"{lemma}/{pos}" != leave_out else {})
            call = "SELECT * FROM depstore.indirect_vector('c', %s, %s, %s, %s, %s, %s)"
            assert {row[:4]: row[4] for row in rows(loaded.url, call, [space, *context, leave_out])} == pytest.approx(
                dict(total)
            )
            vector = corpus.indirect_vector(
                "/".join(context[2:]), context[0], leave_out, inverse=inverse, recipe="paper"
            )
            in_python = {(key[0], key[1], *key[2]): weight for key, weight in vector.top(None)}
            assert in_python == pytest.approx(dict(total))


def test_a_context_that_the_corpus_lacks_has_an_empty_class(loaded):
    for function in ("paradigmatic_class", "indirect_vector"):
        assert not rows(loaded.url, f"SELECT * FROM depstore.{function}('c', 'noun', 'obj', 'up', 'nothing', 'VERB')")


def test_examples_point_at_their_words_and_lines(loaded, texts):
    lines, ranks = texts.a.path.read_text("utf-8").splitlines(), defaultdict(list)
    for row in loaded.sql("SELECT * FROM depstore.examples").records():
        sentence = row["sentence"]
        assert sentence.split() == [line.split("\t")[1] for line in lines[row["line"] - 1 :][:4]]
        ending = "s" if row["head_pos"] == "VERB" else ""
        assert sentence[row["head_start"] : row["head_end"]] == row["head"] + ending
        assert sentence[row["dependent_start"] : row["dependent_end"]] == row["dependent"]
        marked = [
            f"[{word}]" if place in PLACES[row["relation"]] else word for place, word in enumerate(sentence.split())
        ]
        assert row["marked"] == " ".join(marked)
        assert row["source"] == str(texts.a.path)
        head, dependent = ((row[end], row[f"{end}_pos"]) for end in ("head", "dependent"))
        ranks[head, row["relation"], dependent].append(row["rank"])
    assert ranks.keys() == texts.a.counts.keys()
    assert {tuple(sorted(each)) for each in ranks.values()} == {(1,), (1, 2), (1, 2, 3)}


def test_counts_and_totals_past_32_bits(loaded, texts):
    counts, database = Counter(texts.a.counts), loaded._database
    words = [("see", "VERB"), ("cat", "NOUN"), ("zebra", "NOUN"), ("eat", "VERB")]
    huge = [(0, 0, 1, 2**31 + 1), (0, 0, 2, 2**32 + 3), (3, 0, 1, 2**40), (3, 0, 2, 2**31 - 1)]
    tally = Tally(["\0".join(word) for word in words], np.full(4, 2**33), ["obj"], np.array(huge, ROW))
    none = np.zeros(0, np.int64)
    for number in (1, 2):
        source = _catalog.StoredSource(number, "huge", False, str(number), "", "", 0, 2**35, 0, False)
        with publisher_of(database, "c", Budget.of(None), Progress(False)) as publisher:
            old = _catalog.read_state(publisher.connection, "c")
            publisher.publish("c", old, Settings.of(old), Addition([SourceRow(source, none, none, None, {})], [tally]))
        counts.update({(words[head], "obj", words[dependent]): count for head, _, dependent, count in huge})
    loaded.load(texts.b.path, "c")
    counts += texts.b.counts

    assert stored_counts(loaded.url) == counts
    assert_measures_are_right(loaded.url, counts)
    assert_top_contexts_are_right(loaded.url, "llr", 500)
    assert list(loaded.sql("SELECT tokens FROM depstore.corpora")) == [(2**36 + 4 * 280,)]
    assert loaded["c"].lookup("zebra")[0].count > 2**34
    best = loaded["c"].preferences("eat", "obj", 1, measure="count")[0]
    assert best.count == counts[words[3], "obj", words[1]] > 2**41
    assert loaded["c"].vector("zebra").top(1)[0].weight > 2**32


def test_a_filter_on_a_word_reads_few_rows_and_no_other_corpus(store, tmp_path, texts):
    sentence = "1\tv{0}\tv{0}\tVERB\t_\t_\t0\troot\t_\t_\n2\tn{1}\tn{1}\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    (tmp_path / "wide.conllu").write_text("".join(sentence.format(n % 9973, n % 7919) for n in range(30_000)))
    store.load(tmp_path / "wide.conllu", "wide")
    store.load(texts.a.path, "other")
    ((part,),) = store.sql("SELECT generation FROM depstore.stored_corpora WHERE name = 'other'")

    def scans(node):
        if "Relation Name" in node and node["Actual Loops"]:
            yield (
                node["Relation Name"],
                node["Actual Loops"] * (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)),
            )
        for child in node.get("Plans", ()):
            yield from scans(child)

    filters = [("preferences", "head"), ("preferences", "dependent"), ("examples", "head"), ("words", "lemma")]
    filters += [("weights", "lemma"), ("counts", "other"), ("top_contexts", "lemma")]
    with psycopg.connect(store.url) as connection:
        connection.execute("CREATE TABLE mine AS SELECT unnest(ARRAY['v5', 'n5']) AS word; ANALYZE mine")
        connection.execute("SET plan_cache_mode = force_generic_plan; SET jit = off")
        for view, column in filters:
            for rest in (f"WHERE {column} = $2 AND", f"JOIN mine ON word = {column} WHERE $2 <> '' AND"):
                connection.execute(f"PREPARE q (text, text) AS SELECT * FROM depstore.{view} {rest} corpus = $1")
                word = "n5" if column == "dependent" else "v5"
                ((plan,),) = connection.execute(
                    f"EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE q('wide', '{word}')"
                ).fetchone()
                connection.execute("DEALLOCATE q")
                read = list(scans(plan["Plan"]))
                assert plan["Plan"]["Actual Rows"] > 0
                assert sum(count for _, count in read) < 500, (view, rest, read)
                assert not [name for name, _ in read if name == f"stored_words_{part}"], (view, rest)


@pytest.mark.parametrize(("view", "column"), [("examples", "head"), ("frames", "lemma")])
def test_one_words_rows_seem_too_cheap_for_a_server_to_compile_the_query(loaded, view, column):
    ((plans,),) = rows(loaded.url, f"EXPLAIN (FORMAT JSON) SELECT * FROM depstore.{view} WHERE {column} = 'see'")
    assert plans[0]["Plan"]["Total Cost"] < 10_000  # a tenth of the default jit_above_cost
