"""Spelling the words and relations that are made of several tokens: pick_up, prep_out_of, case_ine."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import fold
from depstore.load._reader.interner import intern_numbers
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import TAGS, Column
from depstore.load._relations.edges import MARKED, RELATION
from depstore.load._relations.rules import RELATION_NAME, Language, Role

_TAGS = Texts.of(TAGS)
_PATTERNS = {Role.PREVERB.value: "{particle}{verb}", Role.LIGHT_VERB.value: "{particle}_{verb}"}
_MOST_MARKERS = 5
_LONGEST_MARKER = 40
_VOWEL_POINTS = re.compile("[\u05b0-\u05bd\u064b-\u0652\u0670]")
"""Of Hebrew and Arabic. Lemmas have them, but no one types them."""


class Particles(NamedTuple):
    """What joins the verbs of a block: particles, preverbs, and the other halves of light verbs."""

    tokens: Array
    """For each word the one that joins it, or -1."""
    lemmas: Column
    labelled_roles: Array
    language: Language

    def joined(self, spellings: Iterable[str], verbs: Array) -> Iterator[str]:
        """Some spellings of those verbs, each with its particle."""
        tokens = self.tokens[verbs]
        particles, roles = self.lemmas.texts[self.lemmas.numbers[tokens]], self.labelled_roles[tokens].tolist()
        patterns = [_PATTERNS.get(role, self.language.particle_verb) for role in roles]
        return map(_with_particle, spellings, particles, patterns)


@lru_cache(1 << 14)
def _with_particle(verb: str, particle: str, pattern: str) -> str:
    particle = fold(particle)
    if particle in ("", *verb.split("_")[:-1]):  # Dutch lemmas may already hold it: op_bellen
        return verb
    return pattern.replace("{particle}", particle).replace("{verb}", verb)


def name_words(lemmas: Column, tags: Array, is_word: Array, particles: Particles) -> Column:
    numbers = (lemmas.numbers + 1) * is_word - 1  # `np.where` would branch, and guess wrong half the time
    verbs = np.flatnonzero(is_word & (particles.tokens >= 0))
    tokens = particles.tokens[verbs]
    kinds = lemmas.numbers[tokens].astype(np.int64) << 6 | particles.labelled_roles[tokens]
    pairs, firsts = intern_numbers(lemmas.numbers[verbs].astype(np.int64) << 32 | kinds)
    numbers[verbs] = len(tags) + pairs
    joined = particles.joined(lemmas.texts[lemmas.numbers[verbs[firsts]]], verbs[firsts])
    return Column(numbers, lemmas.texts.followed_by(0, _TAGS[tags]) + Texts.of(verb + "\0VERB" for verb in joined))


def spell_markers(lemmas: Column, markers: Array, language: Language) -> Column:
    """What those tokens add to a relation's name. Punctuation, and what the language passes over, adds ""."""
    used, spellings = np.flatnonzero(np.bincount(lemmas.numbers.take(markers))), [""]
    for lemma in lemmas.texts[used]:
        marker = _unpointed(lemma)
        spellings.append(_as_name(language.marker_spellings.get(marker, marker)))
    places = np.zeros(len(lemmas.texts), np.int64)
    places[used] = np.arange(1, len(spellings))
    return Column(lemmas.numbers, Texts.of(spellings)[places])


@lru_cache(1 << 12)
def _unpointed(lemma: str) -> str:
    return _VOWEL_POINTS.sub("", fold(lemma))


@lru_cache(1 << 12)
def _as_name(marker: str) -> str:
    name = "_".join(RELATION_NAME.findall(marker))
    return name if len(name) <= _LONGEST_MARKER and any(map(str.isalpha, name)) else ""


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
        names += cases.texts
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
