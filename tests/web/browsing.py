"""Using the page by keyboard."""

import pytest
from playwright.sync_api import expect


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
