"""Reading a request's parameters."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from flask import request

from depstore import UsageError, Word
from depstore.choices import RANKINGS
from depstore.phrases import split_word

MOST_ROWS = 100


def typed(name: str) -> str:
    return checked(name, request.args.get(name, "")).strip()


def checked(name: str, text: str) -> str:
    if "\0" in text:
        raise UsageError(f"The {name} holds a NUL character, which no corpus has. Remove it.")
    return text


def word(name: str) -> Word | str:
    """A link gives a word with its tag, and then no mark in its lemma is notation."""
    lemma, pos = split_word(typed(name))
    return Word(lemma, pos) if pos else lemma


def number(name: str, highest: int) -> int | None:
    if not typed(name):
        return None
    given = request.args.get(name, type=int)
    if given is None or not 1 <= given <= highest:
        raise UsageError(f"{name} must be a whole number from 1 to {highest:,}, not {typed(name)[:80]!r}.")
    return given


def choice(name: str, choices: Sequence[str]) -> str | None:
    given = typed(name)
    if given and given not in choices:
        raise UsageError(f"There is no {name} {given[:80]!r}. Choose from: {', '.join(choices)}.")
    return given or None


def topn() -> int:
    return number("topn", MOST_ROWS) or 10


def measure() -> str:
    return choice("measure", RANKINGS) or "log_dice"


def min_count() -> int | None:
    return 1 if choice("rare", ["yes"]) else None


def all_relations() -> bool:
    return bool(choice("relations", ["all"]))


def sense() -> int | None:
    return number("sense", MOST_ROWS)


def conditions() -> list[str]:
    """The filters by metadata, each as `key=value`."""
    return list(dict.fromkeys(checked("filter", each) for each in request.args.getlist("where") if each))


def where() -> dict[str, list[str]]:
    wanted = defaultdict(list)
    for condition in conditions():
        key, equals, value = condition.partition("=")
        if not equals:
            raise UsageError(f"A filter is written key=value, such as genre=news, not {condition[:80]!r}.")
        wanted[key].append(value)
    return dict(wanted)


def settings() -> dict[str, str]:
    """The choices that follow a reader from page to page. A faulty one stays behind."""
    readers: dict[str, Callable[[], object]] = {
        "measure": measure,
        "topn": topn,
        "rare": min_count,
        "relations": all_relations,
    }
    sound = {}
    for name, read in readers.items():
        with suppress(UsageError):
            read()
            sound[name] = typed(name)
    return {name: value for name, value in sound.items() if value}
