"""Every published file reads, with the numbers of items that it is known to have."""

import pytest

from depstore.evaluation._suite import read_set
from tests.evaluation.layouts import USE_SETS

RATED = {  # by part: items, ratings
    "gs2011": {"": (199, 2500)},
    "gs2012": {"": (194, 9700)},
    "ml2008": {"": (120, 3600)},
    "ml2010": dict.fromkeys(["AN", "NN", "VO"], (108, 1944)),
    "ks2014": {"turk": (108, 2603), "ml": (108, 1944)},
    "sp10k": dict.fromkeys(["nsubj", "dobj", "amod", "nsubj_amod", "dobj_amod"], (2000, 2000)),
    "simlex999": {"": (999, 999)},
    "reddy2011": {"": (90, 90)},
    "nctti": {"en": (279, 279), "pt": (180, 180)},
    "gamallo2021": {"en": (199, 199), "es": (193, 193), "pt": (193, 193), "gl": (192, 192)},
}


@pytest.mark.parametrize("name", RATED)
def test_rated_sets(shared, name):
    parts = read_set(name, shared / "eval" / name)
    assert {part: (len(task.items), sum(map(len, task.ratings))) for part, task in parts.items()} == RATED[name]


def test_dtfit(shared):
    parts = read_set("dtfit", shared / "eval" / "dtfit")
    assert {part: len(task.ratings) for part, task in parts.items()} == {"Pairs": 388, "Triples": 806, "Instr": 200}


def test_relpron(shared):
    task = read_set("relpron", shared / "eval" / "relpron")["dev"]
    assert (len(task.clauses), len(set(task.terms))) == (518, 65)


def test_lexsub(shared):
    parts = read_set("lexsub2007", shared / "eval" / "lexsub2007")
    assert {part: len(task.items) for part, task in parts.items()} == {"trial": 300, "test": 1703}
    blanks = [blank for task in parts.values() for blank in task.items]
    assert all(blank.candidates for blank in blanks)
    in_place = [blank.tokens[blank.position][0][0] == blank.lemma[0] for blank in blanks]
    assert sum(in_place) > 0.99 * len(blanks)  # all but such as "best" for "well"


def test_words_in_sentences(shared):
    wic, coarsewsd, scws, sawc = (read_set(name, shared / "eval" / name) for name in USE_SETS)
    assert [len(task.tested) for task in wic.values()] == [5428, 638]
    assert (len(scws[""].ratings), len(sawc[""].ratings)) == (2003, 812)
    assert len(coarsewsd["test"].words) == len({use.lemma for use in coarsewsd["test"].uses}) == 10
    assert all(use.tokens[use.position].lower() == use.lemma.lower() for use in scws[""].uses)
