"""What shows a clause's voice besides its labels: the form of its verb, and what its file is known to mark."""

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.scanner import FEATS, FORM
from depstore.load._reader.trees import Column, Trees
from depstore.load._relations.labels import OPENING
from depstore.load._relations.reshape import VERB_SPACE, Trait
from depstore.load._relations.rules import Language, Role
from depstore.load._relations.traits import are_among

Marks = tuple[str, ...]
"""Which of `AGENTS` and `PASSIVE_SUBJECTS` have labels of their own in a file. Then a plain label means neither."""
AGENTS, PASSIVE_SUBJECTS = "agents", "passive subjects"
_MOST_UNMARKED = 3
"""With more *by* phrases than this under a passive for each marked agent, a file marks only some of its agents."""


def marks_of(heads: Array, roles: Array, traits: Array) -> Marks:
    """By the opening words."""
    opening = roles[:OPENING]
    passives = heads[:OPENING][np.isin(opening, (Role.PASSIVE_SUBJECT, Role.PASSIVE_AUXILIARY))]
    nouns = heads[:OPENING][(opening == Role.MARKER) & (traits[:OPENING] & Trait.AGENT_MARKER.value > 0)]
    unmarked = int(np.isin(heads[nouns[roles[nouns] == Role.OBLIQUE]], passives).sum())
    marks = []
    if _MOST_UNMARKED * np.count_nonzero(opening == Role.AGENT) >= max(1, unmarked):
        marks.append(AGENTS)
    if (opening == Role.PASSIVE_SUBJECT).any():
        marks.append(PASSIVE_SUBJECTS)
    return tuple(marks)


def read_verb_forms(trees: Trees, roles: Array, spaces: Array, traits: Array, language: Language) -> None:
    """Add `PARTICIPLE` or `ACTIVE_FORM` to the traits of the verbs whose voice may be in doubt, if the file tells."""
    is_doubtful = (roles == Role.NOUN_CLAUSE.value) | (roles == Role.CONJUNCT.value)
    verbs = np.flatnonzero((is_doubtful | (traits & Trait.PASSIVE.value > 0)) & (spaces == VERB_SPACE))
    found = _verb_forms(trees, verbs, language)
    traits[verbs[found == Trait.PARTICIPLE]] &= ~Trait.ACTIVE_FORM.value
    traits[verbs] |= found


def mark_passives(trees: Trees, roles: Array, traits: Array, lemmas: Column, language: Language) -> None:
    """Note what auxiliaries tell of voice, such as *be* above a participle; and that a relative clause is finite."""
    if language.passive_auxiliaries:
        roles[(roles == Role.AUXILIARY.value) & (traits & Trait.PASSIVE_AUXILIARY.value > 0)] = Role.PASSIVE_AUXILIARY
    clauses = np.flatnonzero(roles == Role.RELATIVE_CLAUSE.value)
    roles[clauses] = Role.NOUN_CLAUSE
    traits[clauses] |= Trait.ACTIVE_FORM.value
    verbs = np.flatnonzero(roles == Role.MAIN_VERB.value)
    if len(verbs := verbs[trees.heads[verbs] >= 0]):
        verbs = verbs[are_among(lemmas.texts[lemmas.numbers[trees.heads[verbs]]], language.passive_heads)]
        roles[verbs[_verb_forms(trees, verbs, language) == Trait.PARTICIPLE]] = Role.PASSIVE_VERB


def _verb_forms(trees: Trees, verbs: Array, language: Language) -> Array:
    features = trees.column(FEATS, verbs)
    found = features.mapped([_by_features(text) for text in features.texts], np.int16)
    if len(rest := np.flatnonzero(found == 0)):
        xpos = trees.xpos(verbs[rest])
        found[rest] = xpos.mapped([_by_tag(text) for text in xpos.texts], np.int16)
    if len(rest := np.flatnonzero(found == 0)):
        found[rest[_end_in(trees.column(FORM, verbs[rest]), language.active_endings)]] = Trait.ACTIVE_FORM
    return found


def _by_features(text: str) -> int:
    if "VerbForm=Part" in text:
        is_active = "Voice=Act" in text or ("Tense=Pres" in text and "Voice=Pass" not in text)
        return Trait.ACTIVE_FORM if is_active else Trait.PARTICIPLE
    return Trait.ACTIVE_FORM if "VerbForm=" in text or "Mood=" in text else 0


def _by_tag(tag: str) -> int:
    """In the tags of Penn, TreeTagger or STTS."""
    if tag in ("VVPP", "VAPP"):
        return Trait.PARTICIPLE
    if tag[:2] not in ("VB", "VV", "VH") or tag[2:] not in ("", "D", "G", "N", "P", "Z"):
        return 0
    return Trait.PARTICIPLE if tag[2:] == "N" else Trait.ACTIVE_FORM


def pass_over_deponents(
    heads: Array, roles: Array, traits: Array, lemmas: Column, language: Language, marks: Marks
) -> None:
    """`Voice=Pass` is only a verb's shape if its lemma has that shape too, or if its subject is labelled as active."""
    verbs = np.flatnonzero(traits & Trait.PASSIVE.value)
    if not len(verbs):
        return
    is_deponent = _end_in(Column(np.arange(len(verbs)), lemmas.texts[lemmas.numbers[verbs]]), language.deponent_endings)
    if PASSIVE_SUBJECTS in marks:
        is_finite = traits[verbs] & Trait.PARTICIPLE.value == 0
        has_subject = np.zeros(len(heads) + 1, bool)
        has_subject[heads.compress(roles == Role.SUBJECT.value)] = True
        is_deponent |= is_finite & has_subject[verbs]
    traits[verbs[is_deponent]] &= ~(Trait.PASSIVE | Trait.PARTICIPLE)
    traits[verbs[is_deponent]] |= Trait.ACTIVE_FORM.value


def pass_over_unmarked_agents(traits: Array, strangers: Array, marks: Marks) -> None:
    """Where agents are labelled, *by* marks none. Sentences in another scheme than the file's usual one are exempt."""
    if AGENTS in marks:
        kept = traits[strangers]
        traits &= ~Trait.AGENT_MARKER.value
        traits[strangers] = kept


def _end_in(column: Column, endings: list[str]) -> Array:
    wanted = tuple(endings)
    return column.mapped([text.endswith(wanted) for text in column.texts.lines().lower().split("\n")[:-1]], bool)
