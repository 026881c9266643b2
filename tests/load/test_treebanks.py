"""Real treebanks in thirteen languages."""

import lzma

import conllu
import pytest

from depstore.phrases._notation import read_notation
from tests.load.helpers import count
from tests.load.reference import fast_sentences

COMMON = {
    "ar_pud": "prep_في case_gen",
    "de_gsd": "prep_in case_gen",
    "en_ewt": "prep_of prep_such_as",
    "en_pud": "prep_according_to",
    "es_gsd": "prep_de nsubj:se prep_junto_a",
    "fi_tdt": "case_ine prep_kanssa",
    "fr_gsd": "prep_à prep_grâce_à",
    "gl_pud": "prep_en prep_a_través_de nsubj:se",
    "ja_gsd": "prep_に prep_で",
    "pt_bosque": "prep_a prep_depois_de",
    "pt_gsd": "prep_para prep_além_de",
    "ru_gsd": "prep_в case_ins",
    "tr_boun": "case_loc prep_için",
    "vi_vtb": "prep_trong",
    "zh_gsd": "prep_在 prep_在_中",
}
CONTRACTIONS = {f"prep_{form}" for form in ("al", "do", "da", "no", "na", "nesta", "deste", "ao", "au", "zum")}


@pytest.fixture(params=COMMON)
def treebank(request, shared):
    paths = sorted((shared / "conllu" / "treebanks").glob(f"{request.param}-*.xz"))
    assert paths
    return request.param, [lzma.decompress(path.read_bytes()) for path in paths]


def test_the_fast_reader_agrees_with_conllu(treebank):
    unparsed = dict.fromkeys(["feats", "deps", "misc"], lambda line, column: None)
    for data in treebank[1]:
        expected = [
            [
                (
                    word["form"],
                    word["form" if word["lemma"] == "_" else "lemma"],
                    word["upos"],
                    word["head"],
                    word["deprel"],
                )
                for word in words
                if isinstance(word["id"], int)
            ]
            for words in conllu.parse(data.decode(), field_parsers=unparsed)
        ]
        assert fast_sentences(data, 1 << 18) == (expected, 0)


def test_the_language_is_recognised_and_its_relations_are_sane(treebank):
    name, files = treebank
    names = set()
    for data in files:
        counts = count(data)
        assert (list(counts.statistics.languages), list(counts.statistics.schemes)) == ([name[:2]], ["ud2"])
        assert counts.statistics.untaken.total() < 0.1 * counts.dependencies.total()
        marks = tuple(counts.statistics.marks)
        assert count(data, 1 << 17, language=name[:2], scheme="ud2", marks=marks).content == counts.content
        assert list(count(b"\n\n".join(data.split(b"\n\n")[:10])).statistics.languages) == [name[:2]]
        names |= {relation for relation, _, _ in counts.dependencies}
    assert {"nsubj", "obj", "amod", *COMMON[name].split()} <= names
    assert name[:2] not in ("es", "pt", "gl", "fr", "de") or not names & CONTRACTIONS
    assert all(read_notation(f"{relation}(a, b)")[0][0] == relation for relation in names)
