"""Counting the sentences that a corpus has kept, as if their files were read again."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from depstore._arrays import Array, joined, run_bounds
from depstore._parallel import in_threads
from depstore.errors import InputError
from depstore.load._budget import Budget
from depstore.load._counting.counted import Counted, Keep, Options
from depstore.load._counting.originals import Original, Originals
from depstore.load._counting.sentences import OUTLINE, Analysis, analyse
from depstore.load._counting.tally import Statistics
from depstore.load._reader.trees import read_trees


def count_originals(
    originals: Originals,
    sources: dict[int, Counted],
    options: Options,
    budget: Budget,
    keep: Keep,
) -> list[Counted]:
    """The result has the `sources`, by id, with what they now hold."""
    numbers = {source: number for number, source in enumerate(sources)}
    totals = [Statistics(skipped=source.statistics.skipped) for source in sources.values()]
    outlines, spare = defaultdict[int, list[Array]](list), defaultdict[int, list[Array]](list)

    def analysed(item: tuple[Original, bool]) -> tuple[Analysis, bool]:
        original, is_spare = item
        sentences, statistics, _ = _analyse(original, options, sources)
        origins = [origin._replace(source=numbers[origin.source]) for origin in original.origins]
        placed = sentences.with_origins(origins, original.origin_numbers).with_lines(original.lines)
        return Analysis(placed, statistics, []), is_spare

    for (sentences, statistics, _), is_spare in in_threads(analysed, originals, budget.threads):
        keep(sentences)
        language, scheme = next(iter(statistics.languages)), next(iter(statistics.schemes))
        cuts = run_bounds(sentences.sources)
        for number, outline in zip(
            sentences.sources[cuts[:-1]].tolist(), np.split(sentences.outline, cuts[1:-1]), strict=True
        ):
            totals[number].add(Statistics.of(outline, language, scheme))
            outlines[number].append(outline)
            spare[number].append(np.full(len(outline), is_spare))
        if not is_spare:  # only the sums of these are ever shown
            totals[number].add(Statistics(missing_lemmas=statistics.missing_lemmas, untaken=statistics.untaken))
    return [
        replace(source, statistics=totals[n], outline=joined(outlines[n], OUTLINE), spare=joined(spare[n], bool))
        for n, source in enumerate(sources.values())
    ]


def _analyse(original: Original, options: Options, sources: dict[int, Counted]) -> Analysis:
    """Under its own language and label scheme, as far as the rules have them."""
    rules = options.rules
    language = options.language or (original.language if original.language in rules.languages else None)
    scheme = original.scheme if original.scheme in rules.schemes else None
    block = original.block("")
    try:
        analysis = analyse(
            read_trees(block), rules, language, scheme, original.marks, with_text=True, conllu=original.conllu
        )
        if not (text := analysis.sentences.text) or not np.array_equal(text.original.sizes, original.sizes):
            raise InputError("", None, "its sentences are not those that were stored", "Load the file again.")
        return analysis
    except InputError as error:
        line_ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n"))
        sentence = np.searchsorted(np.cumsum(original.sizes)[:-1], line_ends[(error.line or 1) - 1], "right")
        name = sources[int(original.sources[sentence])].name
        raise InputError(name, int(original.lines[sentence]), error.cause, error.remedy) from None
