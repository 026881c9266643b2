"""The command line: results, formats, and a newcomer's mistakes."""

import csv
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from depstore.cli import depstore as command
from tests.folders import reachable_folder
from tests.paths import CASES, ROOT, SAMPLE

SPORT = "nsubj(run, coach) obj(run, team)"


@pytest.fixture
def ask(sample, common_store):
    def ask(*arguments):
        return CliRunner().invoke(
            command, ["--db", common_store.url, "--corpus", "sample", *arguments], catch_exceptions=False
        )

    return ask


@pytest.mark.parametrize(
    ("arguments", "method"),
    [
        (["preferences", "drink", "obj", "-n", "3"], lambda c: c.preferences("drink", "obj", 3)),
        (["preferences", "tea", "obj", "--inverse"], lambda c: c.preferences("tea", "obj", inverse=True)),
        (["paradigmatic-class", "drive", "obj"], lambda c: c.paradigmatic_class("drive", "obj")),
        (["vector", "coach"], lambda c: c.vector("coach").top()),
        (["lookup", "mice"], lambda c: c.lookup("mice")),
        (["compose", SPORT, "--recipe", "paper"], lambda c: c.compose(SPORT, recipe="paper").top(10)),
        (["most-similar", SPORT, "--word", "team"], lambda c: c.most_similar(c.compose(SPORT)["team"])),
        (["predict", "nsubj(chase, cat)", "obj"], lambda c: c.predict("nsubj(chase, cat)", "obj")),
        (["explain-sense", SPORT, "run"], lambda c: c.explain_sense(c.compose(SPORT)["run"])),
        (["explain-similarity", "car", "truck"], lambda c: c.explain_similarity("car", "truck")),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_command_prints_what_its_method_returns(ask, sample, arguments, method):
    expected = method(sample)
    assert expected
    assert json.loads(ask(*arguments, "--format", "json").stdout) == expected.records()
    assert ask(*arguments).stdout == expected.format() + "\n"


def test_scores_come_as_rows(ask, sample):
    (row,) = csv.DictReader(io.StringIO(ask("similarity", "car", "truck", "--format", "csv").stdout))
    assert float(row["similarity"]) == sample.similarity("car", "truck")
    (row,) = json.loads(ask("plausibility", "sip beer", "--format", "json").stdout)
    assert row["reading"] == "obj(sip/VERB, beer/NOUN)"
    assert row["plausibility"] == sample.plausibility("obj(sip, beer)")
    assert ask("sql", "SELECT '100%' AS share", "--format", "tsv").stdout == "share\n100%\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["preferences", "drnik", "obj"], "Did you mean drink?"),
        (["preferences", "drink", "ojb"], "Did you mean obj?"),
        (["info", "--corpus", "sampel"], "Stored corpora:"),
        (["compose", "obj(drink"], "expected ','"),
        (["sql", "SELEC 1"], "syntax error"),
        (["load", "missing.conllu"], "no such file"),
        (["info", "--db", "postgresql://reader:secret@127.0.0.1:1/nothing"], "server is running"),
    ],
)
def test_a_mistake_gets_one_message(ask, arguments, message):
    result = ask(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert "secret" not in result.stderr


def test_a_command_that_reads_makes_no_store(run):
    with reachable_folder() as folder:
        result = run("preferences", "drink", "obj", db=folder / "store", check=False)
        assert "There is no store" in result.stderr
        assert not list(folder.iterdir())


def test_the_script_loads_and_psql_opens(url, run):
    script = [
        sys.executable,
        ROOT / "scripts" / "load_corpus.py",
        CASES / "base.conllu",
        "--db",
        url,
        "--corpus",
        "base",
    ]
    assert "69 tokens" in subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert "Zoë" in run("sql", db=url, input="SELECT lemma FROM depstore.words;").stdout


def test_loading_a_compiled_loop_imports_no_linear_algebra(sample, common_store):
    sample.most_similar("obj(drink, milk)")  # compiles
    code = f"""
import sys, depstore
depstore.connect({common_store.url!r})["sample"].most_similar("obj(drink, milk)")
print("numba" in sys.modules, "scipy.linalg" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True False\n"


def test_a_look_up_imports_nothing_slow(sample, common_store):
    code = f"""
import sys
from depstore.cli import depstore
depstore(["preferences", "drink", "obj", "--corpus", "sample", "--db", {common_store.url!r}], standalone_mode=False)
print(sorted({{"alembic", "numba", "numpy", "scipy", "sqlalchemy"}} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.endswith(
        "[]\n"
    )


@pytest.mark.parametrize(
    ("path", "words"), [(SAMPLE, ["execute/VERB", "manage/VERB"]), (CASES / "base.conllu", ["Nearest to"])]
)
def test_the_demo_shows_preferences_and_senses(path, words):
    shown = subprocess.run(
        [sys.executable, ROOT / "scripts" / "demo.py", path], capture_output=True, text=True, check=True
    )
    assert all(word in shown.stdout for word in ["FROM depstore.preferences", *words])
