"""A server that someone else runs: reached by URL, with a password, as roles that are no superusers."""

import gzip
import subprocess
import traceback
import uuid
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from click.testing import CliRunner
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import depstore
from depstore.cli import depstore as cli
from depstore.errors import StoreError, UsageError
from depstore.load._writing import sharing
from depstore.server import Server
from depstore.storage._target import server_address
from tests.folders import reachable_folder
from tests.server.helpers import wait_for
from tests.storage.helpers import assert_top_contexts_are_right, leftovers, rows, state
from tests.storage.test_released_format import DUMPS

DEBIAN = Path("/usr/lib/postgresql/15/bin")
PASSWORD = "s3cret/@ %word"
DICTIONARY_ORDER = "LOCALE_PROVIDER icu ICU_LOCALE 'en'"


class Outside:
    def __init__(self, server):
        self.server, self.programs = server, server.program("pg_dump").parent

    def url(self, role, database, password=PASSWORD):
        host = conninfo_to_dict(self.server.url)["host"]
        return f"postgresql://{role}:{quote(password, safe='')}@/{database}?host={host}"

    def admin(self, database):
        return make_conninfo(self.server.url, dbname=database)

    def database(self, options="OWNER depstore"):
        name = f"d{uuid.uuid4().hex}"
        rows(self.server.url, f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        return name


@pytest.fixture(scope="module", params=["debian-15", "embedded"])
def outside(request):
    if request.param == "debian-15" and not (DEBIAN / "postgres").exists():
        pytest.skip(f"needs Debian's PostgreSQL 15 in {DEBIAN}")
    with reachable_folder() as folder, pytest.MonkeyPatch.context() as patch:
        if request.param == "debian-15":
            patch.setenv("DEPSTORE_PG_BIN", str(DEBIAN))
        server = Server(folder / "server")
        server.acquire(create=True)
        outside = Outside(server)
        patch.undo()
        try:
            for role in ("depstore", "reader"):
                rows(server.url, f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
            # A careful administrator's limits, which a load must not trip over, and PostgreSQL's own defaults.
            limits = {"statement_timeout": "'20ms'", "lock_timeout": 1, "idle_in_transaction_session_timeout": 20}
            limits |= {"default_transaction_isolation": "serializable", "random_page_cost": 4}
            for name, value in limits.items():
                rows(server.url, f"ALTER ROLE depstore SET {name} = {value}")
            (server.folder / "cluster/pg_hba.conf").write_text(
                "local all postgres trust\nlocal all all scram-sha-256\n"
            )
            rows(server.url, "SELECT pg_reload_conf()")
            wait_for(lambda: is_refused(outside.url("reader", "postgres", "wrong")))
            yield outside
        finally:
            server.release()


def is_refused(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return True
    return False


def test_an_ordinary_role_in_a_database_with_dictionary_order(outside, texts, expected):
    name = outside.database(f"OWNER depstore {DICTIONARY_ORDER}")
    assert rows(outside.admin(name), "SELECT 'a' < 'Z'") == [(True,)]
    with depstore.connect(outside.url("depstore", name)) as store:
        for text in texts:
            store.load(text.path, "c")
        assert state(outside.admin(name)) == expected("a", "b", "small")
        store["c"].reweigh("count", 5)
        assert_top_contexts_are_right(outside.admin(name), "count", 5)
        assert 0 < store["c"].similarity("obj(see, cat)", "obj(eat, Zoë)") <= 1
        store.drop("c")
    assert leftovers(outside.admin(name)) == 0


def test_a_schema_made_by_the_administrator_who_also_loads(outside, texts, expected):
    name = outside.database("")
    with pytest.raises(StoreError, match=r"permission denied.*CREATE SCHEMA depstore"):
        depstore.connect(outside.url("depstore", name))
    rows(outside.admin(name), "CREATE SCHEMA depstore AUTHORIZATION depstore")
    with depstore.connect(outside.url("depstore", name)) as store, depstore.connect(outside.admin(name)) as admin:
        admin.load(texts.a.path, "c")
        store.load(texts.small.path, "c")
    assert state(outside.admin(name)) == expected("a", "small")
    assert leftovers(outside.admin(name)) == 0


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_in_another_encoding_is_refused(outside, encoding):
    name = outside.database(f"OWNER depstore ENCODING '{encoding}'")
    with pytest.raises(StoreError, match=f"{encoding}.*ENCODING 'UTF8'"):
        depstore.connect(outside.url("depstore", name))
    assert rows(outside.admin(name), "SELECT to_regnamespace('depstore') IS NULL") == [(True,)]


def read_everything(store):
    corpus, phrase = store["c"], "nsubj(see, cat) obj(see, zebra)"
    sense = corpus.compose(phrase)["see"]
    tables = [
        store.info(),
        corpus.lookup("sees"),
        corpus.preferences("see", "obj"),
        corpus.paradigmatic_class("see", "obj"),
        corpus.vector("cat").top(),
        corpus.indirect_vector("see", "obj", "cat", recipe="paper").top(),
        corpus.most_similar(sense),
        corpus.similarities([(phrase, phrase), ("cat", "ab")]),
        corpus.plausibilities([phrase]),
        corpus.predict("nsubj(see, cat)", "obj"),
        corpus.explain_sense(sense),
        corpus.explain_similarity("cat", "ab"),
        corpus.examples("obj(see, cat)"),
        corpus.sketch("cat"),
        corpus.diff("cat", "ab"),
        corpus.thesaurus("cat"),
        corpus.completions("no"),
        corpus.substitutes(phrase, "see"),
        corpus.compositionalities(["obj(see, cat)"]),
        store.sql("SELECT * FROM depstore.indirect_vector('c', 'noun', 'obj', 'up', 'see', 'VERB')"),
    ]
    return [store.rules(), *map(repr, tables)]


def test_a_read_only_role_reads_everything_and_writes_nothing(outside, texts, expected):
    name = outside.database()
    with depstore.connect(outside.url("depstore", name)) as owner:
        with pytest.raises(StoreError, match="reading needs"):
            depstore.connect(outside.url("reader", name))
        owner.sql("GRANT USAGE ON SCHEMA depstore TO reader; GRANT SELECT ON ALL TABLES IN SCHEMA depstore TO reader")
        owner.load(texts.a.path, "c")  # the grants cover later loads
        owner.sql("CREATE TABLE depstore.stored_words_999 ()")  # a leftover that the reader may not drop
        with depstore.connect(outside.url("reader", name)) as reader:
            assert read_everything(reader) == read_everything(owner)
            for write in (lambda: reader.load(texts.b.path, "c"), lambda: reader.drop("c"), reader["c"].reweigh):
                with pytest.raises(StoreError, match="Writing needs the role that owns the store"):
                    write()
            assert state(reader.url) == expected("a")
        read_only = make_conninfo(owner.url, options="-c default_transaction_read_only=on")  # as on a standby
        with depstore.connect(read_only) as reader:
            assert read_everything(reader) == read_everything(owner)


def test_an_upgrade_by_the_administrator_keeps_the_rights_of_owner_and_readers(outside):
    name = outside.database()
    dump = gzip.decompress((DUMPS / "0001.sql.gz").read_bytes())
    grants = b"GRANT USAGE ON SCHEMA depstore TO reader; GRANT SELECT ON ALL TABLES IN SCHEMA depstore TO reader"
    rows(outside.admin(name), b"SET ROLE depstore;" + dump + grants)
    with pytest.raises(StoreError, match="the role that owns the store"):
        depstore.connect(outside.url("reader", name))
    depstore.connect(outside.admin(name)).close()
    drunk = "SELECT lemma FROM depstore.paradigmatic_class('pets', 'noun', 'obj', 'up', 'drink', 'VERB')"
    assert rows(outside.url("reader", name), drunk) == [("milk",), ("water",)]
    owners = "SELECT DISTINCT relowner::regrole::text FROM pg_class WHERE relnamespace = 'depstore'::regnamespace"
    assert rows(outside.admin(name), owners) == [("depstore",)]


@pytest.mark.parametrize("crowd", [4, 0], ids=["own partitions", "shared partitions"])
def test_a_restored_dump_gives_the_same_answers_and_grows(outside, texts, expected, tmp_path, monkeypatch, crowd):
    monkeypatch.setattr(sharing, "_CROWD", crowd)
    original, copy = (outside.url("depstore", outside.database()) for _ in range(2))
    dump = tmp_path / "store.dump"
    with depstore.connect(original) as store:
        store.load(texts.a.path, "c")
        store.load(texts.small.path, "c")
        answers = read_everything(store)
    subprocess.run([outside.programs / "pg_dump", "-Fc", "-n", "depstore", "-f", dump, original], check=True)
    subprocess.run([outside.programs / "pg_restore", "--no-owner", "-1", "-d", copy, dump], check=True)
    admin = outside.admin(conninfo_to_dict(copy)["dbname"])
    assert state(admin) == expected("a", "small")
    with depstore.connect(copy) as store:
        assert store.sql("SELECT attname FROM pg_stats WHERE tablename = 'stored_dependencies' AND inherited")
        assert read_everything(store) == answers
        assert store.load([text.path for text in texts], "c").loaded == [str(texts.b.path)]
    assert state(admin) == expected("a", "b", "small")
    assert leftovers(admin) == 0


def test_passwords_stay_out_of_messages(outside, tmp_path):
    name = outside.database()
    good = outside.url("depstore", name)
    for url in (
        outside.url("depstore", name, PASSWORD + "x"),
        outside.url("depstore", "missing"),
        make_conninfo(good, host=str(tmp_path)),
        good + "&nonsense=1",
        good + "&sslmode=nonsense",
        good,  # which holds no store
    ):
        with pytest.raises(depstore.DepstoreError) as caught:
            depstore.connect(url, create=False)
        result = CliRunner().invoke(cli, ["info", "--db", url])
        assert result.exit_code == 1
        assert str(caught.value) in result.output
        assert "s3cret" not in "".join(traceback.format_exception(caught.value)) + result.output
    with depstore.connect(good) as store:
        assert "s3cret" not in repr(store)
    assert "s3cret" not in (outside.server.folder / "server.log").read_text()


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:s3cret@word@host/db",
        "postgresql://me:s3cret/word@host/db",
        "postgresql://me:s3cret%zz@host/db",
        "postgresql:/me:s3cret@host/db",
        "mysql://me:s3cret@host/db",
        "host=here password='s3cret",
    ],
)
def test_a_malformed_address_is_not_repeated(address):
    with pytest.raises(UsageError) as caught:
        server_address(address)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
