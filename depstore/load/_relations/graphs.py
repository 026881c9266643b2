"""Applying the relation rules to trees, which gives graphs of content words with named relations."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.trees import Column, Trees
from depstore.load._relations.edges import DEPENDENT, HEAD, RELATION, TRANSITIVE, find_edges
from depstore.load._relations.frames import find_frames
from depstore.load._relations.labels import label_words
from depstore.load._relations.naming import name_relations, name_words, spell_markers
from depstore.load._relations.reshape import NO_SPACE, NSUBJ, Trait, reshape
from depstore.load._relations.rules import Role, Rules
from depstore.load._relations.traits import lexical_traits, read_features, recognise_languages, stored_lemmas

_NO_WORD = np.isin(list(Role), [Role.COPULA, Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.PARTICLE])


@dataclass(frozen=True)
class Graphs:
    schemes: Counter[str]
    """The number of tokens in each label scheme, the usual one first."""
    language: str
    words: Column
    """For each token its word, as lemma, NUL, tag; number -1 if it is no content word."""
    heads: Array
    dependents: Array
    """The tokens of each dependency."""
    relations: Column
    transitive: Array
    """Whether a dependency is the subject of a clause that has an object."""
    particles: Array
    is_top: Array
    """Whether a token is a root, once content words are the heads."""
    untaken: Counter[str]
    frames: Column | None
    """Each token's valency frame, if they were asked for."""


def apply_rules(
    trees: Trees, rules: Rules, language: str | None = None, scheme: str | None = None, *, with_frames: bool = False
) -> Graphs:
    """The language and the usual scheme are those of the opening words, unless they are given."""
    schemes, roles, relations, names = label_words(trees, rules, scheme)
    lemma_tags = trees.lemmas.distinct(trees.tags)
    lemmas = stored_lemmas(trees.lemmas, lemma_tags)
    language = language or next(recognise_languages(trees, lemmas, rules, np.array([0, len(trees.heads)])))
    settings = rules.languages[language]
    spaces, traits = lexical_traits(lemmas, lemma_tags, settings)
    cases = read_features(trees, spaces, traits) if settings.features else None
    if settings.passive_auxiliaries:
        roles[(roles == Role.AUXILIARY.value) & (traits & Trait.PASSIVE_AUXILIARY.value > 0)] = Role.PASSIVE_AUXILIARY

    heads = trees.heads.copy()
    reshape(heads, roles, relations, spaces, traits)
    spaces = np.where(_NO_WORD.take(roles), np.int8(NO_SPACE), spaces)
    is_word = spaces != NO_SPACE
    marking = np.flatnonzero((roles == Role.MARKER.value) | (roles == Role.MARKER_PART.value))
    spellings = spell_markers(lemmas, marking, settings)
    is_spelt = spellings.texts.ends > spellings.texts.starts
    spaces[marking] = NO_SPACE
    roles[marking[~is_spelt.take(lemmas.numbers.take(marking))]] = Role.IGNORE

    edges, attachments = find_edges(heads, roles, relations, spaces, traits, settings.prepositional_objects)
    is_node = spaces != NO_SPACE
    edges = edges.compress(
        is_node.take(edges[:, HEAD]) & is_node.take(edges[:, DEPENDENT]) & (edges[:, HEAD] != edges[:, DEPENDENT]), 0
    )
    untaken = Counter(map(names.__getitem__, relations[_untaken(edges, heads, roles, is_node)].tolist()))
    if settings.expletive_subject != names[NSUBJ]:
        edges[_expletive_subjects(edges, heads, roles), RELATION] = len(names)
        names.append(settings.expletive_subject)

    def named(some: Array) -> Column:
        return name_relations(some, names, spellings, attachments.markers, attachments.next_markers, cases)

    frames = None
    if with_frames:
        frames = find_frames((heads, roles, relations, traits), is_word, attachments, names, named, settings)
    return Graphs(
        schemes,
        language,
        name_words(lemmas, lemma_tags, is_word, attachments.particles, settings),
        edges[:, HEAD],
        edges[:, DEPENDENT],
        named(edges),
        edges[:, TRANSITIVE],
        attachments.particles,
        heads < 0,
        untaken,
        frames,
    )


def _untaken(edges: Array, heads: Array, roles: Array, is_node: Array) -> Array:
    """The content words under a content word that no edge joins to it, in either direction."""
    is_loose = is_node & (heads >= 0) & (roles != Role.NOUN_CLAUSE.value)  # a gap may be deep in its clause
    for word, other in ((edges[:, DEPENDENT], edges[:, HEAD]), (edges[:, HEAD], edges[:, DEPENDENT])):
        is_loose[word.compress(heads.take(word) == other)] = False
    loose = np.flatnonzero(is_loose)
    return loose.compress(is_node[heads[loose]])


def _expletive_subjects(edges: Array, heads: Array, roles: Array) -> Array:
    """Which edges are the subject of a clause with an expletive and no object: el puente se inauguró."""
    has_expletive = np.zeros(len(heads), bool)
    has_expletive[heads[(roles == Role.EXPLETIVE.value) & (heads >= 0)]] = True
    return np.flatnonzero((edges[:, RELATION] == NSUBJ) & (edges[:, TRANSITIVE] == 0) & has_expletive[edges[:, HEAD]])
