"""Verb bias: how often a verb has each of the frames that experiments control for."""

from collections import Counter
from collections.abc import Sequence

from depstore._session import Session
from depstore._tables import Table
from depstore.phrases._lexicon import WordLike, as_term
from depstore.phrases._phrase import Entry
from depstore.results import Bias
from depstore.storage._usage import frame_counts
from depstore.workbench._cells import CellReader

BIASES = Bias._fields[2:]


def verb_biases(session: Session, verbs: list[WordLike]) -> Table[Bias]:
    session.snapshot.rows("need_sentences")
    session.lexicon.prepare(as_term(verb).lemma for verb in verbs)
    return Table(biases(session, [_verb(session, verb) for verb in verbs]), Bias._fields)


def _verb(session: Session, verb: WordLike) -> Entry:
    """Several words are read as in a sheet: *picked up*, *listened to*."""
    if isinstance(verb, str) and len(verb.split()) > 1:
        return CellReader(session).verb(verb)[0].entry
    return session.lexicon.find_in_space(verb, "verb")


def biases(session: Session, verbs: Sequence[Entry]) -> list[Bias]:
    found = []
    for verb, frames in zip(verbs, frame_counts(session.snapshot, [verb.id for verb in verbs]), strict=True):
        counts = Counter[str]()
        for frame, count in frames.items():
            for name in _biases_shown(frame.split()):
                counts[name] += count
        found.append(Bias(verb.word, verb.tokens, *(counts[name] / (verb.tokens or 1) for name in BIASES)))
    return found


def _biases_shown(slots: list[str]) -> list[str]:
    if "passive" in slots:
        return ["passive"]
    shown = {
        "transitive": "obj" in slots,
        "clausal": "ccomp" in slots,
        "double_object": "obj" in slots and "iobj" in slots,
    }
    return [name for name, is_shown in shown.items() if is_shown]
