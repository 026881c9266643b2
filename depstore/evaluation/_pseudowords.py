"""Pseudo-words: merge a word with one a tenth as common, and see whether each use's sense goes to the right one."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import conllu
import numpy as np
from conllu.exceptions import ParseException
from xopen import xopen

from depstore import Corpus, InputError, UsageError, Word, find_sources
from depstore.compose import Array
from depstore.evaluation import _uses
from depstore.evaluation._items import Use
from depstore.evaluation._metrics import auc, mean, value_of
from depstore.evaluation._systems import EMPTY_VECTOR, Miss, Outcome, Systems

TAGS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ"}
SENTENCES, PAIRS, USES = 10_000, 100, 5
"""The most sentences that are read, the most pairs in a part, and the uses of each word."""
RATIOS = (8, 12)
"""How many times as common, in the corpus, one word of a pair is as the other."""
_REMEDY = "Give well-formed CoNLL-U in a local file, and its encoding if that is not UTF-8."


class Pseudoword(NamedTuple):
    common: Word
    rare: Word
    share: float
    """The common word's share of the two words' tokens in the corpus."""
    uses: list[Use]
    """Those of the common word, and then as many of the rare one. In all their parses it is the common word."""


class Pseudowords(NamedTuple):
    items: list[Pseudoword]


def drawn(corpus: Corpus, paths: Any, parts: Sequence[str], seed: int, encoding: str | None) -> dict[str, Pseudowords]:
    sentences = list(islice(_sentences(paths, encoding or "utf-8"), SENTENCES))
    places = _places(corpus, sentences)
    words = sorted(word for word in places if len(places[word]) >= USES)
    counts = {row.word: row.count for rows in corpus.lookups(words) for row in rows}
    tasks = {}
    for part in parts:
        random, items = np.random.default_rng(seed), []
        for pair in islice(_pairs([word for word in words if word.pos == TAGS[part]], counts, random), PAIRS):
            chosen = [places[word][each] for word in pair for each in random.permutation(len(places[word]))[:USES]]
            uses = [_use_as(pair[0], sentences[sentence], number) for sentence, number in chosen]
            items.append(Pseudoword(*pair, counts[pair[0]] / (counts[pair[0]] + counts[pair[1]]), uses))
        if not items:
            raise UsageError(
                f"The held-out text has no two {part}s with {USES} uses each, of which the corpus has one about ten "
                "times as often as the other. Give more text, in the corpus's language, or choose another part."
            )
        tasks[part] = Pseudowords(items)
    return tasks


def _sentences(paths: Any, encoding: str) -> Iterator[_uses.Parse]:
    for path in find_sources(paths):
        try:
            with xopen(path, "rt", encoding=encoding, threads=0) as file:
                for sentence in conllu.parse_incr(file):
                    yield [token for token in sentence if isinstance(token.get("id"), int)]
        except (OSError, EOFError, LookupError, ValueError, ParseException) as error:
            raise InputError(path, None, f"it cannot be read ({str(error)[:200]})", _REMEDY) from error


def _places(corpus: Corpus, sentences: list[_uses.Parse]) -> dict[Word, list[tuple[int, int]]]:
    """Each word's sentences, and its token's number in each. A second use in a sentence would give the first away."""
    places = defaultdict(list)
    for index, analysis in enumerate(corpus.analyses(sentences)):
        times = Counter(node.word for node in analysis.words.values())
        for node in analysis.words.values():
            if node.word and node.token and times[node.word] == 1:
                is_joined = sentences[index][node.token - 1]["lemma"].lower() != node.spelling.lower()  # as in pick_up
                if not is_joined:
                    places[node.word].append((index, node.token))
    return places


def _pairs(words: list[Word], counts: dict[Word, int], random: np.random.Generator) -> Iterator[tuple[Word, Word]]:
    """Each word is in one pair at most."""
    free = [words[each] for each in random.permutation(len(words))]
    while free:
        word = free.pop()
        for other in free:
            rare, common = sorted((word, other), key=counts.__getitem__)
            if RATIOS[0] * counts[rare] <= counts[common] <= RATIOS[1] * counts[rare]:
                free.remove(other)
                yield common, rare
                break


def _use_as(word: Word, sentence: _uses.Parse, number: int) -> Use:
    parse = list(sentence)
    parse[number - 1] = {**parse[number - 1], "lemma": word.lemma, "upos": word.pos}
    return Use(*word, tuple(token["form"] for token in sentence), number - 1, word, parse, number)


def outcomes(systems: Systems, task: Pseudowords) -> Iterator[Outcome]:
    uses = [use for item in task.items for use in item.uses]
    is_rare = np.repeat([False, True], USES)
    for system, in_context in _uses.recipe_and_baseline(systems):
        margins = np.array([_margins(systems, item, in_context) for item in task.items])
        credit = (1 + np.sign(np.nan_to_num(np.where(is_rare, margins, -margins)))) / 2
        areas = np.array([value_of(auc(row, is_rare), len(row)) for row in margins])
        is_unscored, is_known = np.isnan(margins).ravel(), np.ones(len(uses), bool)
        missed = np.flatnonzero(is_unscored).tolist() if in_context else []
        misses = [Miss(index, str(uses[index]), EMPTY_VECTOR) for index in missed]
        yield Outcome(
            system, "balanced accuracy", mean(credit.mean(1)), len(areas), is_known, is_unscored, misses=misses
        )
        yield Outcome(system, "AUC", mean(areas), len(areas), is_known, is_unscored)


def _margins(systems: Systems, item: Pseudoword, in_context: bool) -> Array:
    """For each use, its cosine with the rare word less that with the common one."""
    corpus, recipe = systems.corpus, systems.recipe
    common, rare = corpus.vectors([item.common, item.rare], recipe=recipe)
    merged = (common.unit() * math.sqrt(item.share) + rare.unit() * math.sqrt(1 - item.share)).unit() * common.norm
    senses = (
        corpus.compose(use.parse, start={use.number: merged}, recipe=recipe)[use.number] if in_context else merged
        for use in item.uses
    )
    return np.array([sense.cosine(rare) - sense.cosine(common) for sense in senses]).round(_uses.DECIMALS)
