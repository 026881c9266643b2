"""The manual's examples print what it shows, its links lead somewhere, and the command reference is current."""

import difflib
import os
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import depstore
from depstore.server import Server
from tests.folders import reachable_folder
from tests.manual import EXAMPLE, agrees, output_of, with_output
from tests.paths import ROOT, SAMPLE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFRESH = bool(os.environ.get("DEPSTORE_REFRESH_DOCS"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_print_what_is_shown(page, monkeypatch):
    text, namespace = page.read_text("utf-8"), {}

    def checked(example):
        printed = output_of(example, store, namespace)
        return example[0] if agrees(example["shown"], printed) else with_output(example, printed)

    with reachable_folder() as folder, depstore.connect(folder / "depstore-data") as store:
        (folder / "scripts").mkdir()
        for place in (folder, folder / "scripts"):
            shutil.copy(SAMPLE, place)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("DEPSTORE_DB", str(folder / "depstore-data"))
        monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        if page.name != "README.md":  # which starts from nothing
            store.load("sample.conllu", "sample")
        try:
            current = EXAMPLE.sub(checked, text)
        finally:
            for value in namespace.values():
                if isinstance(value, depstore.Store):
                    value.close()
            Server(folder / "depstore-data").stop()
            monkeypatch.undo()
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_commands.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/write_commands.py"
