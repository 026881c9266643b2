"""Telling which of the words in a list of dependencies are the same word."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from depstore._words import tags_called_for
from depstore.phrases._notation import Term

Dependencies = list[tuple[str, Term, Term]]


def distinguished(dependencies: Dependencies) -> Dependencies:
    """The dependencies, with equal terms for the same word and different terms for different words."""
    return list(_with_twins(_with_tags(dependencies)))


def _with_tags(dependencies: Dependencies) -> Dependencies:
    """A bare `run` is the phrase's `run/VERB`, if that is its only tagged one and they do not depend on each other."""
    tags = defaultdict(set)
    for _, *pair in dependencies:
        for term in pair:
            if term.pos:
                tags[term.lemma, term.copy].add(term.pos)
    if not tags:
        return dependencies
    for _, head, dependent in dependencies:
        if (head.lemma, head.copy) == (dependent.lemma, dependent.copy) and head != dependent:
            tags[head.lemma, head.copy].clear()

    def tagged(term: Term) -> Term:
        found = tags[term.lemma, term.copy]
        return term._replace(pos=min(found)) if len(found) == 1 else term

    return [(name, tagged(head), tagged(dependent)) for name, head, dependent in dependencies]


def _with_twins(dependencies: Dependencies) -> Iterator[tuple[str, Term, Term]]:
    """A word cannot depend on itself, so in `obj(drink, drink)` the dependent is a second word.

    Elsewhere in the phrase the spelling means the head, unless its place there suits only that dependent.
    """
    if all(head != dependent for _, head, dependent in dependencies):
        yield from dependencies
        return
    copies = Counter[str]()
    for _, *pair in dependencies:
        for term in pair:
            copies[term.lemma] = max(copies[term.lemma], term.copy)
    twins: dict[Term, dict[str, Term]] = defaultdict(dict)
    for name, head, dependent in dependencies:
        if head == dependent and name not in twins[head]:
            copies[head.lemma] += 1
            twins[head][name] = head._replace(copy=copies[head.lemma])

    def meant(term: Term, tags: set[str]) -> Term:
        for name, twin in twins.get(term, {}).items():
            if tags & _tags(name, of_head=False) and not tags & _tags(name, of_head=True):
                return twin
        return term

    for name, head, dependent in dependencies:
        if head == dependent:
            yield name, head, twins[head][name]
        else:
            yield name, meant(head, _tags(name, of_head=True)), meant(dependent, _tags(name, of_head=False))


def _tags(relation: str, *, of_head: bool) -> set[str]:
    return set(tags_called_for(relation.lower(), of_head=of_head))
