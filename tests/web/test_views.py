"""What each view shows, held against the methods behind it."""

import pytest

from depstore.web import create_app
from depstore.web._shifts import shift
from tests.paths import SAMPLE
from tests.web.pages import ODD_LEMMAS, ODD_MARKER, Page

PHRASE = "nsubj(run, coach) obj(run, team)"


@pytest.fixture
def get(client):
    def get(path, status=200, **parameters):
        return Page(client.get(path, query_string=parameters or None, follow_redirects=True), status)

    return get


@pytest.mark.parametrize(("measure", "form"), [("log_dice", "{1} {2:.1f}"), ("llr", "{1} {2:.0f}"), ("count", "{2}")])
def test_a_sketch_lists_the_collocates_of_the_method(get, two_corpora, measure, form):
    page = get("/sketch", word="ran", measure=measure, topn=3, relations="all")
    rows = two_corpora["sample"].sketch("run", 3, measure=measure)
    expected = [
        f"{{0}} {{3}} {form}".format(row.word.lemma, row.count, getattr(row, measure), row.surface) for row in rows
    ]
    assert page.texts("h1") == ["run verb"]
    assert [row for row in page.texts("tr") if not row.startswith("collocate")] == expected
    assert {"its objects obj", "run in … prep_in"} <= set(page.texts("h2"))


def test_a_sketch_leads_to_examples_of_its_word(get, two_corpora):
    page = get(get("/sketch", word="coffee").links("examples")[0])
    assert page.texts("mark") == ["coffee"] * len(two_corpora["sample"].examples("coffee", 20))
    assert not page.links("compose")


def test_a_sketch_leads_to_other_parts_of_speech_and_to_similar_words(get, two_corpora):
    assert get(get("/sketch", word="run/VERB", corpus="odd").links("run noun")[0]).texts("h1") == ["run noun"]
    nearest = two_corpora["sample"].most_similar("coach")[0].word.lemma
    comparison = get(get("/sketch", word="coach").links("compare")[0])
    assert comparison.texts("h1") == [f"coach noun against {nearest} noun"]


def test_a_comparison_gives_each_words_count_and_sentences(get, two_corpora):
    page = get("/compare", a="run", b="manage", relations="all")
    rows = two_corpora["sample"].diff("run", "manage")
    expected = [f"{row.count_a} {row.word.lemma} {row.count_b}" for row in rows]
    assert [row for row in page.texts("tr") if "collocate" not in row] == expected
    link = next(link for link in page.links() if "head=manage/VERB&dependent=team" in link)
    assert set(get(link).texts("mark")) == {"managed", "team"}


def test_one_word_is_compared_across_two_corpora(get):
    page = get("/compare", a="run", other="odd", relations="all")
    assert page.texts("h1") == ["run verb in sample against run verb in odd"]
    links = [link for link in page.links() if "relation=obj" in link and "team" in link]
    assert [get(link).texts("mark")[0] for link in links] == ["ran", "run"]


@pytest.mark.parametrize("phrase", [PHRASE, "coach ran team"])
def test_a_phrase_has_arcs_and_two_charts_for_each_word(get, phrase):
    page = get("/phrase", phrase=phrase)
    assert page.texts("g") == ["nsubj", "obj"]
    assert page.texts("h2") == ["coach noun", "run verb", "team noun"]
    assert len(page.texts("table")) == 6
    assert page.links("manage")


def test_neighbours_are_charted_with_their_cosines_before_and_after(get, two_corpora):
    corpus = two_corpora["sample"]
    sense = corpus.compose(PHRASE)["run"]
    before, after = (dict(corpus.most_similar(each, None)) for each in ("run", sense))
    rows = shift(corpus, sense).neighbours
    assert {next(iter(before)), next(iter(after))} <= {row.word for row in rows}
    page = get("/phrase", phrase=PHRASE)
    for word, *scores in rows:
        assert scores == pytest.approx([before.get(word, 0), after.get(word, 0)], abs=1e-5)
        assert f"{scores[0]:.2f} {word.lemma} {scores[1]:.2f}" in page.texts("tr")


def test_a_phrase_in_the_word_box_is_composed(get):
    assert get("/sketch", word=PHRASE).texts("g") == ["nsubj", "obj"]


def test_completions_are_the_methods(client, two_corpora):
    found = client.get("/completions?prefix=Co").json
    assert found
    expected = [(str(word), count) for word, count in two_corpora["sample"].completions("co")]
    assert [(each["word"], each["count"]) for each in found] == expected


def test_the_corpus_chooser_keeps_the_view(get):
    page = get(get("/sketch", word="run", measure="count").links("odd")[0])
    assert "3 tokens" in page
    assert "collocate count" in page.texts("tr")


@pytest.mark.parametrize("lemma", ["<b>", *ODD_LEMMAS])
def test_an_odd_lemma_stays_text_from_link_to_link(get, lemma):
    sketch = get("/sketch", corpus="odd", word="notice", topn=100)
    examples = get(sketch.links(lemma)[0])
    assert examples.texts("mark")[1] == lemma
    phrase = get(examples.links("compose")[0])
    assert lemma in phrase.texts("text")
    own = get(phrase.links(f"{lemma} noun")[0])
    assert own.texts("h1") == [f"{lemma} noun"]
    comparison = get(own.links("compare")[0])
    assert comparison.texts("h1")[0].startswith(f"{lemma} noun against")
    for page in (sketch, examples, phrase, own, comparison, get("/compare", 404, a=lemma, b="run")):
        assert page.texts("script") == [""]
        assert not page.texts("b") + page.texts("img")


def test_sentences_are_found_for_an_odd_relation_and_for_a_word_with_itself(get):
    page = get("/sketch", corpus="odd", word="run")
    assert f"run {ODD_MARKER} park" in get(page.links("park")[0])
    assert get(page.links("run")[0]).texts("mark") == ["run", "run"]
    assert "<i>odd.conllu, line" in get(page.links("team")[0])


@pytest.mark.parametrize(
    ("url", "heading"),
    [
        ("/sketch?word=Coahc", "coach noun"),
        ("/compare?a=manager&b=coahc", "manager noun against coach noun"),
        ("/phrase?phrase=nsubj(run,coahc)", "nsubj(run,coach)"),
        ("/phrase?phrase=coahc+ran", "coach ran"),
    ],
)
def test_a_near_spelling_is_a_link_to_the_same_view(get, url, heading):
    assert get(get(url, 404).links("coach")[0]).texts("h1") == [heading]


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("/sketch?word=run&corpus=nowhere", 404, "odd, sample"),
        ("/compare?a=run&other=nowhere", 404, "odd, sample"),
        ("/sketch?word=run&measure=luck", 400, "Choose from"),
        ("/sketch?word=run&topn=many", 400, "from 1 to 100"),
        ("/sketch?word=run&topn=101", 400, "from 1 to 100"),
        ("/sketch?word=a%00b", 400, "NUL"),
        ("/sketch?word=%FF", 404, "has no word"),
        ("/phrase?phrase=obj(run", 400, "Cannot read the phrase"),
        ("/phrase?phrase=run", 400, "Add a word"),
        ("/phrase?phrase=dobj(run,team)", 404, "Did you mean obj?"),
        ("/phrase?phrase=" + "".join(f"obj(run,team%23{n})" for n in range(1, 21)), 400, "up to 20 words"),
        ("/examples?relation=obj", 404, "has no word"),
        ("/examples?phrase=obj(eat,team)", 200, "no sentence"),
        ("/nowhere", 404, "not found"),
    ],
)
def test_a_mistake_gets_a_page_that_explains_it(get, url, status, message):
    assert message in get(url, status)


@pytest.mark.parametrize("path", ["/", "/sketch", "/compare", "/phrase", "/examples"])
def test_an_empty_view_waits_in_its_first_box(get, path):
    boxes = [each for each in get(path).elements if each["tag"] == "input" and "id" in each]
    assert ["autofocus" in box for box in boxes] == [True] + [False] * (len(boxes) - 1)


def test_the_page_follows_the_store_while_it_runs(store):
    store.load(SAMPLE, "first")
    client = create_app(store).test_client()
    store.load(SAMPLE, "second", examples=False)
    store.drop("first")
    gone = Page(client.get("/sketch?word=run"), 404)
    sketch = Page(client.get(gone.links("second")[0]))
    assert "again with --examples" in Page(client.get(sketch.links("team")[0]), 400)
