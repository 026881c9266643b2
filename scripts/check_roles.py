#!/usr/bin/env python
"""How well the subjects and objects that the rules give agree with a treebank's enhanced dependencies.

    scripts/check_roles.py TREEBANK... [--rules FILE] [--show N]

The treebank's labels are read with the manual's conventions: a passive's subject is `obj`, or `iobj` beside an object;
its agent is `nsubj`; a lone `iobj` is `obj`; a name is one word; and "the cat is in the garden" has no subject.
Treebanks without enhanced dependencies are passed over.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from xopen import xopen

from depstore._words import CONTENT_TAGS
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._reader.trees import read_trees
from depstore.load._relations.graphs import apply_rules
from depstore.load._relations.rules import Rules, read_rules

ROLES = ("nsubj", "obj", "iobj")
_LOCAL_CASES = ("Abl", "Ade", "All", "Ela", "Ill", "Ine", "Loc")
Roles = dict[tuple[int, int], str]
"""By head and dependent, which are numbered through the file."""


class Token(NamedTuple):
    form: str
    tag: str
    features: str
    head: int
    label: str
    enhanced: list[tuple[int, str]]


def read_tokens(text: str) -> Iterator[Token]:
    number = 0
    for row in (line.split("\t") for line in text.split("\n")):
        if row[0].isdigit():
            before = number - int(row[0])
            pairs = (each.partition(":")[::2] for each in row[8].split("|"))
            enhanced = [(before + int(head), label) for head, label in pairs if head.isdigit()]
            yield Token(row[1], row[3], row[5], before + int(row[6]), row[7], enhanced)
            number += 1


def first_parts(tokens: list[Token]) -> list[int]:
    return [token.head if token.label.startswith("flat") else number for number, token in enumerate(tokens)]


def annotated_roles(tokens: list[Token]) -> Roles:
    below = {(head, label) for token in tokens for head, label in token.enhanced}
    marks_agents = any(token.label == "obl:agent" for token in tokens)
    roles = {}
    for number, token in enumerate(tokens):
        for head, label in token.enhanced:
            if label == "root" or token.tag not in CONTENT_TAGS or tokens[head].tag not in CONTENT_TAGS:
                continue
            has_object, is_passive = (
                (head, "obj") in below,
                (head, "nsubj:pass") in below or (head, "aux:pass") in below,
            )
            is_place = (head, "case") in below or any(f"Case={case}" in tokens[head].features for case in _LOCAL_CASES)
            if label.startswith("nsubj:pass"):
                roles[head, number] = "iobj" if has_object else "obj"
            elif label.startswith("nsubj") and label != "nsubj:outer":
                if tokens[head].tag == "VERB" or not is_place:
                    roles[head, number] = "nsubj"
            elif label == "obl:agent" or (label == "obl:by" and is_passive and not marks_agents):
                roles[head, number] = "nsubj"
            elif label in ("obj", "iobj"):
                roles[head, number] = label if has_object or is_passive else "obj"
    return roles


def counted_roles(text: str, rules: Rules, names: list[int]) -> Roles:
    graphs = apply_rules(read_trees(Block("", text.encode() + PADDING)), rules)
    relations = graphs.relations.texts[graphs.relations.numbers]
    edges = zip(graphs.heads.tolist(), graphs.dependents.tolist(), relations, strict=True)
    return {(names[head], names[dependent]): relation for head, dependent, relation in edges if relation in ROLES}


def summary(name: str, counts: Counter[str]) -> str:
    precision, recall = counts["same"] / counts["counted"], counts["same"] / counts["annotated"]
    return (
        f"{name}: {counts['annotated']:,} roles; precision {precision:.4f}, recall {recall:.4f}, "
        f"F1 {2 * precision * recall / (precision + recall):.4f}; {counts['swapped']} with another role"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", nargs="+")
    parser.add_argument("--rules", help="in place of the built-in ones, such as those of `depstore rules --corpus OLD`")
    parser.add_argument("--show", type=int, default=0, help="list so many disagreements of each treebank")
    given = parser.parse_args()
    total = Counter[str]()
    for path in given.treebanks:
        with xopen(path, "rt", encoding="utf-8") as file:
            text = file.read()
        tokens = list(read_tokens(text))
        if not (annotated := annotated_roles(tokens)):
            continue
        counted = counted_roles(text, read_rules(given.rules), first_parts(tokens))
        same = len(annotated.items() & counted.items())
        swapped = len(annotated.keys() & counted.keys()) - same
        counts = Counter(annotated=len(annotated), counted=len(counted), same=same, swapped=swapped)
        total += counts
        print(summary(path.rpartition("/")[2], counts))
        for pair in sorted({pair for pair, _ in annotated.items() ^ counted.items()})[: given.show]:
            head, dependent = (tokens[number] for number in pair)
            stretch = " ".join(token.form for token in tokens[max(0, min(pair) - 2) : max(pair) + 3])
            print(f"  {annotated.get(pair)} as {counted.get(pair)}: {head.form}, {dependent.form}: {stretch}")
    if total:
        print(summary("All", total))


if __name__ == "__main__":
    main()
