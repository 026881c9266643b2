"""Spelling the words and relations that are made of several tokens: pick_up, prep_out_of, case_ine."""

import re

import numpy as np

from depstore.arrays import Array
from depstore.ingest.reader.interner import intern_numbers
from depstore.ingest.reader.trees import TAGS, Column
from depstore.ingest.relations.edges import MARKED, RELATION
from depstore.ingest.relations.rules import RELATION_NAME, Language
from depstore.words import fold

_MOST_MARKERS = 5
_LONGEST_MARKER = 40
_VOWEL_POINTS = re.compile("[\u05b0-\u05bd\u064b-\u0652\u0670]")
"""Of Hebrew and Arabic. Lemmas have them, but no one types them."""


def with_particle(verb: str, particle: str, language: Language) -> str:
    if particle in ("", *verb.split("_")[:-1]):  # Dutch lemmas already hold it: op_bellen
        return verb
    return language.particle_verb.replace("{particle}", particle).replace("{verb}", verb)


def name_words(lemmas: Column, tags: Array, is_word: Array, particles: Array, language: Language) -> Column:
    suffixes = np.array([f"\0{tag}" for tag in TAGS], object)
    names = (np.array(lemmas.texts, object) + suffixes[tags]).tolist()
    numbers = np.where(is_word, lemmas.numbers, np.int32(-1))
    verbs = np.flatnonzero(is_word & (particles >= 0))
    pairs, firsts = intern_numbers(lemmas.numbers[verbs].astype(np.int64) << 32 | lemmas.numbers[particles[verbs]])
    numbers[verbs] = len(names) + pairs
    for verb, particle in zip(lemmas.numbers[verbs[firsts]], lemmas.numbers[particles[verbs[firsts]]], strict=True):
        names.append(with_particle(lemmas.texts[verb], fold(lemmas.texts[particle]), language) + "\0VERB")
    return Column(numbers, names)


def spell_markers(lemmas: Column, markers: Array, language: Language) -> Column:
    """What those tokens add to a relation's name. Punctuation, and what the language passes over, adds ""."""
    spellings = [""] * len(lemmas.texts)
    for number in np.flatnonzero(np.bincount(lemmas.numbers.take(markers))).tolist():
        marker = _VOWEL_POINTS.sub("", fold(lemmas.texts[number]))
        marker = "_".join(RELATION_NAME.findall(language.marker_spellings.get(marker, marker)))
        if len(marker) <= _LONGEST_MARKER and any(map(str.isalpha, marker)):
            spellings[number] = marker
    return Column(lemmas.numbers, spellings)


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
        for stem, marker in zip(stems[firsts].tolist(), spellings.numbers[tokens[firsts]].tolist(), strict=True):
            name, ending = names[stem] if length else "prep", f"_{spellings.texts[marker]}"
            names.append(name.removesuffix(ending) + ending)  # a doubled marker counts once
        tokens = next_markers[tokens]
    return Column(numbers, names)
