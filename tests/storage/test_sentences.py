"""What a load keeps of each sentence."""

import struct
from collections import Counter

import pytest

from depstore import UsageError
from depstore.load._budget import Budget
from tests.load.helpers import sentence
from tests.paths import SAMPLE
from tests.storage.helpers import leftovers, rows, state, stored_counts
from tests.storage.sentences import read_sentences

BARK = sentence("dog/NOUN bark/VERB", "2.nsubj 0.root")


def load_text(store, tmp_path, text, **options):
    (tmp_path / "text.conllu").write_text(text, "utf-8")
    store.load(tmp_path / "text.conllu", "c", **options)
    return read_sentences(store.url)


@pytest.mark.parametrize("budget", [None, Budget(2, 2048, 64, segment_tokens=300)], ids=["roomy", "spilling"])
def test_the_hits_equal_the_counts(store, texts, monkeypatch, budget):
    if budget:
        monkeypatch.setattr(Budget, "of", lambda _: budget)
    for path in (SAMPLE, texts.a.path, texts.small.path):
        store.load(path, "c")
    found = read_sentences(store.url)
    links = Counter(
        (tuple(each.words[head].split("/")), relation, tuple(each.words[dependent].split("/")))
        for each in found
        for relation, head, dependent in each.dependencies
    )
    assert links == stored_counts(store.url)
    tokens = Counter(word for each in found for word in each.words)
    words = store.sql("SELECT lemma || '/' || pos, count FROM depstore.words")
    assert [tokens[word] for word, _ in words] == [count for _, count in words]
    assert len(found) == 145 + 200 + 3
    assert leftovers(store.url) == 0


def test_text_is_spelt_as_it_was_written(store, tmp_path):
    lines = [
        "# sent_id = one ",
        "1\tVoy\tir\tVERB\t_\t_\t0\troot\t_\t_",
        "2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_",
        "2\ta\ta\tADP\t_\t_\t4\tcase\t_\t_",
        "3\tel\tel\tDET\t_\t_\t4\tdet\t_\t_",
        "4\tcafé\tcafé\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No",
        "5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_",
    ]
    (found,) = load_text(store, tmp_path, "\n\n" + "\n".join(lines))
    assert (found.tokens, found.line, found.sent_id) == (["Voy ", "al ", "", "café", "."], 4, "one")
    assert found.words == ["ir/VERB", "ADP", "DET", "café/NOUN", "PUNCT"]
    assert found.dependencies == [("prep_a", 0, 3)]


@pytest.mark.parametrize("block_bytes", [1 << 20, 16])
def test_documents_and_their_metadata(store, tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(Budget, "of", lambda _: Budget(2, block_bytes, 1000))
    comments = [
        "# genre = stray\n",
        "# newdoc id = a\n# genre = news\n# newpar\n# sent_id = a1\n# speaker = Zoë\n# meta::year = 2020\n# text = x\n",
        "#sent_id=a2\n# a remark\n",
        "# genre = 'quote' = \"x\"\n",
        "# newdoc\n# genre = blog\n\n",
        "# newdoc id = b\n# mood = lost\n1\tbroken\n\n",
    ]
    found = load_text(store, tmp_path, "".join(each + BARK for each in comments), skip_bad=True, labels={"by": "me"})
    assert all(each.metadata.pop("by") == "me" for each in found)
    assert [(each.sent_id, each.document, each.metadata) for each in found] == [
        ("", None, {"genre": "stray"}),
        ("a1", "a", {"genre": "news", "speaker": "Zoë", "meta::year": "2020"}),
        ("a2", "a", {"genre": "news", "meta::year": "2020"}),
        ("", "a", {"genre": "'quote' = \"x\"", "meta::year": "2020"}),
        ("", "2", {"genre": "blog"}),
        ("", "b", {"mood": "lost"}),
    ]


@pytest.mark.parametrize("labels", [{"": "x"}, {"source": "x"}, {"year": 2020}, {"a": "b\0"}, "genre=news"])
def test_bad_labels_are_refused(store, labels):
    with pytest.raises(UsageError, match=r"[Ll]abel"):
        store.load(SAMPLE, "c", labels=labels)


@pytest.mark.parametrize(
    ("words", "arcs", "frame"),
    [
        ("she/PRON give/VERB he/PRON it/PRON", "2.nsubj 0.root 2.iobj 2.obj", "nsubj iobj obj"),
        ("she/PRON give/VERB it/PRON to/ADP he/PRON", "2.nsubj 0.ROOT 2.dobj 2.dative 4.pobj", "nsubj obj prep_to"),
        (
            "it/PRON be/AUX give/VERB by/ADP he/PRON",
            "3.nsubjpass 3.auxpass 0.ROOT 3.agent 4.pobj",
            "passive nsubj:pass obl:agent",
        ),
        ("give/VERB he/PRON win/VERB", "0.root 3.nsubj 1.ccomp", "ccomp"),
        (
            "give/VERB to/ADP he/PRON in/ADP May/PROPN in/ADP Rome/PROPN today/NOUN",
            "0.root 3.case 1.obl 5.case 1.obl 7.case 1.obl 1.obl",
            "prep_in prep_to",
        ),
        ("give/VERB gladly/ADV", "0.root 1.advmod", ""),
    ],
)
def test_frames_count_pronouns_and_clauses(store, tmp_path, words, arcs, frame):
    (found,) = load_text(store, tmp_path, sentence(words, arcs), language="en")
    assert found.frames[found.words.index("give/VERB")] == frame


def test_the_commonest_surface_takes_in_hyphenated_parts(store, tmp_path):
    owned = "state/NOUN -/PUNCT own/VERB bank/NOUN"
    text = "".join(sentence(f"{word}/DET {owned}", "5.det 4.obl 4.punct 5.amod 0.root") for word in ("a", "the", "no"))
    text += "".join(sentence(f"own/VERB {word}/DET bank/NOUN", "3.amod 3.det 0.root") for word in "bcdefghh")
    load_text(store, tmp_path, text)
    ((commonest, hits),) = rows(store.url, "SELECT commonest, hits FROM depstore.stored_dependencies WHERE count = 11")
    surfaces = [surface for _, surface, _ in struct.iter_unpack(">iIq", hits)]
    chosen = surfaces[commonest or 0]
    assert (surfaces.count(chosen), chosen & 15) == (3, 0b0100)


def test_no_examples_on_a_later_load_leaves_no_sentence(loaded, texts, expected):
    for path in (texts.a.path, texts.small.path):  # the first adds nothing
        loaded.load(path, "c", examples=False)
        assert not loaded.info("c").records()[0]["examples"]
        for table in ("originals", "sentences", "passages", "occurrences", "dependencies WHERE hits IS NOT NULL"):
            assert rows(loaded.url, f"SELECT count(*) FROM depstore.stored_{table}") == [(0,)]
    assert stored_counts(loaded.url) == texts.a.counts + texts.small.counts
    with pytest.raises(UsageError, match="keeps none"):
        loaded.load(texts.b.path, "c", labels={"genre": "news"})

    for path in (texts.small.path, texts.a.path):
        report = loaded.load(path, "c", examples=True)
        assert (report.restored, report.loaded, report.tokens) == ([str(path)], [], 0)
        assert stored_counts(loaded.url) == texts.a.counts + texts.small.counts
        assert str(path) in {each.source for each in read_sentences(loaded.url)}
    assert state(loaded.url) == expected("a", "small")
    assert leftovers(loaded.url) == 0
