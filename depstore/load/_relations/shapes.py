"""Roles that depend on a word's tag and place, in the schemes whose labels say little: WaCky's and TIGER's."""

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.trees import TAGS
from depstore.load._relations.reshape import ADVCL, COMPOUND, Trait
from depstore.load._relations.rules import Role

_NOUN, _VERB, _ADJECTIVE, _ADVERB, _ADPOSITION, _OTHER = range(6)
_KINDS = {
    "NOUN": _NOUN,
    "PROPN": _NOUN,
    "VERB": _VERB,
    "AUX": _VERB,
    "ADJ": _ADJECTIVE,
    "ADV": _ADVERB,
    "ADP": _ADPOSITION,
}
_KIND_OF_TAG = np.array([_KINDS.get(tag, _OTHER) for tag in TAGS], np.int8)
_RELATIONS = ("amod", "advmod", "appos", "ccomp", "nmod:poss")


def settle_roles(heads: Array, roles: Array, relations: Array, tags: Array, traits: Array, names: list[str]) -> None:
    """Replace each role from `ADJUNCT` on by an ordinary one, and add the relations that these need to `names`."""
    words = np.flatnonzero(roles >= Role.ADJUNCT.value)
    if not len(words):
        return
    amod, advmod, appos, ccomp, possessive = range(len(names), len(names) + len(_RELATIONS))
    names += _RELATIONS
    has_subject, has_ending = np.zeros((2, len(heads) + 1), bool)
    has_subject[heads[(roles == Role.SUBJECT.value) | (roles == Role.PASSIVE_SUBJECT.value)]] = True
    has_ending[heads[(tags == TAGS.index("PART")) & (heads < np.arange(len(heads)))]] = True
    role, above = roles[words], heads[words]
    kind, is_early = _KIND_OF_TAG[tags[words]], words < above
    roles[words] = Role.IGNORE
    is_open = above >= 0

    def give(chosen: Array, new: Role, relation: int | None = None) -> None:
        """The first rule that fits a word holds."""
        taken = words[chosen & is_open]
        is_open[chosen] = False
        roles[taken] = new
        if relation is not None:
            relations[taken] = relation

    is_nominal = (kind == _NOUN) | (tags[words] == TAGS.index("PRON"))
    is_attribute, is_adjunct, is_clause = role == Role.ATTRIBUTE, role == Role.ADJUNCT, role == Role.CLAUSE
    give(is_attribute & is_nominal & (tags[above] == TAGS.index("ADP")), Role.PREP_OBJECT)
    give((is_attribute | is_adjunct) & (kind == _ADPOSITION), Role.PREPOSITION)
    give((is_attribute | is_adjunct) & (kind == _ADVERB), Role.PLAIN, advmod)
    give(is_attribute & ((kind == _ADJECTIVE) | ((kind == _VERB) & is_early)), Role.PLAIN, amod)
    give(is_attribute & (kind == _VERB), Role.NOUN_CLAUSE)
    give(is_attribute & (kind == _NOUN) & has_ending[words], Role.PLAIN, possessive)
    give(is_attribute & (kind == _NOUN) & is_early, Role.PLAIN, COMPOUND)
    give(is_attribute & (kind == _NOUN), Role.PLAIN, appos)
    give(is_adjunct & is_nominal, Role.OBLIQUE)
    give(is_adjunct & (kind == _VERB), Role.PLAIN, ADVCL)
    give(is_adjunct & (kind == _ADJECTIVE), Role.PLAIN, advmod)
    give(is_clause & has_subject[words], Role.PLAIN, ccomp)
    give(is_clause & (tags[above] == TAGS.index("AUX")), Role.MAIN_VERB)
    give(is_clause & (_KIND_OF_TAG[tags[above]] == _NOUN), Role.NOUN_CLAUSE)
    give(is_clause, Role.OPEN_COMPLEMENT)
    give((role == Role.DATIVE) & (traits[words] & Trait.OBLIQUE_CASE.value > 0), Role.OBLIQUE)
    give(role == Role.DATIVE, Role.INDIRECT_OBJECT)

    conjuncts = np.flatnonzero((roles == Role.CONJUNCT.value) & np.isin(heads, words[role == Role.COORDINATOR]))
    heads[conjuncts] = heads[heads[conjuncts]]
