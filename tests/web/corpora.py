"""A corpus with what is hard to show: senses, metadata, repeated words, particles, homographs and Arabic."""

import random

from tests.workbench.corpora import clause, conllu, document, topical

TALES = "tales_of_fish_and_music_under_a_name_that_is_far_too_long_for_one_line_of_a_phone"
WROTE, LETTER, IN, HOUSE, READ = "كتب", "رسالة", "في", "بيت", "قرأ"
FORMULA = "=1+1"

_EATEN = "big//ADJ/2/amod fish//NOUN/3/nsubj ate/eat/VERB/0/root small//ADJ/5/amod fish//NOUN/3/obj"
_TOOK_OFF = "the//DET/2/det plane//NOUN/3/nsubj took/take/VERB/0/root off//ADP/3/compound:prt"
_PICKED = "boy//NOUN/2/nsubj picked/pick/VERB/0/root stones/stone/NOUN/2/obj up//ADP/2/compound:prt"
_SENTENCES = [
    *[_EATEN, _TOOK_OFF, _PICKED, "dogs/dog/NOUN/2/nsubj chase//VERB/0/root dogs/dog/NOUN/2/obj"] * 20,
    *[clause("boy", "saw/see", "dog"), clause("boy", "saws/saw", "wood"), clause("boy", "saw/saw", "wood")] * 3,
    *[clause("judge", "decided/decide", "case"), clause("judge", "made/make", "decision")] * 20,
    clause("judge", "made/make", "decide"),
    "fish//NOUN/3/nsubj:pass was/be/AUX/3/aux:pass eaten/eat/VERB/0/root",
    *["heavy//ADJ/2/amod charge//NOUN/0/root on//ADP/4/case arrest//NOUN/2/nmod"] * 3,
    *[
        "arrest//VERB/0/root on//ADP/3/case charge//NOUN/1/obl",
        "arrest//NOUN/0/root on//ADP/3/case charge//NOUN/1/nmod",
    ],
    clause("judge", "made/make", FORMULA),
    "He//PRON/2/nsubj sneezed/sneeze/VERB/0/root",
    f"{WROTE}//VERB/0/root {LETTER}//NOUN/1/obj {IN}//ADP/4/case {HOUSE}//NOUN/1/obl {READ}//VERB/1/conj",
]


def tales():
    """*bass* is mostly a fish in the old genre, and an instrument in the new. *Apple* trades, and *apple* grows."""
    chance, topics = random.Random(3), ("music", "sea", "law", "farm", "trade", "war")
    texts = []
    for genre, uses in {"old": {"music": 60, "sea": 90}, "new": {"music": 140, "sea": 10}}.items():
        sentences = [topical(chance, topic) for topic in topics for _ in range(150)]
        sentences += [topical(chance, topic, "bass") for topic, count in uses.items() for _ in range(count)]
        texts.append(document(genre, genre, sentences))
    apples = [topical(chance, *use) for use in (("farm", "apple"), ("trade", "Apple")) for _ in range(60)]
    return conllu(_SENTENCES + apples) + "".join(texts)
