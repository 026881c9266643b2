"""The manual's examples run, its links lead somewhere, and the command reference is current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import depstore
from depstore.server import Server
from tests.folders import reachable_folder
from tests.paths import ROOT, SAMPLE

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```(python|sql|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if _BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, monkeypatch):
    with reachable_folder() as folder, depstore.connect(folder / "depstore-data") as store:
        (folder / "scripts").mkdir()
        for place in (folder, folder / "scripts"):
            shutil.copy(SAMPLE, place)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("DEPSTORE_DB", str(folder / "depstore-data"))
        monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        store.load("sample.conllu", "sample")
        namespace = {}
        try:
            for language, code in _BLOCK.findall(page.read_text("utf-8")):
                if language == "python":
                    exec(compile(code, page.name, "exec"), namespace)
                elif language == "sql":
                    result = store.sql(code)
                    assert result or not result.columns, code
                else:
                    done = subprocess.run(["sh", "-ec", code], capture_output=True, text=True, stdin=subprocess.DEVNULL)
                    assert done.returncode == 0, code + done.stderr
        finally:
            for value in namespace.values():
                if isinstance(value, depstore.Store):
                    value.close()
            Server(folder / "depstore-data").stop()
            monkeypatch.undo()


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
