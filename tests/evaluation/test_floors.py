"""Each recipe's agreement with people, on one part of Wikipedia. The floors lie about 0.02 under the scores."""

import subprocess
import sys

import pytest

import depstore
from depstore import Recipe, evaluate

FLOORS = {
    "default": {
        "gs2011": 0.53,
        "ml2008": 0.13,
        "ks2014 turk": 0.73,
        "ml2010 AN": 0.65,
        "ml2010 VO": 0.6,
        "sp10k dobj": 0.71,
    },
    "paper": {"gs2011": 0.265, "ks2014 turk": 0.225, "ml2010 AN": 0.635, "ml2010 VO": 0.535},
    "depfunc": {"gs2011": 0.28, "ks2014 turk": 0.5, "ml2010 AN": 0.69, "ml2010 VO": 0.525},
}


@pytest.fixture(scope="module")
def wiki(shared, new_database, template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    subprocess.run([sys.executable, shared / "corpus" / "expand.py", folder, "0"], check=True)
    with new_database(template) as url, depstore.connect(url) as store:
        store.load(folder, "wiki", examples=False)
        (folder / "wiki-0.conllu").unlink()
        yield store["wiki"]


def score(wiki, shared, label, recipe):
    name, _, part = label.partition(" ")
    (row,) = evaluate(wiki, name, shared / "eval" / name, recipe=recipe, parts=part, baselines=False)
    return row.score


@pytest.mark.parametrize("recipe", FLOORS)
def test_a_recipe_keeps_its_scores(wiki, shared, recipe):
    scores = {label: score(wiki, shared, label, recipe) for label in FLOORS[recipe]}
    assert not {label: found for label, found in scores.items() if not found >= FLOORS[recipe][label]}


def test_depfunc_is_better_from_right_to_left(wiki, shared):
    """So little text shows a third of the effect that the whole corpus does."""
    forward = score(wiki, shared, "gs2011", Recipe.named("depfunc", order="left-to-right"))
    assert score(wiki, shared, "gs2011", "depfunc") > forward + 0.02
