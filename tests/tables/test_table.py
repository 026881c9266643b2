import json
import math
import pickle
import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import pytest

from depstore._tables import Table
from depstore._words import Context, Word
from depstore.errors import MissingExtra, UsageError

RUN = Word("run", "VERB")


def test_is_a_list_that_keeps_its_columns_when_sliced_or_pickled():
    table = Table([("a", 1), ("b", 2)], columns=("word", "count"), title="obj of drink/VERB")
    assert table == [("a", 1), ("b", 2)]
    assert table[1] == ("b", 2)
    assert repr(pickle.loads(pickle.dumps(table[1:]))) == "obj of drink/VERB\nword  count\n----  -----\nb         2"


def test_aligns_wide_and_combining_characters_and_decimal_points():
    table = Table([("日本語", 12.3456), ("e\u0301", np.float32(-0.5)), (RUN, math.nan), ("x", 2e-7)], ("word", "score"))
    assert repr(table).splitlines() == [
        "word      score",
        "--------  -----",
        "日本語    12.35",
        "e\u0301         -0.50",
        "run/VERB",
        "x         2e-07",
    ]


def test_shows_control_characters():
    table = Table([("\x1b[31ma\nb\u202e",)], ("w\t",), title="\x9b2J")
    assert repr(table).splitlines() == [r"\x9b2J", r"w\t", "-" * 18, r"\x1b[31ma\nb\u202e"]


def test_only_the_repr_cuts_long_tables():
    table = Table([(n,) for n in range(1500)], ("n",))
    assert repr(table).split()[2:] == [*map(str, range(15)), "…", *map(str, range(1485, 1500)), "(1,500", "rows)"]
    assert table.format("table").split()[2:] == [str(n) for n in range(1500)]


@pytest.mark.parametrize("rows", [1, 100])
def test_only_the_repr_cuts_long_lists(rows):
    table = Table([(list(range(500)),)] * rows, ("ids",))
    assert repr(table).splitlines()[2] == "0, 1, 2, and 497 more"
    assert table.format("table").endswith("498, 499")


def test_an_empty_table_keeps_its_header():
    table = Table([], ("a", "b"))
    assert repr(table) == "a  b\n-  -\n(0 rows)"
    assert (table.format("csv"), table.format("json")) == ("a,b", "[]")
    assert list(table.to_pandas().columns) == table.to_polars().columns == ["a", "b"]


def test_html_is_escaped():
    page = Table([("<script>",)], ("<b>",), title="<i>")._repr_html_()
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in ("script", "b", "i"))


def test_json_is_strict_and_keeps_repeated_columns():
    row = (Context("obj", "up", RUN), [RUN], math.nan, -math.inf, Decimal(2**70), datetime(2020, 1, 2), np.True_)
    text = Table([row], ("c", "c", "nan", "inf", "sum", "at", "ok")).format("json")
    assert json.loads(text) == [
        {
            "c": "obj(run/VERB, _)",
            "c_2": ["run/VERB"],
            "nan": None,
            "inf": "-inf",
            "sum": 2**70,
            "at": "2020-01-02T00:00:00",
            "ok": True,
        }
    ]


def test_records_and_frames_hold_plain_values():
    table = Table([(RUN, 1, math.nan), (RUN, 2, 0.5)], ("word", "count", "score"))
    expected = [{"word": "run/VERB", "count": 1, "score": None}, {"word": "run/VERB", "count": 2, "score": 0.5}]
    assert table.records() == table.to_polars().to_dicts() == expected
    assert table.to_pandas().dropna().to_dict("records") == expected[1:]


def test_a_missing_frame_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(MissingExtra, match="pip install polars"):
        Table([], ("a",)).to_polars()


def test_an_unknown_format_lists_the_choices():
    with pytest.raises(UsageError, match="table, csv, tsv, json"):
        Table([], ("a",)).format("xml")
