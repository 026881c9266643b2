"""Putting the words of dependencies in a row. Notation has no order, so it gets that of English."""

from collections import defaultdict
from collections.abc import Iterable

DEPENDENT_FIRST = frozenset({"nsubj", "csubj", "amod", "advmod", "compound", "nmod:poss", "nummod"})
"""The relations whose dependent is written before its head."""


def word_order(dependencies: Iterable[tuple[str, str, str]]) -> dict[str, list[str]]:
    """The words of (relation, head, dependent) in order, each with the prepositions that stand just before it."""
    below: dict[str, list[tuple[str, str]]] = defaultdict(list)
    is_dependent: dict[str, bool] = {}
    for relation, head, dependent in dependencies:
        below[head].append((relation, dependent))
        is_dependent.setdefault(head, False)
        is_dependent[dependent] = True

    row: dict[str, list[str]] = {}
    prepositions: list[str] = []
    opened: set[str] = set()
    # A word is first met under its relation, which sets its dependents around it, and then under None, in its place.
    pending: list[tuple[str | None, str]] = [("", word) for word in sorted(is_dependent, key=is_dependent.__getitem__)]
    pending.reverse()
    while pending:
        name, word = pending.pop()
        if name is None:
            row[word], prepositions = prepositions, []
        elif word not in opened:
            opened.add(word)
            prepositions += name.split("_")[1:]
            before = [each for each in below[word] if each[0] in DEPENDENT_FIRST]
            after = [each for each in below[word] if each[0] not in DEPENDENT_FIRST]
            pending += reversed([*before, (None, word), *after])
    return row
