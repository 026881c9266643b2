"""A set's words in their sentences: parsing them, and the vector that each system gives a use."""

from collections.abc import Iterator, Sequence
from typing import Any

from depstore import Corpus, UsageError, Vector, Word
from depstore.compose import Array
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import Use
from depstore.evaluation._lookup import likeliest
from depstore.evaluation._systems import Systems
from depstore.phrases import parse_tokenized

Parse = list[dict[str, Any]]
NO_CONTEXT = "no context"
DECIMALS = 6
"""Weights have single precision, so cosines that agree this far are ties."""
_BATCH = 256
_MODIFIER_LABELS = {("amod", "NOUN"): "compound", ("amod", "PROPN"): "compound", ("compound", "ADJ"): "amod"}
"""A modifier's label goes with its tag: for the parser's label and the right tag, the right label."""
_NO_RELATION = "dep"


def parsed(corpus: Corpus, uses: Sequence[Use]) -> list[Use]:
    """Each use with the corpus's word, and with a parse in which it is that word, where one can be had."""
    if not corpus.parser:
        raise UsageError(
            "This set's sentences must be parsed. Name a spaCy model for their language, as in "
            "--parse en_core_web_md, or in Python set corpus.parser."
        )
    words = likeliest(corpus, ((use.lemma, use.pos) for use in uses))
    uses = [use._replace(word=words[use.lemma, use.pos]) for use in uses]
    sentences = list(dict.fromkeys(use.tokens for use in uses if use.word))
    parses = dict(zip(sentences, parse_tokenized(corpus.parser, sentences), strict=True))
    uses = [_placed(use, use.word, parses[use.tokens]) if use.word else use for use in uses]
    lost = _lost(corpus, uses, range(len(uses)))
    for index in lost:
        uses[index] = _unlinked(uses[index])
    for index in _lost(corpus, uses, lost):
        uses[index] = uses[index]._replace(parse=())
    return uses


def _placed(use: Use, word: Word, parse: Parse) -> Use:
    """The target is the set's word whatever its tag, and takes no particle: *carry* must not become *carry_out*."""
    number = _token_number(use, parse)
    if number is None:
        return use
    tokens = []
    for token in parse:
        if token["id"] == number:
            label = token["deprel"]
            if token["upos"] != word.pos:
                label = _MODIFIER_LABELS.get((label, word.pos), label)
            token = token | {"lemma": word.lemma, "upos": word.pos, "deprel": label}
        elif token["head"] == number and token["deprel"].endswith("prt"):
            token = token | {"deprel": _NO_RELATION}
        tokens.append(token)
    return use._replace(parse=tokens, number=number)


def _token_number(use: Use, parse: Parse) -> int | None:
    """A parser may split the sentence anew. Of the tokens with the target's form, take the nearest in characters."""
    form, wanted = use.tokens[use.position], sum(map(len, use.tokens[: use.position]))
    start, candidates = 0, []
    for token in parse:
        if form in token["form"]:
            candidates.append((abs(start + token["form"].index(form) - wanted), token["id"]))
        start += len(token["form"])
    return min(candidates)[1] if candidates else None


def _lost(corpus: Corpus, uses: Sequence[Use], indexes: Sequence[int]) -> list[int]:
    """Those of the parsed uses in which the relation rules do not find the word."""
    indexes = [index for index in indexes if uses[index].parse]
    analyses = corpus.analyses(uses[index].parse for index in indexes)
    return [
        index
        for index, analysis in zip(indexes, analyses, strict=True)
        if not any(
            (node.token, node.word) == (uses[index].number, uses[index].word) for node in analysis.words.values()
        )
    ]


def _unlinked(use: Use) -> Use:
    """Without the label that made it an auxiliary or a particle, the target is a word of its sentence."""
    return use._replace(
        parse=[token | {"deprel": _NO_RELATION} if token["id"] == use.number else token for token in use.parse]
    )


def vectors(systems: Systems, uses: Sequence[Use], *, in_context: bool) -> list[Vector | None]:
    """Each use's sense, or its word's own vector where it has no parse; None if the corpus lacks the word."""
    corpus, recipe = systems.corpus, systems.recipe
    words = list({use.word for use in uses if use.word})
    alone: dict[Word | None, Vector] = dict(zip(words, corpus.vectors(words, recipe=recipe), strict=True))
    found = [alone.get(use.word) for use in uses]
    composable = [index for index, use in enumerate(uses) if in_context and use.parse]
    for start in range(0, len(composable), _BATCH):
        batch = composable[start : start + _BATCH]
        compositions = corpus.compositions([uses[index].parse for index in batch], recipe=recipe)
        for index, senses in zip(batch, compositions, strict=True):
            if not senses.error:
                found[index] = senses[uses[index].number]
    return found


def recipe_and_baseline(systems: Systems) -> Iterator[tuple[str, bool]]:
    """Each system's name, and whether it hears the sentence."""
    yield systems.recipe.name, True
    if "head" in systems.baselines:
        yield NO_CONTEXT, False


def encoded(encoders: Encoders, uses: Sequence[Use]) -> Iterator[tuple[str, Array]]:
    return encoders.word_vectors([use.text for use in uses], [use.span for use in uses])


def unknown(uses: Sequence[Use]) -> list[str]:
    return [use.lemma for use in uses if not use.word]


def taken_alone(uses: Sequence[Use]) -> int:
    return sum(1 for use in uses if use.word and not use.parse)
