"""Hard constructions and other parsers' habits, and what a corpus keeps of the rules that it began with."""

import json

import pytest

from depstore.load._relations.rules import parse_rules
from tests.load.helpers import RULES, count, relations, sentence
from tests.paths import WILD

MANIFEST = json.loads((WILD / "manifest.json").read_text("utf-8"))
FIRST_EDITION = RULES.text.replace("edition = 2", "")
DEPENDENCIES = "SELECT relation, lemma, other FROM depstore.counts WHERE corpus = %s AND direction = 'down'"
MARKED = sentence("the/DET wall/NOUN build/VERB by/ADP mason/NOUN", "2.det 3.nsubj:pass 0.root 5.case 3.obl:agent")
PLAIN = sentence("the/DET mill/NOUN build/VERB by/ADP river/NOUN", "2.det 3.nsubj:pass 0.root 5.case 3.obl")
BARE = sentence("bird/NOUN pick/VERB road/NOUN", "2.nsubj 0.root 2.compound:prt")


def stored(store, corpus):
    return set(map(tuple, store.sql(DEPENDENCIES, [corpus])))


@pytest.mark.parametrize("case", MANIFEST, ids=lambda c: c["file"])
def test_a_case(case):
    counts = count((WILD / case["file"]).read_bytes(), language=case.get("language"))
    found = {(relation, head[0], dependent[0]) for relation, head, dependent in counts.dependencies}
    assert found >= set(map(tuple, case["has"]))
    assert not found & set(map(tuple, case.get("lacks", [])))


@pytest.mark.parametrize(
    ("tag", "expected"), [("VBN", ["obj(die,poet)"]), ("VBD", ["nsubj(die,poet)"]), ("_", [])], ids=str
)
def test_the_tag_tells_the_voice_of_a_conjoined_verb(tag, expected):
    text = sentence("poet/NOUN be/AUX bear/VERB die/VERB", "3.nsubj:pass 3.aux:pass 0.root 3.conj")
    found = relations(text.replace("die\tVERB\t_", f"die\tVERB\t{tag}"), language="en")
    assert found == sorted(["conj(bear,die)", "obj(bear,poet)", *expected])


def test_a_verb_of_the_first_person_shares_no_noun():
    text = sentence("sol/NOUN salir/VERB ir/VERB/Person=1", "2.nsubj 0.root 2.conj")
    assert relations(text, language="es") == ["conj(salir,ir)", "nsubj(salir,sol)"]


@pytest.mark.parametrize(
    ("form", "lemma", "tag", "xpos", "word"),
    [
        ("darle", "dar él", "VERB", "_", "dar"),
        ("darlo", "dar+lo", "VERB", "_", "dar"),
        ("khủng bố", "khủng bố", "VERB", "_", "khủng bố"),
        ("C++", "C++", "PROPN", "_", "C++"),
        ("a|b", "a|b", "NOUN", "_", "a|b"),
        ("Gleise", "<unknown>", "NOUN", "_", "gleise"),
        ("공부했다", "공부+하+었+다", "VERB", "ncpa+xsv+ep+ef", "공부하"),
        ("학생들이", "학생+들+이", "NOUN", "NNG+XSN+JKS", "학생"),
        ("학생이", "학생+이", "NOUN", "_", "학생"),
    ],
)
def test_a_lemma_is_one_word(form, lemma, tag, xpos, word):
    assert list(count(f"1\t{form}\t{lemma}\t{tag}\t{xpos}\t_\t0\troot\t_\t_\n").words) == [(word, tag)]


def test_a_file_that_marks_agents_has_no_others():
    assert "nsubj(build,river)" in relations(PLAIN)
    assert "prep_by(build,river)" in relations(MARKED + PLAIN)
    assert "nsubj(build,river)" in relations(MARKED + PLAIN * 10)


def test_short_files_follow_their_load_and_keep_to_it(store, tmp_path):
    french = sentence(
        "le/DET chat/NOUN être/AUX dans/ADP le/DET jardin/NOUN", "2.det 6.nsubj 6.cop 6.case 6.det 0.root"
    )
    for name, text in (("marked", MARKED * 5), ("plain", PLAIN), ("bare", BARE), ("french", french)):
        (tmp_path / f"{name}.conllu").write_text(text, "utf-8")
    store.load(tmp_path, "c")
    assert [source["language"] for source in store.sources("c").records()] == ["en", "fr", "en", "en"]
    store.remove("c", tmp_path / "marked.conllu")
    assert {("prep_by", "build", "river"), ("nsubj", "pick", "bird")} <= stored(store, "c")

    (tmp_path / "later.conllu").write_text(BARE.replace("bird", "hen"))
    assert store.load(tmp_path / "later.conllu", "c").languages == ["en"]


def test_a_corpus_keeps_its_edition_until_it_is_counted_again(store, tmp_path):
    assert parse_rules(FIRST_EDITION).edition == 1
    (tmp_path / "old.toml").write_text(FIRST_EDITION, "utf-8")
    store.load(WILD / "sole-iobj.conllu", "c", rules=tmp_path / "old.toml")
    store.load(WILD / "coordinated-places.conllu", "c")
    old = {("iobj", "tell", "child"), ("nsubj", "house", "cat")}
    assert old <= stored(store, "c")
    (tmp_path / "new.toml").write_text(RULES.text, "utf-8")
    store.recount("c", rules=tmp_path / "new.toml")
    assert not old & stored(store, "c")
