import lzma
from collections import Counter

import conllu as conllu_package
import pytest

from depstore import UsageError
from tests.workbench.corpora import conllu


def test_frames_add_up_over_loads(stories, sentences):
    for word in ("see/VERB", "cat/NOUN"):
        uses = [
            (each.frames[token] or "none", each, token)
            for each in sentences
            for token, name in enumerate(each.words)
            if name == word
        ]
        counts = Counter(frame for frame, _, _ in uses)
        rows = stories.frames(word)
        assert [row[:3] for row in rows] == [(frame, count, count / len(uses)) for frame, count in counts.most_common()]
        for row in rows:
            assert row.example.split() in [
                [f"[{form}]" if place == token else form for place, form in enumerate(sentence.text.split())]
                for frame, sentence, token in uses
                if frame == row.frame
            ]
            hits = stories.concordance(word, None, frame=" ".join(row.frame.split()[::-1]))
            assert len(hits) == stories.concordance(word, 1, frame=row.frame).total == row.count


def test_frames_count_pronouns_and_clauses_and_tell_the_passive(store, tmp_path):
    texts = [
        "she//PRON/2/nsubj told/tell/VERB/0/root me//PRON/2/iobj it//PRON/5/nsubj rains//VERB/2/ccomp",
        "it//PRON/3/nsubj:pass was/be/AUX/3/aux:pass told/tell/VERB/0/root to//ADP/5/case us//PRON/3/obl",
        "tell//VERB/0/root me//PRON/1/iobj",
        *["old//ADJ/2/amod tell//NOUN/0/root"] * 4,
    ]
    (tmp_path / "a.conllu").write_text(conllu(texts), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    assert {row.frame for row in store["c"].frames("tell/VERB")} == {
        "nsubj obj ccomp",
        "passive nsubj:pass prep_to",
        "obj",
    }
    rows = store["c"].frames("tell/VERB", 1, having="obj")
    assert rows == [("nsubj obj ccomp", 1, 1 / 3, "she [told] me it rains")]
    assert rows.title == "tell/VERB, frequency 3, 2 with obj"
    assert "0 with dobj; its slots include nsubj, obj" in store["c"].frames("tell/VERB", having="dobj").title

    for sense in (None, 1):  # a bare spelling is the commoner word, as in every other method
        assert store["c"].frames("tell", sense=sense).title.startswith("tell/NOUN")
        with pytest.raises(UsageError, match=r"tell/NOUN has no frame 'obj'.*see also tell/VERB"):
            store["c"].concordance("tell", frame="obj", sense=sense)


def treebank(shared, store, pattern):
    paths = sorted((shared / "conllu" / "treebanks").glob(pattern))
    store.load(paths, "c")
    return [each for path in paths for each in conllu_package.parse(lzma.decompress(path.read_bytes()).decode())]


def test_the_indirect_objects_of_give(shared, store):
    wanted = sum(
        token["deprel"] == "iobj" and sentence.filter(id=token["head"])[0]["lemma"] == "give"
        for sentence in treebank(shared, store, "en_ewt-*")
        for token in sentence
    )
    assert sum(row.count for row in store["c"].frames("give", None, having="iobj")) == wanted == 39


@pytest.mark.parametrize(
    ("name", "lemma", "tag"),
    [("es_gsd", "hacer", "VERB"), ("ar_pud", "دَولَة", "NOUN"), ("zh_gsd", "有", "VERB"), ("ru_gsd", "год", "NOUN")],
)
def test_hits_are_the_tokens_of_a_treebank(shared, store, name, lemma, tag):
    """A word of a multiword token, as in Spanish *hacerlo*, is shown as that token."""
    wanted = Counter()
    for sentence in treebank(shared, store, f"{name}-ud-test*"):
        ranges = [token for token in sentence if isinstance(token["id"], tuple) and token["id"][1] == "-"]
        for token in sentence.filter(lemma=lemma, upos=tag):
            whole = next((each for each in ranges if each["id"][0] <= token["id"] <= each["id"][2]), token)
            wanted[sentence.metadata["sent_id"], sentence.metadata["text"], whole["form"]] += 1
    hits = store["c"].concordance(f"{lemma}/{tag}", None)
    assert Counter((hit.sent_id, hit.sentence, hit.keyword) for hit in hits) == wanted
    assert len(hits) > 10
    assert all(hit.sentence[slice(*hit.marks[0])] == hit.keyword for hit in hits)


def test_a_word_in_no_dependency_has_hits_and_frames(store, tmp_path):
    pronoun = "He//PRON/2/nsubj {}/VERB/0/root"
    texts = [pronoun.format("sneezed/sneeze"), *[pronoun.format("regards/regard")] * 2]
    texts.append("high//ADJ/2/amod regard//NOUN/0/root")
    (tmp_path / "a.conllu").write_text(conllu(texts), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    corpus = store["c"]
    assert [row[:2] for row in corpus.frames("sneeze")] == [("nsubj", 1)]
    assert [hit.keyword for hit in corpus.concordance("sneezed")] == ["sneezed"]
    assert corpus.export_concordance("regard/VERB", tmp_path / "hits.csv") == 2
    assert [row.marked for row in corpus.examples("sneeze")] == ["He [sneezed]"]
    assert [row.count for row in corpus.frequencies("regard", "source")] == [2]
    assert "sneeze" not in corpus
