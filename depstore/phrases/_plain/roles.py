"""What the relation rules add to a tree: the voice of its verbs, and the relations that its words share."""

from collections.abc import Sequence

from depstore._words import fold
from depstore.load._grammar.trees import Arc
from depstore.load._relations.rules import Language
from depstore.phrases._phrase import Entry


def in_voice(
    arcs: list[Arc], tokens: Sequence[str], places: Sequence[int], entries: Sequence[Entry | None], language: Language
) -> list[Arc]:
    """Give passives their roles, also where the corpus's parser does not mark them. `places` has each word's token."""
    forms = list(map(fold, tokens))
    adverbs = {place for place, entry in zip(places, entries, strict=True) if entry and entry.word.pos == "ADV"}

    def is_inflected(word: int) -> bool:
        entry = entries[word]
        return bool(entry and entry.word.pos == "VERB" and forms[places[word]] != entry.word.lemma.partition("_")[0])

    def is_progressive(word: int) -> bool:
        return is_inflected(word) and forms[places[word]].endswith(tuple(language.progressives))

    def is_participle(word: int) -> bool:
        return bool(language.progressives) and is_inflected(word) and not is_progressive(word)

    def follows_copula(word: int) -> bool:
        before = (forms[place] for place in range(places[word] - 1, -1, -1) if place not in adverbs)
        return next((form for form in before if form not in language.function_words), "") in language.copula_forms

    def is_agent(arc: Arc) -> bool:
        between = (
            language.marker_spellings.get(form, form) for form in forms[places[arc.head] : places[arc.dependent]]
        )
        return arc.label == "nsubj" and any(form in language.agent_markers for form in between)

    with_agent = {arc.head for arc in arcs if is_agent(arc)}
    actives = set(filter(is_progressive, with_agent))  # passengers *travelling* by train
    with_object = {arc.head for arc in arcs if arc.label == "obj"}
    unmarked = {arc.head for arc in arcs if arc.label == "nsubj" and not is_agent(arc)} - with_object - actives
    passives = {word for word in unmarked if word in with_agent or (is_participle(word) and follows_copula(word))}
    markers = {f"prep_{marker}" for marker in language.agent_markers}

    def voiced(arc: Arc) -> Arc:
        if arc.head in actives and is_agent(arc):
            return arc._replace(label=f"prep_{language.agent_markers[0]}")
        if arc.head in actives and arc.label == "obj" and arc.dependent < arc.head:
            return arc._replace(label="nsubj")
        if arc.head in passives and arc.label == "nsubj" and not is_agent(arc):
            return arc._replace(label="obj")
        return arc._replace(label="nsubj") if arc.head in passives and arc.label in markers else arc

    return list(map(voiced, arcs))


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
