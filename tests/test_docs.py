"""The manual's examples print what it shows, its links lead somewhere, and the command reference is current."""

import difflib
import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

import depstore
from tests.manual import EXAMPLE, agrees, output_of, with_output
from tests.paths import ROOT, SAMPLE

README, TUTORIAL = ROOT / "README.md", ROOT / "docs" / "tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))]
REFRESH = bool(os.environ.get("DEPSTORE_REFRESH_DOCS"))


def name_of(page):
    return page.name


@pytest.fixture(scope="module")
def with_sample(new_database, template):
    with new_database(template) as url:
        with depstore.connect(url) as store:
            store.load(SAMPLE, "sample")
        yield url


@pytest.mark.parametrize("page", [page for page in WITH_EXAMPLES if page not in (README, TUTORIAL)], ids=name_of)
def test_examples_print_what_is_shown(page, new_database, with_sample, tmp_path, monkeypatch):
    shutil.copy(SAMPLE, tmp_path)
    with new_database(with_sample) as url:
        check_examples(page, url, tmp_path, monkeypatch)


def test_the_readme_starts_from_an_empty_store(url, monkeypatch):
    check_examples(README, url, ROOT, monkeypatch)


def test_the_tutorial_on_a_part_of_wikipedia(shared, url, tmp_path, monkeypatch):
    subprocess.run([sys.executable, shared / "corpus" / "expand.py", tmp_path / "wiki", "0"], check=True)
    try:
        check_examples(TUTORIAL, url, tmp_path, monkeypatch)
    finally:
        shutil.rmtree(tmp_path / "wiki")


def check_examples(page, url, folder, monkeypatch):
    text, namespace = page.read_text("utf-8"), {}

    def checked(example):
        printed = output_of(example, store, namespace)
        return example[0] if agrees(example["shown"], printed) else with_output(example, printed)

    monkeypatch.chdir(folder)
    monkeypatch.setenv("DEPSTORE_DB", url)
    with depstore.connect() as store:
        current = EXAMPLE.sub(checked, text)
    for value in namespace.values():
        if isinstance(value, depstore.Store):
            value.close()
    if REFRESH:
        page.write_text(current, "utf-8")
    elif current != text:
        changes = "".join(difflib.unified_diff(text.splitlines(True), current.splitlines(True), page.name, "printed"))
        pytest.fail(f"{changes}\nIf the new output is right, run this test with DEPSTORE_REFRESH_DOCS=1.", False)


@pytest.mark.parametrize(
    ("shown", "printed", "wanted"),
    [
        ("in … s: 3", "in 2.5 s: 3\n", True),
        ("in … s: 3", "in 2.5 s: 4", False),
        ("a…", "a\nb", False),
        ("a\n…\nd", "a\nb\nc\nd", True),
        ("a", "a\nb", False),
        ("…", "a", False),
        ("a", "", False),
        (None, "a", False),
        (None, "", True),
    ],
)
def test_only_the_marked_parts_of_an_output_may_vary(shown, printed, wanted):
    assert agrees(shown, printed) == wanted


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_commands.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/write_commands.py"
