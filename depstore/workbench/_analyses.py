"""Reading phrases without composing them."""

from collections.abc import Iterable
from typing import Any

from depstore._session import Session
from depstore.errors import DepstoreError
from depstore.phrases._reader import PhraseLike, attempt
from depstore.phrases._reading import Reading
from depstore.results import Analysis, Dependency, Node
from depstore.workbench._operands import Operand
from depstore.workbench._similarity import in_one_space, listed_pairs


def analyses(session: Session, phrases: list[PhraseLike]) -> list[Analysis]:
    return list(map(_analysis, session.without_suggestions().reader.read_all(phrases, partly=True)))


def paired_analyses(session: Session, pairs: list[Any]) -> list[tuple[Analysis, Analysis]]:
    session, pairs = session.without_suggestions(), listed_pairs(pairs)
    sides = [side for pair in pairs if not isinstance(pair, DepstoreError) for side in pair]
    readings, found = iter(session.reader.read_all(sides, partly=True)), []
    for given in pairs:
        a, b = (given, given) if isinstance(given, DepstoreError) else (next(readings), next(readings))
        if isinstance(a, Reading) and isinstance(b, Reading):
            pair = attempt(in_one_space, session, Operand.of(a), Operand.of(b))
            if not isinstance(pair, DepstoreError):
                a, b = pair[0].reading, pair[1].reading
        found.append((_analysis(a), _analysis(b)))
    return found


def _analysis(reading: Reading | DepstoreError) -> Analysis:
    if isinstance(reading, DepstoreError):
        return Analysis({}, [], None, reading)
    phrase, keys = reading.phrase, reading.keys()
    tokens: Iterable[int | None] = reading.tokens or [None] * len(keys)
    words = {
        key: Node(term.lemma, entry.word if entry else None, token)
        for key, term, entry, token in zip(keys, reading.terms, phrase.entries, tokens, strict=False)
    }
    dependencies = [Dependency(link.name, keys[link.head], keys[link.dependent]) for link in phrase.links]
    dependents = {each.dependent for each in dependencies}
    roots = [key for key in keys if key not in dependents] or keys
    head = next(iter(roots), None) if phrase.top is None else keys[phrase.top]
    return Analysis(words, dependencies, head, None, reading.is_in_doubt)
