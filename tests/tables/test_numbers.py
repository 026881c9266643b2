"""A user's numbers stay numbers in every format, and their formulas stay text."""

import csv
import json

import openpyxl
import pytest

from tests.exchange.helpers import invoke

NUMBERS = ["-0.52", "-0.50", "+3", "-.5", "-1e-05"]
FORMULAS = ["=1+1", "-1+1", "-1-A1", "+A1", "@SUM(1)", "-1e1e"]


@pytest.fixture
def stimuli(tmp_path):
    path = tmp_path / "stimuli.csv"
    path.write_text("z,verb,object\n" + "".join(f"{cell},run,team\n" for cell in [*NUMBERS, *FORMULAS, "'=2", "007"]))
    return path


def first_column(text):
    return [row[0] for row in csv.reader(text.splitlines())][1:]


def test_csv(common_store, sample, stimuli, tmp_path):
    wanted = [*NUMBERS, *(f"'{each}" for each in FORMULAS), "'=2", "007"]
    printed = invoke("thematic-fit", stimuli, "--format", "csv", "--corpus", "sample", db=common_store.url).stdout
    sample.thematic_fit(stimuli).write(tmp_path / "out.csv")
    assert first_column(printed) == first_column((tmp_path / "out.csv").read_text()) == wanted


def test_xlsx_and_json(sample, stimuli, tmp_path):
    wanted = [*map(float, NUMBERS), *FORMULAS, "=2", "007"]
    for ending in ("xlsx", "json"):
        sample.thematic_fit(stimuli, tmp_path / f"a.{ending}").write(tmp_path / f"b.{ending}")
    for name in "ab":
        cells = openpyxl.load_workbook(tmp_path / f"{name}.xlsx").active["A"][1:]
        assert [cell.value for cell in cells] == wanted
        assert "f" not in {cell.data_type for cell in cells}
        assert [row["z"] for row in json.loads((tmp_path / f"{name}.json").read_text())] == wanted


def test_frames_and_parquet_keep_the_spelling(sample, stimuli, tmp_path):
    table = sample.thematic_fit(stimuli, tmp_path / "a.parquet")
    assert list(table.to_polars()["z"][:2]) == list(table.to_pandas()["z"][:2]) == NUMBERS[:2]


def test_a_decimal_comma_is_no_formula(sample, stimuli):
    stimuli.write_text("z;verb;object\n-0,52;run;team\n-5%;run;team\n")
    assert first_column(sample.thematic_fit(stimuli).format("csv")) == ["-0,52", "-5%"]
