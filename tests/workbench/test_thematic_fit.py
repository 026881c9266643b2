import openpyxl
import pytest

from depstore import InputError


@pytest.fixture
def sheet(tmp_path):
    def write(*lines):
        path = tmp_path / "stimuli.csv"
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    return write


def test_values_are_those_of_the_single_methods(sample, sheet):
    (row,) = sample.thematic_fit(sheet("Agent,Verb,Patient", "The students,drank,strong coffee")).records()
    best = next(each for each in sample.preferences("drink", "obj") if each.word.lemma == "coffee")
    assert (row["subject_lemma"], row["verb_lemma"], row["object_lemma"]) == ("student", "drink", "coffee")
    assert [row[f"object_{name}"] for name in ("count", "llr", "log_dice")] == pytest.approx(best[1:], abs=1e-4)
    assert row["object_fit"] == pytest.approx(sample.plausibility("obj(drink, coffee)"), abs=1e-4)
    assert row["plausibility"] == pytest.approx(sample.plausibility(row["reading"]), abs=1e-4)
    assert row["note"] is None


def test_unseen_pairs_are_scored(sample, sheet):
    good, bad = sample.thematic_fit(sheet("verb,object", "sip,beer", "sip,truck")).records()
    assert (good["object_count"], good["object_llr"]) == (0, None)
    assert "unseen" in good["note"]
    assert good["object_fit"] > bad["object_fit"]


def test_the_other_argument_changes_a_fit(sample, sheet):
    cat, police = sample.thematic_fit(sheet("subject,verb,object", "cat,chased,mice", "police,chased,mice")).records()
    assert cat["object_fit"] == police["object_fit"]
    assert cat["object_fit_given_subject"] > police["object_fit_given_subject"]


def test_a_glass_breaks_but_is_no_agent(house, sheet):
    glass, boy = house.thematic_fit(sheet("subject,verb", "glass,broke", "boy,broke")).records()
    assert [(row["subject_count"], row["subject_transitive_count"]) for row in (glass, boy)] == [(3, 0), (3, 3)]
    assert glass["subject_transitive_fit"] < glass["subject_fit"]
    assert glass["subject_transitive_fit"] < boy["subject_transitive_fit"]


def test_every_blank_has_a_reason(house, sheet):
    path = sheet(
        "subject,verb,object", "boy,broke,vasse", ",broke,vase", "she,broke,vase", "boy,vase,dog", "boy,saw,dog"
    )
    rows = house.thematic_fit(path).records()
    reasons = ["Did you mean vase", "no subject", "'she' is no content word", "no verb 'vase'", "may also be saw/VERB"]
    assert all(reason in row["note"] for reason, row in zip(reasons, rows, strict=True))
    assert (rows[0]["subject_count"], rows[0]["object_fit"], rows[0]["plausibility"]) == (3, None, None)


def test_a_cell_may_hold_a_particle_verb(house, sheet):
    (row,) = house.thematic_fit(sheet("verb,object", "picked up,the stones")).records()
    assert (row["verb_lemma"], row["object_count"]) == ("pick_up", 1)


def test_phrases(sample, sheet):
    path = sheet("sentence", "The cat chased the mice.", "red car", '"obj(drink, tea"', "car", "zzz car")
    clause, pair, *bad = sample.thematic_fit(path).records()
    assert (clause["subject_count"], clause["object_lemma"]) == (3, "mouse")
    assert (pair["reading"], pair["count"], pair["object_fit"]) == ("amod(car/NOUN, red/ADJ)", 2, None)
    assert [(row["plausibility"], bool(row["note"])) for row in bad] == [(None, True)] * 3


def test_the_file_comes_back_intact(cli, sheet, tmp_path):
    lines = ["id;action;noun;note", '007;drank;"tea";"a;b"', "", "008;drank;tea;"]
    cli("thematic-fit", sheet(*lines), tmp_path / "out.csv", "--verb", "action", "--object", "noun")
    written = (tmp_path / "out.csv").read_text("utf-8").splitlines()
    assert all(new.startswith(old) for old, new in zip(lines, written, strict=True))
    assert written[0].endswith(";note_2")
    assert ";drink;" in written[3]


def test_a_lemma_is_no_formula(house, sheet, tmp_path):
    house.thematic_fit(sheet("verb,object", "ate,=SUM(A1)"), tmp_path / "out.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    cells = dict(zip((cell.value for cell in header), row, strict=True))
    assert cells["object_count"].value == 1
    assert all(cell.data_type != "f" for cell in row)


def test_a_column_may_take_another_role(sample, sheet):
    (row,) = sample.thematic_fit(sheet("subject,verb", "tea,drank"), columns={"object": "subject"}).records()
    assert (row["object_count"], "subject_count" in row) == (1, False)


@pytest.mark.parametrize("header", ["verb,rating", "a,b"])
def test_missing_columns(sample, sheet, header):
    with pytest.raises(InputError, match="object"):
        sample.thematic_fit(sheet(header, "drink,1"))
