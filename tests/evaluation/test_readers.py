"""Each published layout, with its traps."""

import pytest

from depstore import InputError
from depstore.evaluation._suite import PUBLISHED, read_set
from tests.evaluation.layouts import FILES


def notation(expression):
    words = [f"{spelling}/{pos[0]}" for spelling, pos in expression.words]
    return " ".join(f"{name}({words[head]}, {words[other]})" for name, head, other in expression.links) or words[0]


SVO = "nsubj({0}/V, coach/N) obj({0}/V, team/N)"


@pytest.mark.parametrize(
    ("name", "part", "first", "ratings"),
    [
        ("gs2011", "", [SVO.format("run"), SVO.format("manage")], [7, 6]),
        ("ks2014", "turk", [SVO.format("run"), SVO.format("manage")], [7, 6]),
        ("gamallo2021", "en", [SVO.format("run"), SVO.format("manage")], [7]),
        ("ml2008", "", ["nsubj(run/V, coach/N)", "nsubj(manage/V, coach/N)"], [7, 6]),
        ("ml2010", "VO", ["obj(run/V, team/N)", "obj(manage/V, team/N)"], [7, 6]),
        ("ml2010", "AN", ["amod(coffee/N, hot/A)", "amod(tea/N, strong/A)"], [6]),
        ("ml2010", "NN", ["compound(coach/N, team/N)", "compound(manager/N, club/N)"], [6]),
        ("sp10k", "nsubj", ["nsubj(drink/V, student/N)"], [9]),
        ("sp10k", "amod", ["amod(coffee/N, hot/A)"], [9]),
        ("simlex999", "", ["car/N", "truck/N"], [8.5]),
        ("reddy2011", "", ["compound(coach/N, team/N)"], [4.5]),
    ],
)
def test_the_first_item(sets, name, part, first, ratings):
    task = read_set(name, sets / name)[part]
    assert (list(map(notation, task.items[0])), task.ratings[0]) == (first, ratings)


def test_gs2012_has_both_verbs_with_adjectives(sets):
    a, b = read_set("gs2012", sets / "gs2012")[""].items[0]
    assert notation(a) == "amod(coach/N, new/A) nsubj(run/V, coach/N) amod(team/N, large/A) obj(run/V, team/N)"
    assert str(b) == "new coach manage large team"


def test_relprons_last_fields_swap(sets):
    task = read_set("relpron", sets / "relpron")["dev"]
    assert list(map(str, task.terms)) == ["cat", "coffee", "coffee"]
    assert list(map(notation, task.clauses[:2])) == [
        "nsubj(chase/V, dog/N) obj(chase/V, mouse/N)",
        "obj(drink/V, water/N) nsubj(drink/V, student/N)",
    ]
    assert [clause.head for clause in task.clauses] == [0, 0, 0]


def test_repeated_means_stay_apart(sets):
    assert read_set("gamallo2021", sets / "gamallo2021")["es"].ratings == [[1.5], [1.5]]


def test_lexsub(sets):
    parts = read_set("lexsub2007", sets / "lexsub2007")
    first, two_tags = parts["trial"].items[0], parts["test"].items[0]
    assert first.tokens[first.position][0] == "run"  # the parser split "cannot"
    assert (first.candidates, first.votes) == (["manage", "execute", "zorble"], {"manage": 3})
    assert (two_tags.pos, two_tags.candidates) == ("VERB", ["execute", "drink"])


@pytest.mark.parametrize(
    ("file", "parts"),
    [
        ("ks2014/emnlp2013_ml.txt", ["ml"]),
        ("sp10k/dobj_annotation.txt", ["dobj"]),
        ("ml2010/share.html", ["AN", "NN", "VO"]),
        ("lexsub2007/lst_test.gold", ["test"]),
        ("lexsub2007/lst_all.conll", ["trial", "test"]),
    ],
)
def test_a_file_chooses_its_parts(sets, file, parts):
    assert list(read_set(file.split("/")[0], sets / file)) == parts


def test_a_renamed_copy_from_windows(sets, tmp_path):
    (tmp_path / "copy.txt").write_text(FILES["gs2011/GS2011data.txt"], "utf-8-sig", newline="\r\n")
    assert read_set("gs2011", tmp_path / "copy.txt") == read_set("gs2011", sets / "gs2011")


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_wrong_path_is_refused(sets, tmp_path, name):
    other = "gs2012/GS2012data.txt" if name == "gs2011" else "gs2011/GS2011data.txt"
    (tmp_path / "empty.txt").touch()
    for path in (tmp_path, tmp_path / "absent", tmp_path / "empty.txt", sets / other):
        with pytest.raises(InputError):
            read_set(name, path)


@pytest.mark.parametrize("score", ["high", "nan"])
def test_a_bad_rating_names_its_line(tmp_path, score):
    (tmp_path / "bad.txt").write_text(FILES["gs2011/GS2011data.txt"].replace(" 7 ", f" {score} "))
    with pytest.raises(InputError, match=f"line 2: .*'{score}' is not a rating"):
        read_set("gs2011", tmp_path / "bad.txt")
