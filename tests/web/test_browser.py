"""The served page in a real Chromium."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from werkzeug import Request, Response

from depstore.web import create_app
from tests.paths import SAMPLE
from tests.web.browsing import choose, follow, type_in
from tests.web.corpora import IN, LETTER, TALES, WROTE
from tests.web.pages import ODD_LEMMAS
from tests.web.servers import in_thread


def test_the_keyboard_leads_from_a_prefix_to_sentences_and_a_composed_phrase(page):
    page.goto("./")
    with page.expect_navigation():
        choose(page, "coa", "coach")
    expect(page.locator("h1")).to_have_text("coach noun")
    follow(page, "LLR")
    expect(page.get_by_role("link", name="LLR")).to_have_attribute("aria-current", "true")
    follow(page, "train")
    expect(page.locator(".sentences li").first.locator("mark")).to_have_text(["coach", "trained"])
    follow(page, "compose")
    expect(page.locator(".arcs .word")).to_have_text(["coach", "train"])
    page.go_back()
    expect(page.locator("h1")).to_have_text("Examples")


def test_arrows_move_through_completions_and_escape_closes_them(page):
    page.goto("./")
    box, options = page.get_by_role("combobox"), page.get_by_role("option")
    type_in(page, "c")
    expect(options).to_have_count(10)
    for key, place in (("ArrowUp", 9), ("ArrowUp", 8), ("ArrowDown", 9)):
        page.keyboard.press(key)
        expect(options.nth(place)).to_have_attribute("aria-selected", "true")
        expect(box).to_have_attribute("aria-activedescendant", options.nth(place).get_attribute("id"))
    page.keyboard.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("c")
    page.keyboard.press("ArrowDown")
    options.filter(has_text="coach").click()
    expect(page.locator("h1")).to_have_text("coach noun")


def test_two_words_are_compared_by_keyboard(page):
    page.goto("./compare")
    choose(page, "coa", "coach")
    choose(page, "hors", "horse")
    expect(page.locator("h1")).to_have_text("coach noun against horse noun")


def test_a_typed_phrase_is_drawn_and_has_a_url(page):
    page.goto("./phrase")
    type_in(page, "the young coach ran a team")
    page.keyboard.press("Enter")
    expect(page.locator(".sense")).to_have_count(4)
    page.wait_for_load_state()  # the style sheet decides where lines break
    shown = page.locator("main").inner_text()
    page.goto(page.url)
    assert page.locator("main").inner_text() == shown
    boxes = [word.bounding_box() for word in page.locator(".arcs .word").all()]
    assert all(left["x"] + left["width"] < right["x"] for left, right in pairwise(boxes))
    before, after = page.locator(".contexts tbody tr").first.locator("rect").all()
    assert after.bounding_box()["width"] > before.bounding_box()["width"]


@pytest.mark.parametrize("lemma", ["<b>", *ODD_LEMMAS[:2]])
def test_markup_in_the_corpus_shows_as_text(page, lemma):
    page.goto("./?corpus=odd")
    choose(page, lemma[:2], lemma)
    expect(page.locator("h1")).to_have_text(f"{lemma} noun")
    page.get_by_role("link", name="notice", exact=True).click()
    expect(page.locator("mark.dependent")).to_have_text(lemma)
    expect(page.locator("body b, body img, body script")).to_have_count(0)


def test_a_bookmark_needs_the_token_once(browser, address, private_address, printed):
    with browser.new_context() as stranger:
        page = stranger.new_page()
        page.goto(f"{address}sketch?word=coach")
        expect(page.locator("h1")).to_have_text("Locked")
        type_in(page, printed.partition("token=")[2])
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("coach noun")
        assert page.url == f"{private_address}sketch?word=coach"
        assert page.evaluate("document.cookie") == ""
        for bookmark in (address, private_address, f"{address}~{'0' * 16}/"):
            page.goto(f"{bookmark}sketch?word=team", wait_until="commit")
            expect(page.locator("h1")).to_have_text("team noun")
            page.wait_for_load_state()


def test_a_server_on_another_port_gets_no_cookie(page):
    cookies = []

    @Request.application
    def neighbour(request):
        cookies.append(dict(request.cookies))
        # Without an icon of its own, the browser would ask for one while this server stops.
        return Response('<link rel="icon" href="data:,"><h1>Another page</h1>', mimetype="text/html")

    assert page.goto("./").ok
    with in_thread(neighbour) as address:
        page.goto(f"{address}sketch?word=coach")
        assert page.evaluate("[document.cookie, document.referrer, localStorage.length]") == ["", "", 0]
    assert cookies
    assert not any(cookies)


def test_a_concordance_is_filtered_paged_and_saved(page, corpora):
    page.goto(f"./concordance?corpus={TALES}&phrase=bass")
    page.get_by_label("Sense", exact=True).select_option("2")
    page.get_by_label("Only in").select_option("genre=old")
    page.get_by_label("Order").select_option("left")
    follow(page, "Apply")
    follow(page, "next")
    hits = corpora[TALES].concordance("bass", None, sense=2, where={"genre": "old"}, sort="left")
    expect(page.locator("summary")).to_have_text([hit.sentence for hit in hits[25:50]])
    page.locator("summary").first.press("Enter")
    expect(page.locator("details[open] .note")).to_contain_text(f"line {hits[25].line}")
    with page.expect_download() as saved:
        page.get_by_role("link", name="hits as CSV").click()
    assert saved.value.path().read_text("utf-8-sig") == hits.format("csv") + "\n"
    page.get_by_role("checkbox").uncheck()
    follow(page, "Apply")
    expect(page.locator(".heading .note")).to_contain_text("100 hits")


# Which word is compared


def test_compare_takes_the_words_of_a_sketch_or_says_why_not(page):
    page.goto(f"./compare?corpus={TALES}&a=decide&b=decision")
    expect(page.locator("h1")).to_have_text("decide verb against decision noun")
    expect(page.get_by_role("status")).to_contain_text("different parts of speech")
    page.goto(f"./compare?corpus={TALES}&a=charge&other=odd")
    expect(page.get_by_role("alert")).to_contain_text("'odd' has no word 'charge/NOUN'")
    follow(page, "Open the entry for Charge/PROPN in odd")
    expect(page.locator("h1")).to_have_text("Charge name")


# A store that changes


def test_the_page_outlives_its_first_corpus_and_the_other(page, store):
    store.load(SAMPLE, "first", examples=False)
    store.load(SAMPLE, "second", examples=False)
    with in_thread(create_app(store, "first", share=True)) as address:
        store.drop("first")
        assert page.goto(address).ok
        expect(page.locator("h1")).to_have_text("second")
        for query in ("corpus=first&a=run&b=eat", "a=run&b=eat&other=first", "corpus=first&other=first&a=run&b=eat"):
            assert page.goto(f"{address}compare?{query}").status == 404
            page.get_by_role("navigation", name="Corpus").get_by_role("link", name="second").click()
            expect(page.locator("h1")).to_have_text("run verb against eat verb")
        page.close()  # while its server still answers


# The diagram


@pytest.mark.parametrize(
    ("text", "drawn", "cards"),
    [
        ("the small fish was eaten by the big fish", "small|fish1|eaten|big|fish2", "small|fish1|eat|big|fish2"),
        ("Dogs chase dogs", "Dogs1|chase|dogs2", "dog1|chase|dog2"),
        ("the plane took off", "plane|took off", "plane|take_off"),
        ("the boy picked the stones up", "boy|picked … up|stones", "boy|pick_up|stone"),
    ],
)
def test_words_are_drawn_as_typed_and_told_apart(page, text, drawn, cards):
    page.goto(f"./phrase?corpus={TALES}&phrase={text}")
    expect(page.locator(".arcs .word")).to_have_text(drawn.split("|"))
    places = [word.bounding_box()["x"] for word in page.locator(".arcs .word").all()]
    assert places == sorted(places)
    assert [heading.split()[0] for heading in page.locator(".sense h2").all_text_contents()] == cards.split("|")


# Ways on


def test_a_reading_is_edited_in_one_step_and_keeps_its_words_in_place(page):
    page.goto(f"./phrase?corpus={TALES}&phrase=Dogs chase dogs")
    box = page.get_by_label("Read as")
    expect(box).to_have_value("nsubj(chase/VERB, dog/NOUN) obj(chase/VERB, dog/NOUN#2)")
    box.fill("obj(chase, dog) nsubj(chase, dog#2)")
    box.press("Enter")
    expect(page.locator(".column code")).to_have_text(["obj", "", "nsubj"])
    expect(page.locator(".arcs .word")).to_have_text(["Dogs1", "chase", "dogs2"])
    page.wait_for_load_state()  # Enter needs the script
    box.fill("obj(chase, dog")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Cannot read")
    expect(page.get_by_label("Reading")).to_have_value("obj(chase, dog")


def test_a_text_that_cannot_be_read_gets_a_reading_to_start_from(page):
    page.goto("./phrase?phrase=" + "the young coach ran a team and " * 15)
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    expect(page.get_by_label("Reading")).to_have_value(re.compile(r"nsubj\(run/VERB, coach/NOUN\)"))
    follow(page, "Use this reading")
    expect(page.locator(".arcs .word").first).to_have_text("young")


def test_other_meanings_and_entries_are_links(page):
    page.goto("./phrase?phrase=coach")
    follow(page, "Open the entry for coach")
    expect(page.locator("h1")).to_have_text("coach noun")
    for view in ("phrase", "concordance"):
        page.goto(f"./{view}?corpus={TALES}&phrase=nsubj(saw, boy)")
        follow(page, "see verb")
        expect(page.locator("#phrase")).to_have_value("nsubj(see/VERB, boy/NOUN)")


# Tables, settings, completion, directions and phones


def test_compare_labels_its_bands_and_collocates_have_their_tags(page):
    page.goto(f"./compare?corpus={TALES}&a=bass&b=sea1&topn=100")
    objects = page.locator(".card", has_text="as object of")
    expect(objects.locator(".band")).to_have_text(["more with bass", "shared"])
    for band in page.locator("tbody").all():
        assert band.locator(".band").count() == 1
    page.goto(f"./sketch?corpus={TALES}&word=charge")
    rows = page.locator(".card", has_text="… on charge").locator("tbody th")
    assert sorted(text.split()[:2] for text in rows.all_text_contents()) == [["arrest", "n."], ["arrest", "v."]]


def test_settings_outlast_searches_and_other_views(page):
    page.goto("./sketch?word=run&measure=llr&topn=25")
    page.get_by_role("link", name="team", exact=True).click()
    page.get_by_role("link", name="Word", exact=True).click()
    type_in(page, "coffee")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("coffee noun")
    expect(page.locator("#collocates [aria-current]")).to_have_text(["LLR", "25"])


def test_enter_takes_no_stale_completion_while_the_list_is_slow(page):
    page.goto("./")
    type_in(page, "c")
    expect(page.get_by_role("option")).to_have_count(10)
    page.route("**/completions*", lambda _: None)  # from now on no list arrives
    type_in(page, "at")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("cat noun")
    page.unroute_all(behavior="ignoreErrors")


def test_arabic_headings_and_lines_run_one_way(page):
    def from_the_left(locator):
        return [
            text
            for _, text in sorted((each.bounding_box()["x"], each.text_content().strip()) for each in locator.all())
        ]

    page.goto(f"./sketch?corpus={TALES}&word={WROTE}")
    assert from_the_left(page.locator("h3", has_text=f"prep_{IN}").locator("bdi")) == ["…", WROTE]
    assert from_the_left(page.locator("h3", has_text="and/or").locator("bdi")) == [WROTE, "…"]
    page.goto(f"./concordance?corpus={TALES}&phrase={LETTER}")
    assert from_the_left(page.locator("summary > *"))[1:] == [LETTER, WROTE]
    page.goto(f"./phrase?corpus={TALES}&phrase={WROTE} {LETTER}")
    assert from_the_left(page.locator(".arcs .word")) == [LETTER, WROTE]


def test_nothing_runs_off_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    chain = " ".join(f"conj(sea1, music{number})" for number in range(9))
    for query in (
        "/?",
        "/sketch?word=bass",
        "/concordance?phrase=bass&where=genre=old",
        "/frequencies?phrase=bass",
        "/compare?a=dog&other=sample",
        "/keywords?other=sample",
        "/phrase?phrase=the small fish was eaten by the big fish",
        f"/phrase?phrase={chain}",
    ):
        assert page.goto(f".{query}&corpus={TALES}").ok
        beyond = "all => all.filter(each => each.getBoundingClientRect().right > 320).map(each => each.outerHTML)"
        assert page.locator("body *").evaluate_all(beyond) == [], query
    expect(page.locator(".column .word").last).to_be_visible()
