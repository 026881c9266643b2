"""A store with three corpora, the page as a Flask client sees it, and the page as `depstore serve` serves it."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import depstore
from depstore.web import create_app
from depstore.web._access import private_path
from tests.paths import CASES, SAMPLE
from tests.web.corpora import TALES, tales
from tests.web.pages import ODD_LEMMAS, ODD_MARKER, Page
from tests.web.servers import served

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)


def conllu_of(*tokens):
    lines = (
        f"{number}\t{lemma}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (lemma, pos, head, label) in enumerate(tokens, 1)
    )
    return "".join(lines) + "\n"


@pytest.fixture(scope="package")
def corpora(new_database, template, tmp_path_factory):
    odd = tmp_path_factory.mktemp("web") / "<i>odd.conllu"
    sentences = [
        conllu_of(("😀", "SYM", 2, "dep"), ("notice", "VERB", 0, "root"), (lemma, "NOUN", 2, "obj"))
        for lemma in ODD_LEMMAS
    ]
    sentences += [
        conllu_of(("run", "VERB", 0, "root"), (ODD_MARKER, "ADP", 3, "case"), ("park", "NOUN", 1, "obl")),
        conllu_of(("run", "VERB", 0, "root"), ("team", "NOUN", 1, "obj"), ("run", "VERB", 1, "conj")),
        conllu_of(("long", "ADJ", 2, "amod"), ("run", "NOUN", 0, "root")),
        conllu_of(("long", "ADJ", 2, "amod"), ("Charge", "PROPN", 0, "root")),
    ]
    odd.write_text("".join(sentences), encoding="utf-8")
    with new_database(template) as url, depstore.connect(url) as store:
        store.load(SAMPLE, "sample")
        store.load([CASES / "odd-markup.conllu", odd], "odd")
        odd.with_name("tales.conllu").write_text(tales(), encoding="utf-8")
        store.load(odd.with_name("tales.conllu"), TALES, language="en")
        yield store


@pytest.fixture(scope="package")
def client(corpora):
    return create_app(corpora, "sample").test_client()


@pytest.fixture
def get(client):
    def get(path, status=200, **parameters):
        return Page(client.get(path, query_string=parameters or None, follow_redirects=True), status)

    return get


@pytest.fixture(scope="package")
def state_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture(scope="package")
def printed(corpora, state_folder):
    with served(corpora, state_folder, "--corpus", "sample") as printed:
        yield printed


@pytest.fixture(scope="package")
def address(printed):
    """The page's URL without its token."""
    return printed.partition("?")[0]


@pytest.fixture(scope="package")
def private_address(address, printed):
    """Where a browser ends up."""
    return f"{address[:-1]}{private_path(printed.partition('token=')[2])}/"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def context(browser, private_address, printed):
    """A browser that has opened the printed address once."""
    with browser.new_context(base_url=private_address) as context:
        context.new_page().goto(printed)
        yield context


@pytest.fixture
def page(context):
    """A tab that fails the test on a script's error, a broken policy, a dialog or a request to anywhere else."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "a status of 40" in message.text or faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
