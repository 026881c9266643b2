"""Applying the relation rules to trees, which gives graphs of content words with named relations."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from depstore.arrays import Array
from depstore.errors import InputError
from depstore.ingest.edges import DEPENDENT, HEAD, MARKED, RELATION, TRANSITIVE, find_edges
from depstore.ingest.interner import intern_numbers
from depstore.ingest.reader import TAGS, Column, Trees
from depstore.ingest.reshape import FIXED_RELATIONS, NO_SPACE, Trait, reshape
from depstore.ingest.rules import Language, Role, Rules
from depstore.ingest.scanner import FEATS
from depstore.words import CONTENT_TAGS, SPACE_OF, SPACES, fold, stored_lemma

SPACE_OF_TAG = np.array([SPACES.index(SPACE_OF[tag]) if tag in SPACE_OF else NO_SPACE for tag in TAGS], np.int8)
_PROPN = TAGS.index("PROPN")
_NO_WORD = np.isin(list(Role), [Role.COPULA, Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.PARTICLE])
_NO_HEAD = _NO_WORD | np.isin(list(Role), [Role.MARKER, Role.MARKER_PART])
_MOST_UNKNOWN = 0.25
"""The share of labels with no rule past which a text counts as being in another scheme."""
_MOST_MARKERS = 5
_FUNCTION_WORD = 128  # the bit that Trait leaves free


@dataclass(frozen=True)
class Graphs:
    scheme: str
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


def apply_rules(trees: Trees, rules: Rules, language: str | None = None) -> Graphs:
    labels = _count(trees.labels, slice(None))
    scheme = rules.scheme_of(labels)
    found = [rules.rule(scheme, label) for label in trees.labels.texts]
    _refuse_other_schemes(trees, rules, [rule is None for rule in found], labels)
    actions = [rule or (Role.IGNORE, "") for rule in found]
    names = list(dict.fromkeys([*FIXED_RELATIONS, *(name for role, name in actions if role is Role.PLAIN)]))
    roles = trees.labels.mapped([role for role, _ in actions], np.int8)
    relations = trees.labels.mapped(
        [names.index(name) if role is Role.PLAIN else 0 for role, name in actions], np.int32
    )

    lemma_tags = np.empty(len(trees.lemmas.texts), np.int8)
    lemma_tags[trees.lemmas.numbers] = trees.tags
    lemmas = Column(trees.lemmas.numbers, _stored_lemmas(trees.lemmas.texts, lemma_tags))
    if language is None:
        language = rules.language_of(_count(lemmas, trees.tags >= len(CONTENT_TAGS)), len(roles))
    settings = rules.languages[language]
    spaces, traits = _lexical_traits(lemmas, lemma_tags, settings)
    cases = _read_features(trees, spaces, traits) if settings.features else None

    heads = trees.heads.copy()
    reshape(heads, roles, relations, spaces, traits)
    is_word = (spaces != NO_SPACE) & ~_NO_WORD.take(roles)
    spaces[np.flatnonzero(_NO_HEAD.take(roles))] = NO_SPACE
    edges, markers, next_markers, particles = find_edges(
        heads, roles, relations, spaces, traits, settings.prepositional_objects
    )
    is_node = spaces != NO_SPACE
    edges = edges.compress(
        is_node.take(edges[:, HEAD]) & is_node.take(edges[:, DEPENDENT]) & (edges[:, HEAD] != edges[:, DEPENDENT]), 0
    )

    linked = np.zeros(len(heads), bool)
    linked[edges[:, DEPENDENT]] = True
    loose = np.flatnonzero(is_node & ~linked & (heads >= 0) & (roles != Role.NOUN_CLAUSE))
    return Graphs(
        scheme,
        language,
        _name_words(lemmas, lemma_tags, is_word, particles, settings),
        edges[:, HEAD],
        edges[:, DEPENDENT],
        _name_relations(edges, names, lemmas, markers, next_markers, cases, settings),
        edges[:, TRANSITIVE],
        particles,
        heads < 0,
        _count(trees.labels, loose[is_node[heads[loose]]]),
    )


def with_particle(verb: str, particle: str, settings: Language) -> str:
    return settings.particle_verb.replace("{particle}", particle).replace("{verb}", verb)


def _count(column: Column, tokens: Array | slice) -> Counter[str]:
    counts = np.bincount(column.numbers[tokens])
    counter: Counter[str] = Counter()
    for number in np.flatnonzero(counts).tolist():
        counter[column.texts[number]] += int(counts[number])
    return counter


def _refuse_other_schemes(trees: Trees, rules: Rules, is_unknown: list[bool], labels: Counter[str]) -> None:
    unknown = sorted(compress(trees.labels.texts, is_unknown), key=lambda label: -labels[label])
    schemes = Counter[str]()
    for label in unknown:
        if name := rules.foreign_scheme(label):
            schemes[name] += labels[label]
    if schemes or sum(labels[label] for label in unknown) > _MOST_UNKNOWN * labels.total():
        scheme = f"the {schemes.most_common(1)[0][0]} scheme" if schemes else "an unknown scheme"
        raise InputError(
            trees.block.source,
            trees.block.first_line + int(trees.lines[trees.labels.mapped(is_unknown, bool).argmax()]),
            f"the labels are in {scheme}, which has no rules ({', '.join(label[:40] for label in unknown[:6])})",
            "Convert the corpus to Universal Dependencies, or add the labels to the output of `depstore rules` "
            "and pass that file as --rules FILE.",
        )


def _stored_lemmas(lemmas: list[str], tags: Array) -> list[str]:
    """`stored_lemma` for many, in two calls."""
    stored = np.array(lemmas, object)
    for pos, chosen in (("PROPN", tags == _PROPN), ("", tags != _PROPN)):
        if chosen.any():
            stored[chosen] = list(map(str.strip, stored_lemma("\n".join(stored[chosen]), pos).split("\n")))
    return list(stored.tolist())


def _lexical_traits(lemmas: Column, tags: Array, settings: Language) -> tuple[Array, Array]:
    known = dict.fromkeys(["", "_", *settings.function_words], _FUNCTION_WORD)
    for trait, members in (
        (Trait.COPULA, settings.copulas),
        (Trait.RELATIVE, settings.relative_pronouns),
        (Trait.AGENT_MARKER, settings.agent_markers),
        (Trait.OBJECT_MARKER, settings.object_markers),
    ):
        contracted = (short for short, full in settings.marker_spellings.items() if full in members)
        known |= {lemma: known.get(lemma, 0) | trait for lemma in (*members, *contracted)}
    traits = np.array([known.get(lemma, 0) for lemma in lemmas.texts], np.uint8)
    spaces = np.where(traits & _FUNCTION_WORD, np.int8(NO_SPACE), SPACE_OF_TAG[tags])
    traits[spaces != NO_SPACE] &= ~np.uint8(Trait.RELATIVE)
    traits[tags == _PROPN] |= np.uint8(Trait.NAME)
    traits[(tags == TAGS.index("ADP")) | (tags == TAGS.index("SCONJ"))] |= np.uint8(Trait.ADPOSITION)
    return spaces.take(lemmas.numbers), traits.take(lemmas.numbers)


def _read_features(trees: Trees, spaces: Array, traits: Array) -> Column:
    """Add what FEATS says to the traits, and return each word's case, or "" for none or the nominative."""
    column = trees.column(FEATS)
    features = [dict(pair.partition("=")[::2] for pair in text.split("|")) for text in column.texts]
    relative = column.mapped(["Rel" in each.get("PronType", "") for each in features], bool)
    traits[relative & (spaces == NO_SPACE)] |= np.uint8(Trait.RELATIVE)
    traits[column.mapped([each.get("Voice") == "Pass" for each in features], bool)] |= np.uint8(Trait.PASSIVE)
    cases = [case if (case := each.get("Case", "").lower()).isalpha() and case != "nom" else "" for each in features]
    return Column(column.numbers, cases)


def _name_words(lemmas: Column, tags: Array, is_word: Array, particles: Array, settings: Language) -> Column:
    suffixes = np.array([f"\0{tag}" for tag in TAGS], object)
    names = (np.array(lemmas.texts, object) + suffixes[tags]).tolist()
    numbers = np.where(is_word, lemmas.numbers, np.int32(-1))
    verbs = np.flatnonzero(is_word & (particles >= 0))
    pairs, firsts = intern_numbers(lemmas.numbers[verbs].astype(np.int64) << 32 | lemmas.numbers[particles[verbs]])
    numbers[verbs] = len(names) + pairs
    for verb, particle in zip(lemmas.numbers[verbs[firsts]], lemmas.numbers[particles[verbs[firsts]]], strict=True):
        names.append(with_particle(lemmas.texts[verb], fold(lemmas.texts[particle]), settings) + "\0VERB")
    return Column(numbers, names)


def _name_relations(
    edges: Array,
    names: list[str],
    lemmas: Column,
    markers: Array,
    next_markers: Array,
    cases: Column | None,
    settings: Language,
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
        chains, firsts = intern_numbers(stems << 32 | lemmas.numbers[tokens])
        numbers[rows] = len(names) + chains
        for stem, lemma in zip(stems[firsts].tolist(), lemmas.numbers[tokens[firsts]].tolist(), strict=True):
            marker = fold(lemmas.texts[lemma])
            marker = "_".join(settings.marker_spellings.get(marker, marker).split())
            names.append(f"{names[stem] if length else 'prep'}_{marker}")
        tokens = next_markers[tokens]
    return Column(numbers, names)
