"""One real PostgreSQL server for the run, and a fresh database on it for each test.

The server is the embedded one, unless DEPSTORE_TEST_URL names another by a role that may create databases.
"""

import os
import signal
import subprocess
import sys
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from hypothesis import settings
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import depstore
from depstore.server import Server
from tests.folders import reachable_folder
from tests.paths import SAMPLE, SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job, and its children, would ignore it


@pytest.fixture(scope="session")
def server_url():
    if url := os.environ.get("DEPSTORE_TEST_URL"):
        yield url
        return
    with reachable_folder() as folder:
        server = Server(folder / "store")
        server.acquire(create=True)
        yield server.url
        server.release()


@pytest.fixture(scope="session")
def new_database(server_url):
    """A context manager that yields the address of a new database: a copy of `template`'s, or else an empty one."""

    @contextmanager
    def make(template=None):
        name = f"depstore_test_{uuid.uuid4().hex}"
        source = conninfo_to_dict(template)["dbname"] if template else "template0"
        with psycopg.connect(server_url, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
            try:
                yield make_conninfo(server_url, dbname=name)
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    return make


@pytest.fixture(scope="session")
def template(new_database):
    with new_database() as url:
        depstore.connect(url).close()
        yield url


@pytest.fixture
def url(new_database, template):
    """The address of an empty store."""
    with new_database(template) as url:
        yield url


@pytest.fixture
def store(url):
    with depstore.connect(url) as store:
        yield store


@pytest.fixture(scope="session")
def common_store(new_database, template):
    """A store for corpora that tests only read."""
    with new_database(template) as url, depstore.connect(url) as store:
        yield store


@pytest.fixture(scope="session")
def sample(common_store):
    """The demo's corpus, named "sample"."""
    common_store.load(SAMPLE, "sample")
    return common_store["sample"]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(f"needs the outside data in {SHARED}")
    return SHARED


@pytest.fixture
def run():
    """Run the command line in a process of its own."""

    def run(*arguments, db, check=True, **options):
        command = [sys.executable, "-m", "depstore", *map(str, arguments)]
        environment = os.environ | {"DEPSTORE_DB": str(db)}
        result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
