import re

import openpyxl
import pytest
from conllu import parse

from depstore import InputError, UsageError
from tests.workbench.corpora import conllu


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


def readings(table):
    return [re.sub(r"/[A-Z]+", "", row["reading"] or "") for row in table.records()]


def test_any_role_has_its_column_and_the_summary_names_them(town, sheet):
    path = sheet(
        "id,Agent,verb,theme,Instrument,place,time,recipient,prep_from,rating",
        "1,butcher,carved,turkey,with a knife,,,,,7",
        "2,butcher,carved,turkey,pillow,,,,,1",
        "3,butcher,ate,ham,,kitchen,night,,,5",
        "4,child,gave,toy,,at the kitchen,,soldier,city,5",
    )
    scored = town.thematic_fit(path)
    assert readings(scored) == [
        "nsubj(carve, butcher) obj(carve, turkey) prep_with(carve, knife)",
        "nsubj(carve, butcher) obj(carve, turkey) prep_with(carve, pillow)",
        "nsubj(eat, butcher) obj(eat, ham) prep_in(eat, kitchen) prep_at(eat, night)",
        "nsubj(give, child) obj(give, toy) prep_at(give, kitchen) prep_to(give, soldier) prep_from(give, city)",
    ]
    knife, pillow, _, given = scored.records()
    assert all(knife[name] > pillow[name] for name in ("plausibility", "instrument_fit", "instrument_fit_given_rest"))
    assert knife["surprisal"] == pytest.approx(town.surprisal(knife["reading"]), abs=1e-3)
    assert (knife["surprisal"] < pillow["surprisal"], knife["entropy"]) == (True, pillow["entropy"])
    assert (given["recipient_count"], given["verb_double_object"]) == (1, 0.2)
    assert "'place' as location" in scored.title
    assert scored.title.endswith("Not read: 'id', 'rating'.")


@pytest.mark.parametrize(
    ("row", "reading"),
    [
        ("soldier,listened to,radio", "nsubj(listen, soldier) prep_to(listen, radio)"),
        ("soldier,listened,to the radio.", "nsubj(listen, soldier) prep_to(listen, radio)"),
        ("soldier,has listened to,a radio", "nsubj(listen, soldier) prep_to(listen, radio)"),
        ("child,turned on,light", "nsubj(turn_on, child) obj(turn_on, light)"),
        ("dog,turned on,master", "nsubj(turn, dog) prep_on(turn, master)"),
        ("ham,was carved by,butcher", "obj(carve, ham) nsubj(carve, butcher)"),
        ("toy,was given,by the child", "obj(give, toy) nsubj(give, child)"),
        ("child,has given,toy", "nsubj(give, child) obj(give, toy)"),
        ("child,was given,a toy", "iobj(give, child) obj(give, toy)"),
        ("toy,was given,to the child", "obj(give, toy) prep_to(give, child)"),
        ("toy,was given by,child", "obj(give, toy) nsubj(give, child)"),
        ("child,came to eat,ham", ""),
        ("She,carved,ham", "obj(carve, ham)"),
        ("someone,carved,ham", "obj(carve, ham)"),
        ("the cafe\u0301,carved,ham", "nsubj(carve, café) obj(carve, ham)"),
        ("HE,CARVED,HAM", "obj(carve, ham)"),
        ("NA,carved,ham", "obj(carve, ham)"),
        ("butcher,carved,-", "nsubj(carve, butcher)"),
        ("BUTCHER,CARVED,HAM", "nsubj(carve, butcher) obj(carve, ham)"),
        ("Butcher,Carved,Ham", "nsubj(carve, butcher) obj(carve, ham)"),
        ("The Butcher,carved,ham", "nsubj(carve, butcher) obj(carve, ham)"),
        ("child,saw,toy", "nsubj(see, child) obj(see, toy)"),
        ("child,found,toy", "nsubj(find, child) obj(find, toy)"),
        ("child,bore,toy", "nsubj(bear, child) obj(bear, toy)"),
        ("child,saw/VERB,ham", "nsubj(saw, child) obj(saw, ham)"),
    ],
)
def test_cells_as_participants_see_them(town, sheet, row, reading):
    assert readings(town.thematic_fit(sheet("subject,verb,object", row))) == [reading]


def test_an_agent_stays_the_agent_in_the_passive(town, sheet):
    scored = town.thematic_fit(sheet("patient,verb,agent", "ham,was carved by,butcher"))
    assert readings(scored) == ["nsubj(carve, butcher) obj(carve, ham)"]


def test_a_name_that_may_be_a_noun_has_a_note(town, sheet):
    (row,) = town.thematic_fit(sheet("subject,verb", "Butcher,carved")).records()
    assert (row["subject_lemma"], "may also be butcher/NOUN" in row["note"]) == ("Butcher", True)


def test_a_subject_in_a_column_of_roles_is_the_passives_object(town, sheet):
    rows = "was carved,ham,subject", "was carved by,butcher,agent", "carved,using a knife,instrument"
    found = readings(town.thematic_fit(sheet("verb,noun,role", *rows)))
    assert found == ["obj(carve, ham)", "nsubj(carve, butcher)", "prep_with(carve, knife)"]


def test_a_sentence_that_breaks_off_takes_its_target(town, sheet):
    rows = "The man rode the _.,horse", "The man rode the....,horse", "The man rode the,man", "The man rode the ___.,"
    scored = town.thematic_fit(sheet("sentence,target", *rows)).records()
    assert [row["target_relation"] for row in scored] == ["obj", "obj", "obj", None]
    assert ("no target for its blank" in scored[-1]["note"], scored[-1]["plausibility"]) == (True, None)
    (row,) = town.thematic_fit(sheet("sentence,target", "The man rode the ride.,ride")).records()
    assert row["target_relation"] == "obj"


def test_a_column_of_roles(town, sheet):
    rows = ["carve,butcher,agent", "carve,butcher,Patient", "carve,ham,ARG1", "carve,knife,instrument"]
    scored = town.thematic_fit(sheet("verb,noun,role", *rows, "come,city,prep_from", "carve,ham,ARG9", "carve,ham,"))
    relations = [each.partition("(")[0] for each in readings(scored)]
    assert relations == [
        "nsubj",
        "obj",
        "obj",
        "prep_with",
        "prep_from",
        "",
        "",
    ]
    agent, patient, *_, unknown, blank = scored.records()
    assert agent["noun_fit"] > patient["noun_fit"]
    assert ("no relation 'ARG9'" in unknown["note"], "role is blank" in blank["note"]) == (True, True)
    with pytest.raises(UsageError, match="needs one for the role"):
        town.thematic_fit(sheet("verb,word", "carve,ham"), columns={"noun": "word"})


def test_a_named_phrase_column_wins_and_a_full_stop_is_no_word(town, sheet):
    path = sheet("subject,verb,object,sentence", "butcher,carved,ham,The butcher carved the turkey .")
    by_roles, by_phrase = town.thematic_fit(path), town.thematic_fit(path, columns={"phrase": "sentence"})
    assert (by_roles.records()[0]["object_lemma"], by_phrase.records()[0]["object_lemma"]) == ("ham", "turkey")
    assert by_roles.title.endswith("Not read: 'sentence'.")
    assert by_phrase.title.endswith("Not read: 'subject', 'verb', 'object'.")


def test_a_column_of_numbers_is_no_role(town, sheet):
    rest = "18,butcher,carved,ham,380", "19,butcher,carved,ham,timeout"
    scored = town.thematic_fit(sheet("subject,agent,verb,object,time", "17,butcher,carved,ham,412.5", *rest))
    assert readings(scored) == ["nsubj(carve, butcher) obj(carve, ham)"] * 3
    assert scored.title.endswith("Not read: 'subject', 'time'.")


def test_a_target_word(town, sheet):
    path = sheet(
        "sentence,target word",
        "The man rode the horse.,horse",
        "The man rode the,horse",
        "The man rode the ___ to the city.,horse",
        "The man rode the horse.,rode",
        "The man rode the horse.,camel",
    )
    *same, verb, absent = town.thematic_fit(path).records()
    assert [row["surprisal"] for row in same] == pytest.approx([town.surprisal("man rode horse")] * 3, abs=1e-3)
    assert (verb["target_lemma"], verb["target_relation"]) == ("ride", "nsubj")
    assert (absent["surprisal"], "target: 'camel'" in absent["note"]) == (None, True)


def test_a_parser_reads_long_sentences_and_leaves_out_what_is_unknown(town, sheet, monkeypatch):
    start = "butcher//NOUN/2/nsubj carved/carve/VERB/0/root"
    places = " ".join(f"in//ADP/{n + 1}/case kitchen//NOUN/2/obl" for n in range(5, 25, 2))
    parses = {"a b": f"{start} zorbly//ADJ/4/amod ham//NOUN/2/obj {places}", "c d": f"{start} zorble//NOUN/2/obj"}
    monkeypatch.setattr(town, "parser", lambda text: parse(conllu([parses[text]]))[0])
    long, lacking = town.thematic_fit(sheet("sentence", *parses)).records()
    assert (long["object_count"], long["plausibility"] > 0, "zorbly" in long["note"]) == (1, True, True)
    assert (lacking["subject_count"], lacking["plausibility"], "zorble" in lacking["note"]) == (3, None, True)


def test_the_command_names_any_relation(cli, town, bench_store, sheet):
    arguments = ("thematic-fit", sheet("verb,origin", "came,city"), "--format", "csv", "--column")
    assert "prep_from_count" in cli(*arguments, "prep_from=origin", db=bench_store.url, corpus="town")
    assert "RELATION=HEADING" in cli(*arguments, "origin", status=1)
