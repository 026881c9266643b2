"""What a word's lemma, tag and features say of it, in the language of its text."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from depstore._arrays import Array
from depstore._words import SPACE_NUMBER, stored_lemma
from depstore.load._reader.scanner import FEATS
from depstore.load._reader.texts import BLANK, CAPITAL, WIDE, Texts
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.labels import OPENING
from depstore.load._relations.reshape import NO_SPACE, Trait
from depstore.load._relations.rules import Language, Rules

_SPACE_OF_TAG = np.array([SPACE_NUMBER.get(tag, NO_SPACE) for tag in TAGS], np.int8)
_PROPN = TAGS.index("PROPN")
_LOCAL_CASES = ("abl", "ade", "all", "ela", "ill", "ine", "loc")
_LONGEST_CASE = 10


def stored_lemmas(lemmas: Column, tags: Array) -> Column:
    """`stored_lemma` for each distinct lemma, given with its tag. Most are as they should be."""
    stored, kinds = lemmas.texts, lemmas.texts.kinds()
    for pos, chosen, suspect in (("PROPN", tags == _PROPN, WIDE | BLANK), ("", tags != _PROPN, WIDE | BLANK | CAPITAL)):
        if len(rows := np.flatnonzero(chosen & (kinds & suspect > 0))):
            stored = stored.replaced(rows, map(str.strip, stored_lemma(stored[rows].lines(), pos).split("\n")[:-1]))
    return Column(lemmas.numbers, stored)


def recognise_languages(trees: Trees, lemmas: Column, rules: Rules, bounds: Array) -> Iterator[str]:
    """The language of each run of words, by its opening."""
    cues = list(dict.fromkeys(cue for language in rules.languages.values() for cue in language.cues))
    cue_of_lemma = lemmas.texts.places_in(cues)
    for start, end in pairwise(bounds.tolist()):
        opening = slice(start, min(end, start + OPENING))
        found = cue_of_lemma[lemmas.numbers[opening][trees.tags[opening] != _PROPN]]
        counts = Counter(map(cues.__getitem__, found[found < len(cues)].tolist()))
        yield rules.language_of(counts, opening.stop - start)


def lexical_traits(lemmas: Column, tags: Array, language: Language) -> tuple[Array, Array]:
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
    traits[tags == _PROPN] |= Trait.NAME.value
    traits[(tags == TAGS.index("ADP")) | (tags == TAGS.index("SCONJ"))] |= Trait.ADPOSITION.value
    return spaces.take(lemmas.numbers), traits.take(lemmas.numbers)


def read_features(trees: Trees, spaces: Array, traits: Array) -> Column:
    """Add what FEATS says to the traits, and return each word's case, or "" for none or the nominative."""
    column = trees.column(FEATS)
    features = [dict(pair.partition("=")[::2] for pair in text.split("|")) for text in column.texts]
    cases = [each.get("Case", "").lower() for each in features]
    cases = [case if case.isalpha() and case != "nom" and len(case) <= _LONGEST_CASE else "" for case in cases]
    found = [_feature_traits(each, case) for each, case in zip(features, cases, strict=True)]
    traits |= column.mapped(found, np.int16)
    traits[spaces != NO_SPACE] &= ~Trait.RELATIVE.value
    return Column(column.numbers, Texts.of(cases))


def _feature_traits(features: dict[str, str], case: str) -> int:
    traits = 0
    if "Rel" in features.get("PronType", ""):
        traits |= Trait.RELATIVE
    if features.get("Voice", "").endswith("Pass"):
        traits |= Trait.PASSIVE
    if case in _LOCAL_CASES:
        traits |= Trait.LOCAL_CASE
    return traits
