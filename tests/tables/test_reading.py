import gzip
import tracemalloc

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from depstore._tables import open_table
from depstore.errors import InputError, UsageError

COLUMNS = {"head": ("head", "verb"), "dependent": ("word 2",), "count": ("count", "freq")}
ROWS = [("drink", "café", 12), ("null", "NA", 1000)]


def counts(path, **options):
    with open_table(path, COLUMNS, required=COLUMNS, headerless=tuple(COLUMNS), **options) as table:
        return [(table.word(r, "head"), table.word(r, "dependent"), table.whole_number(r, "count")) for r in table]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeffhead,dependent,count\r\ndrink,café,12\r\nnull,NA,1000",
        "head\tdependent\tcount\rdrink\tcafé\t12.0\rnull\tNA\t1E+03\r",
        "\ufeffsep=:\nhead:dependent:count\ndrink:café:12\nnull:NA:1000\n",
        '"head";"dependent";"count"\n"drink";"café";12,0\n"null";"NA";1.000\n',
        'Verb,,,,\n"Counts, 2020"\n\n FREQ , Word_2,Verb,,\n12, "café", drink ,,\n,,,,\n\n"1,000",NA,null\n,,,,,,\n',
        'head\tdependent\tcount\tnote\n"drink"\tcafé\t12\t"two\nlines"\nnull\tNA\t1\u202f000\t\n',
        "# counts\ndrink\tcafé\t12\nnull\tNA\t1000\n",
        "drink,café,12,\nnull,NA,1000,\n",
    ],
)
def test_forms_that_people_save(saved, text, name):
    assert counts(saved(text, name)) == ROWS


def test_stray_quotes_in_tsv_are_text(saved):
    rows = [('"a', "b", 1), ("c", 'd"', 2), ('"', '"', 3), ('"e', 'f"', 4), ("g", '"h', 5)]
    assert counts(saved("".join(f"{h}\t{d}\t{n}\n" for h, d, n in rows), "t.tsv")) == rows


def test_rows_keep_their_lines_and_cells(saved):
    with open_table(saved('Title\nid,Verb ,note\n007, run ,"a\nb"\n\n2,,c\n'), COLUMNS) as table:
        assert (table.header, table.header_line, table.positions) == (["id", "Verb ", "note"], 2, {"head": 1})
        rows = list(table)
    assert rows == [(3, ["007", "run ", "a\nb"]), (6, ["2", "", "c"])]
    assert [table.text(rows[0], column) for column in COLUMNS] == ["run", "", ""]


def test_a_column_name_in_a_title_or_in_the_data_is_no_header(saved):
    with open_table(saved("Verb:,drink\nid,verb,note\n1,verb,freq\n"), COLUMNS) as table:
        assert table.header_line == 2
    with pytest.raises(InputError, match="no column"), open_table(saved("id,class\n1,noun\n2,verb\n"), COLUMNS):
        pass


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("head,dependent,count\na,b,1\na,b\n", 3, "2 cells"),
        ("head,dependent,count\na,b,1,234\n", 2, "4 cells"),
        ('head\tdependent\tcount\na\t"b\t1\nshort\nc\td"\t2\n', 3, "1 cell"),
        ('head,dependent,count\na,"b,1\nc,d,2\n', 2, "quotation mark"),
        ("head,dependent,count\n" + "a,b,1\n" * 300 + 'a,"b,1\n', 302, "quotation mark"),
        ("head,dependent,count\nTotal,,1\n", 2, "dependent is blank"),
        ("head,dependent,count\na,b,1.234\n", 2, "1.234 or 1234"),
        ("head;dependent;count\na;b;12,000\n", 2, "12.000 or 12000"),
        *((f"head,dependent,count\na,b,{n}\n", 2, "not a whole number") for n in ("-1", "1.5", "1e999", "9" * 5000)),
        *((f'head,dependent,count\na,b,"{n}"\n', 2, "not a number") for n in ("nan", "1_0", "1,2,3", ".", "²")),
        ("Counts\nhead;dependent\na;b\n", 2, "no column for count among 'head', 'dependent'.*count or freq"),
        ("head,dependent,count,Count\n", 1, "more than one column is named 'count'"),
        ("\n \n", None, "empty"),
        (b"a,b,1\n" * 5000 + b"a,caf\xe9,1\n", 5001, "not UTF-8.*--encoding"),
        ("a,b,1\n".encode("utf-16"), 1, "is UTF-16.*--encoding"),
        ("a,b,1\n".encode("utf-16-le"), 1, "UTF-16.*--encoding"),
    ],
    ids=lambda value: repr(value)[-20:],
)
def test_refusals_name_the_line(saved, content, line, message):
    path = saved(content)
    with pytest.raises(InputError, match=message) as refusal:
        counts(path)
    assert (refusal.value.source, refusal.value.line) == (str(path), line)


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1.234", "−0.5", "1,234.5", ".5e1"], "\t", [1.234, -0.5, 1234.5, 5]),
        (["3,125", "0,125"], "\t", [3.125, 0.125]),
        (["3,125"], ";", [3.125]),
        (["1.234", "2,5"], ";", [1234, 2.5]),
    ],
)
def test_a_column_shows_its_decimal_mark(saved, cells, delimiter, expected):
    path = saved("".join(f"id{delimiter}{cell}\n" for cell in ["score", *cells]))
    with open_table(path, {"score": ()}) as table:
        assert [table.number(row, "score") for row in table] == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(saved, encoding):
    path = saved("drink,café,12\n".encode(encoding))
    assert counts(path, encoding=encoding) == ROWS[:1]
    with pytest.raises(UsageError, match="no text encoding 'ansi-x'"):
        counts(path, encoding="ansi-x")


@pytest.mark.parametrize(
    ("name", "message"),
    [("t.xlsx", "damaged"), ("t.parquet", "damaged"), ("t.csv.gz", "damaged"), ("t.ods", "Save it as xlsx")],
)
def test_files_that_are_not_what_they_say(saved, name, message):
    with pytest.raises(InputError, match=message):
        counts(saved(gzip.compress(b"a,b,1\n" * 999)[:-9], name))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        counts(tmp_path / "t.csv")


def test_an_endless_line_is_refused_before_it_is_read(saved):
    path = saved(gzip.compress(b"a" * 2**20) * 1024 + b"never reached", "t.csv.gz")
    with pytest.raises(InputError, match="longer than the limit"):
        counts(path)


@pytest.mark.parametrize("start", ['"a";"b";1\n', '"a\tb\t1\n'])
def test_rows_are_streamed(saved, start):
    path = saved(start + f"a{'a' * 400};b;1\n".replace(";", start[-3]) * 10_000)
    tracemalloc.start()
    try:
        with open_table(path, COLUMNS, required=COLUMNS, headerless=tuple(COLUMNS)) as table:
            assert sum(1 for _ in table) == 10_001
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


def test_a_workbook_is_searched_for_the_table(tmp_path, saved):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    for row in [["Title"], [], ["verb", "dependent", "freq", "score"], ["'=x", 1984, 12.0, 1.234], ["b ", "c", "7"]]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert counts(saved(gzip.compress((tmp_path / "t.xlsx").read_bytes()), "t.xlsx.gz")) == [
        ("'=x", "1984", 12),
        ("b", "c", 7),
    ]
    with open_table(tmp_path / "t.xlsx", {"score": ()}) as table:
        row = next(iter(table))
        assert (table.reading, row.line, table.number(row, "score")) == ("data", 4, 1.234)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["head,dependent,count\n", "a\tb\t1\n", "sep=", *"\"',;\t\r\n .-1ea"])))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text("".join(pieces))
    try:
        rows = counts(path)
    except InputError:
        return
    assert all(head and dependent and count >= 0 for head, dependent, count in rows)
