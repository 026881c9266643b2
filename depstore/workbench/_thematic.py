"""Thematic fit: a table of stimuli, given back with counts, plausibility, surprisal and the verbs' biases."""

import math
from collections.abc import Collection, Iterator, Mapping
from os import PathLike
from typing import Any

from depstore._session import Session
from depstore._tables import Table, append_columns, file_format
from depstore._tables.cells import distinct
from depstore._tables.files import FilePath
from depstore.compose import _prediction
from depstore.compose._events import Events, participants
from depstore.compose._usage import is_transitive
from depstore.errors import UsageError
from depstore.phrases._phrase import Link, Phrase
from depstore.storage._pairs import Pair, read_pairs
from depstore.storage._usage import StoredUsage
from depstore.workbench._biases import BIASES, biases
from depstore.workbench._composer import Options, recipe_for
from depstore.workbench._predicting import gap_of, link_to
from depstore.workbench._roles import CORE
from depstore.workbench._sheet import NO_ROLES, Sheet, open_sheet
from depstore.workbench._stimuli import Cells, Stimulus, StimulusReader

Values = dict[str, Any]
_OTHER = {"subject": "object", "object": "subject"}
_MEASURES = ("lemma", "frequency", "count", "llr", "log_dice", "fit")
_DIGITS = 4
_ROWS_AT_ONCE = 10_000


def thematic_fit(
    session: Session,
    source: FilePath,
    target: FilePath | None,
    columns: Mapping[str, str],
    encoding: str,
    options: Options,
) -> Table[tuple[Any, ...]]:
    if not isinstance(source, str | PathLike):
        raise UsageError(
            "thematic_fit takes the path of a table of stimuli. For a list of phrases, use plausibilities."
        )
    if target is not None:
        file_format(target)
    recipe_for(options)
    usage = StoredUsage(session.snapshot)
    with open_sheet(session.lexicon, source, columns, encoding) as sheet:
        names = _names(sheet.kinds)
        values = [[_rounded(found.get(name)) for name in names] for found in _scored(session, usage, sheet)]
    table, rows, summary = sheet.table, sheet.rows, sheet.summary()
    if not usage.sentences:
        summary += " The verbs' biases are blank, since the corpus does not keep all its sentences."
    if target is not None:
        append_columns(table, target, names, {row.line: new for row, new in zip(rows, values, strict=True)})
    whole = ((*table.values(row.cells[: len(table.header)]), *new) for row, new in zip(rows, values, strict=True))
    return Table(whole, distinct([*table.header, *names]), summary)


def _names(kinds: Collection[str]) -> list[str]:
    roles = [role for role in CORE if role in kinds or "phrase" in kinds]
    roles += [kind for kind in kinds if kind == "noun" or kind not in {*CORE, *NO_ROLES}]
    names = ["reading", "plausibility"]
    if "phrase" in kinds:
        names += ["count", "llr", "log_dice"]
    names += ["verb_lemma", "verb_frequency"]
    for role in roles:
        measures = list(_MEASURES)
        if role == "subject":
            measures += ["transitive_count", "transitive_fit"]
        if _OTHER.get(role) in roles:
            measures.append(f"fit_given_{_OTHER[role]}")
        elif len(roles) > 1:
            measures.append("fit_given_rest")
        names += (f"{role}_{measure}" for measure in measures)
    names += ["target_lemma", "target_relation"]
    if "phrase" in kinds or "target" in kinds:
        names += (f"target_{measure}" for measure in (*_MEASURES[1:], "fit_given_rest"))
    return [*names, "surprisal", "entropy", *(f"verb_{bias}" for bias in BIASES), "note"]


def _scored(session: Session, usage: StoredUsage, sheet: Sheet) -> Iterator[Values]:
    reader, rows = StimulusReader(session, sheet.names_deep_roles), sheet.cells
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch: list[Cells] = list(rows[start : start + _ROWS_AT_ONCE])
        stimuli = reader.read(batch)
        scorer = _Scorer(session, usage, stimuli)
        for stimulus, cells, surprise in zip(stimuli, batch, _surprisals(usage, stimuli), strict=True):
            found = scorer.values(stimulus, "phrase" in cells or "target" in cells) | surprise
            yield found | {"note": _note(stimulus, found)}


def _surprisals(usage: StoredUsage, stimuli: list[Stimulus]) -> list[Values]:
    targets = {
        index: (each.reading.phrase, each.target)
        for index, each in enumerate(stimuli)
        if each.reading and each.target is not None
    }
    gaps = [gap_of(phrase, node) for phrase, node in targets.values()]
    words = [phrase.entry(node).id for phrase, node in targets.values()]
    found = dict(zip(targets, _prediction.surprisals(usage, gaps, words), strict=True))
    return [dict(zip(("surprisal", "entropy"), found.get(index, ()), strict=False)) for index in range(len(stimuli))]


class _Scorer:
    """What a batch of stimuli needs, read at once."""

    def __init__(self, session: Session, usage: StoredUsage, stimuli: list[Stimulus]) -> None:
        phrases = [each.reading.phrase for each in stimuli if each.reading]
        self._events = Events(usage, phrases, both_subjects=True)
        ids = sorted({phrase.ids_of(link) for phrase in phrases for link in phrase.known_links})
        self._pairs = dict(zip(ids, read_pairs(session.snapshot, ids), strict=True))
        verbs = list({each.words["verb"] for each in stimuli if "verb" in each.words}) if usage.sentences else []
        self._biases = {
            verb: {f"verb_{name}": getattr(bias, name) for name in BIASES}
            for verb, bias in zip(verbs, biases(session, verbs), strict=True)
        }

    def values(self, stimulus: Stimulus, measures_target: bool) -> Values:
        found: Values = {}
        for kind, entry in stimulus.words.items():
            found[f"{kind}_lemma"], found[f"{kind}_frequency"] = entry.word.lemma, entry.tokens
        if "verb" in stimulus.words:
            found |= self._biases.get(stimulus.words["verb"], {})
        if not stimulus.reading:
            return found
        phrase = stimulus.reading.phrase
        if stimulus.is_whole:
            rarest = min((self._pair(phrase, link) for link in phrase.known_links), key=lambda pair: pair.count)
            found |= {"count": rarest.count, "llr": rarest.llr, "log_dice": rarest.log_dice}
            found |= {"reading": str(stimulus.reading), "plausibility": self._events.plausibility(phrase)}
        for role, link in stimulus.links.items():
            found |= {f"{role}_{name}": value for name, value in self._of_role(stimulus, phrase, role, link).items()}
        if stimulus.target is not None:
            entry, link = phrase.entry(stimulus.target), link_to(phrase, stimulus.target)
            target = {"lemma": entry.word.lemma, "relation": link.name, "frequency": entry.tokens}
            if measures_target:
                target |= self._of_link(phrase, link) | {"fit_given_rest": self._given_rest(phrase, link)}
            found |= {f"target_{name}": value for name, value in target.items()}
        return found

    def _of_role(self, stimulus: Stimulus, phrase: Phrase, role: str, link: Link) -> Values:
        found = self._of_link(phrase, link)
        if role == "subject" and link.name == "nsubj":
            found["transitive_count"] = self._pair(phrase, link).transitive
            found["transitive_fit"] = self._events.fit(phrase, link, transitive=True)
        if other := stimulus.links.get(_OTHER.get(role, "")):
            fit = self._events.fit(phrase, link, transitive=is_transitive(phrase, link), given=[other])
            found[f"fit_given_{_OTHER[role]}"] = fit
        elif stimulus.is_whole:
            found["fit_given_rest"] = self._given_rest(phrase, link)
        return found

    def _of_link(self, phrase: Phrase, link: Link) -> Values:
        pair = self._pair(phrase, link)
        return {"count": pair.count, "llr": pair.llr, "log_dice": pair.log_dice, "fit": self._events.fit(phrase, link)}

    def _given_rest(self, phrase: Phrase, link: Link) -> float:
        rest = participants(phrase, link.head)
        return self._events.fit(phrase, link, transitive=is_transitive(phrase, link), given=rest)

    def _pair(self, phrase: Phrase, link: Link) -> Pair:
        return self._pairs[phrase.ids_of(link)]


def _note(stimulus: Stimulus, found: Values) -> str | None:
    unseen = [role for role in stimulus.links if found[f"{role}_count"] == 0]
    if not unseen and found.get("count") == 0:
        unseen = ["phrase"]
    notes = [*stimulus.notes, f"unseen, so no association: {', '.join(unseen)}"] if unseen else stimulus.notes
    return "; ".join(note.removesuffix(".") for note in notes if note) or None


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, _DIGITS)
    return value
