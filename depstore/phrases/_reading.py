"""Turning what users give as a phrase (notation, tuples, a parse, or plain words) into a graph of known words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from depstore._ids import DOWN, UP
from depstore._words import Word, fold
from depstore.errors import UnknownRelation, UnknownWord, UsageError
from depstore.phrases._lexicon import Lexicon, also_note, as_term, other_lemmas, tags_for
from depstore.phrases._notation import LONGEST_PHRASE, Term, is_notation, read_notation, read_term, write_term
from depstore.phrases._phrase import MOST_DEPENDENCIES, Link, Phrase

if TYPE_CHECKING:
    from depstore._session import Session
    from depstore.load._relations.parsed import Graph

PhraseLike = Any
"""A text, a list of (relation, head, dependent), a `conllu.TokenList`, or a spaCy `Doc` or `Span`."""
Dependencies = list[tuple[str, Term, Term]]


@dataclass(frozen=True)
class Reading:
    """A phrase with the names under which its user knows its words."""

    phrase: Phrase
    terms: tuple[Term, ...]
    """Each node's lemma as it was given, and which copy it is."""
    tokens: tuple[int, ...] = ()
    """For a parse, each node's token number, from 1."""
    alternatives: Mapping[int, list[Word]] = field(default_factory=dict)
    """The other lemmas that a node's spelling may mean."""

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

    def refuse_unknown(self, lexicon: Lexicon) -> None:
        if None in self.phrase.entries:
            raise lexicon.unknown(self.terms[self.phrase.entries.index(None)])

    def note(self) -> str:
        """For a title: the other lemmas that its words may mean."""
        return "".join(also_note(self.terms[node], words) for node, words in self.alternatives.items())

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


class _Parse(NamedTuple):
    tokens: list[Any]


def is_parse(item: object) -> bool:
    return hasattr(item, "vocab") or (isinstance(item, list) and bool(item) and isinstance(item[0], Mapping))


def read_phrases(
    session: Session, items: Sequence[PhraseLike], stand_ins: Mapping[Any, Word] | None = None, *, lenient: bool = False
) -> list[Reading]:
    """Read many at once. An unknown word gets None as its entry.

    `stand_ins` gives other words to take the places of some, such as pronouns. `lenient` lets a phrase pass as one
    unknown word if the corpus lacks one of its relations, or if it is plain words with no reading.
    """
    lexicon, drafts = session.lexicon, [_draft(session.lexicon, item) for item in items]
    lexicon.prepare(draft.lemma for draft in drafts if isinstance(draft, Term))
    for index, draft in enumerate(drafts):
        if isinstance(draft, Term) and len(draft.lemma.split()) > 1 and not lexicon.candidates(draft):
            with suppress(UnknownWord, UsageError) if lenient else nullcontext():
                drafts[index] = _draft(lexicon, session.parse(items[index]))

    parses = {index: draft for index, draft in enumerate(drafts) if isinstance(draft, _Parse)}
    graphs = dict(zip(parses, _graphs(session, parses.values(), stand_ins or {}), strict=True)) if parses else {}
    lexicon.prepare(word.lemma for graph in graphs.values() for word in graph.words.values())
    lexicon.prepare(term.lemma for draft in drafts if type(draft) is list for _, *pair in draft for term in pair)
    readings = []
    for index, draft in enumerate(drafts):
        if isinstance(draft, _Parse):
            readings.append(_of_graph(lexicon, graphs[index]))
        elif isinstance(draft, Term):
            readings.append(_resolved(lexicon, [draft], [], stand_ins or {}))
        else:
            try:
                readings.append(_resolved(lexicon, *_numbered(lexicon, draft), stand_ins or {}))
            except UnknownRelation:
                if not lenient:
                    raise
                readings.append(Reading(Phrase((None,)), (Term(str(items[index])),)))
    return readings


def _draft(lexicon: Lexicon, item: PhraseLike) -> Term | Dependencies | _Parse:
    draft: Dependencies | _Parse
    if isinstance(item, str) and len(item) > LONGEST_PHRASE:
        raise UsageError(f"The phrase is longer than the limit of {LONGEST_PHRASE:,} characters. Split it.")
    if isinstance(item, Word | Term) or (isinstance(item, str) and not is_notation(item)):
        return as_term(item)
    if isinstance(item, str):
        try:
            draft = read_notation(item)
        except UsageError:
            if lexicon.candidates(as_term(item)):  # a lemma such as f(x)
                return as_term(item)
            raise
    elif is_parse(item):
        from depstore.load._relations.parsed import tokens_of

        draft = _Parse(tokens_of(item))
    elif (
        isinstance(item, list | tuple)
        and item
        and all(isinstance(each, list | tuple) and len(each) == 3 for each in item)
    ):
        draft = [(name, _term(head), _term(dependent)) for name, head, dependent in item]
    else:
        raise UsageError(
            f"Cannot take {item!r:.80} as a phrase. Give notation such as 'obj(drink, coffee)', "
            "a list of (relation, head, dependent), a conllu TokenList, or a spaCy Doc or Span."
        )
    if len(draft.tokens if isinstance(draft, _Parse) else draft) > MOST_DEPENDENCIES:
        raise UsageError(f"The phrase has more than the limit of {MOST_DEPENDENCIES:,} dependencies. Split it.")
    return draft


def _term(word: Any) -> Term:
    return read_term(word.strip()) if isinstance(word, str) else as_term(word)


def _numbered(lexicon: Lexicon, dependencies: Dependencies) -> tuple[list[Term], list[Link]]:
    """Number the words. A bare `run` is the phrase's `run/VERB`, if that is its only tagged one."""
    tags = defaultdict(set)
    for _, *pair in dependencies:
        for term in pair:
            if term.pos:
                tags[term.lemma, term.copy].add(term.pos)
    nodes: dict[Term, int] = {}
    links = []
    for name, *pair in dependencies:
        if tags:
            pair = [
                term._replace(pos=min(only)) if len(only := tags[term.lemma, term.copy]) == 1 else term for term in pair
            ]
        head, dependent = (nodes.setdefault(term, len(nodes)) for term in pair)
        if head == dependent:
            lemma = pair[0].lemma[:80]
            raise UsageError(
                f"In {name}, {lemma!r} depends on itself. Write a second one as {lemma}#2, or give both tags."
            )
        links.append(lexicon.link(lexicon.relation(name), head, dependent))
    return list(nodes), list(dict.fromkeys(links))


def _resolved(lexicon: Lexicon, terms: list[Term], links: list[Link], stand_ins: Mapping[Any, Word]) -> Reading:
    roles: list[list[Sequence[str]]] = [[] for _ in terms]
    for link in links:
        roles[link.head].append(tags_for((link.name, DOWN)))
        roles[link.dependent].append(tags_for((link.name, UP)))
    meant = list(terms)
    for key, word in stand_ins.items():
        meant[Reading(Phrase((None,) * len(terms)), tuple(terms)).node(key)] = Term(*word)
    found = [lexicon.candidates(term, tags) for term, tags in zip(meant, roles, strict=True)]
    entries = tuple(candidates[0] if candidates else None for candidates in found)
    alternatives = {node: others for node, each in enumerate(found) if len(each) > 1 and (others := other_lemmas(each))}
    return Reading(Phrase(entries, tuple(links)), tuple(terms), (), alternatives)


def _graphs(session: Session, parses: Iterable[_Parse], stand_ins: Mapping[Any, Word]) -> list[Graph]:
    from depstore.load._relations.parsed import graphs_of

    sentences = [parse.tokens for parse in parses]
    for key, word in stand_ins.items():
        index = token_number(sentences[0], key) - 1
        sentences[0][index] = sentences[0][index]._replace(lemma=word.lemma, upos=word.pos)
    return graphs_of(sentences, session.rules, session.language)


def token_number(tokens: list[Any], key: object) -> int:
    """The number, from 1, of the token that a number, a lemma or else a form names."""
    everyone, nobody = tuple(range(1, len(tokens) + 1)), Phrase((None,) * len(tokens))
    lemmas, forms = (
        Reading(nobody, tuple(Term(token[field], token.upos) for token in tokens), everyone) for field in (1, 0)
    )
    try:
        return lemmas.node(key) + 1
    except UnknownWord:
        return forms.node(key) + 1


def _of_graph(lexicon: Lexicon, graph: Graph) -> Reading:
    nodes = {token: node for node, token in enumerate(graph.words)}
    links = [lexicon.link(name, nodes[head], nodes[dependent]) for name, head, dependent in graph.dependencies]
    ordered = tuple(sorted(set(links), key=lambda link: (link.dependent, link.head, link.name)))
    phrase = Phrase(tuple(map(lexicon.exactly, graph.words.values())), ordered, nodes.get(graph.top or 0))
    return Reading(phrase, tuple(Term(*word) for word in graph.words.values()), tuple(graph.words) or (0,))
