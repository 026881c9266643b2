"""A corpus of the first stored format has counts and examples. Its files give it its sentences."""

import gzip

import pytest

import depstore
from depstore import InputError, UsageError
from depstore.server import Server
from tests.folders import reachable_folder
from tests.storage.helpers import VIEWS, killed, leftovers, rows, state, stored_counts
from tests.storage.sentences import read_sentences
from tests.storage.test_released_format import CLAUSES, DUMPS, conllu

OLD_VIEWS = ("words", "counts", "weights", "top_contexts", "preferences", "examples")
DUMP = gzip.decompress((DUMPS / "0001.sql.gz").read_bytes())


def old_views(url):
    assert set(OLD_VIEWS) < set(VIEWS)
    return {view: sorted(rows(url, f"SELECT * FROM depstore.{view}")) for view in OLD_VIEWS}


@pytest.fixture
def old(new_database):
    with new_database() as url:
        rows(url, DUMP)
        yield url


@pytest.fixture
def write(tmp_path):
    def write(name, clauses):
        (tmp_path / name).write_text(conllu(clauses))
        return tmp_path / name

    return write


def test_every_row_survives_in_a_folder():
    with reachable_folder() as folder:
        server = Server(folder / "store")
        server.acquire(create=True)
        rows(server.url, DUMP)
        before = old_views(server.url)
        server.release()
        with depstore.connect(folder / "store", create=False) as store:
            assert old_views(store.url) == before
            assert all(before.values())


def test_a_killed_migration_leaves_the_old_store(old):
    rows(old, "CREATE VIEW public.mine AS SELECT marked FROM depstore.examples")
    before = old_views(old)
    for marker in ("RENAME TO stored_excerpts", "DROP COLUMN", "FUNCTION depstore.hit_count"):
        killed(marker, lambda: depstore.connect(old))
        assert rows(old, "SELECT version_num FROM depstore.alembic_version") == [("0001",)]
        assert old_views(old) == before
    depstore.connect(old).close()
    assert old_views(old) == before
    assert len(rows(old, "SELECT * FROM public.mine")) == len(before["examples"])
    assert leftovers(old) == 0


def test_its_files_give_it_their_sentences(old, write):
    more, same = write("more", ["cow drink water", "cow eat grass"]), write("same", CLAUSES)
    with depstore.connect(old) as store:
        store.load(more, "pets")
        examples = {marked for (marked,) in store.sql("SELECT marked FROM depstore.examples")}
        assert {"dog [eats] [meat]", "cow [eats] [grass]"} < examples
        with pytest.raises(UsageError, match="does not keep those of standard input"):
            store.remove("pets", more)
        counts = stored_counts(old, "pets")

        report = store.load([same, more], "pets")
        assert (report.restored, report.loaded, stored_counts(old, "pets")) == ([str(same)], [], counts)
        assert "Kept the sentences of 1 source" in str(report)
        assert len(read_sentences(old, "pets")) == len(CLAUSES) + 2
        assert store.remove("pets", "standard input")
        store.load(more, "fresh")
        for view in OLD_VIEWS:
            assert state(old, "pets")[view] == state(old, "fresh")[view]
    assert leftovers(old) == 0


@pytest.mark.parametrize("clauses", [[*CLAUSES, "cow eat grass"], CLAUSES[::-1], CLAUSES[3:]])
def test_text_that_it_has_counted_is_refused_until_it_can_be_compared(old, write, clauses):
    with depstore.connect(old) as store:
        with pytest.raises(InputError, match="repeats text of standard input"):
            store.load(write("overlapping", clauses), "pets")
        store.load([write("overlapping", clauses), write("same", CLAUSES)], "pets")
        assert store.info().records()[0]["sentences"] == max(len(clauses), len(CLAUSES))


def test_no_examples_takes_the_old_ones(old, write):
    with depstore.connect(old) as store:
        store.load(write("same", CLAUSES), "pets", examples=False)
        assert not store.info().records()[0]["examples"]
    assert not rows(old, "SELECT FROM depstore.stored_excerpts")
    assert leftovers(old) == 0
