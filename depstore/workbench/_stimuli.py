"""Reading a row of stimuli as a verb and its arguments."""

from collections.abc import Mapping
from typing import NamedTuple

from depstore._ids import DOWN, UP
from depstore._session import Session
from depstore._words import SPACE_OF, fold
from depstore.errors import UnknownRelation, UnknownWord, UsageError
from depstore.phrases._lexicon import also_note, as_term, other_lemmas, tags_for
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry, Link, Phrase
from depstore.phrases._plain_words import language_of
from depstore.phrases._reading import Reading

ROLES = {"subject": "nsubj", "object": "obj"}
HEADINGS = {
    "subject": ("subject", "subj", "nsubj", "agent"),
    "verb": ("verb", "predicate"),
    "object": ("object", "obj", "dobj", "direct object", "patient", "theme"),
    "phrase": ("phrase", "sentence", "stimulus", "text"),
}


class Stimulus(NamedTuple):
    words: dict[str, Entry]
    """Those that are known, under "subject", "verb" and "object"."""
    reading: Reading | None
    """The whole, if all its words are known."""
    notes: list[str]


class StimulusReader:
    def __init__(self, session: Session) -> None:
        self._session, self._lexicon = session, session.lexicon
        language = language_of(session.lexicon)
        self._grammar = language.determiners + language.pronouns

    def read(self, cells: Mapping[str, str]) -> Stimulus:
        """`cells` has the text of each of the file's columns among `HEADINGS`. Role columns win over a phrase."""
        if "phrase" in cells and not (cells.get("verb") and any(cells.get(role) for role in ROLES)):
            return self._of_phrase(cells["phrase"])
        words, notes, is_whole = {}, [], True
        for column in (each for each in ("subject", "verb", "object") if each in cells):
            try:
                if cells[column]:
                    words[column], note = self._word(column, cells[column])
                    notes.append(note)
                else:
                    notes.append(f"no {column}")
            except (UnknownWord, UnknownRelation, UsageError) as error:
                notes.append(f"{column}: {error}")
                is_whole = False
        reading = self.reading_of(words) if is_whole and "verb" in words and len(words) > 1 else None
        return Stimulus(words, reading, list(filter(None, notes)))

    def reading_of(self, words: Mapping[str, Entry]) -> Reading:
        """A verb, as node 0, with its arguments."""
        roles, relations = [role for role in ROLES if role in words], self._lexicon.relations
        entries = tuple(words[each] for each in ("verb", *roles))
        links = (Link(ROLES[role], relations[ROLES[role]].id, 0, node) for node, role in enumerate(roles, 1))
        return Reading(Phrase(entries, tuple(links)), tuple(Term(*entry.word) for entry in entries))

    def _word(self, column: str, text: str) -> tuple[Entry, str]:
        """The word in a cell, or the head of its words: *picked up*, *the old man*."""
        tags = tags_for(("obj", DOWN) if column == "verb" else (self._lexicon.relation(ROLES[column]), UP))
        if fold(text) in self._grammar and not (text.isupper() and len(text) > 1):
            raise UsageError(f"{text!r} is no content word, and only those are counted.")
        terms = [as_term(text)]
        if not self._lexicon.candidates(terms[0]):
            head = self._session.reader.head_of(text)
            terms = [Term(head.meant or head.lemma), Term(head.lemma)]
        for term in terms:
            if found := [entry for entry in self._lexicon.candidates(term, [tags]) if entry.word.pos in tags]:
                return found[0], also_note(term, other_lemmas(found)).removeprefix("; ")
        raise UnknownWord(f"The corpus has no {SPACE_OF[tags[0]]} {terms[0].lemma[:80]!r}.")

    def _of_phrase(self, text: str) -> Stimulus:
        if not text:
            return Stimulus({}, None, ["no phrase"])
        try:
            reading = self._session.reader.read(text)
            self._session.reader.refuse_unknown(reading)
        except (UnknownWord, UnknownRelation, UsageError) as error:
            return Stimulus({}, None, [str(error)])
        phrase, notes = reading.phrase, reading.note().split("; ")[1:]
        if not phrase.links:
            return Stimulus({}, None, [f"{reading} has no dependency"])
        verbs = [link.head for link in phrase.links if link.name in ROLES.values()]
        verb = min(verbs, key=phrase.nodes.index, default=None)
        words = {} if verb is None else {"verb": phrase.entry(verb)}
        for role, name in ROLES.items():
            nodes = [link.dependent for link in phrase.links if (link.head, link.name) == (verb, name)]
            if nodes and name in self._lexicon.relations:
                words[role] = phrase.entry(nodes[0])
            else:
                notes.append(f"no {role}")
        return Stimulus(words, reading, notes)
