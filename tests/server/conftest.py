import shutil

import pytest

from depstore.server import Server
from tests.folders import reachable_folder
from tests.server.helpers import ask


@pytest.fixture
def place():
    with reachable_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def stopped_store():
    with reachable_folder() as folder:
        server = Server(folder)
        server.acquire(create=True)
        ask(server, "CREATE TABLE kept AS SELECT 42 AS answer")
        server.release()
        yield folder


@pytest.fixture
def server(place, stopped_store):
    """The stopped server of a copied store, whose table `kept` holds 42."""
    server = Server(shutil.copytree(stopped_store, place / "store"))
    yield server
    if server.exists:
        server.stop()
    server.release()
