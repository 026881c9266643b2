"""A phrase with the names under which its user knows its words."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from depstore._words import Word, fold
from depstore.errors import UnknownWord
from depstore.phrases._lexicon import also_note, as_term, other_lemmas
from depstore.phrases._notation import Term, read_term, term_suffix, write_term
from depstore.phrases._phrase import Entry, Phrase

_DOUBTFUL, _DOUBTFUL_IF_LONG = 0.55, 0.3


@dataclass(frozen=True)
class Reading:
    phrase: Phrase
    terms: tuple[Term, ...]
    """Each node's lemma as it was given, and which copy it is."""
    tokens: tuple[int, ...] = ()
    """For a parse, each node's token number, from 1."""
    candidates: Sequence[list[Entry]] = ()
    """For each node, the words that its spelling may mean, the likeliest first."""
    confidence: float = 1.0
    """For plain words, the chance that this reading is the one meant."""

    @property
    def is_in_doubt(self) -> bool:
        """A longer phrase has more rivals that differ from it only a little."""
        return self.confidence < (_DOUBTFUL if len(self.phrase.links) <= 2 else _DOUBTFUL_IF_LONG)

    @property
    def alternatives(self) -> dict[int, list[Word]]:
        """The other lemmas that a node's spelling may mean."""
        return {node: words for node, each in enumerate(self.candidates) if each and (words := other_lemmas(each))}

    def words(self) -> list[Term]:
        """Each node as notation would have to name it."""
        seen = Counter[tuple[str, str | None]]()
        names = []
        for term, entry in zip(self.terms, self.phrase.entries, strict=True):
            word = entry.word if entry else term[:2]
            seen[word] += 1
            names.append(Term(word[0], word[1], seen[word]))
        return names

    def __str__(self) -> str:
        names = [write_term(term) for term in self.words()]
        links = (f"{link.name}({names[link.head]}, {names[link.dependent]})" for link in self.phrase.links)
        return " ".join(links) or " ".join(names)

    @classmethod
    def of_word(cls, entry: Entry) -> "Reading":
        return cls(Phrase((entry,)), (Term(*entry.word),))

    @property
    def word(self) -> Entry | None:
        """The word, if this is one word and no phrase."""
        return self.phrase.entries[0] if len(self.phrase.entries) == 1 and not self.tokens else None

    def keys(self) -> list[str]:
        """Each node's shortest name that no other node has."""
        keys, peers = [term.lemma for term in self.terms], defaultdict(list)
        for node, lemma in enumerate(keys):
            peers[lemma].append(node)
        for nodes in peers.values():
            for copy, node in enumerate(nodes if len(nodes) > 1 else (), 1):
                keys[node] += f"#{copy}" if self.tokens else term_suffix(self.terms[node])
        return keys

    def note(self) -> str:
        """For a title: the other lemmas that its words may mean, and whether it is in doubt."""
        note = "".join(also_note(self.terms[node], words) for node, words in self.alternatives.items())
        return f"{note}; the reading is in doubt" if self.is_in_doubt else note

    def node(self, key: object) -> int:
        """The node for a word (`dog`, `dog/NOUN`, `dog#2`), or for a parse's token or its number."""
        if isinstance(key, Mapping | int):
            key = key["id"] if isinstance(key, Mapping) else key
            matches = [node for node, token in enumerate(self.tokens) if token == key]
        else:
            matches = self._named(read_term(key) if isinstance(key, str) else as_term(key), "#" in str(key))  # type: ignore[arg-type]
        if len(matches) == 1:
            return matches[0]
        names = ", ".join(write_term(self.words()[node]) for node in matches or range(min(len(self.terms), 30)))
        problem = "several words" if matches else "no word"
        raise UnknownWord(f"The phrase has {problem} {str(key)[:80]!r}. Choose from: {names}.")

    def _named(self, term: Term, has_copy: bool) -> list[int]:
        as_stored = [
            Term(*entry.word) if entry else given for given, entry in zip(self.terms, self.phrase.entries, strict=True)
        ]
        for names, spell in ((self.terms, str), (as_stored, str), (self.terms, fold), (as_stored, fold)):
            matches = [
                node
                for node, name in enumerate(names)
                if spell(name.lemma) == spell(term.lemma) and term.pos in (None, as_stored[node].pos)
            ]
            if matches and self.tokens:  # in a parse, only a lemma that is unique needs no number
                return matches[term.copy - 1 : term.copy] if has_copy or term.copy > 1 else matches
            if matches:
                return [node for node in matches if self.terms[node].copy == term.copy] or matches[term.copy - 1 :]
        return []
