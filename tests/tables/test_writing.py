import subprocess
import sys

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from depstore._tables import Table, open_table, parquet, write_rows, xlsx
from depstore.errors import MissingExtra, UsageError

COLUMNS = ("head", "dependent", "count")
AWKWARD = ["=SUM(A1)", "'=x", "'s", "'", "-", "-5", "-ish", "@", "+", '"', '"a"', "null", "NA", "007", "#N/A", "a;b,c"]
LETTERS = "'\"=-+@,;| \xa0\x85\u2028\\#a5é日"


def read_back(path):
    with open_table(path, dict.fromkeys(COLUMNS, ()), required=COLUMNS) as table:
        return [(table.text(r, "head"), table.text(r, "dependent"), table.whole_number(r, "count")) for r in table]


@pytest.mark.parametrize(("name", "breaks"), [("t.csv", "\t\r\n"), ("t.tsv", "\t"), ("t.tsv", "\r\n")])
@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(data=st.data())
def test_any_text_survives(tmp_path_factory, name, breaks, data):
    text = st.text(LETTERS + breaks * 3, max_size=5)
    rows = data.draw(st.lists(st.tuples(text, text, st.integers(0, 2**63 - 1)), max_size=4))
    path = tmp_path_factory.getbasetemp() / name
    write_rows(path, COLUMNS, [rows])
    assert read_back(path) == rows


@pytest.mark.parametrize("name", ["t.csv.gz", "t.tsv.zst", "t.tsv.xz", "t.csv.bz2", "t.xlsx", "t.parquet"])
def test_awkward_lemmas_survive_in_every_format(tmp_path, name):
    rows = [(lemma, lemma, 2**53 + n) for n, lemma in enumerate(AWKWARD)]
    write_rows(tmp_path / name, COLUMNS, iter([rows[:3], [], rows[3:]]))
    assert not (tmp_path / name).read_bytes().startswith(b"head")
    assert read_back(tmp_path / name) == rows


def test_text_is_guarded_and_numbers_are_not():
    table = Table([("=SUM(A1)", "+a", "-5", "@a", "\ta", "'s", -5, -0.25, ["=1", "b"], None)], ["=c", *"abcdefghi"])
    assert table.format("csv").split("\n") == [
        "'=c,a,b,c,d,e,f,g,h,i",
        "'=SUM(A1),'+a,'-5,'@a,\"'\ta\",'s,-5,-0.25,\"'=1, b\",",
    ]


def test_xlsx_stores_text_unchanged_as_text(tmp_path):
    Table([("=SUM(A1)", "#N/A", -5, True, float("nan"))], "abcde").write(tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [cell.value for cell in cells] == ["=SUM(A1)", "#N/A", -5, True, None]
    assert [cell.data_type for cell in cells[:4]] == ["s", "s", "n", "b"]


@pytest.mark.parametrize(
    ("rows", "cause"), [([("a\x1b",)], r"'\\x1b' in row 2"), ([("a" * 32768,)], "32,768"), ([("a",)] * 3, "3 rows")]
)
def test_a_refused_sheet_leaves_the_old_file(tmp_path, monkeypatch, rows, cause):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    path = tmp_path / "t.xlsx"
    path.write_text("old")
    with pytest.raises(UsageError, match=cause):
        write_rows(path, ["a"], [rows])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_replacing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    Table([(1,)], ["n"]).write(link, "tsv")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("n\n1\n", 0o600)


def test_parquet_groups_share_their_types(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_IN_A_GROUP", 1)
    write_rows(tmp_path / "t.parquet", ["note", "score"], [[(None, 0.5), ("a", 1), ("b", None)]])
    assert pyarrow.parquet.read_table(tmp_path / "t.parquet").to_pydict() == {
        "note": [None, "a", "b"],
        "score": [0.5, 1.0, None],
    }
    with pytest.raises(UsageError, match="one type"):
        write_rows(tmp_path / "t.parquet", ["count"], [[(1,), (0.5,)]])


@pytest.mark.parametrize(
    ("name", "message"), [("t.doc", r"\.csv, \.tsv"), ("t.xlsx.gz", "compressed already"), ("no/t.csv", "No such")]
)
def test_bad_targets(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        write_rows(tmp_path / name, ["a"], [])


@pytest.mark.parametrize(("package", "extra"), [("pyarrow", "parquet"), ("openpyxl", "xlsx")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, package, extra):
    path = tmp_path / f"t.{extra}"
    write_rows(path, COLUMNS, [])
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(MissingExtra, match=f"'{extra}' extra"):
        write_rows(path, COLUMNS, [])
    with pytest.raises(MissingExtra, match=f"'{extra}' extra"):
        read_back(path)


def test_the_draft_of_a_killed_export_goes_with_the_next_and_a_live_one_stays(tmp_path):
    code = """
import sys
from depstore._tables import write_rows
def batches():
    yield [["secret"]] * 10_000
    print(flush=True)
    input()
write_rows(sys.argv[1], ["word"], batches())
"""
    (tmp_path / ".depstore-data").mkdir()
    command = [sys.executable, "-c", code, tmp_path / "killed.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_rows(tmp_path / "next.csv", ["word"], [])
        assert list(tmp_path.glob(".*/killed.csv"))
        writer.kill()
    write_rows(tmp_path / "next.csv", ["word"], [])
    assert sorted(path.name for path in tmp_path.iterdir()) == [".depstore-data", "next.csv"]
