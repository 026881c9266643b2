"""Every case of the manifest, through Python and through the command; and other faults of the same kinds."""

import io
import json
import tarfile
import zipfile

import pytest
from click.testing import CliRunner

import depstore
from depstore.cli import depstore as command
from depstore.errors import InputError
from tests.load.helpers import count, sentence
from tests.paths import CASES

MANIFEST = json.loads((CASES / "manifest.json").read_text("utf-8"))
BASE = (CASES / "base.conllu").read_bytes()
REFUSALS = {
    "same-or-refuse-spaces-for-tabs.conllu": "tabs",
    "same-or-refuse-one-space-for-tab.conllu": "columns",
    "same-or-refuse-latin-1.conllu": "encoding",
    "same-or-refuse-utf-16.conllu": "encoding",
    "same-or-refuse-missing-blank-line.conllu": "blank line",
    "same-or-refuse-line-break-in-text.conllu": "comment",
    "same-or-refuse-undeclared-extra-column.conllu": "columns",
    "same-or-refuse-plain-named-gzip.conllu.gz": "gzip",
    "scheme-sud.conllu": "SUD",
}
REFUSED = [case for case in MANIFEST if case["expect"] == "refuse" or case["file"] in REFUSALS]
LOADED = [case for case in MANIFEST if case not in REFUSED]
COUNTS = "SELECT lemma, pos, relation, direction, other, other_pos, count FROM depstore.counts WHERE corpus = %s"


def name(case):
    return case["file"]


@pytest.fixture(scope="module")
def cases(new_database, template):
    with new_database(template) as url, depstore.connect(url) as store:
        store.load(CASES / "base.conllu", "base")
        yield store


def load_by_command(store, case):
    return CliRunner().invoke(command, ["load", str(CASES / name(case)), "--db", store.url, "--corpus", name(case)])


@pytest.mark.parametrize("case", LOADED, ids=name)
def test_a_good_file_gives_the_counts_of_the_base(cases, case):
    result = load_by_command(cases, case)
    assert result.exit_code == 0, result.output
    base, loaded = (set(map(tuple, cases.sql(COUNTS, [corpus]))) for corpus in ("base", name(case)))
    assert len(base) > 50
    if case["expect"] == "load":
        assert case["word"].lower() in {row[0].lower() for row in (loaded if "Penn" in case["why"] else loaded - base)}
        assert not {"_", ""} & {row[0] for row in loaded}
        assert case["word"] in cases[name(case)]
    else:
        assert loaded == base
    assert not cases.load(CASES / name(case), name(case)).loaded
    cases.drop(name(case))


@pytest.mark.parametrize("case", REFUSED, ids=name)
def test_a_bad_file_is_refused_with_its_name_and_line(cases, case):
    with pytest.raises(InputError) as refusal:
        cases.load([CASES / "base.conllu", CASES / name(case)], name(case))
    error = refusal.value
    assert error.source.endswith(name(case))
    assert "line" not in case or error.line in [case["line"], *case.get("also_lines", [])]
    assert REFUSALS.get(name(case), "") in error.cause
    result = load_by_command(cases, case)
    assert (result.exit_code, result.stdout) == (1, "")
    assert str(error) in result.stderr
    assert name(case) not in cases


@pytest.mark.parametrize(
    "data",
    [
        BASE.replace(b"\n", b"\r\r\n"),
        BASE.replace(b"\n\n", b"\n\x0c\n"),
        BASE.replace(b"\n\n", b"\n\xef\xbb\xbf\n"),
        BASE.replace(b"\tNOUN\t", b"\tnoun \t").replace(b"\tobj\t", b"\t OBJ\t"),
        BASE.replace(b"\tcoffee\tNOUN", b"\tCoffee \tNOUN"),
        BASE.replace(b"\n", b"\t\t\t\n"),
        BASE.replace(b"\n\n", b"\n99-100\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
        BASE.replace(b"_\n\n", b"_\n10-11\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
        BASE.replace(b"\t3:amod\t_", b"\t3:amod\tCorrectSpaceAfter=No"),
        BASE.replace(b"\n\n", b"\n# the end\n\n# between\n\n"),
    ],
    ids=["twice CRLF", "form feeds", "BOMs", "padded", "lemma", "tabs", "far range", "last range", "MISC", "comments"],
)
def test_other_harmless_changes(data):
    assert data != BASE
    assert count(data).content == count(BASE).content


def archive(kind):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") if kind == "zip" else tarfile.open(fileobj=buffer, mode="w") as opened:
        add = opened.write if kind == "zip" else opened.add
        add(CASES / "base.conllu", "base.conllu")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (BASE.replace(b"\n", b"\r"), 1, "carriage return"),
        (BASE.replace(b"\t", b","), 4, "tabs"),
        (BASE.replace(b"\t3\tamod", b"\t3.0\tamod"), 5, "HEAD '3.0'"),
        (BASE.replace(b"\t3\tamod", b"\t-1\tamod"), 5, "HEAD '-1'"),
        (BASE.replace(b"\t3\tamod", b"\t4294967299\tamod"), 5, "HEAD '4294967299'"),
        (BASE.replace(b"\t3\tamod", b"\t3\ta mod"), 5, "DEPREL 'a mod'"),
        (BASE.replace(b"\t0\troot", b"\t3\troot"), 6, "cycle"),
        (BASE.replace(b"2-3\t", b"2-Mar\t"), 17, "ID '2-Mar'"),
        (BASE.replace(b"1\tThe", b"0\tThe"), 4, "ID 0"),
        (BASE[: BASE.index(b"obl:agent") + 3], 11, "8 tab-separated columns"),
        (BASE[: BASE.index(b"5\trepaired")], 6, "past the last word"),
        (BASE[: BASE.index("é".encode()) + 1], 28, "encoding"),
        (BASE.decode().encode("utf-16-le"), 1, "NUL"),
        (archive("zip"), 1, "archive"),
        (archive("tar"), 1, "archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_faults(data, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        count(data)
    assert refusal.value.line == line


def test_skip_bad_loads_the_rest_and_says_where(cases, tmp_path):
    good = sentence("dog/NOUN bark/VERB", "2.nsubj 0.root")
    bad = [good.replace("\t2\t", "\t7\t"), good.replace("NOUN", "NN"), good.replace("dog", "d\0g")]
    path = tmp_path / "mixed.conllu"
    path.write_text(good.join(["", *bad, ""]))
    result = CliRunner().invoke(command, ["load", str(path), "--db", cases.url, "--corpus", "mixed", "--skip-bad"])
    assert "Skipped 3 bad sentences" in result.output
    assert all(f"mixed.conllu, line {line}:" in result.output for line in (4, 10, 16))
    assert {row[-1] for row in cases.sql(COUNTS, ["mixed"])} == {4}
    path.write_text(good.replace("NOUN", "Ncms").replace("VERB", "Vmip"))
    with pytest.raises(InputError, match="UPOS"):
        cases.load(path, "none", skip_bad=True)
