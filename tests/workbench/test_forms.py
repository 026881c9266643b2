from tests.workbench.corpora import clause, conllu


def test_a_lemmatizers_slips_and_names_do_not_hide_a_word(store, tmp_path):
    sentences = [
        *[clause("man", "drove/drive", "truck"), clause("man", "saw/see", "truck")] * 60,
        clause("man", "droving/drove", "cattle"),
        *[clause("man", "sawed/saw", "wood")] * 10,
        *["Windows//PROPN/2/nsubj crashed/crash/VERB/0/root"] * 6,
        *["windows/window/NOUN/2/nsubj broke/break/VERB/0/root"] * 2,
    ]
    (tmp_path / "forms.conllu").write_text(conllu(sentences), "utf-8")
    store.load(tmp_path / "forms.conllu")
    meant = [store.corpus().lookup(word)[0].word.lemma for word in ("drove", "saw", "windows", "Windows")]
    assert meant == ["drive", "saw", "window", "Windows"]
