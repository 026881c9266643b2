"""Mending what lemmatizers write in place of one word: `<UNK>`, `a|b`, `de o`, `el+ad`, and Korean morphemes."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._words import CONTENT_TAGS, stored_lemma
from depstore.load._reader.interner import intern, intern_numbers
from depstore.load._reader.scanner import FORM
from depstore.load._reader.texts import ALPHANUMERIC, BLANK, CAPITAL, JOINER, WIDE, Texts
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.korean import is_korean, split_korean
from depstore.load._relations.rules import Language

_PROPN = TAGS.index("PROPN")
_MAY_HOLD_CLITICS = ~np.isin(TAGS, ("NOUN", "PROPN", "ADJ", "ADV", "NUM"))
_JOINED = re.compile(r"[^=&/?%,]*")
"""What may be a list of lemmas or morphemes, as an address or a formula is not."""
_NO_LETTER = re.compile(r"[\W_]*")


class Lemmas(NamedTuple):
    column: Column
    tags: Array
    """For each distinct lemma."""
    reflexives: Array
    """The verbs that were written with *se*."""
    marked: Array
    markers: Column
    """The words that were written with their postposition, and the relation that each gives."""


class _Mended(NamedTuple):
    lemma: str
    tag: str
    is_reflexive: bool = False
    marker: str = ""


def stored_lemmas(lemmas: Column, tags: Array) -> Column:
    """`stored_lemma` for each distinct lemma, given with its tag. Most are as they should be."""
    stored, kinds = lemmas.texts, lemmas.texts.kinds()
    for pos, chosen, suspect in (("PROPN", tags == _PROPN, WIDE), ("", tags != _PROPN, WIDE | CAPITAL)):
        if len(rows := np.flatnonzero(chosen & (kinds & suspect > 0))):
            stored = stored.replaced(rows, Texts.of_lines(stored_lemma(stored[rows].lines(), pos).encode()))
    if len(rows := np.flatnonzero(kinds & (BLANK | WIDE))):
        written = list(stored[rows])
        if (stripped := list(map(str.strip, written))) != written:
            stored = stored.replaced(rows, stripped)
    return Column(lemmas.numbers, stored)


def with_forms(trees: Trees, lemmas: Column, tags: Array, is_word: Array) -> tuple[Column, Array]:
    """The lemmas and their tags, with each content word's form in place of its own."""
    words = np.flatnonzero(is_word)
    forms, own_tags = trees.column(FORM, words), tags[lemmas.numbers[words]]
    numbers, firsts = intern_numbers(forms.numbers.astype(np.int64) << 8 | own_tags)
    stored = stored_lemmas(Column(numbers, forms.texts[forms.numbers[firsts]]), own_tags[firsts]).texts
    renumbered, has_form = lemmas.numbers.copy(), (stored.ends > stored.starts)[numbers]
    renumbered[words[has_form]] = len(tags) + numbers[has_form]
    return Column(renumbered, lemmas.texts + stored), np.append(tags, own_tags[firsts])


def read_lemmas(trees: Trees, language: Language, edition: int) -> Lemmas:
    tags, none = trees.lemmas.distinct(trees.tags), np.zeros(0, np.int64)
    lemmas = stored_lemmas(trees.lemmas, tags)
    mended = _mended(trees, lemmas, tags, language) if edition > 1 else None
    return mended or Lemmas(lemmas, tags, none, none, Column(none, Texts.of([])))


def _mended(trees: Trees, lemmas: Column, tags: Array, language: Language) -> Lemmas | None:
    """A lemma is several words only if its form is not, so *C++* and Vietnamese words stay whole."""
    kinds, placeholders = lemmas.texts.kinds(), list(dict.fromkeys(language.placeholders))
    is_odd = (kinds & JOINER > 0) | ((kinds & BLANK > 0) & _MAY_HOLD_CLITICS[tags])
    is_odd |= lemmas.texts.places_in(placeholders) < len(placeholders)
    if not is_odd.any():
        return None

    words = np.flatnonzero(is_odd.take(lemmas.numbers))
    odd = lemmas.numbers[words]
    forms = Texts(np.frombuffer(trees.block.data, np.uint8), *(bounds[words] for bounds in trees.fields[FORM]))
    numbers, firsts = intern(trees.block.data, forms.starts, forms.ends, odd)
    if (kinds[odd[firsts]] & (JOINER | WIDE) == JOINER | WIDE).any():  # a Korean word is split by its XPOS
        numbers, firsts = intern_numbers(numbers.astype(np.int64) << 32 | trees.xpos(words).numbers)
    xpos = trees.xpos(words[firsts])
    rows = zip(
        lemmas.texts[odd[firsts]],
        tags[odd[firsts]].tolist(),
        forms[firsts],
        xpos.texts[xpos.numbers],
        strict=True,
    )
    lists = tuple(placeholders), tuple(language.clitics)
    found = [_mend(lemma, TAGS[tag], form.strip(), own_tag, *lists) for lemma, tag, form, own_tag in rows]
    renumbered = lemmas.numbers.copy()
    renumbered[words] = len(tags) + numbers
    is_marked = np.array([bool(each.marker) for each in found])[numbers]
    return Lemmas(
        Column(renumbered, lemmas.texts + Texts.of(each.lemma for each in found)),
        np.append(tags, np.array([TAGS.index(each.tag) for each in found], tags.dtype)),
        words[np.array([each.is_reflexive for each in found])[numbers]],
        words[is_marked],
        Column(numbers[is_marked], Texts.of(each.marker and f"prep_{each.marker}" for each in found)),
    )


@lru_cache(1 << 14)
def _mend(
    lemma: str, tag: str, form: str, xpos: str, placeholders: tuple[str, ...], clitics: tuple[str, ...]
) -> _Mended:
    if lemma.lower() in placeholders or not lemma.strip("|"):
        return _Mended(stored_lemma(form, tag), tag)
    if "|" not in form and _JOINED.fullmatch(lemma):
        first, *others = filter(None, lemma.split("|"))
        lemma = first + "".join(others) if others and _is_compound(first, others[0], form) else first
    if (
        "+" in lemma
        and "+" not in form
        and (is_korean(lemma) or _JOINED.fullmatch(lemma))
        and all(parts := lemma.split("+"))
    ):
        if is_korean(lemma):
            stem, tag, marker = split_korean(parts, tag, xpos)
            return _Mended(stem, tag, marker=marker)
        if tag in CONTENT_TAGS and parts[-1] not in clitics:
            return _Mended("".join(parts), tag)
        lemma = " ".join(parts)
    if " " in lemma and _MAY_HOLD_CLITICS[TAGS.index(tag)] and " " not in form and "_" not in form:
        is_reflexive = lemma.endswith(" se") or form.lower().endswith("se")
        return _Mended(lemma.partition(" ")[0], tag, is_reflexive and tag == "VERB")
    return _Mended(lemma, tag)


def _is_compound(first: str, second: str, form: str) -> bool:
    """Whether a bar parts a compound, as in Turku's `kahvi|kuppi`, and not two guesses, as in `Speise|Speisen`."""
    first, second, form = first.lower(), second.lower(), form.lower().replace("-", "")
    return first[:2] != second[:2] and form.startswith(first[:2]) and second[:2] in form[max(2, len(first) - 1) :]


def have_no_letter(texts: Texts) -> Array:
    """Which of the texts have neither a letter nor a digit."""
    result = texts.kinds() & ALPHANUMERIC == 0
    rows = np.flatnonzero(result)
    result[rows] = [_NO_LETTER.fullmatch(text) is not None for text in texts[rows]]
    return np.asarray(result)
