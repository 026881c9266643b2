"""The views as JSON and as files, and scores in bulk."""

import csv
import io
import json
from urllib.parse import quote

import openpyxl
import pytest

from depstore.web._views import VIEWS
from tests.web.corpora import FORMULA, TALES, WROTE

QUERIES = {
    "": "",
    "sketch": "word=bass",
    "examples": "phrase=bass",
    "concordance": "phrase=obj(eat, fish)",
    "frequencies": "phrase=bass&key=genre",
    "compare": "a=dog&other=sample",
    "keywords": "other=sample",
    "phrase": "phrase=seaize1 bass",
}


@pytest.mark.parametrize("name", VIEWS)
def test_each_table_of_a_page_is_in_its_json_and_has_a_download(client, get, name):
    query = f"corpus={TALES}&{QUERIES[name]}"
    whole = client.get(f"/{name or 'home'}.json?{query}").json
    links = {link.rpartition("table=")[2]: link for link in get(f"/{name}?{query}").links("CSV")}
    assert links.keys() == whole.keys() & set(VIEWS[name].tables) - {"info"} != set()
    for table, link in links.items():
        with client.get(link) as response:
            assert f"-{table}.csv" in response.headers["Content-Disposition"]
            header, *rows = csv.reader(io.StringIO(response.data.decode("utf-8-sig")))
        assert (header, len(rows)) == (list(whole[table][0]), len(whole[table]))
        assert client.get(link.replace(".csv", ".json")).json == whole[table]


def test_json_has_the_rows_of_the_methods(client, corpora):
    corpus, other = corpora["sample"], corpora["odd"]
    for url, table in [
        ("/sketch.json?word=ran&measure=llr&table=collocates", corpus.sketch("run", measure="llr", all_relations=True)),
        ("/sketch.json?word=run&table=thesaurus&topn=3", corpus.thesaurus("run", 3)),
        ("/compare.json?a=run&other=odd&table=collocates", corpus.diff("run", other=other, all_relations=True)),
        ("/concordance.json?phrase=run&rows=5&page=2&table=hits", corpus.concordance("run", 5, skip=5)),
        ("/concordance.json?phrase=run&sort=random&table=hits", corpus.concordance("run", seed=0)),
    ]:
        assert client.get(url).json == table.records() != []


def test_text_stays_text_in_a_spreadsheet(client):
    query = f"corpus={TALES}&phrase={quote(FORMULA)}"
    with client.get(f"/concordance.csv?{query}") as response:
        (row,) = csv.DictReader(io.StringIO(response.data.decode("utf-8-sig")))
    assert row["keyword"] == f"'{FORMULA}"
    with client.get(f"/concordance.xlsx?{query}") as response:
        cell = openpyxl.load_workbook(io.BytesIO(response.data)).active["B2"]
    assert (cell.value, cell.data_type) == (FORMULA, "s")
    with client.get(f"/examples.tsv?corpus={TALES}&phrase={WROTE}") as response:
        assert response.data.startswith("\ufeffdependency\t".encode())


def test_similarities_come_in_bulk_and_a_bad_row_spoils_no_other(client, corpora):
    pairs = [("car", "truck"), ("drink coffee", "drink tea"), ("car", "zzz"), ("car", None), ("a\0", "car")]
    rows = client.post("/similarity.json?recipe=paper", json=[{"a": a, "b": b} for a, b in pairs]).json
    assert [(row["a"], row["b"]) for row in rows] == pairs
    expected = corpora["sample"].similarities(pairs[:2], recipe="paper").tolist()
    assert [row["similarity"] for row in rows] == [*expected, None, None, None]
    assert [bool(row["error"]) for row in rows] == [False, False, True, True, True]
    assert client.get("/similarity.json?recipe=paper&a=car&b=truck&a=car&b=zzz").json == [rows[0], rows[2]]


def test_plausibilities_come_in_bulk(client, corpora):
    phrases = ["obj(drink, coffee)", "drink car"]
    rows = client.get("/plausibility.json", query_string={"phrase": phrases}).json
    assert [row["plausibility"] for row in rows] == corpora["sample"].plausibilities(phrases).tolist()
    assert client.post("/plausibility.json", json=[{"phrase": each} for each in phrases]).json == rows
    assert client.post("/plausibility.json", json=[]).json == []


@pytest.mark.parametrize(
    ("url", "body", "status", "message"),
    [
        ("/sketch.json", None, 400, "parameter word"),
        ("/sketch.json?word=coahc", None, 404, "Did you mean coach"),
        ("/sketch.json?word=run&corpus=nowhere", None, 404, "odd, sample"),
        ("/nowhere.json", None, 404, "not found"),
        ("/similarity.json?a=car", None, 400, "once for each"),
        ("/similarity.json?a=car&b=bus&recipe=luck", None, 400, "Choose from"),
        ("/similarity.json", "{", 400, "line 1 column 2"),
        ("/similarity.json", "[" * 100_000, 400, "JSON array"),
        ("/similarity.json", '[{"word1": "car", "word2": "bus"}]', 400, "each with a and b"),
        ("/similarity.json", '[{"a": 1, "b": "car"}]', 400, "JSON string"),
        ("/plausibility.json", json.dumps([{"phrase": "a"}] * 10_001), 400, "up to 10,000"),
        ("/plausibility.json", " " * (11 << 20), 413, "limit"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_program_gets_its_mistake_as_json(client, url, body, status, message):
    response = client.get(url) if body is None else client.post(url, data=body)
    assert response.status_code == status
    assert message in response.json["error"]
