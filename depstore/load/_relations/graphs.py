"""Applying the relation rules to trees, which gives graphs of content words with named relations."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.edges import DEPENDENT, HEAD, RELATION, TRANSITIVE, find_edges
from depstore.load._relations.frames import find_frames
from depstore.load._relations.labels import label_words
from depstore.load._relations.languages import recognise_languages
from depstore.load._relations.lemmas import read_lemmas, with_forms
from depstore.load._relations.naming import Particles, name_relations, name_words, spell_markers
from depstore.load._relations.reshape import COMPOUND, NO_SPACE, NOUN_SPACE, NSUBJ, VERB_SPACE, Trait, reshape
from depstore.load._relations.rules import Language, Role, Rules
from depstore.load._relations.shapes import settle_roles
from depstore.load._relations.traits import are_among, lexical_traits, read_features
from depstore.load._relations.voice import (
    Marks,
    mark_passives,
    marks_of,
    pass_over_deponents,
    pass_over_unmarked_agents,
    read_verb_forms,
)

_NO_WORD = np.isin(list(Role), [Role.COPULA, Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.PARTICLE])


@dataclass(frozen=True)
class Graphs:
    schemes: Counter[str]
    """The number of tokens in each label scheme, the usual one first."""
    language: str
    marks: Marks | None
    words: Column
    """For each token its word, as lemma, NUL, tag; number -1 if it is no content word."""
    is_form: Array
    """Whether a token's word is spelt as its form."""
    heads: Array
    dependents: Array
    """The tokens of each dependency."""
    relations: Column
    transitive: Array
    """Whether a dependency is the subject of a clause that has an object."""
    particles: Particles
    is_top: Array
    """Whether a token is a root, once content words are the heads."""
    untaken: Counter[str]
    frames: Column | None
    """Each token's valency frame, if they were asked for."""


def apply_rules(
    trees: Trees,
    rules: Rules,
    language: str | None = None,
    scheme: str | None = None,
    marks: Marks | None = None,
    *,
    with_frames: bool = False,
) -> Graphs:
    """The language, the usual scheme and the marks are those of the opening words, unless they are given."""
    schemes, roles, relations, names, strangers = label_words(trees, rules, scheme)
    language = language or next(recognise_languages(trees, rules, np.array([0, len(trees.heads)])))
    settings = rules.languages[language]
    read = read_lemmas(trees, settings, rules.edition)
    lemmas, lemma_tags = read.column, read.tags
    spaces, traits = lexical_traits(lemmas, lemma_tags, settings, rules.edition)
    cases = read_features(trees, read, spaces, traits, settings) if settings.features else None

    heads = trees.heads.copy()
    settle_roles(heads, roles, relations, trees.tags, traits, names)
    marked = read.marked[(roles[read.marked] == Role.PLAIN.value) & (spaces[read.marked] == NOUN_SPACE)]
    roles[marked] = Role.OBLIQUE  # Korean treebanks may label a noun with a postposition as advcl
    mark_passives(trees, roles, traits, lemmas, settings)
    reshape(heads, roles, relations, spaces, traits, rules.edition)
    labelled_roles = roles.copy()
    _choose_particles(heads, roles, relations, spaces, lemmas, settings)
    if rules.edition > 1:
        marks = marks_of(heads, roles, traits) if marks is None else marks
        read_verb_forms(trees, roles, spaces, traits, settings)
        pass_over_deponents(heads, roles, traits, lemmas, settings, marks)
        pass_over_unmarked_agents(traits, strangers, marks)
    spaces = np.where(_NO_WORD.take(roles), np.int8(NO_SPACE), spaces)
    is_word = spaces != NO_SPACE
    marking = np.flatnonzero((roles == Role.MARKER.value) | (roles == Role.MARKER_PART.value))
    spellings = spell_markers(lemmas, marking, settings)
    is_spelt = spellings.texts.ends > spellings.texts.starts
    spaces[marking] = NO_SPACE
    roles[marking[~is_spelt.take(lemmas.numbers.take(marking))]] = Role.IGNORE
    if rules.edition > 1 and settings.prepositional_objects:
        _sort_objects(heads, roles, traits, trees.tags)

    edges, attachments = find_edges(
        heads, roles, relations, spaces, traits, settings.prepositional_objects, rules.edition
    )
    is_node = spaces != NO_SPACE
    edges = edges.compress(
        is_node.take(edges[:, HEAD]) & is_node.take(edges[:, DEPENDENT]) & (edges[:, HEAD] != edges[:, DEPENDENT]), 0
    )
    untaken = Counter(map(names.__getitem__, relations[_untaken(edges, heads, roles, is_node)].tolist()))
    if settings.expletive_subject != names[NSUBJ]:
        edges[_expletive_subjects(edges, heads, roles, read.reflexives), RELATION] = len(names)
        names.append(settings.expletive_subject)

    def named(some: Array) -> Column:
        return name_relations(some, names, spellings, attachments.markers, attachments.next_markers, cases)

    frames = None
    if with_frames:
        frames = find_frames((heads, roles, relations, traits), is_word, attachments, names, named, settings)
    particles = Particles(attachments.particles, lemmas, labelled_roles, settings)
    if rules.forms:
        lemmas, lemma_tags = with_forms(trees, lemmas, lemma_tags, is_word)
    return Graphs(
        schemes,
        language,
        marks,
        name_words(lemmas, lemma_tags, is_word, particles),
        trees.lacks_lemma | rules.forms,
        edges[:, HEAD],
        edges[:, DEPENDENT],
        named(edges),
        edges[:, TRANSITIVE],
        particles,
        heads < 0,
        untaken,
        frames,
    )


def _choose_particles(
    heads: Array, roles: Array, relations: Array, spaces: Array, lemmas: Column, language: Language
) -> None:
    """Leave the role of a particle to all that joins a verb, and to nothing that a parser only mistook for one."""
    if language.particles:
        words = np.flatnonzero(roles == Role.PARTICLE.value)
        roles[words[~are_among(lemmas.texts[lemmas.numbers[words]], language.particles)]] = Role.IGNORE
    words = np.flatnonzero((roles == Role.PREVERB.value) | (roles == Role.LIGHT_VERB.value))
    joins = (heads[words] >= 0) & (spaces[heads[words]] == VERB_SPACE)
    roles[words], relations[words] = np.where(joins, Role.PARTICLE, Role.PLAIN), COMPOUND


def _sort_objects(heads: Array, roles: Array, traits: Array, tags: Array) -> None:
    """spaCy's Spanish also labels as objects an agent (construido *por obreros*) and a predicate (parece *lento*)."""
    is_passive, has_marker = traits & Trait.PASSIVE.value > 0, np.zeros(len(heads), bool)
    is_passive[heads[np.isin(roles, (Role.PASSIVE_SUBJECT, Role.PASSIVE_AUXILIARY)) & (heads >= 0)]] = True
    has_marker[heads[(roles == Role.MARKER.value) & (heads >= 0)]] = True
    objects = np.flatnonzero((roles == Role.OBJECT.value) & (heads >= 0))
    roles[objects[has_marker[objects] & is_passive[heads[objects]]]] = Role.OBLIQUE
    adjectives = objects[(tags[objects] == TAGS.index("ADJ")) & ~has_marker[objects]]
    roles[np.setdiff1d(adjectives, heads[tags == TAGS.index("DET")])] = Role.OPEN_COMPLEMENT


def _untaken(edges: Array, heads: Array, roles: Array, is_node: Array) -> Array:
    """The content words under a content word that no edge joins to it, in either direction."""
    is_loose = is_node & (heads >= 0) & (roles != Role.NOUN_CLAUSE.value)  # a gap may be deep in its clause
    for word, other in ((edges[:, DEPENDENT], edges[:, HEAD]), (edges[:, HEAD], edges[:, DEPENDENT])):
        is_loose[word.compress(heads.take(word) == other)] = False
    loose = np.flatnonzero(is_loose)
    return loose.compress(is_node[heads[loose]])


def _expletive_subjects(edges: Array, heads: Array, roles: Array, reflexives: Array) -> Array:
    """Which edges are the subject of a clause with an expletive and no object: el puente se inauguró."""
    has_expletive = np.zeros(len(heads), bool)
    has_expletive[reflexives] = True
    has_expletive[heads[(roles == Role.EXPLETIVE.value) & (heads >= 0)]] = True
    return np.flatnonzero((edges[:, RELATION] == NSUBJ) & (edges[:, TRANSITIVE] == 0) & has_expletive[edges[:, HEAD]])
