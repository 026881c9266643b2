"""Readers for the published sets of words in sentences. None of them comes with a parse."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from depstore import InputError, open_table
from depstore.evaluation._files import files_of, rating, rows_of
from depstore.evaluation._items import AmbiguousWord, AmbiguousWords, LabelledUses, RatedUses, SameOrNot, Task, Use

USES_OF_A_SENSE, EXAMPLES, DRAWS = 100, 3, 10
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ"}
_Row = TypeVar("_Row")
_Gold = TypeVar("_Gold")


def wic(path: Path) -> dict[str, Task]:
    """Without the training files beside it, a part has nothing to take a threshold from."""
    files = files_of(path, {part: f"{part}.data.txt" for part in ("train", "dev")})
    training_file = next(iter(files.values())).with_name("train.data.txt")
    training = _wic_pairs(training_file) if training_file.is_file() else []
    tasks: dict[str, Task] = {}
    for part, file in files.items():
        tested = training if file == training_file else _wic_pairs(file)
        pairs = training if file == training_file else tested + training
        uses, is_same = [use for pair, _ in pairs for use in pair], [answer for _, answer in pairs]
        tasks[part] = SameOrNot(uses, is_same, range(len(tested)), range(len(pairs) - len(training), len(pairs)))
    return tasks


def _wic_pairs(file: Path) -> list[tuple[list[Use], bool]]:
    def read(word: str, tag: str, indexes: str, *sentences: str) -> list[Use]:
        first, _, second = indexes.partition("-")
        places = zip(sentences, (first, second), strict=True)
        return [_indexed(word, _TAGS[tag.lower()], sentence, index) for sentence, index in places]

    return _with_gold(file, rows_of(file, "word N|V i-j sentence1 sentence2", read, "\t"), "T|F", _is_true)


def _is_true(answer: str) -> bool:
    return {"T": True, "F": False}[answer]


def coarsewsd(path: Path) -> dict[str, Task]:
    return {part: _ambiguous_words(files) for part, files in _coarsewsd_files(path).items()}


def induction(path: Path) -> dict[str, Task]:
    """The uses of coarsewsd, with no examples."""
    tasks: dict[str, Task] = {}
    for part, files in _coarsewsd_files(path).items():
        words = [list(_by_sense(file).values()) for file in files]
        senses = [np.repeat(np.arange(len(word)), list(map(len, word))) for word in words]
        tasks[part] = LabelledUses([use for word in words for uses in word for _, use in uses], senses)
    return tasks


def _coarsewsd_files(path: Path) -> dict[str, list[Path]]:
    """The path is the set's folder, one word's folder, or a part's file in that."""
    names = {part: f"{part}.data.txt" for part in ("train", "test")}
    of_words = sorted({file.parent for name in names.values() for file in path.glob(f"*/{name}")})
    files = defaultdict(list)
    for place in of_words or [path]:
        for part, file in files_of(place, names).items():
            files[part].append(file)
    return files


def _ambiguous_words(files: list[Path]) -> AmbiguousWords:
    words = [_ambiguous_word(file) for file in files]
    return AmbiguousWords([use for uses, _ in words for use in uses], [word for _, word in words])


def _ambiguous_word(file: Path) -> tuple[list[Use], AmbiguousWord]:
    """The tested uses, and after them the examples that are not among those."""
    training_file = file.with_name("train.data.txt")
    tested, training = _by_sense(file), _by_sense(training_file)
    if len(tested) < 2:
        raise InputError(str(file), None, "all its uses have one sense", "Check the gold file beside it.")
    rows = [(file, row, use) for uses in tested.values() for row, use in uses]
    places = {row: place for place, row in enumerate(rows)}
    random, examples = np.random.default_rng(0), []
    for sense in tested:
        pool = [(training_file, *each) for each in training.get(sense, [])]
        if len(pool) <= EXAMPLES:
            cause = f"it has {len(pool)} uses of sense {sense}, and over {EXAMPLES} are needed"
            raise InputError(str(training_file), None, cause, "Take the whole file, as it was published.")
        draws = [random.choice(len(pool), EXAMPLES, replace=False) for _ in range(DRAWS)]
        examples.append([[places.setdefault(pool[each], len(places)) for each in draw] for draw in draws])
    senses = np.repeat(np.arange(len(tested)), [len(uses) for uses in tested.values()])
    return [use for _, _, use in places], AmbiguousWord(len(places), senses, np.array(examples).swapaxes(0, 1))


def _by_sense(file: Path) -> dict[int, list[tuple[int, Use]]]:
    """The first uses of each sense, each with its place in the file. The set has its words as lemmas."""
    uses = rows_of(file, "index sentence", lambda index, sentence: _indexed("", "NOUN", sentence, index), "\t")
    senses = defaultdict(list)
    for row, (use, sense) in enumerate(_with_gold(file, uses, "sense", int)):
        senses[sense].append((row, use._replace(lemma=use.tokens[use.position])))
    return {sense: senses[sense][:USES_OF_A_SENSE] for sense in sorted(senses)}


def scws(path: Path) -> dict[str, Task]:
    def read(_: str, a: str, a_tag: str, b: str, b_tag: str, *rest: str) -> tuple[list[Use], list[float]]:
        return [_marked(a, a_tag, rest[0]), _marked(b, b_tag, rest[1])], list(map(rating, rest[3:]))

    layout = "id word1 pos1 word2 pos2 context1 context2 mean r1 r2 r3 r4 r5 r6 r7 r8 r9 r10"
    rows = rows_of(files_of(path, {"": "ratings.txt"})[""], layout, read, "\t")
    return {"": RatedUses([use for pair, _ in rows for use in pair], [ratings for _, ratings in rows])}


def _marked(word: str, tag: str, context: str) -> Use:
    """The sentence that holds the marked word. A noun that the set spells with a capital is a name."""
    match = re.fullmatch(r"(.*?)<b>\s*(\S+?)\s*</b>(.*)", context)
    if not match:
        raise ValueError("a context has no word between <b> and </b>")
    before, after, stops = match[1].split(), match[3].split(), (".", "?", "!")
    start = max((place + 1 for place, token in enumerate(before) if token in stops), default=0)
    end = min((place + 1 for place, token in enumerate(after) if token in stops), default=len(after))
    pos = "PROPN" if tag == "n" and word[:1].isupper() else _TAGS[tag]
    return Use(word, pos, (*before[start:], match[2], *after[:end]), len(before) - start)


def sawc(path: Path) -> dict[str, Task]:
    file = files_of(path, {"": "sawc_avg_relatedness.csv"})[""]
    columns = {name: [name] for name in ("Word", "Sentence_1", "Sentence_2", "mean_relatedness")}
    uses, ratings = [], []
    with open_table(file, columns, required=columns) as table:
        for row in table:
            word = table.text(row, "Word")
            for column in ("Sentence_1", "Sentence_2"):
                tokens = tuple(re.findall(r"\w+|\S", table.text(row, column)))
                places = [place for place, token in enumerate(tokens) if token.lower() == word.lower()]
                if not places:
                    cause = f"its {column} lacks the word {word[:40]!r}"
                    raise InputError(str(file), row.line, cause, "Check that the file is as it was published.")
                uses.append(Use(word, "NOUN", tokens, places[0]))
            ratings.append([table.number(row, "mean_relatedness")])
    if not ratings:
        raise InputError(str(file), None, "it has no items", "Check that the file is as it was published.")
    return {"": RatedUses(uses, ratings)}


def _indexed(word: str, pos: str, sentence: str, index: str) -> Use:
    tokens = tuple(sentence.split())
    if not index.isdecimal() or int(index) >= len(tokens):
        raise ValueError(f"a sentence of {len(tokens)} tokens has no token {index[:20]!r}, counting from 0")
    return Use(word, pos, tokens, int(index))


def _with_gold(file: Path, rows: list[_Row], layout: str, read: Callable[[str], _Gold]) -> list[tuple[_Row, _Gold]]:
    """The answers to PART.data.txt are in PART.gold.txt, line by line."""
    gold = file.with_name(file.name.removesuffix(".data.txt") + ".gold.txt")
    answers = rows_of(gold, layout, read)
    if len(answers) != len(rows):
        cause = f"its {len(answers)} answers are not for the {len(rows)} items of {file.name}"
        raise InputError(str(gold), None, cause, "Take both files from the same copy of the set.")
    return list(zip(rows, answers, strict=True))
