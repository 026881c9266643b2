"""What to look for in a corpus's sentences, in the form that the SQL functions take."""

import json
from typing import NamedTuple

from depstore._session import Session
from depstore._words import Word
from depstore.errors import UsageError
from depstore.load._inputs import Where, checked_filter, sources_called
from depstore.phrases._notation import Term, write_term
from depstore.phrases._phrase import Entry, Link
from depstore.phrases._reader import PhraseLike
from depstore.phrases._reading import Reading
from depstore.storage._catalog import read_sources
from depstore.storage._snapshot import Snapshot

_NAMED = 10


class Search(NamedTuple):
    """Some dependencies of a reading, or if there are none its one word."""

    reading: Reading
    links: tuple[Link, ...]

    @property
    def nodes(self) -> list[int]:
        """In the order in which SQL numbers them."""
        return list(dict.fromkeys(node for link in self.links for node in (link.head, link.dependent))) or [0]

    @property
    def words(self) -> list[Word]:
        return [self.reading.phrase.entry(node).word for node in self.nodes]

    @property
    def word(self) -> Entry | None:
        return None if self.links else self.reading.phrase.entry(0)

    @property
    def items(self) -> list[str]:
        """The argument `phrase`."""
        names = {node: f"{word}#{node}" for node, word in zip(self.nodes, self.words, strict=True)}
        triples = [item for link in self.links for item in (link.name, names[link.head], names[link.dependent])]
        return triples or [names[0]]

    @property
    def is_connected(self) -> bool:
        reached = {self.nodes[0]}
        for _ in self.links:
            pairs = ({link.head, link.dependent} for link in self.links)
            reached.update(*[pair for pair in pairs if pair & reached])
        return len(reached) == len(self.nodes)


def read_search(session: Session, item: PhraseLike) -> Search:
    reading = session.reader.read(item)
    session.reader.refuse_unknown(reading)
    search = Search(reading, reading.phrase.links)
    if len(search.nodes) < len(reading.phrase.entries):
        raise UsageError(f"Not all the words of {reading} have a dependency. Search for each part on its own.")
    return search


def reading_note(session: Session, search: Search) -> str:
    """For a title: what else the words may mean, and a single word's other parts of speech."""
    note = search.reading.note()
    if entry := search.word:
        others = (each.word for each in session.lexicon.candidates(search.reading.terms[0]) if each != entry)
        if homographs := ", ".join(str(word) for word in others if word.lemma == entry.word.lemma):
            note += f"; see also {homographs}"
    return note


def notation(relation: str, head: Word, dependent: Word) -> str:
    return f"{relation}({write_term(Term(*head))}, {write_term(Term(*dependent, 2 if head == dependent else 1))})"


def count_hits(snapshot: Snapshot, search: Search, filters: str | None = None, frame: str | None = None) -> int:
    ((count,),) = snapshot.rows("hit_count", phrase=search.items, filters=filters, frame=frame)
    return int(count)


def checked_text(name: str, text: object) -> str:
    """PostgreSQL's text holds no NUL and no lone surrogate, so neither can be in a corpus."""
    if not isinstance(text, str) or "\0" in text or text.encode(errors="replace").decode() != text:
        raise UsageError(f"{name} must be a text in Unicode, not {text!r:.80}.")
    return text


def read_filter(snapshot: Snapshot, where: Where | None) -> str | None:
    """The argument `filters`."""
    if where is None or where == {}:
        return None
    sources = snapshot.cache.get(
        "source names", lambda: [source.name for source in read_sources(snapshot.connection, snapshot.state)]
    )
    wanted = checked_filter(where)
    if "source" in wanted:
        wanted["source"] = {name for given in wanted["source"] for name in sources_called(given, sources)}
    return json.dumps(
        {
            checked_text("A key", key): sorted(checked_text("A value", value) for value in values)
            for key, values in wanted.items()
        },
        ensure_ascii=False,
    )


def filter_note(filters: str | None) -> str:
    """For a title."""
    wanted = json.loads(filters or "{}")
    conditions = (f"{key} is {_some(values, ' or ')}" for key, values in wanted.items())
    return f" where {' and '.join(conditions)}" if wanted else ""


def refuse_unknown_key(snapshot: Snapshot, key: str) -> None:
    keys = [name for (name,) in snapshot.rows("metadata_keys")]
    if key not in keys:
        raise UsageError(
            f"No sentence of {snapshot.state.name!r} has the key {key!r:.80}. Its keys: {_some(keys)}. "
            "They come from `# key = value` comments, and from --label."
        )


def refuse_unknown_values(snapshot: Snapshot, filters: str | None) -> None:
    """For an empty result, which a mistyped filter must not pass off as a fact about the corpus."""
    for key, wanted in json.loads(filters or "{}").items():
        refuse_unknown_key(snapshot, key)
        values = [value for (value,) in snapshot.rows("values_of_key", key=key, wanted=wanted, limit=_NAMED + 1)]
        if values[0] not in wanted:
            raise UsageError(
                f"No sentence of {snapshot.state.name!r} has {_some(wanted)} as its {key}. "
                f"The values of that key: {_some(values)}."
            )


def _some(texts: list[str], separator: str = ", ") -> str:
    shown = separator.join(text[:100] for text in texts[:_NAMED])
    return f"{shown} and more" if len(texts) > _NAMED else shown
