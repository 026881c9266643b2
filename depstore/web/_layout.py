"""Finding a phrase's words in the text that was typed, and putting them in its order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from depstore import Analysis, Corpus, Dependency, Node, Word
from depstore.phrases import Term, word_order, write_term
from depstore.web._captions import whole_word

Span = tuple[int, int]
_LONGEST_ENDING = 3
_TOKEN = re.compile(r"""[^\s.,;:!?¿¡()\[\]"“”„«»'‘’/…،؛؟–—-]+""")


class Placed(NamedTuple):
    word: Word | None
    """None if the corpus lacks it."""
    label: str
    """As it was typed, with any particle."""
    spans: list[Span]
    """Where the text has it, if anywhere."""
    copy: int
    """Which of the phrase's uses of that word it is, from 1."""
    is_repeated: bool


def tokens_of(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text))


def lay_out(corpus: Corpus, text: str, analysis: Analysis) -> dict[str, Placed]:
    """The words under their keys: as parsed, or as typed, or where there is no text in their relations' usual order."""
    nodes = analysis.words
    usual = list(dict.fromkeys([*word_order(analysis.dependencies), *nodes]))
    in_turn = sorted(usual, key=lambda key: (nodes[key].token or 0, _copy(key, nodes[key])))
    finder = _Finder(corpus, text, nodes.values())
    spans = {key: finder.take(nodes[key]) for key in in_turn}
    if all(node.token for node in nodes.values()):
        order = in_turn
    elif all(spans.values()):
        order = in_turn = sorted(usual, key=spans.__getitem__)
    else:
        order = usual

    uses, placed = Counter[Word | str](), {}
    in_all = Counter(node.word or node.spelling for node in nodes.values())
    for key in in_turn:
        node = nodes[key]
        name = node.word or node.spelling
        uses[name] += 1
        placed[key] = Placed(node.word, _label(text, spans[key], node), spans[key], uses[name], in_all[name] > 1)
    return {key: placed[key] for key in order}


def written(placed: Mapping[str, Placed], dependencies: Iterable[Dependency]) -> str:
    """Dependencies between known words in notation, where a repeated word has the number that the page shows."""
    names = {key: write_term(Term(*each.word, each.copy)) for key, each in placed.items() if each.word}
    return " ".join(f"{relation}({names[head]}, {names[dependent]})" for relation, head, dependent in dependencies)


def reread(placed: Mapping[str, Placed], dependencies: Iterable[Dependency], key: str, word: Word) -> str:
    """The same with another word in one place."""
    copy = 1 + sum(each.word == word for each in placed.values())
    return written({**placed, key: placed[key]._replace(word=word, copy=copy)}, dependencies)


def _copy(key: str, node: Node) -> int:
    number = key.removeprefix(node.spelling).partition("#")[2]
    return int(number or 1)


def _label(text: str, spans: list[Span], node: Node) -> str:
    if not spans:
        return node.spelling.replace("_", " ") if node.word and node.word.pos == "VERB" else node.spelling
    is_split = len(spans) > 1 and bool(text[spans[0][1] : spans[1][0]].strip())
    return (" … " if is_split else " ").join(text[start:end] for start, end in spans)


class _Finder:
    """Gives each word the first stretch of the text that can be it, and that no other word has taken."""

    def __init__(self, corpus: Corpus, text: str, nodes: Iterable[Node]) -> None:
        tokens = tokens_of(text)
        self._corpus, self._text, self._taken = corpus, text, set[int]()
        self._lemmas = {
            token.span(): {token[0].lower(), *(each.word.lemma.lower() for each in candidates)}
            for token, candidates in zip(tokens, corpus.lookups(token[0] for token in tokens), strict=True)
        }
        # A plain phrase's words keep their spellings, while those of a parse or of notation are lemmas.
        spellings = Counter(node.spelling for node in nodes)
        self._is_as_typed = all(len(self._spelt(spelling, exactly=True)) >= n for spelling, n in spellings.items())

    def take(self, node: Node) -> list[Span]:
        lemma = (node.word.lemma if node.word else node.spelling).lower()
        places = self._spelt(node.spelling, exactly=self._is_as_typed)
        if not self._is_as_typed:
            places += self._inflected(lemma)
        choices = [[span] for span in places]
        if node.word and node.word.pos == "VERB":
            choices += self._with_particles(lemma)
        free = [spans for spans in choices if not any(self._taken.intersection(range(*span)) for span in spans)]
        best = min(free, key=lambda spans: (spans[0][0], -len(spans), spans), default=[])
        self._taken.update(*(range(*span) for span in best))
        return best

    def _spelt(self, spelling: str, *, exactly: bool) -> list[Span]:
        matches = whole_word(spelling).finditer(self._text)
        return [match.span() for match in matches if match[0] == spelling or not exactly]

    def _inflected(self, lemma: str) -> list[Span]:
        """The forms that the corpus has of a lemma, or else the tokens that add a short ending to it."""
        seen = [span for span, lemmas in self._lemmas.items() if lemma in lemmas]
        regular = re.compile(rf"{re.escape(lemma)}.{{,{_LONGEST_ENDING}}}")
        return seen or [span for span in self._lemmas if regular.fullmatch(self._token(span))]

    def _with_particles(self, lemma: str) -> Iterator[list[Span]]:
        """The pairs of tokens that make up a verb such as *take_off* or *anfangen*."""
        for verb, later in combinations(self._lemmas, 2):
            stems, particle = self._lemmas[verb], self._token(later)
            joined = {whole for stem in stems for whole in (stem + particle, particle + stem)}
            if lemma.replace("_", "") in joined or self._is_form(f"{self._token(verb)}_{particle}", lemma):
                yield [verb, later]

    def _is_form(self, spelling: str, lemma: str) -> bool:
        """The corpus has *took_off* as a form of *take_off*, even where it lacks *take*."""
        has_particle = lemma.endswith(spelling[spelling.rindex("_") :])
        return has_particle and any(each.word.lemma == lemma for each in self._corpus.lookup(spelling))

    def _token(self, span: Span) -> str:
        return self._text[slice(*span)].lower()
