"""Good examples of a word, or of a phrase's dependencies."""

from collections import Counter
from itertools import zip_longest

from depstore._checks import checked_count
from depstore._session import Session
from depstore._tables import Table
from depstore.errors import UsageError
from depstore.phrases._phrase import Link
from depstore.phrases._reader import PhraseLike
from depstore.phrases._reading import Reading
from depstore.results import Example
from depstore.storage._pairs import read_pairs
from depstore.storage._snapshot import Snapshot
from depstore.workbench._search import Search, for_hits, notation, reading_note

_LONGEST_WHOLE = 10
"""No corpus is likely to repeat a phrase of more dependencies."""


def examples(session: Session, item: PhraseLike, topn: int | None) -> Table[Example]:
    session = for_hits(session, item)
    snapshot, reading, limit = session.snapshot, session.reader.read(item), checked_count(topn)
    phrase = reading.phrase
    if len(phrase.entries) == 1 and (entry := phrase.entries[0]):
        search = Search(reading, ())
        rows, counts = _best(snapshot, search, limit), {str(entry.word): entry.tokens}
    elif links := tuple(link for link in phrase.known_links if link.relation >= 0):
        search = Search(reading, links)
        rows = _of_links(snapshot, search, limit)
        pairs = read_pairs(snapshot, [phrase.ids_of(link) for link in links])
        counts = {_notation(reading, link): pair.count for link, pair in zip(links, pairs, strict=True)}
    else:
        raise UsageError(
            f"Examples belong to a word, or to dependencies such as 'obj(drink, coffee)', and {reading} has none."
        )
    if limit and not rows and (any(counts.values()) or not snapshot.state.examples):
        snapshot.rows("need_sentences")
    title = "; ".join(f"{name}: {count:,} in the corpus" for name, count in counts.items())
    return Table(rows[:limit], Example._fields, title + reading_note(session, search))


def _of_links(snapshot: Snapshot, search: Search, limit: int) -> list[Example]:
    """The sentences that have more of the phrase come first."""
    found = [_of_link(snapshot, search.reading, link, limit) for link in search.links]
    rows = [row for turn in zip_longest(*found) for row in turn if row]
    if 1 < len(search.links) <= _LONGEST_WHOLE and search.is_connected and snapshot.state.sentence_part is not None:
        rows = _best(snapshot, search, limit) + rows
    distinct: dict[tuple[str, str], Example] = {}
    for row in rows:
        distinct.setdefault((row.dependency, row.sentence), row)
    shown_by = Counter(sentence for _, sentence in distinct)
    places = {sentence: place for place, (sentence, _) in enumerate(shown_by.most_common())}
    return sorted(distinct.values(), key=lambda row: places[row.sentence])


def _of_link(snapshot: Snapshot, reading: Reading, link: Link, limit: int) -> list[Example]:
    search, state = Search(reading, (link,)), snapshot.state
    best = [] if state.sentence_part is None else _best(snapshot, search, limit)
    if best or state.excerpt_part is None:
        return best
    (head, head_pos), (dependent, dependent_pos) = search.words  # the first stored format kept three of each
    rows = snapshot.rows(
        "kept_examples",
        relation=link.name,
        head=head,
        head_pos=head_pos,
        dependent=dependent,
        dependent_pos=dependent_pos,
    )
    return [Example(_notation(reading, link), *row) for row in rows]


def _best(snapshot: Snapshot, search: Search, limit: int) -> list[Example]:
    """Each sentence once for each of the dependencies."""
    numbers = {node: number for number, node in enumerate(search.nodes, 1)}
    names = [_notation(search.reading, link) for link in search.links] or [str(search.words[0])]
    heads = [numbers[link.head] for link in search.links] or [1]
    dependents = [numbers[link.dependent] for link in search.links] or [1]
    rows = snapshot.rows("good_examples", phrase=search.items, limit=limit, heads=heads, dependents=dependents)
    return [Example(names[place], *rest) for place, *rest in rows]


def _notation(reading: Reading, link: Link) -> str:
    return notation(link.name, *(reading.phrase.entry(node).word for node in (link.head, link.dependent)))
