"""Thematic fit: a table of stimuli, given back with counts, association and plausibility."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from depstore._checks import checked_choice, checked_name
from depstore._session import Session
from depstore._tables import Table, append_columns, file_format, open_table
from depstore._tables.cells import distinct
from depstore._tables.files import FilePath
from depstore.compose._composition import prepare
from depstore.compose._fit import plausibility
from depstore.compose._model import Model
from depstore.compose._recipe import Recipe
from depstore.errors import InputError, UsageError
from depstore.phrases._phrase import Phrase
from depstore.storage._pairs import ids_of, read_pairs
from depstore.storage._transitive import TRANSITIVE, TransitiveCounts
from depstore.workbench import _operands
from depstore.workbench._stimuli import HEADINGS, ROLES, Stimulus, StimulusReader

_OTHER = {"subject": "object", "object": "subject"}
_DIGITS = 4


def thematic_fit(
    session: Session, source: FilePath, target: FilePath | None, columns: Mapping[str, str], encoding: str
) -> Table[tuple[Any, ...]]:
    if not isinstance(source, str | PathLike):
        raise UsageError(
            "thematic_fit takes the path of a table of stimuli. For a list of phrases, use plausibilities."
        )
    if target is not None:
        file_format(target)
    named = {
        checked_choice("role", role, tuple(HEADINGS)): checked_name(f"the {role}'s column", heading)
        for role, heading in columns.items()
    }
    taken = {heading.lower() for heading in named.values()}
    keys = {role: role for role in HEADINGS if role not in taken} | named
    wanted = {
        key: [each for each in HEADINGS[role] if each not in taken and role not in named] for role, key in keys.items()
    }
    with open_table(source, wanted, required=list(named.values()), encoding=encoding) as table:
        present = [role for role, key in keys.items() if key in table.positions]
        if "phrase" not in present and ("verb" not in present or len(present) < 2):
            raise InputError(
                table.source.path,
                table.header_line,
                f"it needs a phrase, or a verb with a subject or an object, and has a column only for the {present[0]}",
                "Rename its columns, or name them with --subject, --verb, --object or --phrase.",
            )
        rows, names = list(table), _names(present)
        cells = [{role: table.text(row, keys[role]) for role in present} for row in rows]
        values = [[scores.get(name) for name in names] for scores in _scores(session, cells)]
    if target is not None:
        append_columns(table, target, names, {row.line: new for row, new in zip(rows, values, strict=True)})
    whole = ((*table.values(row.cells[: len(table.header)]), *new) for row, new in zip(rows, values, strict=True))
    return Table(whole, distinct([*table.header, *names]))


def _names(present: Collection[str]) -> list[str]:
    roles = [role for role in ROLES if role in present or "phrase" in present]
    names = ["reading", "plausibility", *["count", "llr", "log_dice"] * ("phrase" in present)]
    names += ["verb_lemma", "verb_frequency"]
    for role in roles:
        measures = ["lemma", "frequency", "count", "llr", "log_dice", "fit"]
        measures += ["transitive_count", "transitive_fit"] * (role == "subject")
        measures += [f"fit_given_{_OTHER[role]}"] * (_OTHER[role] in roles)
        names += (f"{role}_{measure}" for measure in measures)
    return [*names, "note"]


def _scores(session: Session, rows: list[dict[str, str]]) -> Iterator[dict[str, Any]]:
    snapshot, reader = session.snapshot, StimulusReader(session)
    model = Model(TransitiveCounts(snapshot), snapshot.cache, Recipe())
    for batch in _operands.batches(rows):
        session.lexicon.prepare(word for cells in batch for text in cells.values() for word in text.split())
        stimuli = [reader.read(cells) for cells in batch]
        cores = [reader.reading_of(each.words).phrase if "verb" in each.words else None for each in stimuli]
        phrases = [*filter(None, cores), *(each.reading.phrase for each in stimuli if each.reading)]
        prepare(model, [*phrases, *map(_transitive, filter(None, cores))])
        read_pairs(snapshot, [ids_of(phrase, link) for phrase in phrases for link in phrase.links])
        for stimulus, core in zip(stimuli, cores, strict=True):
            scores = _of_whole(session, model, stimulus) | (_of_roles(session, model, stimulus, core) if core else {})
            for column, entry in stimulus.words.items():
                scores |= {f"{column}_lemma": entry.word.lemma, f"{column}_frequency": entry.tokens}
            yield {name: _rounded(value) for name, value in scores.items()} | {"note": _note(stimulus, scores)}


def _of_whole(session: Session, model: Model, stimulus: Stimulus) -> dict[str, Any]:
    """The counts and measures are those of the phrase's rarest dependency."""
    if not stimulus.reading:
        return {}
    phrase = stimulus.reading.phrase
    pairs = read_pairs(session.snapshot, [ids_of(phrase, link) for link in phrase.links])
    whole = {"reading": str(stimulus.reading), "plausibility": plausibility(model, phrase, phrase.known_links)}
    return whole | min(pairs, key=lambda pair: pair.count)._asdict()


def _of_roles(session: Session, model: Model, stimulus: Stimulus, core: Phrase) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    transitive, roles = _transitive(core), [role for role in ROLES if role in stimulus.words]
    for role, link, in_clause in zip(roles, core.links, transitive.links, strict=True):
        (pair,) = read_pairs(session.snapshot, [ids_of(core, link)])
        found = pair._asdict() | {"fit": plausibility(model, core, [link])}
        if role == "subject":
            found["transitive_count"] = pair.transitive
            found["transitive_fit"] = plausibility(model, transitive, [in_clause])
        for sibling in set(transitive.links) - {in_clause}:
            found[f"fit_given_{_OTHER[role]}"] = plausibility(
                model, transitive, [in_clause], transitive.entry(sibling.dependent)
            )
        scores |= {f"{role}_{name}": value for name, value in found.items()}
    return scores


def _transitive(phrase: Phrase) -> Phrase:
    links = (link._replace(relation=TRANSITIVE) if link.name == "nsubj" else link for link in phrase.links)
    return replace(phrase, links=tuple(links))


def _note(stimulus: Stimulus, scores: Mapping[str, Any]) -> str | None:
    unseen = [role for role in ROLES if scores.get(f"{role}_count") == 0] or ["phrase"] * (scores.get("count") == 0)
    notes = stimulus.notes + [f"unseen, so no association: {', '.join(unseen)}"] * bool(unseen)
    return "; ".join(note.removesuffix(".") for note in notes) or None


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, _DIGITS)
    return value
