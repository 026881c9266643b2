import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import depstore
from depstore.errors import StoreError
from depstore.storage import _catalog
from depstore.storage._database import Database
from depstore.storage._migration import install_definitions, is_ours, migrating
from depstore.storage._schema import metadata
from tests.folders import reachable_folder
from tests.paths import ROOT
from tests.storage.helpers import rows, state

CELL = "corpus text, lemma text, pos text, relation text, direction text, other text, other_pos text, count int8"
DEPENDENCY = "corpus text, head text, head_pos text, relation text, dependent text, dependent_pos text"
COLUMNS = {
    "corpora": "corpus text, sentences int8, tokens int8, words int8, dependencies int8, measure text, top int4, "
    "examples bool, rules text",
    "sources": "corpus text, source text, sentences int8, tokens int8, skipped int8, scheme text, language text, "
    "loaded timestamptz, has_sentences bool",
    "words": "corpus text, lemma text, pos text, space text, count int8, contexts int8",
    "counts": CELL,
    "weights": f"{CELL}, llr float8, ppmi float8, lmi float8, log_dice float8",
    "top_contexts": f"{CELL}, weight float8, rank int8",
    "preferences": f"{DEPENDENCY}, count int8, llr float8, log_dice float8, transitive int8",
    "examples": f"{DEPENDENCY}, rank int4, sentence text, marked text, head_start int4, head_end int4, "
    "dependent_start int4, dependent_end int4, source text, line int8",
    "frames": "corpus text, lemma text, pos text, frame text, count int8, share float8, example text",
    "documents": "corpus text, source text, document text, sentences int8, tokens int8, metadata jsonb",
    "metadata": "corpus text, key text, value text, sentences int8, tokens int8",
    "sentences": "corpus text, source text, line int8, sent_id text, document text, metadata jsonb, tokens int8, "
    "sentence text",
    "thesaurus": "corpus text, lemma text, pos text, rank int4, neighbour text, neighbour_pos text, score float8",
    "word_senses": "corpus text, lemma text, pos text, sense int4, share float8, count int8, neighbours _text, "
    "frames _text, examples _text, shown_by text",
    "sense_collocates": "corpus text, lemma text, pos text, sense int4, rank int4, relation text, direction text, "
    "other text, other_pos text, shown_by text",
}
CONTEXT = "corpus text, space text, relation text, direction text, other text, other_pos text"
DEFINITIONS = """
    SELECT relname, concat_ws(' ', relkind, pg_get_viewdef(oid), pg_get_indexdef(oid), pg_get_partkeydef(oid))
    FROM pg_class WHERE relnamespace = 'depstore'::regnamespace AND relname NOT LIKE 'alembic%'
    UNION ALL
    SELECT proname, pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'depstore'::regnamespace
    UNION ALL
    SELECT table_name, concat_ws(' ', place, column_name, udt_name, is_nullable, column_default)
    FROM (
        SELECT *, rank() OVER (PARTITION BY table_schema, table_name ORDER BY ordinal_position) AS place
        FROM information_schema.columns
    ) kept WHERE table_schema = 'depstore' AND table_name <> 'alembic_version'
    ORDER BY 1, 2
"""


def alembic(target, *arguments):
    command = [sys.executable, "-m", "alembic", *arguments]
    environment = os.environ | {"DEPSTORE_DB": str(target)}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_the_migrations_make_what_the_metadata_and_sql_define(url, new_database):
    with new_database() as other:
        with Database(other, create=True) as database, migrating(database) as connection:
            metadata.create_all(connection)
            install_definitions(connection)
        assert rows(url, DEFINITIONS) == rows(other, DEFINITIONS)
    assert ScriptDirectory(str(ROOT / "alembic")).get_heads() == [_catalog.REVISION]


def test_alembic_sees_no_drift_in_a_loaded_store(loaded):
    options = {"include_schemas": True, "include_name": is_ours, "version_table_schema": "depstore"}
    with Database(loaded.url, create=False) as database, migrating(database) as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_alembic_upgrades_a_folder_and_a_url(new_database):
    with reachable_folder() as folder, new_database() as url:
        for target in (folder / "my 100% store", url):
            result = alembic(target, "upgrade", "head")
            assert result.returncode == 0, result.stderr
            with depstore.connect(target, create=False) as store:
                assert list(store.sql("SELECT count(*) FROM depstore.preferences")) == [(0,)]


def test_alembic_does_not_destroy_a_store(loaded, expected):
    result = alembic(loaded.url, "downgrade", "base")
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert state(loaded.url) == expected("a")


def test_the_views_keep_their_columns_and_each_has_a_comment(template):
    found = rows(
        template,
        """SELECT relname, string_agg(attname || ' ' || typname, ', ' ORDER BY attnum),
            bool_and(col_description(v.oid, attnum) IS NOT NULL AND obj_description(v.oid, 'pg_class') IS NOT NULL)
        FROM pg_class v JOIN pg_attribute ON attrelid = v.oid JOIN pg_type t ON t.oid = atttypid
        WHERE relnamespace = 'depstore'::regnamespace AND relkind = 'v'
            AND coalesce(obj_description(v.oid, 'pg_class'), '') NOT LIKE 'Internal%'
        GROUP BY 1""",
    )
    assert {view: columns for view, columns, _ in found} == COLUMNS
    assert [view for view, _, is_described in found if not is_described] == []


def test_the_functions_keep_their_signatures_and_each_has_a_comment(template):
    found = rows(
        template,
        """SELECT proname, pg_get_function_identity_arguments(oid), pg_get_function_result(oid),
            obj_description(oid, 'pg_proc')
        FROM pg_proc WHERE pronamespace = 'depstore'::regnamespace""",
    )
    assert all(comment for *_, comment in found)
    assert {name: (takes, gives) for name, takes, gives, comment in found if not comment.startswith("Internal")} == {
        "paradigmatic_class": (
            CONTEXT,
            "TABLE(lemma text, pos text, count bigint, weight double precision, in_top boolean)",
        ),
        "indirect_vector": (
            f"{CONTEXT}, leave_out text, leave_out_pos text",
            "TABLE(relation text, direction text, other text, other_pos text, weight double precision)",
        ),
        "concordance": (
            "corpus text, phrase text[], topn bigint, skip bigint, filters jsonb, frame text, sort text, seed bigint",
            "TABLE(before text, keyword text, after text, source text, line bigint, sent_id text, document text, "
            "metadata jsonb, sentence text, marks integer[])",
        ),
        "hit_count": ("corpus text, phrase text[], filters jsonb, frame text", "bigint"),
        "good_examples": (
            "corpus text, phrase text[], topn bigint",
            "TABLE(rank bigint, sentence text, marks integer[], source text, line bigint)",
        ),
        "frequencies": (
            "corpus text, phrase text[], key text, filters jsonb",
            "TABLE(value text, count bigint, tokens bigint, per_million double precision)",
        ),
        "keywords": (
            "corpus text, other text, topn bigint, min_count bigint",
            "TABLE(lemma text, pos text, relation text, dependent text, dependent_pos text, count bigint, "
            "other_count bigint, per_million double precision, other_per_million double precision, "
            "llr double precision, log_ratio double precision)",
        ),
        "top_preferences": (
            "corpus text, word text, relation text, topn bigint, inverse boolean, measure text, pos text",
            "TABLE(head text, head_pos text, dependent text, dependent_pos text, count bigint, "
            "llr double precision, log_dice double precision, transitive bigint)",
        ),
        "measure": (
            "name text, o double precision, r double precision, c double precision, n double precision",
            "double precision",
        ),
    }


def test_first_connections_at_once_all_succeed(new_database):
    def open_store(url):
        with depstore.connect(url) as store:
            return list(store)

    with new_database() as one, new_database() as two, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(open_store, [one, two, one, two])) == [[]] * 4


def test_reading_makes_no_store(new_database):
    with new_database() as url:
        with pytest.raises(StoreError, match="There is no store"):
            depstore.connect(url, create=False)
        assert rows(url, "SELECT to_regnamespace('depstore')") == [(None,)]


def test_a_newer_store_is_refused_unchanged(loaded, expected):
    loaded.sql("UPDATE depstore.alembic_version SET version_num = '9999'; CREATE TABLE depstore.stored_future_7 ()")
    before = rows(loaded.url, DEFINITIONS)
    with pytest.raises(StoreError, match=r"'9999', from a newer release.*Upgrade depstore"):
        depstore.connect(loaded.url)
    with pytest.raises(StoreError, match="from a newer release"):
        loaded.drop("c")  # opened before the upgrade
    assert rows(loaded.url, DEFINITIONS) == before
    assert state(loaded.url) == expected("a")
