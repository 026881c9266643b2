"""From plain texts to their readings, many at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from depstore._words import split_word
from depstore.errors import UsageError
from depstore.load._grammar.events import INVERSE, LOOSE, ROOT
from depstore.load._grammar.trees import Arc
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry, Phrase
from depstore.phrases._plain.candidates import Candidate, by_voice, candidates_of
from depstore.phrases._plain.chart import Tree, best_tree
from depstore.phrases._plain.options import Options
from depstore.phrases._plain.roles import in_voice, shared, with_flat_names
from depstore.phrases._plain.scores import GrammarScores, WordScores
from depstore.phrases._plain.taggings import Tagging, taggings
from depstore.phrases._plain.tokens import is_sentence, spellings, tokens_of
from depstore.phrases._reading import Reading

MOST_SHORT = 5
"""A phrase of so many content words is short: it needs no parser, and its words must be known."""
MOST_TOKENS = 30
_FEW_TOKENS = 12
"""In a longer text only the likeliest two taggings are tried."""
_AT_ONCE = 200
_ADVICE = "Write it in notation, such as 'nsubj(run, coach) obj(run, team)'"


def read_plain(lexicon: Lexicon, texts: Sequence[str]) -> Iterator[Reading | UsageError]:
    scores = lexicon.snapshot.cache.get("grammar scores", lambda: GrammarScores(lexicon))
    options = Options(lexicon, scores.markers)
    for start in range(0, len(texts), _AT_ONCE):
        some = texts[start : start + _AT_ONCE]
        cut = _looked_up(lexicon, options, some)
        drafts = [_drafts(scores, options, tokens, text) for text, tokens in zip(some, cut, strict=True)]
        pairs = (each.pair for group in drafts for _, candidates in group for each in candidates if each.pair)
        words = WordScores(lexicon, pairs)
        for text, tokens, group in zip(some, cut, drafts, strict=True):
            trees = [
                (tagging, best_tree(scores, words, tagging.row, candidates, is_sentence(text)))
                for tagging, candidates in group
            ]
            found = [(tagging, tree) for tagging, tree in trees if tree]
            yield _reading(lexicon, text, tokens, found) if tokens and found else _refusal(text, tokens)


def _looked_up(lexicon: Lexicon, options: Options, texts: Sequence[str]) -> list[list[str] | None]:
    """Each text's tokens, or None if they are too many. A few queries fetch all that they may be."""
    is_short = [len(text.split()) <= MOST_TOKENS and len(text) <= 40 * MOST_TOKENS for text in texts]
    lexicon.prepare(spelling for text in compress(texts, is_short) for spelling in spellings(text))
    cut = [tokens_of(lexicon, text) if short else None for text, short in zip(texts, is_short, strict=True)]
    cut = [tokens if tokens is not None and len(tokens) <= MOST_TOKENS else None for tokens in cut]
    lexicon.prepare(token for tokens in cut for token in tokens or ())
    lexicon.prepare(spelling for tokens in cut for spelling in options.spellings(tokens or []))
    return cut


def _drafts(
    scores: GrammarScores, options: Options, tokens: list[str] | None, text: str
) -> list[tuple[Tagging, list[Candidate]]]:
    """Only the words of a sentence or of a longer phrase need not all hang together."""
    if not tokens:
        return []
    is_whole = is_sentence(text)
    found = taggings(scores.grammar, tokens, options.of(tokens), is_whole)
    may_be_loose = is_whole or len(tokens) > MOST_SHORT
    return [
        (tagging, candidates)
        for tagging in (found if len(tokens) <= _FEW_TOKENS else found[:2])
        for candidates in by_voice(
            candidates_of(scores, tagging, is_sentence=is_whole, may_be_loose=may_be_loose),
            tagging,
            scores.language,
            is_whole,
        )
    ]


def _refusal(text: str, tokens: list[str] | None) -> UsageError:
    if tokens is None:
        return UsageError(
            f"{text[:80]!r} has more than {MOST_TOKENS} words, too many to read without a parser. {_ADVICE}, "
            "or name a spaCy model with --parse or `corpus.parser`."
        )
    return UsageError(f"Cannot read {text[:80]!r} as content words that depend on each other. {_ADVICE}.")


def _reading(lexicon: Lexicon, text: str, tokens: list[str], found: list[tuple[Tagging, Tree]]) -> Reading:
    tagging, tree = max(found, key=lambda each: each[0].score + math.log(each[1].chance))
    total = sum(math.exp(other.score - tagging.score) * its_tree.total for other, its_tree in found)
    tags = [shape.tag for shape in tagging.row.shapes]
    spelt = [split_word(tokens[place])[0] for place in tagging.places]
    arcs = [_as_dependency(arc) for arc in tree.arcs if arc.label not in (ROOT, LOOSE)]
    arcs = in_voice(arcs, tokens, tagging.places, tagging.entries, lexicon.language_table)
    arcs = with_flat_names(arcs, tags, lexicon.language_table)
    arcs += shared(arcs, tags)
    top = None
    if is_sentence(text) or len(tags) > MOST_SHORT:  # read as a parse is
        top = next(arc.head for arc in tree.arcs if arc.label == ROOT)
    return reading_of(lexicon, list(zip(spelt, tags, tagging.entries, strict=True)), arcs, top, tree.chance / total)


def reading_of(
    lexicon: Lexicon, words: list[tuple[str, str, Entry | None]], arcs: list[Arc], top: int | None, confidence: float
) -> Reading:
    """From each word's spelling, tag and entry. Its senses go by those spellings."""
    terms, seen = [], Counter[tuple[str, str]]()
    for spelling, tag, entry in words:
        seen[spelling, tag] += 1
        terms.append(Term(spelling, tag, seen[spelling, tag], entry.word.lemma if entry else None))
    links = tuple(lexicon.link(*arc) for arc in sorted(set(arcs), key=lambda arc: (arc.dependent, arc.head, arc.label)))
    phrase = Phrase(tuple(entry for _, _, entry in words), links, top)
    return Reading(phrase, tuple(terms), (), [lexicon.candidates(term) for term in terms], confidence)


def _as_dependency(arc: Arc) -> Arc:
    return Arc(arc.label[1:], arc.dependent, arc.head) if arc.label.startswith(INVERSE) else arc
