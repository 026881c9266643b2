"""Documents and their metadata, and contrasts between the parts of a corpus or between corpora."""

from depstore._checks import ALL, checked_count, checked_text, whole_number
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Word
from depstore.errors import UsageError
from depstore.load._filters import filter_note, read_filter, refuse_unknown_key, refuse_unknown_values
from depstore.load._inputs import OWN_KEYS, Where
from depstore.phrases._reader import PhraseLike
from depstore.results import Document, Frequency, Keyword, Value
from depstore.workbench._search import for_hits, notation, read_search, reading_note


def documents(session: Session, topn: int | None, where: Where | None) -> Table[Document]:
    snapshot, limit = session.snapshot, checked_count(topn)
    snapshot.rows("need_sentences")
    filters = read_filter(snapshot, where)
    rows = snapshot.rows("documents", filters=filters, limit=max(limit, 1))
    if not rows:
        refuse_unknown_values(snapshot, filters)
    title = f"Documents{filter_note(filters)}: {rows[0][-1] if rows else 0:,}"
    return Table((Document(*row[:-1]) for row in rows[:limit]), Document._fields, title)


def metadata(session: Session, key: str | None, topn: int | None) -> Table[Value]:
    snapshot = session.snapshot
    snapshot.rows("need_sentences")
    rows = snapshot.rows("metadata", key=None if key is None else checked_text("key", key), limit=checked_count(topn))
    if key in OWN_KEYS and not rows:
        raise UsageError(f"`depstore {key}s` lists the {key}s.")
    if key is not None and not rows:
        refuse_unknown_key(snapshot, key)
    title = "" if rows else "Metadata comes from `# key = value` comments, and from --label."
    return Table(map(Value._make, rows), Value._fields, title)


def frequencies(
    session: Session, item: PhraseLike, key: str, topn: int | None, where: Where | None
) -> Table[Frequency]:
    session = for_hits(session, item)
    snapshot, search, limit = session.snapshot, read_search(session, item), checked_count(topn)
    filters = read_filter(snapshot, where)
    found = snapshot.rows("frequencies", phrase=search.items, key=checked_text("key", key), filters=filters)
    rows = list(map(Frequency._make, found))
    if all(row.value is None for row in rows):
        refuse_unknown_key(snapshot, key)
        refuse_unknown_values(snapshot, filters)
    title = f"{search.reading}{filter_note(filters)}, frequency {sum(row.count for row in rows):,}, by {key}"
    if len(rows) > limit:
        title += f", showing {limit:,} of {len(rows):,} values"
    return Table(rows[:limit], Frequency._fields, title + reading_note(session, search))


def keywords(session: Session, other: str, topn: int | None, min_count: int) -> Table[Keyword]:
    limits = {"limit": checked_count(topn), "min_count": whole_number("min_count", min_count, 0, ALL)}
    rows = [
        Keyword("dependency", notation(relation, Word(lemma, pos), Word(dependent, dependent_pos)), *figures)
        if relation
        else Keyword("word", str(Word(lemma, pos)), *figures)
        for lemma, pos, relation, dependent, dependent_pos, *figures in session.snapshot.rows(
            "keywords", other=other, **limits
        )
    ]
    return Table(rows, Keyword._fields, f"Commoner in {session.snapshot.state.name} than in {other}")
