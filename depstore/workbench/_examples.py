"""The sentences that a corpus keeps for a phrase's dependencies."""

from collections import Counter
from itertools import zip_longest

from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore.errors import UsageError
from depstore.phrases._notation import Term, write_term
from depstore.phrases._phrase import Link, Phrase
from depstore.phrases._reader import PhraseLike
from depstore.results import Example
from depstore.storage._pairs import read_pairs


def examples(session: Session, item: PhraseLike, topn: int | None) -> Table[Example]:
    reading = session.reader.read(item)
    phrase, state = reading.phrase, session.snapshot.state
    links = [link for link in phrase.known_links if link.relation >= 0]
    if not links:
        raise UsageError(
            f"Examples belong to dependencies, such as 'obj(drink, coffee)', and {reading} has none. "
            "`depstore sketch WORD` lists a word's."
        )
    found = [_of_link(session, phrase, link) for link in links]
    if not state.examples and not any(found):
        raise UsageError(
            f"The corpus {state.name!r} keeps no examples, because it was loaded with --no-examples. "
            "Load its files again with --replace --examples."
        )
    rows = [row for turn in zip_longest(*found) for row in turn if row]
    shown_by = Counter(row.sentence for row in rows)
    places = {sentence: place for place, (sentence, _) in enumerate(shown_by.most_common())}
    rows.sort(key=lambda row: places[row.sentence])  # a sentence that has more of the phrase comes first
    ids = [phrase.ids_of(link) for link in links]
    counts = (
        f"{_notation(phrase, link)}: {pair.count:,} in the corpus"
        for link, pair in zip(links, read_pairs(session.snapshot, ids), strict=True)
    )
    return Table(rows[: checked_count(topn)], Example._fields, "; ".join(counts) + reading.note())


def _notation(phrase: Phrase, link: Link) -> str:
    head, dependent = (Term(*phrase.entry(node).word) for node in (link.head, link.dependent))
    return f"{link.name}({write_term(head)}, {write_term(dependent._replace(copy=2 if head == dependent else 1))})"


def _of_link(session: Session, phrase: Phrase, link: Link) -> list[Example]:
    (head, head_pos), (dependent, dependent_pos) = (phrase.entry(node).word for node in (link.head, link.dependent))
    rows = session.snapshot.rows(
        "examples", relation=link.name, head=head, head_pos=head_pos, dependent=dependent, dependent_pos=dependent_pos
    )
    return [Example(_notation(phrase, link), *row) for row in rows]
