"""What to look for in a corpus's sentences, in the form that the SQL functions take."""

from typing import NamedTuple

from depstore._session import Session
from depstore._words import Word
from depstore.errors import UsageError
from depstore.phrases._notation import Term, write_term
from depstore.phrases._phrase import Entry, Link
from depstore.phrases._reader import PhraseLike
from depstore.phrases._reading import Reading
from depstore.storage._snapshot import Snapshot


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


def for_hits(session: Session, item: PhraseLike) -> Session:
    """The session in which to read the item. A single word needs no dependency to have hits."""
    is_word = isinstance(item, Word | Term) or (isinstance(item, str) and len(item.split()) == 1)
    return session.with_lone_words() if is_word else session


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
