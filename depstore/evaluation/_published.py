"""Readers for the published sets. Each takes a file or the set's folder, and gives the set's parts by name."""

import csv
from collections.abc import Callable, Mapping
from pathlib import Path

from depstore.errors import InputError
from depstore.evaluation import _items
from depstore.evaluation._files import files_of, lines_of, rating, rows_of
from depstore.evaluation._items import Definitions, Expression, Item, Rated, Task, transitive

Row = tuple[Item, float]
_SP10K_RELATIONS = ("nsubj", "dobj", "amod", "nsubj_amod", "dobj_amod")


def _pooled(path: Path, names: Mapping[str, str], layout: str, read: Callable[..., Row]) -> dict[str, Task]:
    return {part: Rated.pooled(rows_of(file, layout, read)) for part, file in files_of(path, names).items()}


def gs2011(path: Path) -> dict[str, Task]:
    def read(_: str, verb: str, subject: str, noun: str, landmark: str, score: str, __: str) -> Row:
        return (transitive(subject, verb, noun), transitive(subject, landmark, noun)), rating(score)

    return _pooled(path, {"": "GS2011data.txt"}, "participant verb subject object landmark input hilo", read)


def gs2012(path: Path) -> dict[str, Task]:
    def read(*fields: str) -> Row:
        pair = (_items.modified_transitive(*fields[2:4], verb, *fields[6:8]) for verb in fields[4:6])
        return tuple(pair), rating(fields[8])

    layout = "sentence_id annotator_id adj_subj subj landmark verb adj_obj obj annotator_score"
    return _pooled(path, {"": "GS2012data.txt"}, layout, read)


def ml2008(path: Path) -> dict[str, Task]:
    def read(_: str, verb: str, noun: str, landmark: str, score: str, __: str) -> Row:
        return (_items.subject_verb(noun, verb), _items.subject_verb(noun, landmark)), rating(score)

    return _pooled(path, {"": "mitchell_lapata_acl08.txt"}, "participant verb noun landmark input hilo", read)


def ml2010(path: Path) -> dict[str, Task]:
    kinds: dict[str, tuple[str, Callable[[str, str], Expression]]] = {
        "adjectivenouns": ("AN", _items.adjective_noun),
        "compoundnouns": ("NN", _items.noun_noun),
        "verbobjects": ("VO", lambda noun, verb: _items.verb_object(verb, noun)),
    }

    def read(*fields: str) -> tuple[str, Row]:
        part, phrase = kinds[fields[1]]
        return part, ((phrase(*fields[3:5]), phrase(*fields[5:7])), rating(fields[7]))

    layout = "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating"
    rows = rows_of(files_of(path, {"": "share.html"})[""], layout, read)
    parts = sorted({part for part, _ in rows})
    return {part: Rated.pooled(row for kind, row in rows if kind == part) for part in parts}


def ks2014(path: Path) -> dict[str, Task]:
    def read(*fields: str) -> Row:
        return (transitive(*fields[1:4]), transitive(*fields[4:7])), rating(fields[7])

    names = {"turk": "emnlp2013_turk.txt", "ml": "emnlp2013_ml.txt"}
    return _pooled(path, names, "annotator subject1 verb1 object1 subject2 verb2 object2 score", read)


def relpron(path: Path) -> dict[str, Task]:
    def read(kind: str, term: str, noun: str, _: str, first: str, second: str) -> tuple[Expression, Expression]:
        term, noun, first, second = (each.rsplit("_", 1)[0] for each in (term.removesuffix(":"), noun, first, second))
        return _items.word(term, "NOUN"), _items.relative_clause(
            noun, {"SBJ": "nsubj", "OBJ": "obj"}[kind], first, second
        )

    return {
        part: Definitions(*map(list, zip(*rows_of(file, "SBJ|OBJ term: head that word word", read), strict=True)))
        for part, file in files_of(path, {"dev": "relpron.dev", "test": "relpron.test"}).items()
    }


def sp10k(path: Path) -> dict[str, Task]:
    files = files_of(path, {relation: f"{relation}_annotation.txt" for relation in _SP10K_RELATIONS})
    if not files.keys() <= set(_SP10K_RELATIONS):
        remedy = f"Name it RELATION_annotation.txt, for one of: {', '.join(_SP10K_RELATIONS)}."
        raise InputError(str(path), None, "its name does not tell its relation", remedy)
    return {relation: _sp10k_relation(relation, file) for relation, file in files.items()}


def _sp10k_relation(relation: str, file: Path) -> Rated:
    def read(head: str, dependent: str, mean: str) -> Row:
        if relation == "nsubj":
            phrase = _items.subject_verb(dependent, head)
        elif relation == "dobj":
            phrase = _items.verb_object(head, dependent)
        elif relation == "amod":
            phrase = _items.adjective_noun(dependent, head)
        else:  # the link stands for two, by way of a noun that the set leaves out
            link = ("nsubj" if relation == "nsubj_amod" else "obj", 0, 1)
            phrase = Expression(((head, "VERB"), (dependent, "ADJ")), (link,))
        return (phrase,), rating(mean)

    return Rated.means("two-hop" if "_" in relation else "plausibility", rows_of(file, "head dependent mean", read))


def simlex999(path: Path) -> dict[str, Task]:
    def read(a: str, b: str, tag: str, mean: str, *_: str) -> Row:
        pos = {"N": "NOUN", "V": "VERB", "A": "ADJ"}[tag]
        return (_items.word(a, pos), _items.word(b, pos)), rating(mean)

    layout = "word1 word2 POS SimLex999 conc(w1) conc(w2) concQ Assoc(USF) SimAssoc333 SD(SimLex)"
    return {"": Rated.means("similarity", rows_of(files_of(path, {"": "SimLex-999.txt"})[""], layout, read))}


def reddy2011(path: Path) -> dict[str, Task]:
    def read(*fields: str) -> Row:
        (modifier, tag), (noun, _) = (each.rsplit("-", 1) for each in fields[:2])
        return ((_items.noun_noun if tag == "n" else _items.adjective_noun)(modifier, noun),), rating(fields[6])

    layout = "word1-n word2-n Word1_mean Word1_std Word2_mean Word2_std Cpd_mean Cpd_std mean1*mean2"
    file = files_of(path, {"": "MeanAndDeviations.clean.txt"})[""]
    return {"": Rated.means("compositionality", rows_of(file, layout, read))}


def nctti(path: Path) -> dict[str, Task]:
    files = files_of(path, {"en": "data_en.tsv", "pt": "data_pt.tsv"})
    return {part: _nctti_language(part, file) for part, file in files.items()}


def _nctti_language(language: str, file: Path) -> Rated:
    """One English compound has no rating."""
    rows: list[Row] = []
    for number, line in lines_of(file):
        try:
            compound, _, mean, *_ = next(csv.reader([line], delimiter="\t")) or ("", "", "")
            if mean not in ("", "CompType"):
                first, second = compound.replace("-", " ").split() if " " not in compound else compound.split()
                phrase = _items.noun_noun(first, second)
                if language == "pt":
                    phrase = Expression(((first, "NOUN"), (second, "ADJ")), (("amod", 0, 1),))
                rows.append(((phrase,), rating(mean)))
        except (ValueError, csv.Error) as error:
            cause = f"{line[:80]!r} does not begin with two words, their class and their rating"
            raise InputError(str(file), number, cause, "Check that the file is as it was published.") from error
    if not rows:
        raise InputError(str(file), None, "it has no items", "Check that the file is as it was published.")
    return Rated.means("compositionality", rows)


def gamallo2021(path: Path) -> dict[str, Task]:
    def sentence(text: str) -> Expression:
        subject, verb, noun = text.split("@")
        return transitive(subject, verb, noun)

    def read(a: str, b: str, mean: str) -> Row:
        return (sentence(a), sentence(b)), rating(mean.removeprefix("@"))  # a slip in the Spanish file

    files = files_of(path, {language: f"golden-{language}_svo.txt" for language in ("en", "es", "pt", "gl")})
    return {part: Rated.means("similarity", rows_of(file, "s@v@o s@v@o mean", read)) for part, file in files.items()}
