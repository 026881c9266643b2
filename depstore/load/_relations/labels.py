"""Giving each word the role of its label, by the scheme of its sentence, and refusing schemes that have no rules."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, gather
from depstore.errors import InputError
from depstore.load._reader.trees import TAGS, Trees
from depstore.load._relations.reshape import FIXED_RELATIONS
from depstore.load._relations.rules import Role, Rules, parse_rules, role_of

OPENING = 10_000
"""How many words at the start of a source settle its usual scheme and its language."""
_MOST_FOREIGN, _MOST_UNKNOWN = 0.02, 0.2
"""The shares of telltale labels, and of labels with no rule, past which an opening is in another scheme."""
_TELLTALE = 2
"""How many different telltale labels put one sentence in another scheme. Other labels with no rule count half."""


class Labelling(NamedTuple):
    schemes: Counter[str]
    """The number of words in each scheme, the usual one first."""
    roles: Array
    relations: Array
    """For each word, its place in `names`."""
    names: list[str]
    """The relations of the plain roles, and the labels of the others."""
    strangers: Array
    """The words of the sentences that are not in the usual scheme."""


def label_words(trees: Trees, rules: Rules, scheme: str | None) -> Labelling:
    """`scheme` is the source's usual one, or None for its first block. Joined files may hold others as well."""
    labels, schemes = trees.labels, list(rules.schemes)
    table, knows = _look_up(trees, rules)
    is_known = np.asarray(knows.any(0))
    if not is_known.all():
        _refuse_other_schemes(trees, rules, ~is_known, is_opening=scheme is None)
    usual = schemes.index(scheme) if scheme else _usual(knows, labels.numbers)

    slots = labels.numbers + len(FIXED_RELATIONS)
    counts, in_use = Counter({schemes[usual]: len(slots)}), [usual]
    strangers = np.zeros(0, np.int64)
    is_borrowed = is_known & ~knows[usual]
    if is_borrowed.any():
        words, chosen = _choose_schemes(trees, knows, usual, np.flatnonzero(is_borrowed.take(labels.numbers)))
        strangers = words[chosen != usual]
        for other in np.unique(chosen[chosen != usual]).tolist():
            moved = words[chosen == other]
            slots[moved] += len(in_use) * len(table)
            counts.update({schemes[usual]: -len(moved), schemes[other]: len(moved)})
            in_use.append(other)

    actions = [row[number] or next(filter(None, row), "@ignore") for number in in_use for row in table]
    roles = [role_of(action) for action in actions]
    names = [
        action if role is Role.PLAIN else label.strip()
        for action, role, label in zip(actions, roles, list(labels.texts) * len(in_use), strict=True)
    ]
    role_of_slot = np.array([Role.PLAIN] * len(FIXED_RELATIONS) + roles, np.int8)
    return Labelling(counts, role_of_slot.take(slots), slots, [*FIXED_RELATIONS, *names], strangers)


def usual_schemes(trees: Trees, rules: Rules, bounds: Array) -> Iterator[str | None]:
    """The usual scheme of each run of words; None if it has a label with no rule, which may get it refused."""
    schemes, (_, knows) = list(rules.schemes), _look_up(trees, rules)
    is_known = np.asarray(knows.any(0))
    for labels in np.split(trees.labels.numbers, bounds[1:-1]):
        yield schemes[_usual(knows, labels)] if is_known[labels].all() else None


def _look_up(trees: Trees, rules: Rules) -> tuple[list[list[str | None]], Array]:
    """Each distinct label's action in each scheme; and for each scheme, whether it has one for each label."""
    tags = trees.labels.distinct(trees.tags).tolist()
    table = [_actions(rules.text, label, tag) for label, tag in zip(trees.labels.texts, tags, strict=True)]
    return table, np.array(table, object).reshape(-1, len(rules.schemes)).astype(bool).T


def _usual(knows: Array, labels: Array) -> int:
    return int(knows[:, labels[:OPENING]].sum(1).argmax())


@lru_cache(1 << 14)
def _actions(rules: str, label: str, tag: int) -> list[str | None]:
    return parse_rules(rules).actions(label, TAGS[tag])


def _choose_schemes(trees: Trees, knows: Array, usual: int, strangers: Array) -> tuple[Array, Array]:
    """All the words of the strangers' sentences, and for each the scheme that knows most of its sentence's labels."""
    sentences = np.unique(np.searchsorted(trees.sentences, strangers, "right"))
    bounds, words = gather(np.arange(len(trees.heads)), trees.sentences[sentences - 1], trees.sentences[sentences])
    scores = 2 * np.add.reduceat(knows.take(trees.labels.numbers[words], 1), bounds[:-1], 1, np.int32)
    scores[usual] += 1
    return words, np.repeat(scores.argmax(0), np.diff(bounds))


def _refuse_other_schemes(trees: Trees, rules: Rules, is_unknown: Array, is_opening: bool) -> None:
    """A stray label is let through. A start, or any one sentence, that is full of them is not."""
    texts, words = list(trees.labels.texts), np.flatnonzero(is_unknown.take(trees.labels.numbers))
    labels = [texts[number] for number in trees.labels.numbers[words].tolist()]
    foreign = {label: rules.foreign_scheme(label) for label in set(labels)}

    def refuse(start: int, end: int) -> InputError:
        seen = Counter(labels[start:end])
        named = Counter(filter(None, map(foreign.get, labels[start:end]))).most_common(1)
        scheme = f"the {named[0][0]} scheme" if named else "an unknown scheme"
        examples = ", ".join(label[:40] for label, _ in seen.most_common(6))
        remedy = (
            "Convert the corpus to Universal Dependencies, or add the labels to the output of `depstore rules` "
            "and pass that file as --rules FILE."
        )
        if rules.edition == 1:
            remedy += " These rules are depstore 1.0's: a new corpus has later ones, which know more schemes."
        return InputError(
            trees.block.source,
            int(trees.block.source_lines(trees.lines[words[start]])),
            f"the labels are in {scheme}, which has no rules ({examples})",
            remedy,
        )

    if is_opening:
        size, opening = min(OPENING, len(trees.heads)), labels[: np.searchsorted(words, OPENING)]
        is_mostly_unknown = len(opening) > size * (_MOST_UNKNOWN if len(set(opening)) > 1 else 0.5)
        if is_mostly_unknown or sum(bool(foreign[label]) for label in opening) > _MOST_FOREIGN * size:
            raise refuse(0, len(opening))
    bounds = np.searchsorted(words, trees.sentences)
    for sentence in np.flatnonzero(np.diff(bounds) >= _TELLTALE).tolist():
        start, end = bounds[sentence : sentence + 2].tolist()
        weight = sum(1 if foreign[label] else 0.5 for label in set(labels[start:end]))
        size = trees.sentences[sentence + 1] - trees.sentences[sentence]
        if weight >= _TELLTALE and end - start > _MOST_UNKNOWN * size:
            raise refuse(start, end)
