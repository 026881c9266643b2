"""Lemmas and parts of speech for an English parse that has only forms and Stanford labels."""

from collections.abc import Sequence
from typing import Any

from depstore._words import Word
from depstore.evaluation._items import Blank
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._notation import Term

_NOUNS, _VERBS = ("NOUN", "PROPN"), ("VERB",)


def _by_name(groups: dict[str, Any]) -> dict[str, Any]:
    return {name: value for names, value in groups.items() for name in names.split()}


_FUNCTION_LABELS = _by_name(
    {
        "prep prt": "ADP",
        "aux auxpass cop": "AUX",
        "cc preconj": "CCONJ",
        "det predet": "DET",
        "num number": "NUM",
        "neg possessive": "PART",
        "expl": "PRON",
        "punct": "PUNCT",
        "mark": "SCONJ",
    }
)
_FUNCTION_FORMS = _by_name(
    {
        "i me my you your he him his she her it its we us our they them their": "PRON",
        "this that these those who whom whose which what": "PRON",
        "be am is are was were been being 's 're 'm": "AUX",
    }
)
_AS_DEPENDENT = _by_name(
    {
        "nsubj nsubjpass dobj iobj pobj nn poss appos tmod npadvmod": _NOUNS,
        "root ccomp xcomp advcl rcmod partmod infmod pcomp csubj parataxis": _VERBS,
        "amod acomp": ("ADJ",),
        "advmod": ("ADV",),
    }
)
_AS_HEAD = _by_name({"det amod nn poss num": _NOUNS, "dobj nsubjpass auxpass prt": _VERBS, "cop": ("ADJ", *_NOUNS)})


def tagged(lexicon: Lexicon, blank: Blank, target: Word) -> list[dict[str, Any]]:
    """The sentence as `conllu` would give it. A form is the corpus's likeliest word that suits the labels around it."""
    below: list[list[str]] = [[] for _ in range(len(blank.tokens) + 1)]
    for _, head, label in blank.tokens:
        if 0 < head < len(below):
            below[head].append(label)
    sentence = []
    for number, (form, head, label) in enumerate(blank.tokens, 1):
        lemma, pos = target if number == blank.position + 1 else _word(lexicon, form, label, below[number])
        sentence.append({"id": number, "form": form, "lemma": lemma, "upos": pos, "head": head, "deprel": label})
    return sentence


def _word(lexicon: Lexicon, form: str, label: str, below: Sequence[str]) -> tuple[str, str]:
    if pos := _FUNCTION_LABELS.get(label) or _FUNCTION_FORMS.get(form):
        return "be" if pos == _FUNCTION_FORMS.get(form) == "AUX" else form, pos
    roles = [_AS_HEAD[each] for each in below if each in _AS_HEAD]
    found = lexicon.candidates(Term(form), roles if "cop" in below else [*roles, _AS_DEPENDENT.get(label, ())])
    return found[0].word if found else (form, "X")
