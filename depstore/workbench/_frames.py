"""Valency frames."""

from depstore._checks import checked_count, checked_text
from depstore._session import Session
from depstore._tables import Table
from depstore.errors import UsageError
from depstore.phrases._lexicon import WordLike, as_term
from depstore.phrases._phrase import Entry
from depstore.results import Frame
from depstore.workbench._search import Search, read_search, reading_note

_NAMED = 12


def frames(session: Session, word: WordLike, topn: int | None, having: str | None) -> Table[Frame]:
    limit, slots = checked_count(topn), [] if having is None else checked_text("having", having).split()
    session = session.with_lone_words()
    search = read_search(session, as_term(word))
    entry = search.reading.phrase.entry(0)
    session.snapshot.rows("need_sentences")
    rows = session.snapshot.rows("frames", **entry.word._asdict(), slots=slots, limit=max(limit, 1))
    title = f"{entry.word}, frequency {entry.tokens:,}"
    if slots:
        title += f", {rows[0][-1] if rows else 0:,} with {' '.join(slots)}"
    if not rows:
        known = dict.fromkeys(slot for name in _names(session, entry) for slot in name.split())
        title += f"; its slots include {', '.join(list(known)[:_NAMED])}"
    return Table((Frame(*row[:-1]) for row in rows[:limit]), Frame._fields, title + reading_note(session, search))


def stored_frame(session: Session, search: Search, frame: str) -> str:
    """The word's frame that has these slots, in whatever order."""
    if not (entry := search.word):
        raise UsageError(f"A frame belongs to a single word, and {search.reading} is a phrase.")
    slots = sorted(checked_text("frame", frame).split())
    session.snapshot.rows("need_sentences")
    names = _names(session, entry)
    for name in names:
        if sorted(name.split()) == slots:
            return name
    raise UsageError(
        f"{entry.word} has no frame {frame!r:.80}. "
        f"Its commonest are: {', '.join(names[:_NAMED])}{reading_note(session, search)}."
    )


def _names(session: Session, entry: Entry) -> list[str]:
    return [name for (name,) in session.snapshot.rows("frame_names", **entry.word._asdict())]
