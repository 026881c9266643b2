"""What the relation rules add to a tree: the voice of its verbs, and the relations that its words share."""

from collections.abc import Sequence
from dataclasses import dataclass

from depstore._words import fold
from depstore.load._grammar.learning import PAUSES
from depstore.load._grammar.trees import Arc
from depstore.load._relations.rules import Language
from depstore.phrases._phrase import Entry


def in_voice(
    arcs: list[Arc], tokens: Sequence[str], places: Sequence[int], entries: Sequence[Entry | None], language: Language
) -> list[Arc]:
    """Give passives their roles, also where the corpus's parser does not mark them. `places` has each word's token."""
    text = _Text(list(map(fold, tokens)), places, entries, language)
    conjuncts = {arc.dependent for arc in arcs if arc.label == "conj"}
    for verb in filter(text.lemma_of_verb, range(len(entries))):
        own, others = [arc for arc in arcs if arc.head == verb], [arc for arc in arcs if arc.head != verb]
        own = _with_one_subject(_voiced(verb, own, text), conjuncts, text)
        if any(map(text.is_agent, own)):  # the song sung by the girl
            others = [Arc("obj", verb, arc.head) if arc == ("acl", arc.head, verb) else arc for arc in others]
        arcs = others + own
    return arcs


def marks_agent(forms: Sequence[str], language: Language) -> bool:
    return any(language.marker_spellings.get(form, form) in language.agent_markers for form in forms)


@dataclass(frozen=True)
class _Text:
    forms: list[str]
    places: Sequence[int]
    entries: Sequence[Entry | None]
    language: Language

    def lemma_of_verb(self, word: int) -> str:
        """Empty for any other word."""
        entry = self.entries[word]
        return entry.word.lemma.partition("_")[0] if entry and entry.word.pos == "VERB" else ""

    def is_agent(self, arc: Arc) -> bool:
        return arc.label == "nsubj" and marks_agent(self._between(arc.head, arc.dependent), self.language)

    def is_relative(self, arc: Arc) -> bool:
        return any(form in self.language.relative_pronouns for form in self._between(arc.dependent, arc.head))

    def is_passive(self, verb: int) -> bool | None:
        """None if neither the verb's form nor the words before it tell."""
        language, form, (place, previous) = self.language, self.forms[self.places[verb]], self._before(verb)
        if not language.progressives:
            return None
        is_infinitive = form == self.lemma_of_verb(verb) and bool(language.participles)
        if form.endswith(tuple(language.progressives)) or is_infinitive:
            return False
        if previous in language.copula_forms or self._ends_question(verb):
            return True
        if previous in language.auxiliaries or previous in language.pronouns:
            return False
        if not language.participles:
            return None
        if not self._has_participle_ending(verb):
            return False
        return True if place in self.places else None

    def _between(self, first: int, last: int) -> list[str]:
        return self.forms[self.places[first] + 1 : self.places[last]]

    def _before(self, word: int) -> tuple[int, str]:
        """The place and form of the token before a word, bar adverbs and negators."""
        pairs = zip(self.places, self.entries, strict=True)
        adverbs = {place for place, entry in pairs if entry and entry.word.pos == "ADV"}
        for place in range(self.places[word] - 1, -1, -1):
            if place not in adverbs and self.forms[place] not in self.language.function_words:
                return place, self.forms[place]
        return -1, ""

    def _has_participle_ending(self, verb: int) -> bool:
        """And not as part of its stem, as Spanish *olvida* has."""
        singular = self.forms[self.places[verb]].removesuffix("s")
        has_ending = singular.endswith(tuple(self.language.participles))
        return has_ending and not self.lemma_of_verb(verb).startswith(singular[:-1])

    def _ends_question(self, verb: int) -> bool:
        """Whether its copula stands before the subject: *when was the city founded*."""
        language, opening = self.language, self.forms[: min(self.places[0], 2)]
        breaks = (*language.relative_pronouns, *language.conjunctions, *PAUSES)
        return (
            any(form in language.copula_forms for form in opening)
            and opening[0] not in language.pronouns
            and "nsubj" in language.before_head
            and not any(form in breaks for form in self.forms[: self.places[verb]])
            and not any(map(self.lemma_of_verb, range(verb)))
        )


def _voiced(verb: int, arcs: list[Arc], text: _Text) -> list[Arc]:
    """For a verb's own dependencies."""
    agents, is_passive = list(filter(text.is_agent, arcs)), text.is_passive(verb)
    markers = [f"prep_{marker}" for marker in text.language.agent_markers]
    labels = {}
    if agents and is_passive is False:  # passengers *travelling* by train
        before = (arc for arc in arcs if arc.label == "obj" and arc.dependent < verb and not text.is_relative(arc))
        labels = dict.fromkeys(before, "nsubj") | dict.fromkeys(agents, markers[0])
    elif is_passive and {arc.dependent < verb for arc in arcs if arc.label in ("obj", "iobj")} == {False, True}:
        objects = (arc for arc in arcs if arc.label in ("obj", "iobj"))  # the girl was given a book
        labels = {arc: "iobj" if arc.dependent < verb else "obj" for arc in objects}
    elif (agents or is_passive) and all(arc.label != "obj" for arc in arcs):
        labels = {arc: "obj" for arc in arcs if arc.label == "nsubj" and arc not in agents}
        if labels:
            labels |= {arc: "nsubj" for arc in arcs if arc.label in markers}
    return [arc._replace(label=labels.get(arc, arc.label)) for arc in arcs]


def _with_one_subject(arcs: list[Arc], conjuncts: set[int], text: _Text) -> list[Arc]:
    """A noun is the object of a relative clause that has another subject: the cake *that* the boy ate."""
    subjects = sorted(arc for arc in arcs if arc.label == "nsubj" and arc.dependent not in conjuncts)
    if len(subjects) < 2 or not text.is_relative(subjects[0]) or any(arc.label == "obj" for arc in arcs):
        return arcs
    others = {arc.dependent for arc in subjects[1:]}
    patients = [arc for arc in arcs if arc.label == "nsubj" and arc.dependent < min(others)]
    return [arc._replace(label="obj") if arc in patients else arc for arc in arcs]


def with_flat_names(arcs: list[Arc], tags: Sequence[str], language: Language) -> list[Arc]:
    """Where compounds follow their heads, one before its head is part of a name, and hangs from the last part."""
    if "compound" not in language.after_head:
        return arcs
    heads = {part: head for label, head, part in arcs if label == "compound" and part < head and tags[part] == "PROPN"}
    for part in sorted(heads, reverse=True):
        heads[part] = heads.get(heads[part], heads[part])
    return [arc._replace(head=heads.get(arc.dependent, arc.head)) if arc.label == "compound" else arc for arc in arcs]


def shared(arcs: list[Arc], tags: Sequence[str]) -> list[Arc]:
    """A conjunct shares the first one's relation, and a conjoined or controlled predicate takes a subject."""
    found = [
        Arc(above.label, above.head, arc.dependent)
        for arc in arcs
        for above in arcs
        if arc.label == "conj" and above.dependent == arc.head and above.label != "conj"
    ]
    for label, head, predicate in sorted(arcs, key=lambda arc: arc.dependent):
        is_predicate = label == "xcomp" or (label == "conj" and tags[predicate] in ("VERB", "ADJ"))
        if is_predicate and not _dependents(arcs + found, "nsubj", predicate):
            objects = _dependents(arcs + found, "obj", head) if label == "xcomp" else []
            found += [Arc("nsubj", predicate, each) for each in objects or _dependents(arcs + found, "nsubj", head)]
    return found


def _dependents(arcs: list[Arc], label: str, head: int) -> list[int]:
    return [arc.dependent for arc in arcs if (arc.label, arc.head) == (label, head)]
