"""Spelling the words and relations that are made of several tokens: pick_up, prep_out_of, case_ine."""

import re

import numpy as np

from depstore._arrays import Array
from depstore._words import fold
from depstore.load._reader.interner import intern_numbers
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import TAGS, Column
from depstore.load._relations.edges import MARKED, RELATION
from depstore.load._relations.rules import RELATION_NAME, Language

_TAGS = Texts.of(TAGS)
_MOST_MARKERS = 5
_LONGEST_MARKER = 40
_VOWEL_POINTS = re.compile("[\u05b0-\u05bd\u064b-\u0652\u0670]")
"""Of Hebrew and Arabic. Lemmas have them, but no one types them."""


def with_particle(verb: str, particle: str, language: Language) -> str:
    if particle in ("", *verb.split("_")[:-1]):  # Dutch lemmas already hold it: op_bellen
        return verb
    return language.particle_verb.replace("{particle}", particle).replace("{verb}", verb)


def name_words(lemmas: Column, tags: Array, is_word: Array, particles: Array, language: Language) -> Column:
    numbers = np.where(is_word, lemmas.numbers, np.int32(-1))
    verbs = np.flatnonzero(is_word & (particles >= 0))
    pairs, firsts = intern_numbers(lemmas.numbers[verbs].astype(np.int64) << 32 | lemmas.numbers[particles[verbs]])
    numbers[verbs] = len(tags) + pairs
    parts = zip(
        *(lemmas.texts[lemmas.numbers[each]] for each in (verbs[firsts], particles[verbs[firsts]])), strict=True
    )
    joined = Texts.of(with_particle(verb, fold(particle), language) + "\0VERB" for verb, particle in parts)
    return Column(numbers, lemmas.texts.followed_by(0, _TAGS[tags]) + joined)


def spell_markers(lemmas: Column, markers: Array, language: Language) -> Column:
    """What those tokens add to a relation's name. Punctuation, and what the language passes over, adds ""."""
    used, spellings = np.flatnonzero(np.bincount(lemmas.numbers.take(markers))), [""]
    for lemma in lemmas.texts[used]:
        marker = _VOWEL_POINTS.sub("", fold(lemma))
        marker = "_".join(RELATION_NAME.findall(language.marker_spellings.get(marker, marker)))
        spellings.append(marker if len(marker) <= _LONGEST_MARKER and any(map(str.isalpha, marker)) else "")
    places = np.zeros(len(lemmas.texts), np.int64)
    places[used] = np.arange(1, len(spellings))
    return Column(lemmas.numbers, Texts.of(spellings)[places])


def name_relations(
    edges: Array, names: list[str], spellings: Column, markers: Array, next_markers: Array, cases: Column | None
) -> Column:
    """Number the relations. Each distinct chain of markers, and each case, makes one of its own."""
    numbers, names = edges[:, RELATION].copy(), names.copy()
    rows = np.flatnonzero(edges[:, MARKED] >= 0)
    tokens = markers[edges[rows, MARKED]]
    if cases:
        bare = rows[tokens < 0]
        kinds = cases.numbers[edges[bare, MARKED]]
        named = np.array([bool(case) for case in cases.texts], bool)[kinds]
        numbers[bare[named]] = len(names) + kinds[named]
        names += [f"case_{case}" for case in cases.texts]
    for length in range(_MOST_MARKERS):
        rows, tokens = rows[tokens >= 0], tokens[tokens >= 0]
        if not len(rows):
            break
        stems = numbers[rows].astype(np.int64) if length else np.zeros(len(rows), np.int64)
        chains, firsts = intern_numbers(stems << 32 | spellings.numbers[tokens])
        numbers[rows] = len(names) + chains
        for stem, marker in zip(
            stems[firsts].tolist(), spellings.texts[spellings.numbers[tokens[firsts]]], strict=True
        ):
            name, ending = names[stem] if length else "prep", f"_{marker}"
            names.append(name.removesuffix(ending) + ending)  # a doubled marker counts once
        tokens = next_markers[tokens]
    return Column(numbers, Texts.of(names))
