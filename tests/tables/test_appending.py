from datetime import datetime

import openpyxl
import pytest
from openpyxl.styles import Font

from depstore._tables import append_columns, open_table
from depstore.errors import UsageError


def score(source, target, note="=x", **options):
    with open_table(source, {"verb": ()}, **options) as table:
        values = {row.line: (-0.5, note) for row in table if table.text(row, "verb")}
    append_columns(table, target, ["fit", "note"], values)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '\ufeffsep=;\r\nStudy 1\r\nid;"verb";note;note\r\n007; run;"a\nb";-1\r\n\r\n;;;\r\n8;;;\r\n9;eat;;',
            '\ufeffsep=;\r\nStudy 1\r\nid;"verb";note;note;fit;note_3\r\n007; run;"a\nb";-1;-0,5;\'=x\r\n\r\n;;;;;\r\n'
            "8;;;;;\r\n9;eat;;;-0,5;'=x",
        ),
        ("verb;rt\nrun;1.5\n", "verb;rt;fit;note\nrun;1.5;-0.5;'=x\n"),
        ("verb,\nrun\neat,a,\n", "verb,,,fit,note\nrun,,,-0.5,'=x\neat,a,,-0.5,'=x\n"),
        ("verb\nrun\n", "verb,fit,note\nrun,-0.5,'=x\n"),
    ],
)
def test_text_comes_back_byte_for_byte(tmp_path, before, after):
    (tmp_path / "in.csv").write_bytes(before.encode())
    score(tmp_path / "in.csv", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == after


def test_text_keeps_its_encoding_and_its_lack_of_a_header(tmp_path):
    source, target = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text("rôtir\n", "cp1252")
    score(source, target, "é", encoding="cp1252", headerless=["verb"])
    assert target.read_text("cp1252") == "rôtir\t-0.5\té\n"
    with pytest.raises(UsageError, match="cp1252 has no '日'"):
        score(source, target, "日", encoding="cp1252", headerless=["verb"])


def test_a_workbook_keeps_its_types_formats_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["=1+1"])
    sheet = book.create_sheet("stimuli")
    own = [("id", "verb", "day", None), ("007", "run", datetime(2020, 1, 2), None), (None,) * 4, (8, "eat", None, "!")]
    for row in own:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    sheet["B2"].font = Font(italic=True)
    book.save(tmp_path / "in.xlsx")

    score(tmp_path / "in.xlsx", tmp_path / "out.xlsx")

    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheet = book["stimuli"]
    added = [("fit", "note"), (-0.5, "=x"), (None, None), (-0.5, "=x")]
    assert list(sheet.values) == [row + more for row, more in zip(own, added, strict=True)]
    assert (sheet["A4"].number_format, sheet["B2"].font.italic, sheet["F2"].data_type) == ("000", True, "s")
    assert (book.active["A1"].value, book.active["A1"].data_type) == ("=1+1", "f")


def test_conversion_keeps_codes_as_text_and_numbers_as_numbers(tmp_path):
    (tmp_path / "in.csv").write_text("id,verb,z\n007,run,-0.50\n\n8,=A1,2\n")
    score(tmp_path / "in.csv", tmp_path / "out.tsv", "a")
    score(tmp_path / "in.csv", tmp_path / "out.xlsx", "a")
    assert (tmp_path / "out.tsv").read_text().splitlines()[1:] == [
        "007\trun\t-0.50\t-0.5\ta",
        "\t\t\t\t",
        "8\t'=A1\t2\t-0.5\ta",
    ]
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1::2] == [("007", "run", -0.5, -0.5, "a"), (8, "=A1", 2, -0.5, "a")]


def test_the_source_is_never_replaced(tmp_path):
    (tmp_path / "in.csv").write_text("verb\nrun\n")
    with pytest.raises(UsageError, match="would replace"):
        score(tmp_path / "in.csv", tmp_path / "in.csv")
