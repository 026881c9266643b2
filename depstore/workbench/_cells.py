"""Reading one cell of a sheet of stimuli: a verb such as *listened to*, or an argument such as *with a knife*."""

from collections.abc import Sequence
from typing import NamedTuple

from depstore._ids import UP
from depstore._session import Session
from depstore._words import SPACE_OF, fold
from depstore.errors import DepstoreError, UnknownWord, UsageError
from depstore.phrases._lexicon import also_note, as_term, other_lemmas, tags_for
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry
from depstore.phrases._reader import attempt
from depstore.workbench._roles import CORE

_PUNCTUATION = '"“”„«»()[]¿¡.,;:!?…'
_LONGEST_MARKER = 3
_VERB = ("VERB",)


class Verb(NamedTuple):
    entry: Entry
    note: str
    relation: str | None = None
    """That of the preposition which ends the cell."""
    is_passive: bool = False


class Argument(NamedTuple):
    entry: Entry
    note: str
    relation: str | None = None
    """That of the preposition which opens the cell."""


def words_of(text: str) -> list[str]:
    return [word for piece in text.split() if (word := piece.strip(_PUNCTUATION))]


class CellReader:
    def __init__(self, session: Session) -> None:
        self._session, self._lexicon = session, session.lexicon
        self.language = session.lexicon.language_table

    def verb(self, text: str) -> list[Verb]:
        """Its readings: *turned on* is a particle verb, or else a verb with a preposition."""
        language, words = self.language, words_of(text)
        if len(words) < 2:
            return [Verb(*self._word(text, _VERB))]
        grammar, passed = (*language.auxiliaries, *language.copula_forms, *language.function_words), set()
        while len(words) > 1 and (fold(words[0]) in grammar or words[0].endswith(("n't", "n’t"))):
            if self._marker(words[1:]):  # as in *do without*
                break
            passed.add(fold(words.pop(0)))
        is_passive = bool(passed & set(language.copula_forms)) and bool(language.progressives)
        is_passive = is_passive and not fold(words[0]).endswith(tuple(language.progressives))
        if is_passive and len(words) > 1 and fold(words[-1]) in language.agent_markers:
            words.pop()
        joined = self._particle_verb(words)
        readings = [Verb(*joined, None, is_passive)] if joined else []
        for start in range(max(1, len(words) - _LONGEST_MARKER), len(words)):
            if relation := self._marker(words[start:]):
                found = self._particle_verb(words[:start]) or attempt(self._word, " ".join(words[:start]), _VERB)
                if not isinstance(found, DepstoreError):
                    readings.append(Verb(*found, relation, is_passive))
        return readings or [Verb(*self._word(" ".join(words), _VERB), None, is_passive)]

    def argument(self, text: str, role: str) -> Argument:
        words, tags = words_of(text), tags_for((CORE.get(role, role), UP))
        if role not in self._lexicon.relations:
            tags = tags_for(("obj", UP))
        if len(words) > 1 and not self._lexicon.candidates(as_term(text)):
            for size in range(min(_LONGEST_MARKER, len(words) - 1), 0, -1):
                relation = self._marker(words[:size])
                if self._marks_core(words[:size], role):
                    return Argument(*self._word(" ".join(words[size:]), tags))
                if relation and not self._is_modifier(words[:size], relation):
                    return Argument(*self._word(" ".join(words[size:]), tags), relation)
        return Argument(*self._word(text, tags))

    def _word(self, text: str, tags: Sequence[str]) -> tuple[Entry, str]:
        """The word in a text, or the head of its words: *the old man*."""
        language, words = self.language, words_of(text) or [text]
        bare = " ".join(words)
        if fold(bare) in language.determiners + language.pronouns and not (bare.isupper() and len(bare) > 1):
            raise UsageError(f"{text!r} is no content word, and only those are counted.")
        terms = [as_term(text), as_term(bare)]
        if len(words) == 2 and fold(words[0]) in language.determiners + language.pronouns:
            terms.append(as_term(words[1]))
        if not any(map(self._lexicon.candidates, terms)):
            if len(words) == 1:
                raise self._lexicon.unknown(terms[1])
            head = self._session.reader.head_of(bare)
            terms = [Term(head.lemma), Term(head.meant or head.lemma)]
        for term in terms:
            found = [each for each in self._lexicon.candidates(term, [tags]) if not tags or each.word.pos in tags]
            if found:
                return found[0], also_note(term, other_lemmas(found)).removeprefix("; ")
        raise UnknownWord(f"The corpus has no {SPACE_OF[tags[0]] if tags else 'word'} {terms[-1].lemma[:80]!r}.")

    def _particle_verb(self, words: list[str]) -> tuple[Entry, str] | None:
        if len(words) != 2:
            return None
        meant = (each.word for each in self._lexicon.candidates(Term(words[0])))
        verbs = [word.lemma for word in meant if word.pos == "VERB"]
        for verb in [*verbs, fold(words[0])]:
            lemma = self.language.particle_verb.format(verb=verb, particle=fold(words[1]))
            if found := self._lexicon.candidates(Term(lemma, "VERB")):
                return found[0], ""
        return None

    def _marker(self, words: list[str]) -> str | None:
        """The relation that some words name as a preposition. Its parser may have taken an article for one."""
        folded = list(map(fold, words))
        if any(word in self.language.determiners for word in folded[1:]):
            return None
        spellings = (folded, [self.language.marker_spellings.get(word, word) for word in folded])
        found = [name for each in spellings if (name := f"prep_{'_'.join(each)}") in self._lexicon.relations]
        return max(found, key=lambda name: self._lexicon.relations[name].total, default=None)

    def _marks_core(self, words: list[str], role: str) -> bool:
        """As *by* does an agent, and Spanish *a* an object."""
        language = self.language
        markers = {"subject": language.agent_markers, "object": language.object_markers}.get(role, [])
        first = fold(words[0])
        return len(words) == 1 and language.marker_spellings.get(first, first) in markers

    def _is_modifier(self, words: list[str], relation: str) -> bool:
        """Whether what might be a preposition is rather an article, or ends in a word like *round* in *round table*."""
        last = fold(words[-1])
        uses = sum(each.tokens for each in self._lexicon.evidence(last) if each.entry.word.pos in ("NOUN", "ADJ"))
        return last in self.language.determiners or uses > self._lexicon.relations[relation].total
