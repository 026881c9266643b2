"""Skeleton sentences that every grammar starts from, so that a corpus with few sentences or none reads phrases too.

A content word is its tag, with a plus if it is inflected, and then its label and its head's place among the content
words. A word in lower case names one of the lists in the language's table of the rules.
"""

from collections.abc import Iterator, Mapping

from depstore.load._grammar.events import ROOT, Gap, Row, Shape
from depstore.load._grammar.trees import Arc
from depstore.load._relations.rules import Language

LISTS = (
    *("possessives", "conjunctions", "copula_forms", "agent_markers", "object_markers", "relative_pronouns"),
    *("determiners", "pronouns", "auxiliaries", "function_words"),
)
"""A word that is in several goes by the first."""
_SKELETONS = """
    NOUN/nsubj/2 VERB+ NOUN/obj/2
    NOUN+/nsubj/2 VERB NOUN+/obj/2
    NOUN/nsubj/2 VERB NOUN/obj/2
    NOUN+/nsubj/2 VERB+
    PROPN/nsubj/2 VERB+ PROPN/obj/2
    VERB NOUN/obj/1
    VERB+ determiners NOUN+/obj/1
    VERB+ object_markers NOUN/obj/1
    VERB+ determiners NOUN/nsubj/1
    determiners NOUN/nsubj/2 VERB+ determiners NOUN/obj/2
    determiners NOUN/nsubj/2 VERB+ determiners NOUN/iobj/2 determiners NOUN/obj/2
    determiners NOUN/nsubj/2 auxiliaries VERB+ NUM NOUN+/obj/2
    NOUN+/nsubj/2 auxiliaries function_words VERB pronouns
    pronouns auxiliaries VERB pronouns NOUN/obj/1
    pronouns VERB+ ADP VERB/xcomp/1 NOUN/obj/2
    VERB determiners NOUN/obj/1 ADP determiners NOUN/prep!/1
    NOUN/nsubj/2 VERB+ ADP NOUN+/prep!/2
    VERB ADP PROPN/prep!/1
    ADP determiners NOUN/prep!/3 determiners NOUN/nsubj/3 VERB+
    NOUN ADP NOUN/prep!/1
    determiners NOUN ADP determiners NOUN+/prep!/1
    ADJ ADP NOUN/prep!/1
    ADJ/amod/2 NOUN
    ADJ/amod/2 NOUN+/nsubj/3 VERB+ determiners ADJ/amod/5 NOUN/obj/3
    determiners ADJ/amod/3 ADJ+/amod/3 NOUN
    determiners ADJ/amod/3 NOUN/compound/3 NOUN+
    VERB~/amod/2 NOUN
    NOUN ADJ/amod/1
    determiners NOUN+/nsubj/3 ADJ+/amod/1 VERB+ NOUN/obj/3 ADJ/amod/4
    NOUN/compound/2 NOUN
    NOUN NOUN/compound/1
    PROPN/compound/2 PROPN
    PROPN/compound/2 NOUN
    NOUN/nmod:poss/2 possessives NOUN
    PROPN/nmod:poss/2 possessives NOUN+
    ADV/advmod/2 ADJ
    ADV/advmod/2 ADV/advmod/3 VERB+
    NOUN/nsubj/3 ADV/advmod/3 VERB+
    VERB NOUN/obj/1 ADV/advmod/1
    VERB+ ADV/advmod/1
    determiners NOUN/nsubj/2 copula_forms ADJ
    NOUN+/nsubj/3 copula_forms ADV/advmod/3 ADJ
    PROPN/nsubj/2 copula_forms determiners NOUN
    determiners NOUN/nsubj/2 copula_forms determiners NOUN
    NOUN/nsubj/2 copula_forms VERB~ determiners NOUN/obj/2
    determiners NOUN+/nsubj/2 copula_forms VERB~
    determiners NOUN/obj/2 copula_forms VERB+ agent_markers NOUN+/nsubj/2
    NOUN+/obj/2 copula_forms VERB+ agent_markers determiners NOUN/nsubj/2
    NOUN/obj/2 auxiliaries copula_forms VERB+ agent_markers PROPN/nsubj/2
    determiners NOUN/obj/2 auxiliaries copula_forms VERB+
    determiners NOUN/obj/2 copula_forms VERB+
    determiners NOUN VERB+/^obj/1 agent_markers NOUN/nsubj/2
    determiners NOUN relative_pronouns VERB+/^nsubj/1 determiners NOUN/obj/2
    determiners NOUN relative_pronouns PROPN/nsubj/3 VERB+/^obj/1
    determiners NOUN relative_pronouns determiners NOUN/nsubj/3 VERB+/^obj/1
    determiners NOUN relative_pronouns pronouns VERB/^obj/1
    NOUN+ conjunctions NOUN+/conj/1
    determiners NOUN conjunctions determiners NOUN/conj/1
    PROPN conjunctions PROPN/conj/1
    VERB conjunctions VERB/conj/1
    ADJ conjunctions ADJ/conj/1
"""
"""A tilde marks a progressive."""


def starters(language: Language, symbols: Mapping[str, list[str]]) -> Iterator[tuple[Row, list[Arc]]]:
    """Those that the language has the words and the word order for. `symbols` has those of each list or class."""
    for line in _SKELETONS.strip().splitlines():
        slots = [part for part in line.split() if _is_function_word(part)]
        if all(symbols.get(slot) for slot in slots) and (language.progressives or "~" not in line):
            for turn in range(max((len(symbols[slot]) for slot in slots), default=1)):
                row, tree = _filled(line, language, {slot: symbols[slot][turn % len(symbols[slot])] for slot in slots})
                if all(_is_in_order(arc, row, language) for arc in tree):
                    yield row, tree


def _is_function_word(part: str) -> bool:
    return part in (*LISTS, "ADP", "NUM")


def _filled(line: str, language: Language, chosen: Mapping[str, str]) -> tuple[Row, list[Arc]]:
    shapes: list[Shape] = []
    gaps: list[Gap] = [()]
    tree = []
    for part in line.split():
        if _is_function_word(part):
            gaps[-1] += (chosen[part],)
            continue
        kind, *link = part.split("/")
        tree.append(Arc(link[0], int(link[1]) - 1, len(shapes)) if link else Arc(ROOT, len(shapes), len(shapes)))
        ending = language.progressives[0][-2:] if kind.endswith("~") else ""
        shapes.append(Shape(kind.rstrip("+~"), kind.replace("~", "+"), ending))
        gaps.append(())
    return Row(shapes, gaps), tree


def _is_in_order(arc: Arc, row: Row, language: Language) -> bool:
    """A passive has its own order."""
    if arc.dependent < arc.head:
        return arc.label not in language.after_head or bool(row.gaps[arc.head])
    gap = row.gaps[arc.dependent]
    return arc.label not in language.before_head or bool(gap and gap[0] in ("agent_markers", *language.agent_markers))
