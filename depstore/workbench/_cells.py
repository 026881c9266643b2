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


class NoContentWord(UsageError):
    """A cell holds a pronoun."""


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
        passed = set()
        while len(words) > 1 and self._comes_before_verb(words):
            passed.add(fold(words.pop(0)))
        is_passive = bool(passed & set(language.copula_forms)) and bool(language.progressives)
        is_passive = is_passive and not fold(words[0]).endswith(tuple(language.progressives))
        if is_passive and len(words) > 1 and fold(words[-1]) in language.agent_markers:
            words.pop()
        joined = self._particle_verb(words)
        readings = [Verb(*joined, None, is_passive)] if joined else []
        for start in range(max(1, len(words) - _LONGEST_MARKER), len(words)):
            if relation := self._marker(words[start:]):
                found = self._particle_verb(words[:start]) or attempt(self._lone_verb, words[:start])
                if not isinstance(found, DepstoreError):
                    readings.append(Verb(*found, relation, is_passive))
                    if self.marks_core(words[start:], "object"):
                        readings.append(Verb(*found, None, is_passive))
        return readings or [Verb(*self._lone_verb(words), None, is_passive)]

    def argument(self, text: str, role: str, trusts_capitals: bool = True) -> Argument:
        """Without `trusts_capitals`, a capital is no sign of a name."""
        words, tags = words_of(text), tags_for((CORE.get(role, role), UP))
        if role not in self._lexicon.relations:
            tags = tags_for(("obj", UP))
        relation = None
        if len(words) > 1 and not self._lexicon.candidates(as_term(text)):
            relation, words = self._without_marker(words, role)
            text = " ".join(words)
        is_acronym = trusts_capitals and text.isupper() and len(text) > 1
        if self._is_pronoun(" ".join(words)) and not is_acronym:
            raise NoContentWord(f"{text!r} is no content word, and only those are counted.")
        entry, note = self._word(text, tags)
        if entry.word.pos == "PROPN" and not as_term(text).pos:
            has_article = fold(words[0]) in self.language.determiners
            is_likely = trusts_capitals and not has_article and not text.isupper()
            entry, note = self._name_or_noun(entry, words, is_likely) or (entry, note)
        return Argument(entry, note, relation)

    def has_agent_marker(self, verb: str, argument: str) -> bool:
        """Whether *by* ends the verb's cell, or opens the argument's."""
        return any(self.marks_core([word], "subject") for word in words_of(verb)[-1:] + words_of(argument)[:1])

    def open_end(self, text: str) -> tuple[str, str, str | None]:
        """A text less the preposition and articles that it breaks off with; that preposition; and its relation."""
        words = words_of(text)
        while len(words) > 1 and fold(words[-1]) in self.language.determiners and not self._marker(words[-1:]):
            words.pop()
        relation = self._marker(words[-1:]) if len(words) > 1 else None
        if relation and not self._is_content(words[-1], relation, ("NOUN", "ADJ", "VERB")):
            return " ".join(words[:-1]), fold(words[-1]), relation
        return text, "", None

    def breaks_off(self, text: str) -> bool:
        """Whether it ends in an article."""
        return any(fold(word) in self.language.determiners for word in words_of(text)[-1:])

    def _comes_before_verb(self, words: list[str]) -> bool:
        """Whether the first word is an auxiliary, a clitic or an adverb. *Do* in *do without* is none."""
        language, first = self.language, fold(words[0])
        relation = self._marker(words[1:])
        if relation and not self._is_content(words[1], relation, _VERB):
            return False
        grammar = (*language.auxiliaries, *language.copula_forms, *language.function_words, *language.pronouns)
        return first in grammar or first.endswith(("n't", "n’t", "'s", "’s")) or self._is_adverb(first)

    def _is_pronoun(self, text: str) -> bool:
        is_listed = fold(text) in self.language.determiners + self.language.pronouns
        return is_listed or (not self._lexicon.candidates(as_term(text)) and self._lexicon.is_function_word(text))

    def _is_adverb(self, word: str) -> bool:
        return any(each.word.pos == "ADV" for each in self._lexicon.candidates(Term(fold(word)))[:1])

    def _lone_verb(self, words: list[str]) -> tuple[Entry, str]:
        text = " ".join(words)
        if self._lexicon.candidates(as_term(text)):
            return self._word(text, _VERB)
        if not all(map(self._is_adverb, words[1:])):
            raise UsageError(f"{text[:80]!r} is more than a verb. Keep the one that has these arguments.")
        return self._word(words[0], _VERB)

    def _without_marker(self, words: list[str], role: str) -> tuple[str | None, list[str]]:
        """The relation of the preposition that opens some words, and the rest of them."""
        for size in range(min(_LONGEST_MARKER, len(words) - 1), 0, -1):
            if self.marks_core(words[:size], role):
                return None, words[size:]
            relation = self._marker(words[:size])
            is_article = fold(words[size - 1]) in self.language.determiners
            if relation and not is_article and not self._is_content(words[size - 1], relation, ("NOUN", "ADJ")):
                return relation, words[size:]
        if role not in CORE and len(words) > 2 and fold(words[1]) in self.language.determiners:  # *using a knife*
            return None, words[1:]
        return None, words

    def _name_or_noun(self, name: Entry, words: list[str], is_likely: bool) -> tuple[Entry, str] | None:
        """*Baker* may be a baker. Only a likely name that is also the commoner word is taken for one."""
        for word in words:
            found = self._lexicon.candidates(Term(fold(word)), [("NOUN", "PROPN")])
            if name in self._lexicon.candidates(Term(word)) and found and found[0].word.pos == "NOUN":
                noun = found[0]
                taken, other = (name, noun) if is_likely and name.tokens > noun.tokens else (noun, name)
                return taken, f"{word} may also be {other.word}"
        return None

    def _word(self, text: str, tags: Sequence[str]) -> tuple[Entry, str]:
        """The word in a text, or the head of its words: *the old man*."""
        language, words = self.language, words_of(text) or [text]
        bare = " ".join(words)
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

    def marks_core(self, words: list[str], role: str) -> bool:
        """As *by* does an agent, and Spanish *a* an object."""
        language = self.language
        markers = {"subject": language.agent_markers, "object": language.object_markers}.get(role, [])
        first = fold(words[0])
        return len(words) == 1 and language.marker_spellings.get(first, first) in markers

    def _is_content(self, word: str, relation: str, tags: Sequence[str]) -> bool:
        """Whether what might be a preposition has one of these tags as often: *round* table, was *given*."""
        uses = sum(each.tokens for each in self._lexicon.evidence(fold(word)) if each.entry.word.pos in tags)
        return uses >= self._lexicon.relations[relation].total
