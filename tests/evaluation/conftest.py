import pytest

from tests.evaluation.layouts import write_sets


@pytest.fixture(scope="session")
def sets(tmp_path_factory):
    """A folder with a small set in each published layout."""
    return write_sets(tmp_path_factory.mktemp("sets"))
