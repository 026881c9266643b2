import pytest

from tests.exchange.helpers import contents
from tests.exchange.web_server import serving
from tests.paths import SAMPLE


@pytest.fixture(scope="session")
def expected(common_store, sample):
    """The sample's count views, from a plain load."""
    return contents(common_store, sample.name)


@pytest.fixture
def web():
    with serving() as server:
        yield server


@pytest.fixture
def parts(tmp_path):
    """The sample, dealt out to four files."""
    sentences = SAMPLE.read_text("utf-8").strip().split("\n\n")
    folder = tmp_path / "parts"
    folder.mkdir()
    paths = [folder / f"part{number}.conllu" for number in range(4)]
    for number, path in enumerate(paths):
        path.write_text("\n\n".join(sentences[number::4]) + "\n\n", "utf-8")
    return paths
