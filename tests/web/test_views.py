"""What each view shows, held against the methods behind it."""

import re

import pytest
from conllu import parse as parse_conllu

from depstore import Word, connect
from depstore.web import create_app
from depstore.web._captions import SHORT_TAGS
from tests.paths import SAMPLE
from tests.web.corpora import TALES
from tests.web.pages import ODD_LEMMAS, ODD_MARKER, Page
from tests.workbench.corpora import conllu

PHRASE = "nsubj(run, coach) obj(run, team)"


@pytest.mark.parametrize(("measure", "form"), [("log_dice", "{1} {2:.1f}"), ("llr", "{1} {2:.0f}"), ("count", "{2}")])
def test_a_sketch_lists_the_collocates_of_the_method(get, corpora, measure, form):
    page = get("/sketch", word="ran", measure=measure, topn=3, relations="all")
    rows = corpora["sample"].sketch("run", 3, measure=measure)
    expected = [
        f"{{0}} {{4}} {{3}} {form}".format(
            row.word.lemma, row.count, getattr(row, measure), row.surface, SHORT_TAGS[row.word.pos]
        )
        for row in rows
    ]
    assert page.texts("h1") == ["run verb"]
    assert [row for row in page.texts("tr") if not row.startswith("collocate") and "%" not in row] == expected
    assert {"its objects obj", "run in … prep_in"} <= set(page.texts("h3"))


def test_a_sketch_leads_to_examples_of_its_word(get, corpora):
    page = get(get("/sketch", word="coffee").links("examples")[0])
    assert page.texts("mark") == ["coffee"] * len(corpora["sample"].examples("coffee", 20))
    assert not page.links("compose")


def test_a_sketch_leads_to_other_parts_of_speech_and_to_similar_words(get, corpora):
    assert get(get("/sketch", word="run/VERB", corpus="odd").links("run noun")[0]).texts("h1") == ["run noun"]
    nearest = corpora["sample"].most_similar("coach")[0].word.lemma
    comparison = get(get("/sketch", word="coach").links("compare")[0])
    assert comparison.texts("h1") == [f"coach noun against {nearest} noun"]


def test_a_comparison_gives_each_words_count_and_sentences(get, corpora):
    page = get("/compare", a="run", b="manage", relations="all")
    rows = corpora["sample"].diff("run", "manage")
    expected = [f"{row.count_a} {row.word.lemma} {SHORT_TAGS[row.word.pos]} {row.count_b}" for row in rows]
    assert [row for row in page.texts("tr") if row[0].isdigit()] == expected
    link = next(link for link in page.links() if "head=manage/VERB&dependent=team" in link)
    assert set(get(link).texts("mark")) == {"managed", "team"}


def test_one_word_is_compared_across_corpora(get):
    page = get("/compare", a="run", other="odd", relations="all")
    assert page.texts("h1") == ["run verb in sample against run verb in odd"]
    links = [link for link in page.links() if "relation=obj" in link and "team" in link]
    assert [get(link).texts("mark")[0] for link in links] == ["ran", "run"]


@pytest.mark.parametrize("phrase", [PHRASE, "coach ran team"])
def test_a_phrase_has_arcs_and_two_charts_for_each_word(get, phrase):
    page = get("/phrase", phrase=phrase)
    assert page.texts("g")[:2] == ["nsubj", "obj"]
    assert page.texts("h2") == ["coach noun", "run verb", "team noun"]
    assert len(page.texts("table")) == 7
    assert page.links("manage")


def test_neighbours_are_charted_with_their_cosines_before_and_after(get, client, corpora):
    corpus = corpora["sample"]
    sense = corpus.compose(PHRASE)["run"]
    before, after = (dict(corpus.most_similar(each, None)) for each in ("run", sense))
    found = client.get("/phrase.json", query_string={"phrase": PHRASE, "chart": "run"}).json["neighbours"]
    rows = [(Word(*row["word"].split("/")), row["before"], row["after"]) for row in found]
    assert {next(iter(before)), next(iter(after))} <= {row[0] for row in rows}
    page = get("/phrase", phrase=PHRASE)
    for word, *scores in rows:
        assert scores == pytest.approx([before.get(word, 0), after.get(word, 0)], abs=1e-5)
        assert f"{scores[0]:.2f} {word.lemma} {scores[1]:.2f}" in page.texts("tr")


def test_a_reading_in_doubt_says_so(get, corpora):
    phrases = ["drink coffee", "team coach run", "coffee team drink water", "run run team"]
    doubts = [corpora["sample"].compose(phrase).doubt for phrase in phrases]
    assert ["in doubt" in get("/phrase", phrase=phrase) for phrase in phrases] == doubts
    assert set(doubts) == {False, True}


def test_a_phrase_in_the_word_box_is_composed(get):
    assert get("/sketch", word=PHRASE).texts("g")[:2] == ["nsubj", "obj"]


def test_completions_are_the_methods(client, corpora):
    found = client.get("/completions?prefix=Co").json
    assert found
    expected = [(str(word), count) for word, count in corpora["sample"].completions("co")]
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
        assert page.texts("script") == ["", "", ""]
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
        ("/phrase?phrase=a%00&reading=obj(run", 400, "NUL"),
        ("/phrase?phrase=run", 400, "Add a word"),
        ("/phrase?phrase=dobj(run,team)", 404, "Did you mean obj?"),
        ("/phrase?phrase=" + "".join(f"obj(run,team%23{n})" for n in range(1, 41)), 400, "up to 40 content words"),
        ("/examples?relation=obj", 404, "has no word"),
        ("/examples?phrase=obj(eat,team)", 200, "no sentence"),
        ("/phrase?phrase=" + "a+" * 2000, 400, "up to 3,000 characters"),
        ("/phrase?phrase=coach+ran&chart=team", 400, "Choose from: coach, ran"),
        ("/sketch?word=run&sense=9", 400, "sense"),
        ("/concordance?phrase=run&page=0", 400, "from 1 to"),
        ("/concordance?phrase=run&page=99", 200, "no sentence"),
        ("/concordance?phrase=run&sort=up", 400, "Choose from"),
        ("/concordance?phrase=run&where=news", 400, "key=value"),
        ("/concordance?phrase=run&where=genre=news", 400, "has the key 'genre'"),
        ("/concordance?phrase=run&frame=iobj", 400, "no frame"),
        ("/frequencies?phrase=run&key=genre", 400, "has the key 'genre'"),
        ("/keywords?other=nowhere", 404, "odd, sample"),
        ("/sketch.csv?word=run&table=luck", 400, "Choose from"),
        ("/sketch.exe?word=run", 404, "not found"),
        ("/nowhere", 404, "not found"),
    ],
)
def test_a_mistake_gets_a_page_that_explains_it_and_leads_on(get, url, status, message):
    page = get(url, status)
    assert message in page
    assert not re.search(r"`|\s--[a-z]", page.texts("main")[0])
    get(page.links_in_main()[0])


@pytest.mark.parametrize("path", ["/", "/sketch", "/compare", "/phrase", "/examples", "/concordance", "/frequencies"])
def test_an_empty_view_waits_in_its_first_box(get, path):
    boxes = [each for each in get(path).elements if each["tag"] == "input" and "id" in each]
    assert ["autofocus" in box for box in boxes] == [True] + [False] * (len(boxes) - 1)


def test_an_entry_has_each_sense_with_its_share_collocates_frames_and_examples(get, corpora):
    corpus, page = corpora[TALES], get("/sketch", word="bass", corpus=TALES)
    senses = corpus.word_senses("bass")
    sections = [each["text"] for each in page.elements if each.get("id", "").startswith("sense-")]
    assert len(sections) == len(senses) == 2
    widths = [each["width"] for each in page.elements if each["tag"] == "rect"][:2]
    assert widths == [f"{100 * sense.share:.2f}%" for sense in senses]
    for sense, text in zip(senses, sections, strict=True):
        wanted = [sense.neighbours[0].lemma, sense.collocates[0].other.lemma, sense.frames[0], f"{sense.share:.0%}"]
        wanted += [row.sentence for row in corpus.examples("bass", 3, sense=sense.sense)]
        assert [each for each in wanted if each not in text] == []
    second = get(page.links("all its collocates")[1])
    assert second.links("seaize1")
    assert not second.links("musicize1")
    assert f"{senses[1].count} hits" in get(page.links("concordance")[2])


def test_a_frame_leads_to_its_hits(get, corpora):
    frame = corpora["sample"].frames("run")[0]
    assert f"{frame.count} hits" in get(get("/sketch", word="run").links(frame.frame)[0])


def test_a_concordance_has_the_pages_of_the_method(get, corpora):
    where = {"genre": ["old"], "speaker": ["s0", "s1"]}
    hits = corpora[TALES].concordance("bass", None, where=where, sort="right")
    page = get(f"/concordance?corpus={TALES}&phrase=bass&sort=right&where=genre=old&where=speaker=s0&where=speaker=s1")
    assert page.texts("summary") == [hit.sentence for hit in hits[:25]]
    last = get(page.links("next")[0])
    assert last.texts("summary") == [hit.sentence for hit in hits[25:]]
    assert not last.links("next")


def test_frequencies_are_charted_with_the_senses_and_lead_to_their_hits(get, corpora):
    page = get("/frequencies", corpus=TALES, phrase="bass", key="genre", sort="value")
    rows = {row.value: row for row in corpora[TALES].frequencies("bass", "genre")}
    assert page.texts("tr")[1:4] == [
        *(f"{key} {rows[key].per_million:,.1f} 150" for key in ("new", "old")),
        "no genre 0.0 0",
    ]
    bars = [each["aria-label"] for each in page.elements if each.get("class") == "shares"]
    assert bars == ["sense 1: 93%, sense 2: 7%", "sense 1: 40%, sense 2: 60%"]
    assert "where genre is old: 150 hits" in get(page.links("150")[1])


def test_keywords_are_the_methods_and_lead_to_their_evidence(get, corpora):
    page, rows = get("/keywords", other="odd"), corpora["sample"].keywords(corpora["odd"], 25)
    assert [row.split()[-1] for row in page.texts("tr") if "LLR" not in row] == [f"{row.llr:.0f}" for row in rows]
    assert f"{rows[-1].count} hits" in get(page.links(rows[-1].item)[0])
    assert get(page.links("The other way round")[0]).texts("h1") == ["Commoner in odd than in sample"]


def test_a_parsed_sentence_shows_each_words_sense_and_what_moved_it(corpora, monkeypatch):
    tokens = "sea1//NOUN/2/nsubj seaize1//VERB/0/root zzz//ADJ/4/amod basses/bass/NOUN/2/obj in//ADP/6/case "
    tokens += "sea2//NOUN/2/obl sea3//NOUN/6/conj sea4//NOUN/6/conj sea5//NOUN/6/conj"
    parse = parse_conllu(conllu([tokens]))[0]
    text = " ".join(token["form"] for token in parse)
    client = create_app(corpora, TALES, parser=lambda _: parse).test_client()
    monkeypatch.setattr(corpora[TALES], "parser", None)  # so that it is put back
    page = Page(client.get("/phrase", query_string={"phrase": text}))
    bass = client.get("/phrase.json", query_string={"phrase": text}).json["words"][3]
    charts = Page(client.get(page.links("charts")[2]))
    assert (bass["word"], bass["sense"], bass["senses"]) == ("bass/NOUN", 2, 2)
    assert {word[:3] for word in bass["decided_by"] + bass["moved_by"]} == {"sea"}
    assert page.texts("tr")[3] == "zzz not in the corpus"
    assert (page.texts("h2"), charts.texts("h2")) == ([], ["bass noun"])
    edited = Page(client.get("/phrase", query_string={"phrase": text, "reading": page.texts("textarea")[0]}))
    assert edited.texts("textarea") == page.texts("textarea")


def test_a_corpus_without_sentences_shows_what_it_can(store):
    store.load(SAMPLE, "bare", examples=False)
    client = create_app(store).test_client()
    sketch = Page(client.get("/sketch?word=run"))
    assert "no senses or frames" in sketch
    assert "senses" not in client.get("/sketch.json?word=run").json
    assert "lacks the sentences" in Page(client.get("/phrase?phrase=coach+ran"))
    for url in (sketch.links("team")[0], "/concordance?phrase=run", "/frequencies?phrase=run"):
        refusal = Page(client.get(url), 400)
        assert "--" not in refusal
        assert refusal.links("Open the entry for run")
    store.drop("bare")
    assert Page(client.get("/"), 404).links("Try again")


def test_an_entry_says_when_its_shares_come_from_a_sample(corpora, monkeypatch):
    monkeypatch.setattr("depstore.workbench._senses.inventory.SAMPLE", 250)
    with connect(corpora.url) as store:
        assert (
            "Shares are estimated from a sample of"
            in create_app(store, TALES).test_client().get("/sketch?word=bass").text
        )


def test_a_sense_that_is_mostly_a_name_says_so_and_leads_to_the_names_sentences(get):
    page = get("/sketch", word="apple/NOUN", corpus=TALES)
    assert "mostly written Apple name" in page
    assert {"apple", "Apple"} <= set(page.texts("mark"))
    assert "from a sample" not in page
    links = page.links_in_main()
    collocate = next(link for link in links if "head=tradeize" in link)
    frame = next(link for link in links if "frame=" in link and "Apple" in link)
    assert "Apple" in get(collocate).texts("mark")
    assert "Apple" in get(frame).texts("mark")


@pytest.mark.parametrize("path", ["/concordance", "/examples", "/frequencies"])
def test_a_word_in_no_dependency_has_its_sentences(get, path):
    assert "sneeze/VERB" in get(path, phrase="sneezed", corpus=TALES)
    assert "no word 'snooze'" in get(path, 404, phrase="snooze", corpus=TALES)
