"""Finding the word that a user means, and saying what is near when there is none."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, filterfalse, islice, repeat
from typing import Any, NamedTuple

from depstore import _lazy
from depstore._checks import checked_choice
from depstore._ids import DOWN
from depstore._words import (
    SPACE_NUMBER,
    SPACES,
    Word,
    fold,
    rows_of,
    skeleton,
    spaced,
    split_word,
    stored_lemma,
    tags_called_for,
    usual_tag,
)
from depstore.errors import UnknownRelation, UnknownWord, UsageError
from depstore.load._grammar.learning import language_for
from depstore.load._grammar.model import FunctionWords, Grammar
from depstore.load._relations.rules import Language, Rules, parse_rules
from depstore.phrases._notation import Term, term_suffix
from depstore.phrases._phrase import Entry, Link
from depstore.phrases._spellings import Evidence, divided, entry_of, pieces_of, read_evidence
from depstore.storage._catalog import main_language, read_sources
from depstore.storage._snapshot import Snapshot

WordLike = str | Word | Term
Role = tuple[str, int]
"""A relation, and the direction in which the word sees it: DOWN for a head."""

_OTHER_NAMES = {
    "dobj": "obj",
    "subj": "nsubj",
    "subject": "nsubj",
    "object": "obj",
    "nsubjpass": "obj",
    "nn": "compound",
}
_SLIP_RATIO, _SLIP_EVIDENCE = 5, 30
_STRAY_RATIO, _STRAY_TOKENS = 50, 10
_USUALLY_INFLECTED = 1 / 3
_WORTH_NAMING = 20
_FUNCTION_RATIO = 50
_LONGEST_UNSPACED = 200
_NAMES_IN_LOWER_CASE = 0.005
_COMMONEST = 100_000


class Relation(NamedTuple):
    id: int
    total: int


class _Lemmas(list[str]):
    @property
    def nbytes(self) -> int:
        return 70 * len(self)


def as_term(word: WordLike) -> Term:
    if isinstance(word, str):
        return Term(*split_word(word.strip()))
    if isinstance(word, Term):
        return word
    if isinstance(word, tuple) and len(word) == 2 and all(isinstance(part, str) for part in word):
        return Term(*word)
    raise UsageError(f"A word is a text such as 'run' or 'run/VERB', or a Word, not {word!r:.80}.")


def tags_for(role: Role) -> Sequence[str]:
    """The parts of speech that a place in a relation calls for; none if it takes any."""
    return tags_called_for(role[0], of_head=role[1] == DOWN)


def other_lemmas(candidates: list[Entry]) -> list[Word]:
    """The candidates after the first that have another lemma, as *see* for *saw*, and are not far rarer.

    A name is no rival of a common word: whoever means it writes its capital.
    """
    first, *others = candidates
    return [
        entry.word
        for entry in others
        if fold(entry.word.lemma) != fold(first.word.lemma)
        and entry.tokens * _WORTH_NAMING >= first.tokens
        and (entry.word.pos != "PROPN" or first.word.pos == "PROPN")
    ]


def also_note(term: Term, others: list[Word]) -> str:
    return f"; {term.lemma} may also be {', '.join(map(str, others[:3]))}" if others else ""


class Lexicon:
    """A corpus's words, relations and grammar. Without `suggests`, errors skip the search for near spellings."""

    def __init__(self, snapshot: Snapshot, *, suggests: bool = True) -> None:
        self._suggests = suggests
        self.snapshot, self._cache = snapshot, snapshot.cache

    def prepare(self, spellings: Iterable[str]) -> None:
        """Look many up in one query."""
        self._cache.get_many("spelling", list(set(map(fold, spellings))), self._read_evidence)

    def candidates(self, term: Term, roles: Collection[Sequence[str]] = (), *, as_lemma: bool = False) -> list[Entry]:
        """The words that a term may mean, the likeliest first. `roles` has the tags that each of its places calls for.

        First come those that the places call for, and then those with the most tokens for the spelling. A term with a
        tag names its lemma, and so does one that is given `as_lemma`, unless that is the lemmatizer's slip.
        """
        key = ("candidates", term, as_lemma, *map(tuple, roles))
        return self._cache.get(key, lambda: self._ranked(term, roles, as_lemma))

    def _ranked(self, term: Term, roles: Collection[Sequence[str]], as_lemma: bool) -> list[Entry]:
        found = self._found(term.lemma)
        if found and not (term.pos or as_lemma or any(roles)) and self._are_slips(term.lemma, found):
            return []
        if term.meant and all(each.entry.word != (term.meant, term.pos) for each in found):
            found = self.evidence(term.meant)
        if len(found) == 1:
            return [found[0].entry] if term.pos in (None, found[0].entry.word.pos) else []
        typed = stored_lemma(term.lemma, "PROPN")
        as_form = sum(each.tokens for each in found if not each.is_lemma)

        def is_named(each: Evidence) -> bool:
            lemma, pos = each.entry.word
            if term.pos:
                return lemma == stored_lemma(typed, pos)
            return lemma == typed and (as_lemma or typed != skeleton(fold(typed))) and not self._is_slip(each, as_form)

        def rank(each: Evidence) -> tuple[Any, ...]:
            lemma, pos = word = each.entry.word
            tokens = each.tokens * (_NAMES_IN_LOWER_CASE if typed.islower() and not lemma.islower() else 1)
            return lemma != term.meant, -sum(pos in tags for tags in roles), not is_named(each), -tokens, word

        return [each.entry for each in sorted(found, key=rank) if term.pos in (None, each.entry.word.pos)]

    def _found(self, spelling: str) -> list[Evidence]:
        """Failing the spelling itself: a verb and its particle, or a word with function words written on to it."""
        if found := self.evidence(spelling):
            return found
        words = spelling.replace("-", " ").split()
        if len(words) == 2 and "{particle}" in (pattern := self.language_table.particle_verb):
            joined = self.evidence(pattern.format(verb=words[0], particle=words[1]))
            return [each for each in joined if each.entry.word.pos == "VERB"]
        content = [piece for piece in self.divided(spelling) if not self.is_function_word(piece, ratio=1)]
        if not content and len(pieces := self.divided(spelling)) > 1:  # a verb that is more often an auxiliary
            content = [piece for piece in pieces if self.evidence(piece)][:1]
        return self.evidence(content[0]) if len(content) == 1 else []

    def divided(self, text: str) -> list[str]:
        """The words of a text in a script that writes them together, as Japanese and Arabic do; or none."""
        has_case = text.lower() != text.upper()
        if has_case or not text.isalpha() or len(text) > _LONGEST_UNSPACED or not self.function_words.are_attached:
            return []
        self.prepare(pieces_of(text))
        words = self.function_words

        def share_of(piece: str) -> float:
            tokens = sum(each.tokens for each in self.evidence(piece)) + words.tokens_of(piece)
            return 0 if piece == text else tokens / words.corpus_tokens

        return divided(text, share_of)

    def is_function_word(self, spelling: str, ratio: float = _FUNCTION_RATIO) -> bool:
        """Whether it is that many times as often one as it is a content word."""
        as_content = sum(each.tokens for each in self.evidence(spelling))
        return self.function_words.tokens_of(fold(spelling)) > ratio * as_content

    def _are_slips(self, spelling: str, found: list[Evidence]) -> bool:
        """The tagger's slips give most function words an entry. The name *He* and the noun *can* are none."""
        is_name = spelling != fold(spelling) and any(each.entry.word.lemma == spelling for each in found)
        is_real = any(each.is_lemma and each.is_inflected and each.tokens >= _SLIP_EVIDENCE for each in found)
        is_real = is_real and fold(spelling) not in self.language_table.pronouns
        return not is_name and not is_real and self.is_function_word(spelling)

    def without_slips(self, spelling: str) -> list[Evidence]:
        """Less a form that the lemmatizer now and then left as it was, where its word has the same tag."""
        found = self.evidence(spelling)

        def as_form(pos: str) -> int:
            return sum(each.tokens for each in found if not each.is_lemma and each.entry.word.pos == pos)

        return [each for each in found if not (each.is_lemma and self._is_slip(each, as_form(each.entry.word.pos)))]

    def _is_slip(self, lemma: Evidence, as_form: int) -> bool:
        """Whether it is a form that the lemmatizer now and then left as it was (*men*), and no real lemma (*saw*).

        `as_form` counts its spelling as a form of other words. A real lemma has forms of its own.
        """
        if not lemma.is_inflected:
            return as_form >= max(_SLIP_EVIDENCE, _SLIP_RATIO * lemma.tokens)
        if as_form < _STRAY_RATIO * lemma.tokens:
            return False
        if lemma.tokens < _STRAY_TOKENS:
            return True
        word = lemma.entry.id
        ((inflected,),) = self._cache.get(("inflected", word), lambda: self.snapshot.rows("inflected", word=word))
        return bool(inflected < _USUALLY_INFLECTED * lemma.tokens)

    def serious_candidates(self, term: Term) -> list[Entry]:
        """The likeliest word, and the others that are not the tagger's strays: the noun *decide*, the name *Strong*."""
        first, *others = self.candidates(term) or [self.find(term)]
        return [first, *(entry for entry in others if not _is_stray(entry, first))]

    def evidence(self, spelling: str) -> list[Evidence]:
        """The words that have a spelling as their lemma or as a form, in no order."""
        return self._cache.get_many("spelling", [fold(spelling)], self._read_evidence)[0]

    def find(self, word: WordLike, roles: Collection[Sequence[str]] = ()) -> Entry:
        return self.explained(word, roles)[0]

    def explained(self, word: WordLike, roles: Collection[Sequence[str]] = ()) -> tuple[Entry, str]:
        """The likeliest word, and for a title a note of the other lemmas that the spelling may mean."""
        term = as_term(word)
        if found := self.candidates(term, roles):
            return found[0], also_note(term, other_lemmas(found))
        raise self.unknown(term)

    def exactly(self, word: Word) -> Entry | None:
        """The entry of a parser's word, or else of the likeliest word of its space with that lemma in any case."""
        return self._cache.get_one("exactly", word, self._closest)

    def all_exactly(self, words: Sequence[Word]) -> list[Entry | None]:
        return self._cache.get_many("exactly", words, self._closest)

    def _closest(self, words: list[Word]) -> Iterable[Entry | None]:
        self.prepare(word.lemma for word in words)
        for word in words:
            kin = [each.entry for each in self.evidence(word.lemma) if each.entry.word.space == word.space]
            yield min(kin, key=lambda entry: (entry.word != word, -entry.tokens, entry.word), default=None)

    def known(self, words: Collection[Word]) -> dict[Word, Entry]:
        """The entries of those words that the corpus has, just as they are spelt and tagged."""
        spellings = self._cache.get_many("spelling", list({fold(word.lemma) for word in words}), self._read_evidence)
        found = {each.entry.word: each.entry for evidence in spellings for each in evidence}
        return {word: found[word] for word in words if word in found}

    def in_space(self, term: Term, pos: str) -> Entry | None:
        """The likeliest word with that tag, or else of its space: a name if no common noun is spelt so."""
        return next((entry for entry in self.candidates(term, [(pos,)]) if entry.space == SPACE_NUMBER[pos]), None)

    def find_in_space(self, word: WordLike, space: str) -> Entry:
        term, pos = as_term(word), usual_tag(checked_choice("space", space, SPACES))
        if entry := self.in_space(term, pos):
            return entry
        raise self.unknown(term._replace(pos=pos))

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        def read(missing: list[int]) -> Iterable[Entry]:
            found = {row[0]: entry_of(*row) for row in self.snapshot.rows("entries", words=missing)}
            return map(found.__getitem__, missing)

        return self._cache.get_many("entry", ids, read)

    def words(self, ids: Sequence[int]) -> list[Word]:
        """For long results, which need no more of each entry."""
        known = self._cache.get("words", dict[int, Word])
        if missing := list(filterfalse(known.__contains__, ids)):
            ((found, lemmas, tags),) = self.snapshot.rows("words", words=missing)
            known.update(zip(found, rows_of(Word, zip(lemmas, tags, strict=True)), strict=True))
        return list(map(known.__getitem__, ids))

    def commonest(self) -> list[str]:
        """The corpus's commonest lemmas, the commonest first."""

        def read() -> list[str]:
            return _Lemmas(dict.fromkeys(lemma for (lemma,) in self.snapshot.rows("commonest", limit=_COMMONEST)))

        return self._cache.get("commonest", read)

    def beginning(self, prefix: str, limit: int | None) -> list[Entry]:
        """The commonest words whose lemma begins so, as look-ups spell it, and those that the prefix is a form of."""
        if not isinstance(prefix, str):
            raise UsageError(f"A prefix is a text such as 'cha', not {prefix!r:.80}.")

        def read() -> tuple[list[int], list[str], list[str]]:
            ((ids, lemmas),) = self.snapshot.rows("ranked_words")
            folded = fold("\n".join(lemmas or ()))
            return ids or [], spaced(folded).split("\n"), skeleton(folded).split("\n")

        start, (ids, with_spaces, without) = spaced(fold(prefix.strip())), self._cache.get("ranked words", read)
        matches = compress(ids, map(str.startswith, with_spaces if " " in start else without, repeat(start)))
        counts = {entry: entry.tokens for entry in self.entries(list(islice(matches, limit)))}
        if start and self.candidates(term := Term(prefix.strip())):
            meant = self.serious_candidates(term)
            counts = {each.entry: each.tokens for each in self._found(term.lemma) if each.entry in meant} | counts
        return sorted(counts, key=lambda entry: (-counts[entry], entry.word))[:limit]

    @cached_property
    def relations(self) -> dict[str, Relation]:
        rows = self.snapshot.rows
        return self._cache.get(
            "relations", lambda: {name: Relation(id, total) for id, name, total in rows("relations")}
        )

    @property
    def relation_names(self) -> dict[int, str]:
        return self._cache.get("relation names", lambda: {each.id: name for name, each in self.relations.items()})

    @property
    def rules(self) -> Rules:
        return parse_rules(self.snapshot.state.rules)

    @property
    def language(self) -> str | None:
        """The language of most of the corpus, if it is known."""
        connection, state = self.snapshot.connection, self.snapshot.state
        return self._cache.get("language", lambda: main_language(state, read_sources(connection, state)))

    @cached_property
    def language_table(self) -> Language:
        return self._cache.get("language table", lambda: language_for(self.rules, self.language))

    @cached_property
    def grammar(self) -> Grammar:
        return self._cache.get("grammar", lambda: Grammar(self.snapshot.rows("grammar")[0][0]))

    @cached_property
    def function_words(self) -> FunctionWords:
        return self._cache.get("function words", lambda: FunctionWords(self.snapshot.rows("function_words")[0][0]))

    def relation(self, name: str) -> str:
        """The stored name of a relation."""
        if not isinstance(name, str):
            raise UsageError(f"A relation is a name such as 'obj', not {name!r:.80}.")
        if name in self.relations:
            return name
        if fold(name) in self.relations:
            return fold(name)
        known = sorted(self.relations, key=lambda each: -self.relations[each].total)
        near = [_OTHER_NAMES[name]] if name in _OTHER_NAMES else _near(name, known)
        raise UnknownRelation(
            f"The corpus {self.snapshot.state.name!r} has no relation {name[:80]!r}.{_suggestion(near)} "
            f"Its commonest are: {', '.join(known[:12])}."
        )

    def link(self, name: str, head: int, dependent: int) -> Link:
        """A dependency between two nodes, whether or not the corpus has its relation."""
        relation = self.relations.get(name)
        return Link(name, relation.id if relation else -1, head, dependent)

    def unknown(self, term: Term) -> UnknownWord:
        shown = term.lemma[:80] + term_suffix(term._replace(copy=1))
        if self.is_function_word(term.lemma):
            message = f"{shown!r} is a function word, and {self.snapshot.state.name!r} counts only content words."
            if self.evidence(term.lemma) and not term.pos:
                message += " For one that is spelt so, add its tag, such as /NOUN."
            return UnknownWord(message, shown)
        near = [str(entry.word) for entry in self.candidates(Term(term.lemma))]
        if not near and self._suggests:
            near = _near(term.lemma, self.commonest())
        message = f"The corpus {self.snapshot.state.name!r} has no word {shown!r}.{_suggestion(near)}"
        return UnknownWord(message, shown, near)

    def _read_evidence(self, spellings: list[str]) -> Iterable[list[Evidence]]:
        return read_evidence(self.snapshot, spellings)


def _is_stray(entry: Entry, likeliest: Entry) -> bool:
    if entry.word.pos == "PROPN" and likeliest.word.pos != "PROPN":
        return True
    ratio = _STRAY_RATIO if entry.tokens < 2 * _STRAY_TOKENS else 20 * _STRAY_RATIO
    return entry.tokens * ratio < likeliest.tokens


def _near(spelling: str, known: list[str]) -> list[str]:
    """The nearest few. Among equals the earlier wins, so `known` has the commonest first."""
    process, distance = _lazy.rapidfuzz.process, _lazy.rapidfuzz.distance.OSA.distance
    found = process.extract(spelling[:80], known, scorer=distance, processor=str.lower, score_cutoff=2, limit=3)
    return [match for match, _, _ in found]


def _suggestion(near: list[str]) -> str:
    return f" Did you mean {' or '.join(near)}?" if near else ""
