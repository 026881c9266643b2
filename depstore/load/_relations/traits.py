"""What a word's lemma, tag and features say of it, in the language of its text."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import SPACE_NUMBER
from depstore.load._reader.scanner import FEATS
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.lemmas import Lemmas, have_no_letter
from depstore.load._relations.reshape import ADVERB_SPACE, NO_SPACE, Trait
from depstore.load._relations.rules import Language

_SPACE_OF_TAG = np.array([SPACE_NUMBER.get(tag, NO_SPACE) for tag in TAGS], np.int8)
_PROPN = TAGS.index("PROPN")
_LOCAL_CASES = ("abl", "ade", "all", "ela", "ill", "ine", "loc")
_LONGEST_CASE = 10


def lexical_traits(lemmas: Column, tags: Array, language: Language, edition: int) -> tuple[Array, Array]:
    """Each word's space and traits, from the distinct lemmas and their tags."""
    known = dict.fromkeys(["", "_"], Trait.FUNCTION_WORD.value)
    for trait, members in (
        (Trait.FUNCTION_WORD, language.function_words),
        (Trait.COPULA, language.copulas),
        (Trait.RELATIVE, language.relative_pronouns),
        (Trait.AGENT_MARKER, language.agent_markers),
        (Trait.OBJECT_MARKER, language.object_markers),
        (Trait.MARKER_START, language.marker_starts),
        (Trait.PASSIVE_AUXILIARY, language.passive_auxiliaries),
    ):
        contracted = (short for short, full in language.marker_spellings.items() if full in members)
        known |= {lemma: known.get(lemma, 0) | trait for lemma in (*members, *contracted)}
    traits = np.array([*known.values(), 0], np.int16).take(lemmas.texts.places_in(list(known)))
    spaces = np.where(traits & Trait.FUNCTION_WORD.value, np.int8(NO_SPACE), _SPACE_OF_TAG[tags])
    traits[spaces != NO_SPACE] &= ~Trait.RELATIVE.value
    adverbs = np.flatnonzero(spaces == ADVERB_SPACE)
    spaces[adverbs[are_among(lemmas.texts[adverbs], language.negators)]] = NO_SPACE
    if edition > 1:
        spaces[have_no_letter(lemmas.texts)] = NO_SPACE
    traits[tags == _PROPN] |= Trait.NAME.value
    traits[(tags == TAGS.index("ADP")) | (tags == TAGS.index("SCONJ"))] |= Trait.ADPOSITION.value
    return spaces.take(lemmas.numbers), traits.take(lemmas.numbers)


def are_among(texts: Texts, known: list[str]) -> Array:
    distinct = list(dict.fromkeys(known))
    return texts.places_in(distinct) < len(distinct)


def read_features(trees: Trees, read: Lemmas, spaces: Array, traits: Array, language: Language) -> Column:
    """Add what FEATS says to the traits. Returns the relation that each word's case or postposition gives, or ""."""
    lemmas = read.column
    column = trees.column(FEATS)
    found = list(map(_read, column.texts))
    traits |= column.mapped([each.traits for each in found], np.int16)
    traits[spaces != NO_SPACE] &= ~Trait.RELATIVE.value
    if language.negators and any(negates := [each.negates for each in found]):
        words = np.flatnonzero(column.mapped(negates, bool) & (spaces == ADVERB_SPACE))
        spaces[words[~are_among(lemmas.texts[lemmas.numbers[words]], language.negative_adverbs)]] = NO_SPACE
    column.numbers[read.marked] = len(found) + read.markers.numbers
    return Column(column.numbers, Texts.of([*(each.relation for each in found), *read.markers.texts]))


class _Features(NamedTuple):
    traits: int
    relation: str
    negates: bool


@lru_cache(1 << 12)
def _read(text: str) -> _Features:
    features = dict(pair.partition("=")[::2] for pair in text.split("|"))
    case = features.get("Case", "").lower()
    if not case.isalpha() or case == "nom" or len(case) > _LONGEST_CASE:
        case = ""
    traits = 0
    if "Rel" in features.get("PronType", ""):
        traits |= Trait.RELATIVE
    if features.get("Voice", "").endswith("Pass"):
        traits |= Trait.PASSIVE
    if features.get("Person") in ("1", "2"):
        traits |= Trait.PERSONAL
    if case in _LOCAL_CASES:
        traits |= Trait.LOCAL_CASE
    if case not in ("", "acc"):
        traits |= Trait.OBLIQUE_CASE
    has_affix = "Degree" in features or "VerbForm" in features  # Czech nedávno is a word, though it is negative
    is_negative = features.get("Polarity", features.get("Negative")) == "Neg"
    return _Features(traits, case and f"case_{case}", is_negative and not has_affix)
