#!/usr/bin/env python3
"""Load CoNLL-U files into a temporary store, then show preferences by SQL and one verb in two senses."""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import depstore

_CLASSICS = ("nsubj(run, computer) obj(run, program)", "nsubj(run, coach) obj(run, team)")
_BUSIEST_VERB = """SELECT head FROM depstore.preferences WHERE relation = 'obj' AND head_pos = 'VERB'
GROUP BY head ORDER BY count(*) DESC, head LIMIT 1"""
_PREFERENCES = """SELECT dependent, count, llr FROM depstore.preferences
WHERE corpus = 'demo' AND head = %s AND relation = 'obj' ORDER BY llr DESC LIMIT 5"""


def show(store: depstore.Store) -> None:
    corpus = store["demo"]
    if not (busiest := store.sql(_BUSIEST_VERB)):
        print("The text has no verb with an object to show.")
        return
    phrases: list[object] = list(_CLASSICS)
    verb = "run"
    if not all(word in corpus for word in ("run/VERB", "computer/NOUN", "program/NOUN", "coach/NOUN", "team/NOUN")):
        verb = busiest[0][0]
        objects = [row.word for row in corpus.preferences(depstore.Word(verb, "VERB"), "obj", 8, measure="count")]
        pairs = [pair for pair in combinations(objects, 2) if pair[0].space == pair[1].space]
        unlike = min(pairs, key=lambda pair: corpus.similarity(*pair), default=objects[:1])
        phrases = [[("obj", depstore.Word(verb, "VERB"), noun)] for noun in unlike]

    print(f"\n{_PREFERENCES % repr(verb)};\n\n{store.sql(_PREFERENCES, [verb])}")
    for phrase in phrases:
        senses = corpus.compose(phrase)
        print(f"\n{corpus.most_similar(senses, 5)}\n\n{senses[depstore.Word(verb, 'VERB')].top(5)}")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="depstore-demo-", dir="/var/tmp") as folder:
        Path(folder).chmod(0o755)  # under root, the server is another user
        print("The first run downloads PostgreSQL and compiles, which takes under a minute.", file=sys.stderr)
        try:
            with depstore.connect(Path(folder) / "store") as store:
                print(store.load(sys.argv[1:], "demo"))
                show(store)
        except depstore.DepstoreError as error:
            sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
