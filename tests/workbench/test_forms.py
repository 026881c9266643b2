import pytest

from depstore import UsageError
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
