"""Whatever the bytes and the trees, the outcome is the reference reader's or a refusal, at any block size."""

import random

import pytest

from depstore.errors import InputError
from depstore.load._reader.trees import TAGS
from depstore.load._relations.rules import parse_rules
from depstore.phrases._notation import read_notation
from tests.load.helpers import RULES, count, sentence
from tests.load.reference import fast_sentences, plain_sentences
from tests.paths import CASES

BASE = (CASES / "base.conllu").read_bytes()
PIECES = [b"\t", b"\n", b"\n\n", b"\r", b"\r\n", b" ", b"\x0c", b"#", b"_", b"-", b".", b"\0", b"\xff", b"\xc3"]
PIECES += [b"\xef\xbb\xbf", b"0", b"1", b"2", b"7", b"9" * 12, b"", b"\t" * 70, b"x" * 70, "\u2028".encode()]
EVERY_ROLE = parse_rules(RULES.text + '[labels.more]\nv = "@main_verb"\np = "@passive_verb"')
LABELS = sorted({label.split("/")[0] for table in EVERY_ROLE.schemes.values() for label in table})
STRUCTURAL = [
    "conj",
    "prep",
    "pobj",
    "pcomp",
    "case",
    "fixed",
    "flat",
    "compound:lvc",
    "iobj",
    "attr",
    "xcomp",
    "nsubj",
    "obj",
    "obl",
    "v",
    "p",
]
LEMMAS = [
    "be",
    "by",
    "that",
    "que",
    "a",
    "such",
    "depois",
    "not",
    "dog",
    "run",
    "(",
    "x;y",
    "_",
    "'s",
    "É",
    "a+b",
    "a|b",
    "<UNK>",
    "밥+에",
    "+",
]
FEATS = ["_", "Voice=Pass", "PronType=Rel", "Case=Ine", "Case=A,B", "Case", "VerbForm=Part", "Polarity=Neg"]


def mutated(chance):
    data = bytearray(BASE)
    for _ in range(chance.randint(1, 6)):
        place = chance.randrange(len(data))
        if chance.random() < 0.5:
            place = data.find(chance.choice(b"\t\n"), place) + chance.randint(0, 1)
        data[place : place + chance.choice([0, 1, 1, 2, 40])] = chance.choice(PIECES)
    return bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])


def random_tree(chance):
    order = list(range(1, chance.randint(2, 14)))
    if chance.random() < 0.7:
        chance.shuffle(order)
    heads = {word: chance.choice([0, *order[:place]][-3:]) for place, word in enumerate(order)}
    tags, labels = [*TAGS, *["NOUN", "VERB", "ADP"] * 6], chance.choice([LABELS, STRUCTURAL, LABELS + 5 * STRUCTURAL])
    words = (f"{chance.choice(LEMMAS)}/{chance.choice(tags)}/{chance.choice(FEATS)}" for _ in order)
    return sentence(" ".join(words), " ".join(f"{heads[word]}.{chance.choice(labels)}" for word in sorted(order)))


@pytest.mark.parametrize("seed", range(4))
def test_mutated_bytes_read_as_the_reference_reads_them(seed):
    chance, outcomes = random.Random(seed), set()
    for _ in range(150):
        data, size = mutated(chance), chance.choice([1, 300, 1000, 1 << 20])
        expected, bad = plain_sentences(data)
        assert fast_sentences(data, size, skip_bad=True) == (expected, bad), data
        outcomes.add(bool(bad))
        if not bad:
            assert fast_sentences(data, size) == (expected, 0)
            continue
        refusals = []
        for each in (size, 1 << 20):
            with pytest.raises(InputError) as refusal:
                fast_sentences(data, each)
            refusals.append(str(refusal.value))
        assert refusals[0] == refusals[1]
    assert outcomes == {True, False}


def test_skipping_equals_loading_the_good_sentences_alone():
    chance = random.Random(5)
    paragraphs = [each.strip(b"\n") + b"\n\n" for _ in range(60) for each in mutated(chance).split(b"\n\n")]
    good = b"".join(each for each in paragraphs if not plain_sentences(each)[1])
    everything = b"".join(each for each in paragraphs if not all(plain_sentences(each)))
    alone = count(good, marks=())
    for size in (2000, 1 << 20):
        skipping = count(everything, size, language="en", scheme="ud2", marks=(), skip_bad=True)
        assert skipping.content == alone.content
        assert skipping.statistics.skipped > 50


def test_every_place_where_a_block_may_end():
    data = (CASES / "same-crlf.conllu").read_bytes()
    expected = fast_sentences(BASE)
    for size in range(1, 700):
        assert fast_sentences(data, size) == expected


@pytest.mark.parametrize(("language", "scheme"), [("en", "spacy"), ("pt", "ud2"), ("other", "stanford")])
def test_a_random_tree_gives_the_same_relations_in_any_company(language, scheme):
    chance = random.Random(language)
    trees = [random_tree(chance) for _ in range(1500)]
    options = {"language": language, "scheme": scheme, "marks": ("passive subjects",), "rules": EVERY_ROLE}
    together = count("".join(trees), **options)
    chance.shuffle(trees)
    apart = count("".join(trees), 900, **options)
    assert apart.content == together.content
    assert apart.statistics.untaken == together.statistics.untaken
    assert together.dependencies.total() > 500
    for relation, head, dependent in together.dependencies:
        assert {head, dependent} <= together.words.keys()
        assert read_notation(f"{relation}(a, b)")[0][0] == relation
