import re
import runpy

import pytest

from depstore import UsageError
from depstore._ids import spelling_id
from depstore._words import fold, skeleton
from tests.paths import ROOT
from tests.workbench.corpora import clause, conllu


def test_the_likeliest_word_wins_and_the_rare_one_can_be_asked_for(store, tmp_path):
    sentences = [
        *[clause("man", "drove/drive", "truck"), clause("man", "saw/see", "truck")] * 60,
        clause("man", "droving/drove", "cattle"),
        *[clause("man", "sawed/saw", "wood")] * 10,
        *[clause("men/man", "decided/decide", "decisions/decision")] * 600,
        *[clause("men", "saw/see", "truck")] * 10,
        clause("mens/men", "saw/see", "decide"),
        "the//DET/2/det man//NOUN/3/nsubj saw/see/VERB/0/root .//NOUN/3/obj",
        *["Windows//PROPN/2/nsubj crashed/crash/VERB/0/root"] * 6,
        *["windows/window/NOUN/2/nsubj broke/break/VERB/0/root"] * 2,
    ]
    (tmp_path / "forms.conllu").write_text(conllu(sentences), "utf-8")
    store.load(tmp_path / "forms.conllu")
    corpus = store.corpus()
    meant = [corpus.lookup(word)[0].word.lemma for word in ("drove", "saw", "saw/VERB", "men", "windows", "Windows")]
    assert meant == ["drive", "see", "saw", "man", "window", "Windows"]
    assert corpus.lookups(["saw"], as_lemmas=True)[0][0].word.lemma == "saw"
    assert corpus.compose("nsubj(saw, men)").reading == "nsubj(saw/VERB, man/NOUN)"
    assert corpus.compose("The man drove the truck .").reading == corpus.compose("man drove truck").reading
    assert [word.pos for word in corpus.diff("decide", "decision").words] == ["VERB", "NOUN"]
    with pytest.raises(UsageError, match="different spaces"):
        corpus.similarity("decide", "decision")


def test_look_ups_and_completion_forgive_joints_and_vowel_marks(store, tmp_path):
    sentences = [
        *["man//NOUN/2/nsubj gave/give/VERB/0/root up//ADP/2/compound:prt"] * 6,
        *["man//NOUN/2/nsubj picks/pick/VERB/0/root up//ADP/2/compound:prt"] * 6,
        clause("pickup", "belde/op_bellen", "kahvikupin/kahvi#kuppi"),
        clause("الكتب/كِتَاب", "أخذ/أَخَذ", "Redcar"),
    ]
    (tmp_path / "forms.conllu").write_text(conllu(sentences), "utf-8")
    store.load(tmp_path / "forms.conllu")
    corpus = store.corpus()
    meant = {"give up": "give_up", "Gave up": "give_up", "kahvikuppi": "kahvi#kuppi", "opbellen": "op_bellen"}
    meant |= {"pickup": "pickup", "كتاب": "كِتَاب", "اخذ": "أَخَذ"}
    for typed, lemma in meant.items():
        assert [row.word.lemma for row in corpus.lookup(typed)] == [lemma]
        assert lemma in [row.word.lemma for row in corpus.completions(typed)]
    assert [corpus.completions(start)[0].word.lemma for start in ("give u", "kahvik", "كتا")] == [
        "give_up",
        "kahvi#kuppi",
        "كِتَاب",
    ]
    assert [corpus.lookup(typed)[0].word.lemma for typed in ("gave  up", "give-up")] == ["give_up"] * 2
    assert corpus.sketch("gave up").title.startswith("give_up/VERB")
    assert "red car" not in corpus


def test_function_words_that_are_written_on_are_taken_off(store, tmp_path):
    text = conllu(["猫//NOUN/3/nsubj が//ADP/1/case し/する/VERB/0/root た//AUX/3/aux"] * 5)
    (tmp_path / "forms.conllu").write_text(text.replace("\t_\n", "\tSpaceAfter=No\n"), "utf-8")
    store.load(tmp_path / "forms.conllu")
    corpus = store.corpus()
    assert corpus.lookup("した")[0].word == corpus.completions("した")[0].word == ("する", "VERB")
    assert corpus.compose("猫がした").reading == "nsubj(する/VERB, 猫/NOUN)"
    assert "犬が" not in corpus


def test_an_upgrade_renews_the_checksums_as_a_load_writes_them():
    migration = runpy.run_path(str(next((ROOT / "alembic" / "versions").glob("*_learn_the_grammars.py"))))
    for text in ("Give_up", "kahvi#kuppi", "New York", "أَخَذ", "за́мок"):
        assert re.search(f"[{migration['_MARKS']}{migration['_JOINTS']}{migration['_ALEFS']}]", text)
        assert migration["_checksum"](text) == spelling_id(skeleton(fold(text)))


def test_a_blank_is_not_the_word_that_is_only_a_joint(store, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu([clause("boy", "writes/write", "#/hash")]), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    assert [text in store["c"] for text in ("#", "", " ", "_")] == [True, False, False, False]
    assert list(store["c"].similarities([("", "boy"), ("#", "boy")]).errors) == [0]
