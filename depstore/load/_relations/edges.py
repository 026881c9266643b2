"""Reading the dependencies off reshaped trees: voice, markers, conjuncts, control and relative clauses."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, borrowing, kernel
from depstore.load._relations.reshape import (
    ACL,
    CONJ,
    IOBJ,
    NMOD,
    NO_SPACE,
    NOUN_SPACE,
    NSUBJ,
    OBJ,
    OBL,
    VERB_SPACE,
    XCOMP,
    Trait,
)
from depstore.load._relations.rules import Role

HEAD, DEPENDENT, RELATION, MARKED, TRANSITIVE = range(5)
"""The columns of an edge. MARKED is the word whose markers or case name the relation, or -1."""

_SUBJECT, _OBJECT, _CONTROLLER, _NEXT_CONJUNCT, _MARKER, _PARTICLE = range(6)
_PASSIVE, _HAS_AUXILIARY, _HAS_COPULA, _HAS_AGENT, _HAS_GAP, _ACTIVE, _STANDS_ALONE = (1 << n for n in range(7))
_DEEPEST = 6
"""How many levels a shared subject or a relative pronoun may be from its clause."""
_MOST_SHARED = 12
"""How many conjoined subjects, or objects, a further predicate takes. It keeps the number of edges linear."""


class Attachments(NamedTuple):
    """For each word: its first marker, the marker that follows it, its particle, and whether its clause is passive."""

    markers: Array
    next_markers: Array
    particles: Array
    is_passive: Array


def find_edges(
    heads: Array,
    roles: Array,
    relations: Array,
    spaces: Array,
    traits: Array,
    prepositional_objects: bool,
    edition: int,
) -> tuple[Array, Attachments]:
    links, next_markers = np.full((6, len(heads)), -1, np.int32), np.full(len(heads), -1, np.int32)
    clauses, fillers = np.zeros(len(heads), np.uint8), np.arange(len(heads), dtype=np.int32)
    _survey(heads, roles, spaces, traits, links, clauses, next_markers)
    if edition > 1:
        _share_with_conjuncts(heads, roles, spaces, traits, links, clauses)
        _keep_marked_agents(heads, roles, traits)
    _resolve(heads, roles, spaces, traits, links, clauses, fillers)
    if edition > 1:
        _promote_lone_objects(heads, roles, traits, links, clauses)
    sharers = np.count_nonzero((roles == Role.CONJUNCT.value) | (roles == Role.OPEN_COMPLEMENT.value))
    edges = np.empty((len(heads) + (2 * _MOST_SHARED + 1) * sharers, 5), np.int32)
    count = _emit(heads, roles, relations, spaces, traits, links, clauses, fillers, prepositional_objects, edges)
    return edges[:count], Attachments(links[_MARKER], next_markers, links[_PARTICLE], clauses & _PASSIVE > 0)


def _share_with_conjuncts(
    heads: Array, roles: Array, spaces: Array, traits: Array, links: Array, clauses: Array
) -> None:
    """A later predicate with no subject or auxiliary of its own shares the first one's passive, or its copula."""
    words = np.flatnonzero(roles == Role.CONJUNCT.value)
    words = words[(heads[words] >= 0) & (links[_SUBJECT][words] < 0)]
    clauses[words[traits[words] & Trait.PERSONAL.value > 0]] |= _STANDS_ALONE
    words = words[clauses[words] == 0]
    after_passives = words[clauses[heads[words]] & _PASSIVE > 0]
    clauses[after_passives[traits[after_passives] & Trait.PARTICIPLE.value > 0]] = _PASSIVE  # was arrested and *given*
    clauses[after_passives[traits[after_passives] & Trait.ACTIVE_FORM.value > 0]] = _ACTIVE  # was born and *died*

    places = words[(clauses[heads[words]] & _HAS_COPULA > 0) & (spaces[words] == NOUN_SPACE)]
    bare = places[links[_MARKER][places] < 0]
    links[_MARKER][bare] = links[_MARKER][heads[bare]]  # is in the garden or the *house*
    is_place = (links[_MARKER][places] >= 0) | (traits[places] & Trait.LOCAL_CASE.value > 0)
    clauses[places[is_place]] |= _HAS_COPULA


def _keep_marked_agents(heads: Array, roles: Array, traits: Array) -> None:
    """Beside a labelled agent, a *by* phrase is no second one."""
    markers = np.flatnonzero(traits & Trait.AGENT_MARKER.value)
    markers = markers[heads[markers] >= 0]
    if len(markers):
        is_second = np.isin(heads[heads[markers]], heads[roles == Role.AGENT.value])
        traits[markers[is_second]] &= ~Trait.AGENT_MARKER.value


def _promote_lone_objects(heads: Array, roles: Array, traits: Array, links: Array, clauses: Array) -> None:
    """An indirect object is the object where there is no other, and no marker or case sets it apart: tell *Ann*."""
    words = np.flatnonzero(roles == Role.INDIRECT_OBJECT.value)
    words = words[(heads[words] >= 0) & (links[_MARKER][words] < 0) & (traits[words] & Trait.OBLIQUE_CASE.value == 0)]
    verbs = heads[words]
    may_have_gap = (roles[verbs] == Role.NOUN_CLAUSE) & (clauses[verbs] & _HAS_GAP == 0) & (links[_SUBJECT][verbs] >= 0)
    words = words[(links[_OBJECT][verbs] < 0) & (clauses[verbs] & _PASSIVE == 0) & ~may_have_gap]
    roles[words], links[_OBJECT][heads[words]] = Role.OBJECT, words


@kernel
def _survey(
    heads: Array, roles: Array, spaces: Array, traits: Array, links: Array, clauses: Array, next_markers: Array
) -> None:
    """Note on each head which dependents it has. Going backwards leaves the first of each kind, and lists in order."""
    for word in range(len(heads) - 1, -1, -1):
        head, role = heads[word], roles[word]
        if traits[word] & Trait.PASSIVE.value:
            clauses[word] |= _PASSIVE
        if head < 0:
            continue
        if role == Role.MARKER_PART and roles[head] == Role.MARKER and heads[head] >= 0:
            head, role = heads[head], Role.MARKER.value
        if role == Role.SUBJECT or role == Role.PASSIVE_SUBJECT:
            links[_SUBJECT, head] = word
        elif role == Role.OBJECT:
            links[_OBJECT, head] = links[_CONTROLLER, head] = word
        elif role == Role.INDIRECT_OBJECT and links[_CONTROLLER, head] < 0:
            links[_CONTROLLER, head] = word
        elif role == Role.CONJUNCT and roles[head] != Role.CONJUNCT:
            links[_NEXT_CONJUNCT, word], links[_NEXT_CONJUNCT, head] = links[_NEXT_CONJUNCT, head], word
        elif role == Role.MARKER:
            next_markers[word], links[_MARKER, head] = links[_MARKER, head], word
        elif role == Role.PARTICLE and spaces[head] == VERB_SPACE:
            links[_PARTICLE, head] = word
        elif role == Role.AUXILIARY:
            clauses[head] |= _HAS_AUXILIARY
        elif role == Role.COPULA:
            clauses[head] |= _HAS_COPULA
        if role == Role.PASSIVE_SUBJECT or role == Role.PASSIVE_AUXILIARY:
            clauses[head] |= _PASSIVE


@kernel
def _resolve(
    heads: Array, roles: Array, spaces: Array, traits: Array, links: Array, clauses: Array, fillers: Array
) -> None:
    """Find the agents, and the word that each word stands for: itself, or a relative pronoun's antecedent."""
    for word in range(len(heads)):
        head, role, marker = heads[word], roles[word], links[_MARKER, word]
        if head < 0:
            continue
        if role == Role.OBLIQUE and marker >= 0 and traits[marker] & Trait.AGENT_MARKER.value:
            is_participle = roles[head] == Role.NOUN_CLAUSE and max(links[_SUBJECT, head], links[_OBJECT, head]) < 0
            is_participle &= not traits[head] & Trait.ACTIVE_FORM.value
            if spaces[head] == VERB_SPACE and (clauses[head] & _PASSIVE or is_participle):
                roles[word] = role = Role.AGENT.value
        if role == Role.AGENT:
            clauses[head] |= _PASSIVE | _HAS_AGENT
        if traits[word] & Trait.RELATIVE.value and Role.SUBJECT.value <= role <= Role.OBLIQUE.value and word < head:
            clause = head
            for _ in range(_DEEPEST):
                if heads[clause] >= 0 and (roles[clause] == Role.OPEN_COMPLEMENT or roles[clause] == Role.CONJUNCT):
                    clause = heads[clause]
            if roles[clause] == Role.NOUN_CLAUSE and 0 <= heads[clause] < word and spaces[heads[clause]] != VERB_SPACE:
                fillers[word] = heads[clause]
                clauses[clause] |= _HAS_GAP


@borrowing
def _shared_subject(
    heads: Array, roles: Array, spaces: Array, traits: Array, links: Array, clauses: Array, word: int
) -> int:
    """The subject that a conjoined or controlled predicate leaves unsaid, or -1."""
    for _ in range(_DEEPEST):
        head = heads[word]
        if head < 0 or clauses[word] & _STANDS_ALONE:
            break
        if roles[word] == Role.CONJUNCT:
            if spaces[word] != VERB_SPACE and spaces[word] != spaces[head] and not clauses[word] & _HAS_COPULA:
                break
            # Labels alone cannot tell "was built and destroyed" from "was born and died".
            if clauses[head] & _PASSIVE and not clauses[word] and links[_OBJECT, word] < 0:
                break
        elif roles[word] != Role.OPEN_COMPLEMENT or traits[head] & Trait.COPULA.value:  # the aim is to win
            break
        elif links[_CONTROLLER, head] >= 0:
            return int(links[_CONTROLLER, head])
        if links[_SUBJECT, head] >= 0:
            return int(links[_SUBJECT, head])
        word = head
    return -1


@borrowing
def _put(edges: Array, count: int, head: int, dependent: int, relation: int, marked: int, transitive: bool) -> int:
    edges[count, HEAD], edges[count, DEPENDENT], edges[count, RELATION] = head, dependent, relation
    edges[count, MARKED], edges[count, TRANSITIVE] = marked, transitive
    return count + 1


@borrowing
def _put_subject(edges: Array, count: int, traits: Array, links: Array, clauses: Array, head: int, subject: int) -> int:
    has_object = links[_OBJECT, head] >= 0
    is_place = links[_MARKER, head] >= 0 or traits[head] & Trait.LOCAL_CASE.value != 0
    if clauses[head] & _HAS_COPULA and is_place:  # the cat is in the garden
        return _put(edges, count, subject, head, NMOD, head, False)
    if clauses[head] & _PASSIVE:
        return _put(edges, count, head, subject, IOBJ if has_object else OBJ, -1, False)
    return _put(edges, count, head, subject, NSUBJ, -1, has_object)


@borrowing
def _emit(
    heads: Array,
    roles: Array,
    relations: Array,
    spaces: Array,
    traits: Array,
    links: Array,
    clauses: Array,
    fillers: Array,
    prepositional_objects: bool,
    edges: Array,
) -> int:
    """Write every edge that the roles call for, between content words or not, and return their number."""
    count = 0
    for word in range(len(heads)):
        first = word
        if heads[word] < 0 or spaces[fillers[word]] == NO_SPACE:
            continue
        if roles[word] == Role.CONJUNCT and spaces[word] == VERB_SPACE and links[_OBJECT, word] < 0:
            shared = links[_OBJECT, heads[word]]
            if shared > word > heads[word] and links[_MARKER, shared] < 0:  # buy and sell shares
                links[_OBJECT, word] = shared
                for _ in range(_MOST_SHARED):
                    if shared >= 0:
                        count = _put(edges, count, word, shared, OBJ, -1, False)
                        shared = links[_NEXT_CONJUNCT, shared]
        if (roles[word] == Role.CONJUNCT or roles[word] == Role.OPEN_COMPLEMENT) and links[_SUBJECT, word] < 0:
            subject = _shared_subject(heads, roles, spaces, traits, links, clauses, word)
            for _ in range(_MOST_SHARED):
                if subject >= 0:
                    count = _put_subject(edges, count, traits, links, clauses, word, fillers[subject])
                    subject = links[_NEXT_CONJUNCT, subject]
        if roles[word] == Role.CONJUNCT:
            first = heads[word]
            if spaces[word] != (NOUN_SPACE if spaces[first] == NO_SPACE else spaces[first]) or heads[first] < 0:
                if spaces[word] == spaces[first]:
                    count = _put(edges, count, first, word, CONJ, -1, False)
                continue
            count = _put(edges, count, first, word, CONJ, -1, False)

        head, role, filler = heads[first], roles[first], fillers[word]
        marked = word if links[_MARKER, word] >= 0 or links[_MARKER, first] < 0 else first
        marker = links[_MARKER, marked]
        if role == Role.PLAIN:
            count = _put(edges, count, head, filler, relations[first], -1, False)
        elif role == Role.SUBJECT or role == Role.PASSIVE_SUBJECT:
            count = _put_subject(edges, count, traits, links, clauses, head, filler)
        elif role == Role.AGENT:
            count = _put(edges, count, head, filler, NSUBJ, -1, True)
        elif role == Role.OBLIQUE:
            count = _put(edges, count, head, filler, NMOD if spaces[head] == NOUN_SPACE else OBL, marked, False)
        elif role == Role.OBJECT:
            is_plain = marker < 0 or not prepositional_objects or traits[marker] & Trait.OBJECT_MARKER.value
            count = _put(edges, count, head, filler, OBJ, -1 if is_plain else marked, False)
        elif role == Role.INDIRECT_OBJECT:
            count = _put(edges, count, head, filler, IOBJ, marked if marker >= 0 else -1, False)
        elif role == Role.OPEN_COMPLEMENT:
            count = _put(edges, count, head, filler, XCOMP, -1, False)
        elif role == Role.NOUN_CLAUSE and not (clauses[first] | clauses[word]) & _HAS_GAP:
            if clauses[word] & _HAS_AGENT and links[_SUBJECT, word] < 0:  # a bridge repaired by workers
                count = _put(edges, count, word, head, OBJ, -1, False)
            else:
                count = _put(edges, count, head, filler, ACL, -1, False)
    return count
