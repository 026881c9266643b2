import random

import pytest
from click.testing import CliRunner

from depstore import connect
from depstore.cli import depstore
from tests.storage.sentences import read_sentences
from tests.workbench.corpora import clause, conllu, document, story

PEOPLE, THINGS = ("boy", "girl", "man"), ("glass", "vase", "window")


def _load(store, folder, name, sentences, **options):
    (folder / name).write_text(conllu(sentences), "utf-8")
    store.load(folder / name, name, **options)
    return store[name]


@pytest.fixture(scope="session")
def bench_store(new_database, template):

    with new_database(template) as url, connect(url) as store:
        yield store


@pytest.fixture(scope="session")
def house(bench_store, tmp_path_factory):
    """People break things, and things break. It has homographs, a particle verb and a mistagged article."""
    sentences = [
        *(clause(who, verb, what) for who in PEOPLE for verb in ("broke/break", "dropped/drop") for what in THINGS),
        *(clause(what, verb) for what in THINGS for verb in ("broke/break", "cracked/crack", "fell/fall") * 3),
        *(clause(who, verb, "dog") for who in PEOPLE for verb in ("saw/see", "fed/feed", "called/call")),
        clause("carpenter", "saws/saw", "wood"),
        clause("dog", "ate/eat", "=SUM(A1)"),
        "the//DET/2/det boy//NOUN/3/nsubj picked/pick/VERB/0/root up//ADP/3/compound:prt stones/stone/NOUN/3/obj",
        "threw/throw/VERB/0/root away//ADP/1/compound:prt stones/stone/NOUN/1/obj",
        clause("girl", "picked/pick", "flower"),
        "the//PROPN/2/compound Beatles//PROPN/3/nsubj sang/sing/VERB/0/root",
        "🙂//SYM/3/discourse Zoë//PROPN/3/nsubj loved/love/VERB/0/root cafés/café/NOUN/3/obj",
    ]
    return _load(bench_store, tmp_path_factory.mktemp("house"), "house", sentences)


@pytest.fixture(scope="session")
def zipf(bench_store, tmp_path_factory):
    """Skewed counts with many ties, and no examples."""
    chance, weights = random.Random(1), [1 / rank for rank in range(1, 81)]
    picks = (chance.choices(range(80), weights, k=3) for _ in range(4000))
    sentences = [clause(f"n{a}", f"v{b % 12}/", f"n{(c + b) % 80}") for a, b, c in picks]
    sentences += [clause("boy", "broke/break", "record"), clause("boy", "broke/break", "vase")]
    return _load(bench_store, tmp_path_factory.mktemp("zipf"), "zipf", sentences, examples=False)


@pytest.fixture(scope="session")
def stories(bench_store, tmp_path_factory):
    """Documents with metadata, many equal sentences, and more hits than one slice takes, loaded in three steps."""
    chance, folder = random.Random(2), tmp_path_factory.mktemp("stories")
    rare = "big//ADJ/2/amod cat//NOUN/3/nsubj sees/see/VERB/0/root it's'//PRON/3/iobj =1+1;%s//NOUN/3/obj"
    for name, genres in [("c", ["news", "tale"]), ("a", ["news", "Zoë's; 100%"]), ("b", ["tale"])]:
        parts = [
            document(f"{name}{number}", genre, [*(story(chance) for _ in range(500)), rare])
            for number, genre in enumerate(genres)
        ]
        (folder / name).write_text(conllu([story(chance)]) + "".join(parts), "utf-8")
        bench_store.load(folder / name, "stories", labels={"shelf": name})
    return bench_store["stories"]


@pytest.fixture(scope="session")
def sentences(stories, bench_store):
    """The stories, as a plain reader finds them."""
    return read_sentences(bench_store.url, "stories")


@pytest.fixture
def cli(common_store, sample):
    def invoke(*arguments, status=0, db=common_store.url, corpus="sample"):
        result = CliRunner().invoke(
            depstore, ["--db", db, "--corpus", corpus, *map(str, arguments)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return invoke


@pytest.fixture(scope="session")
def town(bench_store, tmp_path_factory):
    """Verbs with prepositions, particles and several frames, and conjuncts that nobody rides."""

    def marked(subject, verb, marker, noun, label="case"):
        role = "obl" if label == "case" else "obj"
        return f"{clause(subject, verb)} {marker}//ADP/{5 if label == 'case' else 3}/{label} {noun}//NOUN/3/{role}"

    def with_oblique(start, marker, noun):
        return f"{start} {marker}//ADP/7/case {noun}//NOUN/3/obl"

    people, gave = ("man", "woman"), "gave/give"
    sentences = [
        *(clause(who, "rode/ride", what) for who in people for what in ("horse", "horse", "camel", "bike")),
        clause("man", "rode/ride", "camel"),
        *(f"man//NOUN/4/nsubj and//CCONJ/3/cc woman//NOUN/1/conj {verb}//VERB/0/root" for verb in "abcdefgh"),
        *(with_oblique(clause("butcher", "carved/carve", what), "with", "knife") for what in ("turkey", "ham", "beef")),
        with_oblique(clause("child", "hit/hit", "toy"), "with", "pillow"),
        with_oblique(clause("butcher", "ate/eat", "ham"), "in", "kitchen"),
        with_oblique(clause("butcher", "ate/eat", "beef"), "at", "night"),
        marked("soldier", "listened/listen", "to", "radio"),
        marked("soldier", "came/come", "from", "city"),
        marked("child", "turned/turn", "on", "light", "compound:prt"),
        *[marked("dog", "turned/turn", "on", "master")] * 2,
        *(clause("child", verb, "toy") for verb in ("saw/see", "found/find", "bore/bear") * 3),
        *(clause("child", verb, "ham") for verb in ("saws/saw", "founded/found", "bored/bore")),
        *["Butcher//PROPN/2/nsubj sang/sing/VERB/0/root"] * 9,
        "came/come/VERB/0/root given//ADP/3/case time//NOUN/1/obl",
        "someone//PRON/2/nsubj carves/carve/VERB/0/root",
        clause("café", "sang/sing", "ride"),
        clause("child", gave),
        with_oblique(clause("child", gave, "toy"), "to", "soldier"),
        "gave/give/VERB/0/root dog//NOUN/1/iobj toy//NOUN/1/obj",
        "gave/give/VERB/0/root it//PRON/3/nsubj came/come/VERB/1/ccomp",
        "toy//NOUN/3/nsubj:pass was/be/AUX/3/aux:pass given/give/VERB/0/root",
    ]
    return _load(bench_store, tmp_path_factory.mktemp("town"), "town", sentences, language="en")
