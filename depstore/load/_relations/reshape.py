"""Giving the trees of every label scheme one shape, in which content words are the heads.

Each step lets one word take another's place: a verb its auxiliary's, a noun its preposition's, a predicate its
copula's, a name's last part its first's. The arrays hold a block's words, and change in place.
"""

from enum import IntEnum

import numpy as np

from depstore._arrays import Array, inlined, kernel
from depstore.load._relations.rules import Role

NOUN_SPACE, VERB_SPACE, ADVERB_SPACE, NO_SPACE = 0, 1, 3, -1
FIXED_RELATIONS = ("nsubj", "obj", "iobj", "obl", "nmod", "conj", "xcomp", "acl", "advcl", "compound")
NSUBJ, OBJ, IOBJ, OBL, NMOD, CONJ, XCOMP, ACL, ADVCL, COMPOUND = range(len(FIXED_RELATIONS))
_LONGEST_PREPOSITION = 4


class Trait(IntEnum):
    """Bits for what a word's lemma, tag or features say of it."""

    COPULA = 1
    RELATIVE = 2
    AGENT_MARKER = 4
    OBJECT_MARKER = 8
    PASSIVE = 16
    NAME = 32
    ADPOSITION = 64
    FUNCTION_WORD = 128
    MARKER_START = 256
    PASSIVE_AUXILIARY = 512
    LOCAL_CASE = 1024
    OBLIQUE_CASE = 2048
    PARTICIPLE = 4096
    """One that may be passive."""
    ACTIVE_FORM = 8192
    PERSONAL = 16384
    """A verb of the first or second person, which takes no noun as its subject."""


def reshape(heads: Array, roles: Array, relations: Array, spaces: Array, traits: Array, edition: int) -> None:
    objects = np.flatnonzero((roles == Role.OBJECT.value) & (heads >= 0))
    roles[objects[traits[heads[objects]] & Trait.ADPOSITION.value > 0]] = Role.PREP_OBJECT  # SUD has one label for both
    _join_markers(heads, roles, traits)
    _lower_light_verbs(heads, roles, relations, spaces)
    if edition > 1:
        _end_names_at_markers(heads, roles)
    for step, triggers in (
        (_lower_auxiliaries, (Role.MAIN_VERB, Role.PASSIVE_VERB)),
        (_lower_prepositions, (Role.PREPOSITION, Role.AGENT_PREPOSITION, Role.PREP_OBJECT, Role.PREP_CLAUSE)),
        (_lower_copulas, ()),
        (_head_names_last, (Role.NAME_PART,)),
    ):
        if not triggers or any((roles == role.value).any() for role in triggers):  # an idle step is never compiled
            successors = np.full(len(heads), -1, np.int32)
            step(heads, roles, relations, spaces, traits, successors)
            _follow(heads, roles, successors)
    _flatten_conjunctions(heads, roles)


def _join_markers(heads: Array, roles: Array, traits: Array) -> None:
    """Make a modifier part of the adposition that follows it, where the language says so: *such* as, *depois* de."""
    words = np.flatnonzero(traits[:-1] & Trait.MARKER_START.value)
    words = words[roles[words] == Role.PLAIN.value]
    above = heads[words + 1]
    is_marker = (roles[words + 1] == Role.MARKER.value) & (above >= 0)
    is_preposition = roles[words + 1] == Role.PREPOSITION.value
    heads_noun = is_marker & (heads[above] == words) & (roles[above] == Role.OBLIQUE.value)
    roles[words[is_marker & (heads[words] == above)]] = Role.MARKER
    roles[words[is_preposition & (heads[words] == words + 1)]] = Role.MARKER_PART
    roles[words[heads_noun | (is_preposition & (above == words))]] = Role.PREPOSITION
    roles[above[heads_noun]] = Role.PREP_OBJECT


def _lower_light_verbs(heads: Array, roles: Array, relations: Array, spaces: Array) -> None:
    """Make the light verb the head, with all the dependents. Persian treebanks have it so, and Turkish ones do not."""
    words = np.flatnonzero(roles == Role.LIGHT_VERB.value)
    words = words[heads[words] >= 0]
    words = words[roles[heads[words]] != Role.LIGHT_VERB.value]
    if not len(words):
        return
    words = words[np.unique(heads[words], return_index=True)[1]]
    above = heads[words]
    is_verb = (spaces[words] == VERB_SPACE) & ((spaces[above] != VERB_SPACE) | (words > above))
    verbs, parts = np.where(is_verb, words, above), np.where(is_verb, above, words)
    heads[verbs], roles[verbs], relations[verbs] = heads[above], roles[above], relations[above]
    heads[parts], roles[parts] = verbs, Role.LIGHT_VERB
    successors = np.full(len(heads), -1, np.int32)
    successors[parts[spaces[verbs] == VERB_SPACE]] = verbs[spaces[verbs] == VERB_SPACE]
    _follow(heads, roles, successors)


def _end_names_at_markers(heads: Array, roles: Array) -> None:
    """A part with a preposition starts a name of its own, with the parts after it: Museu de *Girona*."""
    parts = np.flatnonzero(roles == Role.NAME_PART.value)
    parts = parts[heads[parts] >= 0]
    if not len(parts):
        return
    is_marked = np.zeros(len(heads), bool)
    markers = np.flatnonzero(roles == Role.MARKER.value)
    is_marked[heads[markers[markers < heads[markers]]]] = True
    starts = parts[is_marked[parts]]
    if len(starts):
        before = starts[np.maximum(np.searchsorted(starts, parts) - 1, 0)]
        follows = (before < parts) & (heads[before] == heads[parts]) & ~is_marked[parts]
        heads[parts[follows]], roles[starts] = before[follows], Role.OBLIQUE


@inlined
def _take_place(heads: Array, roles: Array, relations: Array, old: int, new: int) -> None:
    heads[new], roles[new], relations[new] = heads[old], roles[old], relations[old]


@kernel
def _follow(heads: Array, roles: Array, successors: Array) -> None:
    """Move the dependents of each word that lost its place to the word that took it."""
    for word in range(len(heads)):
        head = heads[word]
        if head >= 0 and successors[head] >= 0 and successors[head] != word and roles[word] != Role.MARKER_PART:
            heads[word] = successors[head]


@kernel
def _lower_auxiliaries(
    heads: Array, roles: Array, relations: Array, spaces: Array, traits: Array, successors: Array
) -> None:
    verbs = np.full(len(heads), -1, np.int32)
    for word in range(len(heads)):
        if heads[word] >= 0 and (roles[word] == Role.MAIN_VERB or roles[word] == Role.PASSIVE_VERB):
            verbs[heads[word]] = word
    for top in range(len(heads)):
        if verbs[top] < 0 or successors[top] >= 0 or (heads[top] >= 0 and verbs[heads[top]] == top):
            continue
        last, auxiliary, is_passive = top, top, False
        while verbs[last] >= 0:  # has been repaired
            last = verbs[last]
            is_passive |= roles[last] == Role.PASSIVE_VERB
        _take_place(heads, roles, relations, top, last)
        while auxiliary != last:
            heads[auxiliary] = successors[auxiliary] = last
            roles[auxiliary] = Role.PASSIVE_AUXILIARY if is_passive else Role.AUXILIARY
            auxiliary = verbs[auxiliary]


@kernel
def _lower_prepositions(
    heads: Array, roles: Array, relations: Array, spaces: Array, traits: Array, successors: Array
) -> None:
    complements = np.full(len(heads), -1, np.int32)
    for word in range(len(heads)):
        head, role = heads[word], roles[word]
        if head < 0 or (role != Role.PREP_OBJECT and role != Role.PREP_CLAUSE):
            continue
        if role == Role.PREP_CLAUSE and traits[word] & Trait.ADPOSITION.value:
            roles[word] = Role.PREPOSITION  # because *of*, from *behind*
        elif spaces[head] != NO_SPACE and roles[head] != Role.PREPOSITION and roles[head] != Role.AGENT_PREPOSITION:
            roles[word] = Role.OBLIQUE  # worth a *fortune*
        elif complements[head] >= 0:
            roles[word] = Role.CONJUNCT
        elif roles[head] != Role.PREP_OBJECT and roles[head] != Role.PREP_CLAUSE:
            complements[head] = word

    for preposition in range(len(heads)):
        word = complements[preposition]
        if word < 0 or successors[preposition] >= 0:
            continue
        is_clause, top, above = roles[word] == Role.PREP_CLAUSE, preposition, heads[preposition]
        is_conjoined = roles[top] == Role.CONJUNCT and above >= 0 and roles[above] == Role.PREPOSITION
        if is_conjoined and complements[above] < 0 and successors[above] < 0:  # to and from: the first one counts
            successors[top], top = word, above
        for length in range(_LONGEST_PREPOSITION):  # out of
            _take_place(heads, roles, relations, top, word)
            above = heads[top]
            heads[top], roles[top], successors[top] = word, Role.IGNORE if is_clause else Role.MARKER, word
            if above < 0 or length + 1 == _LONGEST_PREPOSITION or roles[word] != Role.PREPOSITION:
                break
            if roles[above] != Role.PREPOSITION or complements[above] >= 0 or successors[above] >= 0:
                break
            top = above
        if roles[word] == Role.AGENT_PREPOSITION and not is_clause:
            roles[word] = Role.AGENT
        elif roles[word] == Role.PREPOSITION or roles[word] == Role.AGENT_PREPOSITION:
            roles[word] = Role.OBLIQUE
            if is_clause:
                under_noun = heads[word] >= 0 and spaces[heads[word]] == NOUN_SPACE
                roles[word], relations[word] = Role.PLAIN, ACL if under_noun else ADVCL

    for word in range(len(heads)):
        if roles[word] == Role.PREPOSITION and heads[word] >= 0 and roles[heads[word]] == Role.MARKER:
            roles[word] = Role.MARKER_PART


@kernel
def _lower_copulas(
    heads: Array, roles: Array, relations: Array, spaces: Array, traits: Array, successors: Array
) -> None:
    lasts = np.full(len(heads), -1, np.int32)
    existential, marked = np.zeros(len(heads), np.bool_), np.zeros(len(heads), np.bool_)
    for word in range(len(heads)):
        if heads[word] >= 0:
            existential[heads[word]] |= roles[word] == Role.EXPLETIVE
            marked[heads[word]] |= roles[word] == Role.MARKER
    for word in range(len(heads)):
        head, role = heads[word], roles[word]
        if head < 0:
            continue
        under_copula = traits[head] & Trait.COPULA.value and not traits[word] & Trait.COPULA.value
        if role == Role.PREDICATE:
            roles[word] = Role.SUBJECT if under_copula and existential[head] else Role.OPEN_COMPLEMENT
        if under_copula and not existential[head]:
            rival = successors[head]
            is_predicate = role == Role.PREDICATE and (rival < 0 or roles[rival] == Role.OBLIQUE)
            is_place = role == Role.OBLIQUE and marked[word] and word > head and rival < 0  # is in the *garden*
            if is_predicate or is_place:
                successors[head] = word
            if word > head and role != Role.CONJUNCT and role != Role.IGNORE:
                lasts[head] = word
    for copula in range(len(heads)):
        last = lasts[copula]
        if successors[copula] < 0 and last >= 0 and spaces[last] == ADVERB_SPACE and roles[last] == Role.PLAIN:
            successors[copula] = last  # is *upstairs*
        if successors[copula] >= 0:
            _take_place(heads, roles, relations, copula, successors[copula])
            heads[copula], roles[copula] = successors[copula], Role.COPULA


@kernel
def _head_names_last(
    heads: Array, roles: Array, relations: Array, spaces: Array, traits: Array, successors: Array
) -> None:
    origins = np.empty(len(heads), np.int32)
    for word in range(len(heads)):
        origins[word], head = word, heads[word]
        if roles[word] == Role.NAME_PART:
            roles[word], relations[word] = Role.PLAIN, COMPOUND
            if 0 <= head < word:
                origins[word] = heads[word] = origins[head]
                if traits[word] & Trait.NAME.value and spaces[heads[word]] == NOUN_SPACE:
                    successors[heads[word]] = word
    for first in range(len(heads)):
        if successors[first] >= 0:
            _take_place(heads, roles, relations, first, successors[first])
            heads[first], roles[first], relations[first] = successors[first], Role.PLAIN, COMPOUND


@kernel
def _flatten_conjunctions(heads: Array, roles: Array) -> None:
    """Hang every conjunct from the first; spaCy hangs each from the one before."""
    for word in range(len(heads)):
        head = heads[word]
        if roles[word] == Role.CONJUNCT and 0 <= head < word and roles[head] == Role.CONJUNCT and heads[head] >= 0:
            heads[word] = heads[head]
