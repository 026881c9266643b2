"""Scores for many pairs or phrases in one request."""

import json
from collections.abc import Sequence
from typing import Any

from flask import request

from depstore import Corpus, Scores, Table, UsageError
from depstore.choices import RECIPES
from depstore.web import _parameters

MOST_ITEMS, LONGEST_BODY = 10_000, 10 << 20


def similarities(corpus: Corpus) -> Table[Any]:
    pairs = _items(("a", "b"))
    scores = corpus.similarities([(a, b) for a, b in pairs], recipe=_parameters.choice("recipe", RECIPES))
    return _scored(pairs, scores, ("a", "b", "similarity"))


def plausibilities(corpus: Corpus) -> Table[Any]:
    phrases = _items(("phrase",))
    scores = corpus.plausibilities([phrase for (phrase,) in phrases], recipe=_parameters.choice("recipe", RECIPES))
    return _scored(phrases, scores, ("phrase", "plausibility"))


def _scored(items: list[tuple[Any, ...]], scores: Scores, columns: Sequence[str]) -> Table[Any]:
    errors = {place: str(error) for place, error in scores.errors.items()}
    rows = ((*item, scores[place], errors.get(place)) for place, item in enumerate(items))
    return Table(rows, (*columns, "error"))


def _items(names: tuple[str, ...]) -> list[tuple[Any, ...]]:
    """From repeated parameters, or from a body of JSON rows. A cell that is missing spoils only its own row."""
    wanted = " and ".join(names)
    if request.method == "POST":
        rows = _body()
        are_objects = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        if not are_objects or (rows and not all(any(name in row for row in rows) for name in names)):
            raise UsageError(f"Send a JSON array of objects, each with {wanted}.")
        items = [tuple(_text(row.get(name)) for name in names) for row in rows]
    else:
        columns = [request.args.getlist(name) for name in names]
        if len(set(map(len, columns))) > 1 or not columns[0]:
            raise UsageError(f"Give {wanted} once for each item, or POST a JSON array of objects that have them.")
        items = list(zip(*columns, strict=True))
    if len(items) > MOST_ITEMS:
        raise UsageError(f"A request takes up to {MOST_ITEMS:,} items, not {len(items):,}. Send them in parts.")
    return items


def _body() -> Any:
    try:
        return json.loads(request.get_data())
    except (ValueError, RecursionError) as error:
        raise UsageError(f"Cannot read the body as JSON: {error}. Send a JSON array of objects.") from error


def _text(cell: object) -> str | None:
    if cell is not None and not isinstance(cell, str):
        raise UsageError(f"A word or a phrase is a JSON string, not {cell!r:.80}.")
    return cell
