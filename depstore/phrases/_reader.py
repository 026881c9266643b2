"""Turning what users give as a phrase (notation, tuples, a parse, or plain words) into a graph of known words."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from depstore import _lazy
from depstore._ids import DOWN, UP
from depstore._words import Word
from depstore.errors import DepstoreError, UnknownRelation, UnknownWord, UsageError
from depstore.load._sources.pipelines import Parser, checked, pipeline_of
from depstore.phrases._dependencies import Dependencies, distinguished
from depstore.phrases._lexicon import Lexicon, as_term, tags_for
from depstore.phrases._notation import LONGEST_PHRASE, Term, is_notation, read_notation, read_term
from depstore.phrases._phrase import MOST_DEPENDENCIES, Phrase
from depstore.phrases._plain.parsing import as_plain, for_parser, installed_model, needs_parser
from depstore.phrases._plain.reading import MOST_SHORT, read_plain
from depstore.phrases._plain.tokens import is_sentence
from depstore.phrases._reading import Reading

PhraseLike = Any
"""A text, a list of (relation, head, dependent), a `conllu.TokenList`, or a spaCy `Doc` or `Span`."""
_Result = TypeVar("_Result")
_SLIP_TOKENS = 5


class _Parse(NamedTuple):
    tokens: list[_lazy.parsed.Token]


_Draft = Term | Dependencies | _Parse | Reading


def attempt(function: Callable[..., _Result], *arguments: Any) -> _Result | DepstoreError:
    """The result, or the error if it is the fault of one item of a batch."""
    try:
        return function(*arguments)
    except (UsageError, UnknownWord, UnknownRelation) as error:
        return error.with_traceback(None)


def checked_item(outcome: _Result | DepstoreError) -> _Result:
    if isinstance(outcome, DepstoreError):
        raise outcome
    return outcome


class PhraseReader:
    """An unknown word of a parse gets None as its entry, so that the rest composes. Elsewhere it is an error."""

    def __init__(self, lexicon: Lexicon, parser: Parser | Literal[False] | None) -> None:
        """With None for a parser, an installed spaCy model reads the sentences that need one."""
        self.lexicon, self._parser = lexicon, parser

    def read(self, item: PhraseLike) -> Reading:
        return checked_item(self.read_all([item])[0])

    def read_all(self, items: Sequence[PhraseLike], *, partly: bool = False) -> list[Reading | DepstoreError]:
        """Read many with a few queries. With `partly`, unknown words are no error in notation either."""
        lexicon, drafts = self.lexicon, [attempt(self._draft, item) for item in items]
        lexicon.prepare(draft.lemma for draft in drafts if isinstance(draft, Term))
        plain = [index for index, draft in enumerate(drafts) if self._is_plain_phrase(draft)]
        for index, draft in zip(plain, self._of_texts([items[index] for index in plain]), strict=True):
            drafts[index] = draft
        parses = {index: draft for index, draft in enumerate(drafts) if isinstance(draft, _Parse)}
        parsed = dict(zip(parses, self._of_parses(list(parses.values())), strict=True))
        lexicon.prepare(term.lemma for draft in drafts if type(draft) is list for _, *pair in draft for term in pair)
        return [
            draft
            if isinstance(draft, DepstoreError)
            else parsed.get(index) or attempt(self._resolved, draft, {}, partly)
            for index, draft in enumerate(drafts)
        ]

    def read_with(self, item: PhraseLike, stand_ins: Mapping[Any, Word | None]) -> tuple[Reading, list[int]]:
        """Read a phrase in which other words take the places of some, such as pronouns; and give their nodes.

        A stand-in of None leaves the word as it is.
        """
        draft = self._draft(item)
        if self._is_plain_phrase(draft):
            draft = checked_item(self._of_texts([item])[0])
        if not isinstance(draft, _Parse):
            reading = self._resolved(draft, {key: word for key, word in stand_ins.items() if word})
            return reading, [reading.node(key) for key in stand_ins]
        numbers, tokens = [_token_number(draft.tokens, key) for key in stand_ins], list(draft.tokens)
        for number, word in zip(numbers, stand_ins.values(), strict=True):
            if word:
                tokens[number - 1] = tokens[number - 1]._replace(lemma=word.lemma, upos=word.pos)
        reading = checked_item(self._of_parses([_Parse(tokens)])[0])
        nodes, terms = [reading.node(number) for number in numbers], list(reading.terms)
        for node, number in zip(nodes, numbers, strict=True):  # the senses stay under the sentence's own words
            terms[node] = terms[node]._replace(lemma=draft.tokens[number - 1].lemma)
        return replace(reading, terms=tuple(terms)), nodes

    def head_of(self, text: str) -> Term:
        """The head of a few plain words, as they spell it."""
        draft = checked_item(self._of_texts([text])[0])
        reading = checked_item(self._of_parses([draft])[0]) if isinstance(draft, _Parse) else self._resolved(draft, {})
        self.refuse_unknown(reading)
        return reading.terms[reading.phrase.nodes[0]]

    def refuse_unknown(self, reading: Reading) -> None:
        if None in reading.phrase.entries:
            raise self.lexicon.unknown(reading.terms[reading.phrase.entries.index(None)])
        if not reading.phrase.entries:
            raise UsageError("It has no content word.")

    def _draft(self, item: PhraseLike) -> _Draft:
        if isinstance(item, str) and len(item) > LONGEST_PHRASE:
            raise UsageError(f"The phrase is longer than the limit of {LONGEST_PHRASE:,} characters. Split it.")
        if isinstance(item, Word | Term) or (isinstance(item, str) and not is_notation(item)):
            return as_term(item)
        if isinstance(item, str):
            try:
                return _limited(read_notation(item))
            except UsageError:
                if self.lexicon.candidates(as_term(item)):  # a lemma such as f(x)
                    return as_term(item)
                raise
        if hasattr(item, "vocab") or _is_list_of(item, lambda each: isinstance(each, Mapping)):
            return _Parse(_limited(_lazy.parsed.tokens_of(item)))
        if _is_list_of(
            item, lambda each: isinstance(each, list | tuple) and len(each) == 3 and isinstance(each[0], str)
        ):
            return _limited([(name, _term(head), _term(dependent)) for name, head, dependent in item])
        raise UsageError(
            f"Cannot take {item!r:.80} as a phrase. Give notation such as 'obj(drink, coffee)', "
            "a list of (relation, head, dependent), a conllu TokenList, or a spaCy Doc or Span."
        )

    def _is_plain_phrase(self, draft: object) -> bool:
        """A text of several words is one word if the corpus has it: *New York*, *give up*, but not *walk road*."""
        if not isinstance(draft, Term):
            return False
        text, found = draft.lemma, self.lexicon.candidates(draft)
        if len(text.split()) < 2:
            return not found and any(map(str.isalpha, text)) and (is_sentence(text) or bool(self.lexicon.divided(text)))
        return not found or (
            found[0].word.pos == "VERB" and " " not in found[0].word.lemma and found[0].tokens < _SLIP_TOKENS
        )

    def _of_texts(self, texts: list[Any]) -> list[_Draft | DepstoreError]:
        """By the corpus's parser, or else as their likeliest readings. A faulty parser is no one item's fault."""
        plain = [text for text in texts if isinstance(text, str)]
        found = iter(self._parsed(self._parser, plain) if self._parser else self._likeliest(plain))
        return [next(found) if isinstance(text, str) else self.lexicon.unknown(as_term(text)) for text in texts]

    def _parsed(self, parser: Parser, texts: list[str]) -> list[_Draft | DepstoreError]:
        if not texts:
            return []
        pipeline = pipeline_of(parser)
        parses = pipeline.pipe(texts) if hasattr(pipeline, "vocab") else map(pipeline, texts)
        return [attempt(self._draft, checked(parse)) for parse in parses]

    def _likeliest(self, texts: list[str]) -> list[Reading | DepstoreError]:
        readings: list[Reading | DepstoreError] = list(read_plain(self.lexicon, texts)) if texts else []
        hard = [index for index, text in enumerate(texts) if needs_parser(text, readings[index])]
        model = installed_model(self.lexicon.language) if hard and self._parser is None else None
        if model and not isinstance(attempt(pipeline_of, model), DepstoreError):  # as one for another spaCy is
            cased = [for_parser(texts[index], readings[index]) for index in hard]
            drafts = zip(hard, self._parsed(model, cased), strict=True)
            parses = {index: draft for index, draft in drafts if isinstance(draft, _Parse)}
            for (index, parse), parsed in zip(parses.items(), self._of_parses(list(parses.values())), strict=True):
                if isinstance(parsed, Reading) and parsed.terms:
                    forms = [token.form for token in parse.tokens]
                    readings[index] = as_plain(self.lexicon, parsed, forms, readings[index])
        return readings

    def _of_parses(self, parses: list[_Parse]) -> list[Reading | DepstoreError]:
        if not parses:
            return []
        lexicon = self.lexicon
        graphs = attempt(_lazy.parsed.graphs_of, [parse.tokens for parse in parses], lexicon.rules, lexicon.language)
        if not isinstance(graphs, DepstoreError):
            lexicon.prepare(word.lemma for graph in graphs for word in graph.words.values())
            return [self._of_graph(graph) for graph in graphs]
        half = len(parses) // 2
        return self._of_parses(parses[:half]) + self._of_parses(parses[half:]) if half else [graphs]

    def _of_graph(self, graph: _lazy.parsed.Graph) -> Reading:
        nodes = {token: node for node, token in enumerate(graph.words)}
        links = {self.lexicon.link(name, nodes[head], nodes[dependent]) for name, head, dependent in graph.dependencies}
        ordered = tuple(sorted(links, key=lambda link: (link.dependent, link.head, link.name)))
        phrase = Phrase(tuple(map(self.lexicon.exactly, graph.words.values())), ordered, nodes.get(graph.top or 0))
        return Reading(phrase, tuple(Term(*word) for word in graph.words.values()), tuple(graph.words) or (0,))

    def _resolved(
        self, draft: Term | Dependencies | Reading, stand_ins: Mapping[Any, Word], partly: bool = False
    ) -> Reading:
        """Number the words, and give each the likeliest entry for its places."""
        lexicon = self.lexicon
        if isinstance(draft, Reading):
            return self._with_stand_ins(draft, stand_ins, partly)
        nodes, dependencies = ({draft: 0}, []) if isinstance(draft, Term) else ({}, distinguished(draft))
        links = dict.fromkeys(
            lexicon.link(lexicon.relation(name), *(nodes.setdefault(term, len(nodes)) for term in pair))
            for name, *pair in dependencies
        )
        terms = tuple(nodes)
        roles: list[list[Sequence[str]]] = [[] for _ in terms]
        for link in links:
            roles[link.head].append(tags_for((link.name, DOWN)))
            roles[link.dependent].append(tags_for((link.name, UP)))
        meant = list(terms)
        for key, word in stand_ins.items():
            meant[Reading(Phrase((None,) * len(terms)), terms).node(key)] = Term(*word)
        as_lemma = bool(links)  # as notation gives its words
        found = [lexicon.candidates(term, tags, as_lemma=as_lemma) for term, tags in zip(meant, roles, strict=True)]
        entries = tuple(candidates[0] if candidates else None for candidates in found)
        reading = Reading(Phrase(entries, tuple(links)), terms, (), found)
        if not partly:
            self.refuse_unknown(reading)
        return reading

    def _with_stand_ins(self, reading: Reading, stand_ins: Mapping[Any, Word], partly: bool) -> Reading:
        """For plain words. In a short phrase an unknown word may well be a typing error, unless it is a name."""
        if stand_ins:
            entries = list(reading.phrase.entries)
            for key, word in stand_ins.items():
                entries[reading.node(key)] = self.lexicon.find(word)
            reading = replace(reading, phrase=replace(reading.phrase, entries=tuple(entries)))
        if not partly and len(reading.terms) <= MOST_SHORT:
            for term, entry in zip(reading.terms, reading.phrase.entries, strict=True):
                is_name_in_sentence = term.pos == "PROPN" and term.lemma.istitle() and reading.phrase.top is not None
                if not entry and not is_name_in_sentence:
                    raise self.lexicon.unknown(term if self.lexicon.evidence(term.lemma) else Term(term.lemma))
            if reading.phrase.top is None:
                for link in reading.phrase.links:
                    self.lexicon.relation(link.name)
        return reading


def _is_list_of(item: object, test: Callable[[Any], bool]) -> bool:
    return isinstance(item, list | tuple) and bool(item) and all(map(test, item))


def _limited(parts: list[_Result]) -> list[_Result]:
    if len(parts) > MOST_DEPENDENCIES:
        raise UsageError(f"The phrase has more than the limit of {MOST_DEPENDENCIES:,} dependencies. Split it.")
    return parts


def _term(word: Any) -> Term:
    return read_term(word.strip()) if isinstance(word, str) else as_term(word)


def _token_number(tokens: list[_lazy.parsed.Token], key: object) -> int:
    """The number, from 1, of the token that a number, a lemma or else a form names."""
    numbers, phrase = tuple(range(1, len(tokens) + 1)), Phrase((None,) * len(tokens))
    try:
        return Reading(phrase, tuple(Term(token.lemma, token.upos) for token in tokens), numbers).node(key) + 1
    except UnknownWord:
        return Reading(phrase, tuple(Term(token.form, token.upos) for token in tokens), numbers).node(key) + 1
