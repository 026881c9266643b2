"""A sheet of stimuli through the whole command, against GPT-2 on the same sentences."""

import csv

from benchmarks.run import RACE, Run, print_table, race, seconds
from depstore.evaluation import log_probabilities

_MODEL = "openai-community/gpt2"
_ROWS, _GPT2_ROWS = 10_000, 1000
"""GPT-2's time is taken from so many, and leaves out its loading."""


def measure(run: Run) -> None:
    """Words are drawn as often as they occur in text, so rows hardly repeat, and common words have most to read."""
    subjects, verbs, objects = (run.words(pos, _ROWS, by_tokens=True) for pos in ("NOUN", "VERB", "NOUN"))
    rows = list(zip(subjects, verbs, objects, strict=True))
    sheet = run.scratch / "stimuli.csv"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("subject", "verb", "object"), *rows])
    ours = seconds(lambda: run.command("thematic-fit", sheet, run.scratch / "norms.csv"))
    sentences = [f"The {subject} {verb} the {noun}." for subject, verb, noun in rows[:_GPT2_ROWS]]
    log_probabilities(_MODEL, sentences[:50])
    theirs = seconds(lambda: log_probabilities(_MODEL, sentences)) * _ROWS / _GPT2_ROWS
    print_table("Stimuli", RACE, [race(f"`thematic-fit`, {_ROWS:,} rows", ours, "GPT-2 small", theirs)])
