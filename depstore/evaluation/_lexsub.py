"""Reading the lexical substitution task of SemEval 2007, as Melamud, Levy and Dagan (2015) prepared and parsed it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from depstore import InputError, Word
from depstore.evaluation._files import files_of, rows_of
from depstore.evaluation._items import Blank, Blanks, Task
from depstore.phrases import tags_called_for

_GOLD = {"trial": "lst_trial.gold", "test": "lst_test.gold"}
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_RELATIONS = {"dobj": "obj", "nsubjpass": "obj", "pobj": "prep", "nn": "compound", "poss": "nmod:poss"}
_RELATIONS |= {"det": "amod", "root": "ccomp", "rcmod": "acl", "partmod": "acl"}
"""For a Stanford label, a relation that calls for the same parts of speech."""
_FUNCTION_LABELS = {"prep": "ADP", "prt": "ADP", "det": "DET", "num": "NUM"}
_FUNCTION_LABELS |= dict.fromkeys(["aux", "auxpass", "cop"], "AUX")
_PRONOUNS = {
    *("i", "me", "my", "you", "your", "he", "him", "his", "she", "her", "it", "its", "we", "us", "our", "they"),
    *("them", "their", "this", "that", "these", "those", "who", "whom", "whose", "which", "what"),
}
_BE = ("be", "am", "is", "are", "was", "were", "been", "being")
Parse = list[tuple[str, int, str]]


def lexsub2007(path: Path) -> dict[str, Task]:
    """A gold file chooses the part. The sentences, their parses and the candidates must lie beside it."""
    folder = path.parent if path.is_file() else path
    golds = files_of(path if path.suffix == ".gold" else folder, _GOLD)
    candidates = dict(rows_of(folder / "lst.gold.candidates", "lemma.pos a;b", _candidates, "::"))
    targets = rows_of(folder / "lst_all.preprocessed", "lemma.pos id target_index sentence", _target, "\t")
    parses = _parses(folder / "lst_all.conll")
    if len(parses) != len(targets):
        cause = f"its {len(parses)} sentences are not the {len(targets)} of lst_all.preprocessed"
        raise InputError(str(folder / "lst_all.conll"), None, cause, "Take both files from the same copy of the set.")

    def blanks(gold: Path) -> Blanks:
        votes = dict(rows_of(gold, "lemma.pos_id substitutes", _votes, "::"))
        found = [
            Blank(key.split(".")[0], pos, _place(parse, form, index), parse, candidates.get(key, []), votes[number])
            for (number, key, pos, index, form), parse in zip(targets, parses, strict=True)
            if number in votes
        ]
        if not any(blank.votes for blank in found):
            raise InputError(str(gold), None, "it has substitutes for none of the sentences", "Name the set's folder.")
        return Blanks(found)

    return {part: blanks(gold) for part, gold in golds.items()}


def as_parse(blank: Blank, target: Word, readings: Mapping[str, list[Word]]) -> list[dict[str, Any]]:
    """The published parse has no lemmas or tags. A form is the best of its `readings` for the labels around it."""
    sentence = []
    for number, (form, head, label) in enumerate(blank.tokens, 1):
        if number == blank.position + 1:
            lemma, pos = target
        elif form in _BE:
            lemma, pos = "be", "AUX"
        elif form in _PRONOUNS:
            lemma, pos = form, "PRON"
        elif label in _FUNCTION_LABELS:
            lemma, pos = form, _FUNCTION_LABELS[label]
        else:
            below = [other for _, its_head, other in blank.tokens if its_head == number]
            lemma, pos = _suiting(readings[form], label, below) or (form, "X")
        sentence.append({"id": number, "form": form, "lemma": lemma, "upos": pos, "head": head, "deprel": label})
    return sentence


def _suiting(words: list[Word], label: str, below: list[str]) -> Word | None:
    places = [tags_called_for(_RELATIONS.get(each, each), of_head=True) for each in below]
    own = ("ADJ", "NOUN", "PROPN") if "cop" in below else tags_called_for(_RELATIONS.get(label, label), of_head=False)
    return max(words, key=lambda word: sum(word.pos in tags for tags in (own, *places)), default=None)


def _is_one_word(substitute: str) -> bool:
    return bool(substitute) and " " not in substitute and "-" not in substitute


def _candidates(key: str, listed: str) -> tuple[str, list[str]]:
    return key, list(dict.fromkeys(filter(_is_one_word, listed.split(";"))))


def _votes(item: str, listed: str) -> tuple[str, dict[str, int]]:
    _, number = item.split()
    answers = (each.strip().rpartition(" ") for each in listed.split(";"))
    return number, {substitute: int(count) for substitute, _, count in answers if _is_one_word(substitute)}


def _target(key: str, number: str, index: str, sentence: str) -> tuple[str, str, str, int, str]:
    """In `bar.n.v` the first tag names the list of candidates, and the last is the word's in this sentence."""
    pieces = key.split(".")
    return number, ".".join(pieces[:2]), _TAGS[pieces[-1]], int(index), sentence.split()[int(index)]


def _place(parse: Parse, form: str, index: int) -> int:
    """The parser split some sentences differently, so take the token with the target's form nearest to its index."""
    return min(range(len(parse)), key=lambda at: (parse[at][0] != form, form not in parse[at][0], abs(at - index)))


def _parses(path: Path) -> list[Parse]:
    def read(*fields: str) -> tuple[int, tuple[str, int, str]]:
        return int(fields[0]), (fields[1], int(fields[6]), fields[7])

    parses: list[Parse] = []
    for number, token in rows_of(path, "id form _ _ _ _ head label _ _", read, "\t"):
        if number == 1 or not parses:
            parses.append([])
        parses[-1].append(token)
    return parses
