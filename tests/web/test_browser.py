"""The served page in a real Chromium."""

import shutil
from itertools import pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.pages import ODD_LEMMAS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, address, printed):
    """A tab that fails the test on a script's error, a broken policy, a dialog or a request to anywhere else."""
    page, faults = browser.new_page(base_url=address), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(printed)
    yield page
    page.close()
    assert faults == []


def follow(page, text):
    """Tab to the link with that text, and press Enter."""
    for _ in range(100):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == text:
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    pytest.fail(f"Tab does not reach {text!r}")


def type_in(page, text):
    """Type into the box that has the focus. Autofocus waits for the first paint, which may come after the load."""
    expect(page.locator("input:focus")).to_have_count(1)
    page.keyboard.insert_text(text)


def choose(page, prefix, lemma):
    """Type a prefix that has one completion, and take it."""
    type_in(page, prefix)
    expect(page.get_by_role("listbox").locator("bdi")).to_have_text([lemma])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")


def test_the_keyboard_leads_from_a_prefix_to_sentences_and_a_composed_phrase(page):
    page.goto("/")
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
    page.goto("/")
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
    page.goto("/compare")
    choose(page, "coa", "coach")
    choose(page, "hors", "horse")
    expect(page.locator("h1")).to_have_text("coach noun against horse noun")


def test_a_typed_phrase_is_drawn_and_has_a_url(page):
    page.goto("/phrase")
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
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("lemma", ["<b>", *ODD_LEMMAS[:2]])
def test_markup_in_the_corpus_shows_as_text(page, lemma):
    page.goto("/?corpus=odd")
    choose(page, lemma[:2], lemma)
    expect(page.locator("h1")).to_have_text(f"{lemma} noun")
    page.get_by_role("link", name="notice", exact=True).click()
    expect(page.locator("mark.dependent")).to_have_text(lemma)
    expect(page.locator("body b, body img, body script")).to_have_count(0)
