"""Each content word's valency frame: the kinds of argument that hang from it, pronouns and clauses included.

A frame lists its `CORE` slots in that order, and then its prepositions and cases in the order of their names, each
once: `nsubj obj prep_to`. It shows the sentence as it stands, so a subject that is only understood is not in it.
"""

from collections.abc import Callable

import numpy as np

from depstore._arrays import Array, bounds_of, gather, kernel, run_bounds, sort_order
from depstore.load._reader.interner import intern_numbers, scrambled
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import Column
from depstore.load._relations.edges import MARKED, RELATION, Attachments
from depstore.load._relations.reshape import OBL, Trait
from depstore.load._relations.rules import Language, Role

CORE = ("passive", "expl", "nsubj", "nsubj:pass", "csubj", "iobj", "obj", "xcomp", "ccomp", "obl:agent")
_PASSIVE, _EXPL, _NSUBJ, _NSUBJ_PASS, _CSUBJ, _IOBJ, _OBJ, _XCOMP, _CCOMP, _AGENT = (1 << n for n in range(len(CORE)))
_SLOT_OF_ROLE = {
    Role.EXPLETIVE: _EXPL,
    Role.SUBJECT: _NSUBJ,
    Role.PASSIVE_SUBJECT: _NSUBJ,
    Role.INDIRECT_OBJECT: _IOBJ,
    Role.OBJECT: _OBJ,
    Role.OPEN_COMPLEMENT: _XCOMP,
    Role.AGENT: _AGENT,
}
_ROLE_SLOTS = np.array([_SLOT_OF_ROLE.get(role, 0) for role in Role], np.int16)
_CLAUSE_SLOTS = {"csubj": _CSUBJ, "ccomp": _CCOMP}


def find_frames(
    tree: tuple[Array, Array, Array, Array],
    is_word: Array,
    attachments: Attachments,
    names: list[str],
    name_relations: Callable[[Array], Column],
    language: Language,
) -> Column:
    """Each token's frame, which is "" if it has no argument. `tree` is the heads, roles, relations and traits."""
    clause_slots = np.array([_CLAUSE_SLOTS.get(name, 0) for name in names], np.int16)
    cores, obliques = _find_slots(
        *tree, is_word, attachments.markers, attachments.is_passive, clause_slots, language.prepositional_objects
    )
    edges = np.zeros((len(obliques), MARKED + 1), np.int32)
    edges[:, RELATION], edges[:, MARKED] = OBL, obliques
    named = name_relations(edges)
    texts = list(named.texts)
    marked = sorted({text for text in texts if text.startswith(("prep_", "case_"))})
    rank_of = {text: rank for rank, text in enumerate(marked)}
    ranks = named.mapped([rank_of.get(text, -1) for text in texts], np.int64)
    owners, ranks = tree[0][obliques[ranks >= 0]], ranks[ranks >= 0]
    order = sort_order(owners, ranks)
    order = order[run_bounds(owners[order], ranks[order])[:-1]]
    owners, ranks = owners[order], ranks[order]

    codes = cores.astype(np.int64)  # equal for equal frames
    np.add.at(codes, owners, scrambled(np.arange(1, len(marked) + 1)).take(ranks))
    framed = np.flatnonzero(codes)
    found, firsts = intern_numbers(codes.take(framed))
    numbers, firsts = np.zeros(len(codes), np.int32), framed[firsts]
    numbers[framed] = found + 1
    bounds, slots = gather(ranks, np.searchsorted(owners, firsts), np.searchsorted(owners, firsts, "right"))
    return Column(numbers, Texts.of([""]) + _spell(cores[firsts], bounds, slots, marked))


def _spell(cores: Array, bounds: Array, slots: Array, marked: list[str]) -> Texts:
    """The text of each frame, from its core slots as bits and its run of `slots`, which number the `marked`."""
    core_frames, core_slots = np.nonzero(cores[:, None] >> np.arange(len(CORE)) & 1)
    frames = np.concatenate([core_frames, np.repeat(np.arange(len(cores)), np.diff(bounds))])
    slots = np.concatenate([core_slots, slots + len(CORE)])
    spelt = Texts.of([*CORE, *marked])[slots[sort_order(frames, slots)]].followed_by(ord(" "))
    cuts = bounds_of(np.bincount(frames, minlength=len(cores)))
    return Texts(spelt.data, spelt.starts[cuts[:-1]], spelt.ends[cuts[1:] - 1] - 1)


@kernel
def _find_slots(
    heads: Array,
    roles: Array,
    relations: Array,
    traits: Array,
    is_word: Array,
    markers: Array,
    is_passive: Array,
    clause_slots: Array,
    prepositional_objects: bool,
) -> tuple[Array, Array]:
    """Each word's core slots as bits, and the dependents that a marker or a case may name."""
    cores, obliques, count = np.zeros(len(heads), np.int16), np.empty(len(heads), np.int32), 0
    for word in range(len(heads)):
        head, role, marker = heads[word], roles[word], markers[word]
        if is_passive[word] and is_word[word]:
            cores[word] |= _PASSIVE
        if head < 0 or not is_word[head]:
            continue
        is_oblique = role == Role.OBLIQUE or (role == Role.INDIRECT_OBJECT and marker >= 0)
        if role == Role.OBJECT and marker >= 0 and prepositional_objects:
            is_oblique = not traits[marker] & Trait.OBJECT_MARKER.value
        if is_oblique:
            obliques[count] = word
            count += 1
        else:
            slot = clause_slots[relations[word]] if role == Role.PLAIN else _ROLE_SLOTS[role]
            cores[head] |= _NSUBJ_PASS if slot == _NSUBJ and is_passive[head] else slot
    return cores, obliques[:count]
