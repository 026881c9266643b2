"""Reading rows of stimuli as events: a verb and its arguments, or a whole phrase."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from depstore._session import Session
from depstore._words import fold
from depstore.errors import DepstoreError
from depstore.phrases._lexicon import as_term
from depstore.phrases._notation import Term, is_notation
from depstore.phrases._phrase import Entry, Link, Phrase
from depstore.phrases._reader import attempt
from depstore.phrases._reading import Reading
from depstore.storage._pairs import read_pairs
from depstore.workbench._cells import CellReader, NoContentWord, Verb, words_of
from depstore.workbench._roles import CORE, relations_of, role_named
from depstore.workbench._sheet import DEEP_ROLES, NO_ROLES, is_phrase

Cells = Mapping[str, str]
_BLANK = re.compile(r"_{2,}|(?<!\w)_(?!\w)")
_ELLIPSIS = re.compile(r"\s*(\.{3,}|…\.?)$")
_IN_THE_PASSIVE = {"subject": "object", "object": "subject"}
_DITRANSITIVE = 0.1
"""A verb such as *give* has at least so many indirect objects for each direct one."""


@dataclass
class Stimulus:
    words: dict[str, Entry] = field(default_factory=dict)
    """Those that are known, under "verb" and their roles."""
    reading: Reading | None = None
    """As much of it as is known."""
    is_whole: bool = False
    """Whether that is enough for a score."""
    links: dict[str, Link] = field(default_factory=dict)
    """The reading's, by role."""
    target: int | None = None
    """The node whose surprisal is wanted."""
    notes: list[str] = field(default_factory=list)


class _Participant(NamedTuple):
    kind: str
    entry: Entry
    relations: list[str]


class StimulusReader:
    def __init__(self, session: Session, has_deep_roles: bool) -> None:
        self._has_deep_roles = has_deep_roles
        self._session, self._lexicon = session, session.lexicon
        self._cells = cells = CellReader(session)
        self._verb = cache(partial(attempt, cells.verb))
        self._argument = cache(partial(attempt, cells.argument))
        self._role = cache(partial(attempt, role_named, self._lexicon))
        self._relations = cache(partial(attempt, relations_of, self._lexicon))

    def read(self, rows: Sequence[Cells]) -> list[Stimulus]:
        texts = {text for cells in rows for kind, text in cells.items() if kind != "phrase" or is_phrase(cells)}
        self._lexicon.prepare([*texts, *(word for text in texts for word in words_of(text))])
        stimuli = [Stimulus() for _ in rows]
        pairs = list(zip(stimuli, rows, strict=True))
        self._read_phrases([pair for pair in pairs if is_phrase(pair[1])])
        self._read_events([pair for pair in pairs if not is_phrase(pair[1])])
        for stimulus, cells in pairs:
            if is_phrase(cells) and _BLANK.search(cells["phrase"]) and not cells.get("target"):
                stimulus.notes.append("no target for its blank")
                stimulus.is_whole = False
            elif stimulus.reading and stimulus.is_whole:
                stimulus.target = self._target(stimulus, stimulus.reading, cells.get("target", ""))
        return stimuli

    # Rows with a column for each role

    def _read_events(self, rows: list[tuple[Stimulus, Cells]]) -> None:
        events = [(stimulus, self._participants(stimulus, cells)) for stimulus, cells in rows]
        events = [(stimulus, found) for stimulus, found in events if found and "verb" in stimulus.words]
        undecided = (
            ids
            for stimulus, found in events
            for each in found
            if len(each.relations) > 1
            for ids in self._choices(stimulus.words["verb"], each)
        )
        read_pairs(self._session.snapshot, list(undecided))
        for stimulus, found in events:
            verb = stimulus.words["verb"]
            entries = (verb, *(each.entry for each in found))
            for node, each in enumerate(found, 1):
                stimulus.links[each.kind] = self._lexicon.link(self._likeliest_relation(verb, each), 0, node)
            phrase = Phrase(entries, tuple(stimulus.links.values()))
            stimulus.reading = Reading(phrase, tuple(Term(*entry.word) for entry in entries))

    def _participants(self, stimulus: Stimulus, cells: Cells) -> list[_Participant]:
        """Those that are known: the subject, the object, and then the others as the sheet has them."""
        kinds = [kind for kind in CORE if kind in cells]
        kinds += [kind for kind in cells if kind == "noun" or kind not in {*CORE, *NO_ROLES}]
        roles = {kind: self._role(cells["role"]) if kind == "noun" else kind for kind in kinds}
        verb, found = None, []
        patient = next((cells[kind] for kind in kinds if roles[kind] == "object"), "")
        trusts_capitals = cells["verb"] == cells["verb"].lower() or "/" in cells["verb"]
        outcome = self._verb(cells["verb"]) if cells["verb"] else None
        stimulus.is_whole = True
        if isinstance(outcome, list):
            verb = self._likeliest_verb(outcome, patient)
            stimulus.words["verb"] = verb.entry
            stimulus.notes.append(verb.note)
            if verb.relation and not patient:
                stimulus.notes.append("verb: its preposition has no object, and is left out")
            if verb.is_passive:
                roles |= self._in_the_passive(verb, cells)
        else:
            stimulus.notes.append(f"verb: {outcome}" if outcome else "no verb")
        for kind in kinds:
            if not cells[kind]:
                stimulus.notes.append(f"no {kind}")
                continue
            each = self._participant(stimulus, kind, roles[kind], cells[kind], verb, trusts_capitals)
            if isinstance(each, DepstoreError):
                stimulus.notes.append(f"{kind}: {each}")
                stimulus.is_whole &= isinstance(each, NoContentWord)  # a pronoun is passed over, as in a sentence
            else:
                found.append(each)
        return found

    def _in_the_passive(self, verb: Verb, cells: Cells) -> dict[str, str]:
        """By kind of column, the roles that change. An agent stays the agent."""
        roles = {} if self._has_deep_roles else dict(_IN_THE_PASSIVE)
        if roles and self._keeps_its_object(verb, cells):
            roles = {"subject": "iobj"}
        role = self._role(cells["role"]) if "role" in cells else None
        if isinstance(role, str) and fold(cells["role"]).replace("-", "") not in DEEP_ROLES:
            roles["noun"] = _IN_THE_PASSIVE.get(role, role)
        return roles

    def _keeps_its_object(self, verb: Verb, cells: Cells) -> bool:
        """As in *the girl was given a book*."""
        text = cells.get("object")
        if not text or "iobj" not in self._lexicon.relations or self._cells.has_agent_marker(cells["verb"], text):
            return False
        noun = self._argument(text, "object")
        if isinstance(noun, DepstoreError) or noun.relation or verb.relation:
            return False
        ids = [(verb.entry.id, self._lexicon.link(name, 0, 1).relation, noun.entry.id) for name in ("iobj", "obj")]
        indirect, direct = read_pairs(self._session.snapshot, ids)
        return indirect.head_total > _DITRANSITIVE * direct.head_total

    def _likeliest_verb(self, readings: list[Verb], patient: str) -> Verb:
        """The one that has this object most often, or else any object."""
        if len(readings) == 1 or not patient or isinstance(noun := self._argument(patient, "object"), DepstoreError):
            return readings[0]
        relations = (self._lexicon.link(each.relation or "obj", 0, 1).relation for each in readings)
        ids = [(verb.entry.id, relation, noun.entry.id) for verb, relation in zip(readings, relations, strict=True)]
        evidence = [(pair.count, pair.head_total) for pair in read_pairs(self._session.snapshot, ids)]
        return readings[evidence.index(max(evidence))]

    def _participant(
        self,
        stimulus: Stimulus,
        kind: str,
        role: str | DepstoreError,
        text: str,
        verb: Verb | None,
        trusts_capitals: bool,
    ) -> _Participant | DepstoreError:
        if isinstance(role, DepstoreError):
            return role
        if isinstance(argument := self._argument(text, role, trusts_capitals), DepstoreError):
            return argument
        stimulus.words[kind] = argument.entry
        stimulus.notes.append(argument.note)
        written = argument.relation or (verb.relation if verb and role == "object" else None)
        relations = [written] if written else self._relations(role)
        return relations if isinstance(relations, DepstoreError) else _Participant(kind, argument.entry, relations)

    def _choices(self, verb: Entry, participant: _Participant) -> list[tuple[int, int, int]]:
        return [(verb.id, self._lexicon.relations[name].id, participant.entry.id) for name in participant.relations]

    def _likeliest_relation(self, verb: Entry, participant: _Participant) -> str:
        """The one that the noun has most often with this verb, or else with any word: *at* night, *in* winter."""
        if len(participant.relations) == 1:
            return participant.relations[0]
        pairs = read_pairs(self._session.snapshot, self._choices(verb, participant))
        evidence = [(pair.count, pair.dependent_total) for pair in pairs]
        return participant.relations[evidence.index(max(evidence))]

    # Rows with a phrase

    def _read_phrases(self, rows: list[tuple[Stimulus, Cells]]) -> None:
        texts = [self._completed(cells["phrase"], cells.get("target", "")) for _, cells in rows]
        distinct = list(dict.fromkeys(filter(None, texts)))
        readings = dict(zip(distinct, self._session.reader.read_all(distinct), strict=True))
        for (stimulus, _), text in zip(rows, texts, strict=True):
            reading = readings.get(text)
            if isinstance(reading, Reading):
                self._take_apart(stimulus, reading)
            else:
                stimulus.notes.append(str(reading or "no phrase"))

    def _completed(self, text: str, target: str) -> str:
        """A sentence with its target in its blank, or at its end if it breaks off before that."""
        if not (text and words_of(target)) or is_notation(text):
            return text
        if _BLANK.search(text):
            return _BLANK.sub(lambda _: target, text, 1)
        start = _ELLIPSIS.sub("", text)
        if start != text or self._cells.breaks_off(text):
            return f"{start} {target}"
        last = words_of(target)[-1]
        meant = set(self._meant(last))
        has_it = any(word.casefold() == last.casefold() or meant & set(self._meant(word)) for word in words_of(text))
        return text if has_it or text.endswith((".", "!", "?")) else f"{text} {target}"

    def _take_apart(self, stimulus: Stimulus, reading: Reading) -> None:
        """A parse's unknown words are left out. Without the verb or one of its own dependents there is no score."""
        phrase = reading.phrase
        unknown = [node for node, entry in enumerate(phrase.entries) if not entry]
        stimulus.notes += reading.note().split("; ")[1:]
        stimulus.notes += [str(self._lexicon.unknown(reading.terms[node])) for node in unknown]
        if not phrase.known_links:
            stimulus.notes.append(f"{reading} has no dependency".strip())
            return
        verbs = [link.head for link in phrase.known_links if link.name in CORE.values()]
        verbs = verbs or [node for node in phrase.nodes[:1] if phrase.entry(node).word.pos == "VERB"]
        verb = min(verbs, key=phrase.nodes.index, default=None)
        main = {phrase.top, *(link.dependent for link in phrase.links if link.head in (verb, phrase.top))}
        stimulus.reading, stimulus.is_whole = reading, main.isdisjoint(unknown)
        if verb is not None:
            stimulus.words["verb"] = phrase.entry(verb)
        for role, name in CORE.items():
            if links := [link for link in phrase.known_links if (link.head, link.name) == (verb, name)]:
                stimulus.links[role], stimulus.words[role] = links[0], phrase.entry(links[0].dependent)
            else:
                stimulus.notes.append(f"no {role}")

    # The target

    def _target(self, stimulus: Stimulus, reading: Reading, text: str) -> int | None:
        """A word of the stimulus, or the name of a role. By default it is the noun, or the last dependent."""
        phrase = reading.phrase
        if not text:
            link = stimulus.links.get("noun") or phrase.links[-1]
            return link.dependent if link in phrase.known_links else None
        for word in reversed(words_of(text)):
            meant = self._meant(word)
            if nodes := [node for node in phrase.branches if phrase.entry(node) in meant]:
                nodes = [node for node in nodes if fold(reading.terms[node].lemma) == fold(word)] or nodes
                return max(nodes, key=lambda node: (-meant.index(phrase.entry(node)), node))
        role = self._role(text)
        if isinstance(role, str) and role in stimulus.links:
            return stimulus.links[role].dependent
        stimulus.notes.append(f"target: {text[:80]!r} is no known word of the stimulus that has a dependency")
        return None

    def _meant(self, word: str) -> list[Entry]:
        return self._lexicon.candidates(as_term(word))
