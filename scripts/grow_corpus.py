#!/usr/bin/env python3
"""Write a larger corpus whose words and distinct dependencies keep growing as those of a real one do.

Both follow power laws in the number of tokens, which are fitted file by file. Each further copy of the text renames
as many rare words as the first law asks for, and swaps as many words for others of like frequency as the second does.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from depstore._arrays import Array, Ragged, gather
from depstore._parallel import cores, in_threads, run_all
from depstore.load._reader.blocks import Block, read_blocks
from depstore.load._reader.scanner import FORM, LEMMA
from depstore.load._reader.texts import Numbering, Texts
from depstore.load._reader.trees import Trees, read_trees
from depstore.load._relations.graphs import Graphs, apply_rules
from depstore.load._relations.rules import read_rules
from depstore.load._sources.files import Source, find_sources, open_source

_BLOCK_BYTES, _RARE, _NEAR = 1 << 23, 4, 200
_NOVEL = 0.55
"""The share of swaps that make a dependency which no copy has yet, as measured at ten times the size."""


class Copy(NamedTuple):
    renamed: Array
    """By word."""
    swap_rate: float


def _blocks(source: Source, words: Numbering) -> Iterator[tuple[Block, Trees, Graphs, Array]]:
    """Each block with its tokens' numbers among all the corpus's words; -1 for the others."""
    with open_source(source, "utf-8") as (_, content):
        for block in read_blocks(source, content, _BLOCK_BYTES):
            graphs = apply_rules(trees := read_trees(block), read_rules())
            numbers = np.append(words.add(graphs.words.texts), -1)[graphs.words.numbers]
            yield block, trees, graphs, numbers


def _dependencies(source: Source, words: Numbering, relations: Numbering) -> Array:
    rows = []
    for _, _, graphs, numbers in _blocks(source, words):
        relation = relations.add(graphs.relations.texts)[graphs.relations.numbers]
        rows.append(np.stack([numbers[graphs.heads], relation, numbers[graphs.dependents]], 1))
    return np.concatenate(rows).astype(np.int64)


def _growth(keys: list[Array], sizes: Array) -> tuple[int, float]:
    """The number of distinct keys in all the files, and the exponent of its growth."""
    _, firsts = np.unique(np.concatenate(keys), return_index=True)
    distinct = np.searchsorted(np.sort(firsts), np.cumsum([len(each) for each in keys]))
    return len(firsts), float(np.polyfit(np.log(sizes), np.log(distinct), 1)[0])


@click.command()
@click.argument("corpus")
@click.argument("folder", type=Path)
@click.option("--times", default=10, show_default=True, help="The new corpus's size. Its first copy is CORPUS itself.")
@click.option("--seed", default=0, show_default=True)
def main(corpus: str, folder: Path, times: int, seed: int) -> None:
    """Write to FOLDER the files that, loaded together with CORPUS (two files or more), make the larger corpus."""
    sources, words, relations, random = find_sources(corpus)[0], Numbering(), Numbering(), np.random.default_rng(seed)
    parts = list(in_threads(lambda source: _dependencies(source, words, relations), sources, cores()))
    sizes, shape = np.cumsum([len(part) for part in parts]), (len(words), len(relations), len(words))
    vocabulary, word_growth = _growth([np.unique(part[:, ::2]) for part in parts], sizes)
    distinct, growth = _growth([np.ravel_multi_index(tuple(part.T), shape) for part in parts], sizes)
    click.echo(f"Words grow as tokens^{word_growth:.2f}, to {vocabulary * times**word_growth:,.0f}.")
    click.echo(f"Distinct dependencies grow as tokens^{growth:.2f}, to {distinct * times**growth:,.0f}.")

    pairs = np.concatenate([part[:, ::2] for part in parts])
    counts = np.bincount(pairs.ravel(), minlength=len(words))
    rare, copies = (counts > 0) & (counts <= _RARE), []
    for copy in range(1, times):
        new_words, new = (
            size * ((copy + 1) ** power - copy**power)
            for size, power in ((vocabulary, word_growth), (distinct, growth))
        )
        renamed = rare & (random.random(len(words)) < new_words / rare.sum())
        share = (new - renamed[pairs].any(1).sum()) / len(pairs) / _NOVEL
        copies.append(Copy(renamed, 1 - np.sqrt(1 - np.clip(share, 0, 1))))

    lemmas, tags = zip(*(text.split("\0") for text in words.texts), strict=True)
    order = np.lexsort((-counts, np.array(tags)))  # neighbours here have one tag and like frequencies
    places, spellings = np.argsort(order), Texts.of(lemmas).followed_by(ord("\t")).packed()
    folder.mkdir(parents=True, exist_ok=True)

    def write(number: int) -> None:
        paths, random = (
            [folder / f"copy-{copy}-{number}.conllu" for copy in range(1, times)],
            np.random.default_rng([seed, number]),
        )
        for path in paths:
            path.write_bytes(b"")
        for block, trees, _, numbers in _blocks(sources[number], words):
            for index, (path, copy) in enumerate(zip(paths, copies, strict=True)):
                swapped = random.random(len(numbers)) < copy.swap_rate
                tokens = np.flatnonzero((numbers >= 0) & (swapped | copy.renamed[numbers]))
                near = (places[numbers[tokens]] + random.integers(1, _NEAR, len(tokens))).clip(0, len(order) - 1)
                new = np.where(swapped[tokens], order[near], numbers[tokens])
                with path.open("ab") as file:
                    file.write(_respelt(block, trees, tokens, spellings, new, copy.renamed[new], b"%d" % index).data)

    run_all(write, range(len(sources)), cores())


def _respelt(
    block: Block, trees: Trees, tokens: Array, spellings: Ragged, new: Array, marked: Array, mark: bytes
) -> Array:
    """The block with new words, some with a mark before them, as those tokens' forms and lemmas."""
    pool = np.concatenate([np.frombuffer(block.data + mark, np.uint8), spellings.values])
    size = len(block.data)
    word = spellings.bounds[new] + size + len(mark), spellings.bounds[new + 1] + size + len(mark)
    prefix = np.full(len(new), size), np.where(marked, size + len(mark), size)
    text = np.append(0, trees.fields[LEMMA, 1, tokens] + 1), np.append(trees.fields[FORM, 0, tokens], size)
    starts, ends = (
        np.append(np.stack([text[side][:-1], *(prefix[side], word[side]) * 2], 1), text[side][-1]) for side in (0, 1)
    )
    return gather(pool, starts, ends).values


if __name__ == "__main__":
    main()
