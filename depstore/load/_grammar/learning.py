"""Counting a grammar from some sentences."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from depstore._words import Word
from depstore.load._grammar.events import Event, Gap, Row, Shape, label_of, shape_of
from depstore.load._grammar.model import NUMBER, tabulated
from depstore.load._grammar.starters import LISTS, starters
from depstore.load._grammar.trees import Arc, events_of, tree_of
from depstore.load._relations.rules import OTHER_LANGUAGE, Language, Rules, read_rules

PAUSES = ",;:-–—/"
"""The punctuation that says something of a sentence's structure."""
_COMMON = 25
"""A function word that was seen so often is its own symbol."""
_STARTER_WEIGHT = 3
_STARTER_TOKENS = 300
"""A listed word counts as seen once in so many further tokens."""
_MARKS_AT_LEAST = 0.3
_OFTEN_ATTACHED = 0.1
_SUBSTITUTES = {"determiners": "DET", "pronouns": "PRON", "conjunctions": "CCONJ"}


class Token(NamedTuple):
    form: str
    """Folded. It is empty for the later words of a multiword token."""
    tag: str
    word: Word | None
    """None for a function word."""


class Sentence(NamedTuple):
    tokens: list[Token]
    dependencies: list[tuple[str, int, int]]
    """Relation, head and dependent, with the tokens counted from 0."""


class Seen(NamedTuple):
    """The function words of a sample, which may be larger than that of the sentences."""

    tokens: int
    function_words: Counter[tuple[str, str]]
    """By form and tag."""
    attached: int
    """How many of their tokens have no space before the next word."""


def language_for(rules: Rules, name: str | None) -> Language:
    """Rules that say nothing of plain phrases leave that to the built-in ones. Older rules list too few copulas."""
    built_in = read_rules().languages
    usual = built_in.get(name or OTHER_LANGUAGE, built_in[OTHER_LANGUAGE])
    own = rules.languages.get(name or OTHER_LANGUAGE, usual)
    if not own.determiners and not own.pronouns and (usual.determiners or usual.pronouns):
        return usual
    copulas = [*own.copula_forms, *usual.copula_forms]
    return replace(own, copula_forms=copulas, participles=own.participles or usual.participles)


def learn(sentences: Iterable[Sentence], seen: Seen, language: Language, corpus_tokens: int) -> tuple[str, str]:
    """The texts that `FunctionWords` and `Grammar` read."""
    language = _with_borrowed_words(language, seen)
    classes, counts = _classes(seen, language)
    symbols = {form: form if counts[form] >= _COMMON else its_class for form, its_class in classes.items()}
    events, marked = Counter[Event](), Counter[tuple[str, str]]()
    for sentence in sentences:
        row, graph, markers = _row_of(sentence, symbols, language)
        marked.update(markers)
        if row.shapes:
            events.update(events_of(row, tree_of(len(row.shapes), graph)))
    for row, tree in starters(language, _slots(classes, symbols, language)):
        events.update(events_of(row, tree) * _STARTER_WEIGHT)
    tokens = seen.tokens + _STARTER_TOKENS
    function_words = {
        "symbols": symbols,
        "shares": {form: float(f"{count / tokens:.3}") for form, count in counts.items()},
        "markers": _markers(marked),
        "are_attached": seen.attached > _OFTEN_ATTACHED * seen.function_words.total(),
        "corpus_tokens": max(corpus_tokens, 1),
    }
    return _json(function_words), _json(tabulated(events))


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _with_borrowed_words(language: Language, seen: Seen) -> Language:
    """A language with no lists, and hardly any sentences, passes over the grammar words of all known ones."""
    if language.determiners or language.pronouns or seen.tokens > 10 * _STARTER_TOKENS:
        return language
    known = read_rules().languages.values()
    borrowed = {word for each in known for word in each.determiners + each.pronouns + each.copula_forms}
    return replace(language, determiners=sorted(borrowed))


def _classes(seen: Seen, language: Language) -> tuple[dict[str, str], Counter[str]]:
    """Each function word's class and count. The class is the first list that has it, or else its commonest tag."""
    classes, counts = {}, Counter[str]()
    for (form, tag), count in sorted(seen.function_words.items(), key=lambda item: (item[1], item[0])):
        if form.replace("'", "").replace("-", "").isalpha() or (len(form) == 1 and form in PAUSES):
            classes[form] = tag
            counts[form] += count
    listed = {form: _SUBSTITUTES.get(name, name) for name in reversed(LISTS) for form in getattr(language, name)}
    listed |= {
        short: listed[full] for short, full in language.marker_spellings.items() if full in language.agent_markers
    }
    counts.update(listed.keys())
    return classes | listed, counts


def _slots(classes: Mapping[str, str], symbols: Mapping[str, str], language: Language) -> dict[str, list[str]]:
    """The symbols that can fill each slot of a starter."""
    slots = {name: sorted({symbols[form] for form in getattr(language, name)}) for name in LISTS}
    prepositions = {symbols[form] for form, its_class in classes.items() if its_class == "ADP"}
    slots["ADP"] = sorted({"ADP", *prepositions, *slots["agent_markers"], *slots["object_markers"]})
    return slots | {"NUM": [NUMBER], "determiners": slots["determiners"] or ["DET"]}


def _row_of(
    sentence: Sentence, symbols: Mapping[str, str], language: Language
) -> tuple[Row, list[Arc], list[tuple[str, str]]]:
    """Also each preposition with the relation that it marks, or with "" where it marks none."""
    tokens, dependencies = sentence
    linked = {place for _, *pair in dependencies for place in pair}
    named = {part for name, _, _ in dependencies if name.startswith("prep_") for part in name.split("_")[1:]}
    relations = {dependent: name for name, _, dependent in dependencies if name.startswith("prep_")}
    before, _, after = language.particle_verb.partition("{verb}")
    verbs = [word.lemma for _, tag, word in tokens if word and tag == "VERB"]
    shapes: list[Shape] = []
    gaps: list[Gap] = [()]
    pending: list[str] = []
    places, markers = {}, []
    for place, (form, tag, word) in enumerate(tokens):
        if word and (place in linked or form not in named):
            places[place] = len(shapes)
            lemma = word.lemma.partition("_")[0] if after else word.lemma
            shapes.append(shape_of(form or lemma, lemma, tag))
            gaps.append(())
            if place in relations and pending:
                markers.append((pending.pop(), relations[place]))
        elif form and (tag != "PUNCT" or form in PAUSES):
            if tag == "ADP":
                markers += [(each, "") for each in pending]
                pending = [form]
            start, end = before.replace("{particle}", form), after.replace("{particle}", form)
            is_particle = (
                tag in ("ADP", "ADV", "PART")
                and (start or end)
                and any(verb.startswith(start) and verb.endswith(end) for verb in verbs)
            )
            if not is_particle:
                gaps[-1] += (NUMBER if tag == NUMBER else symbols.get(form) or ("ADP" if word else tag),)
    graph = [Arc(label_of(name), places[head], places[dependent]) for name, head, dependent in dependencies]
    return Row(shapes, gaps), graph, markers


def _markers(marked: Counter[tuple[str, str]]) -> dict[str, str]:
    relations: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, relation), count in sorted(marked.items()):
        relations[form][relation] = count
    commonest = {form: (*found.most_common(1)[0], found.total()) for form, found in relations.items()}
    return {form: name for form, (name, count, total) in commonest.items() if name and count >= _MARKS_AT_LEAST * total}
