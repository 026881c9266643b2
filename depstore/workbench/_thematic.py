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
from depstore.compose._fit import plausibility
from depstore.errors import InputError, UsageError
from depstore.phrases._phrase import Phrase
from depstore.storage._pairs import read_pairs
from depstore.storage._transitive import TRANSITIVE
from depstore.workbench._composer import Composer, Options, recipe_for
from depstore.workbench._stimuli import HEADINGS, ROLES, Stimulus, StimulusReader

_OTHER = {"subject": "object", "object": "subject"}
_DIGITS = 4
_ROWS_AT_ONCE = 5000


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
    composer = Composer(session, recipe_for(options), transitive=True)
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
        values = [[scores.get(name) for name in names] for scores in _scores(composer, cells)]
    if target is not None:
        append_columns(table, target, names, {row.line: new for row, new in zip(rows, values, strict=True)})
    whole = ((*table.values(row.cells[: len(table.header)]), *new) for row, new in zip(rows, values, strict=True))
    return Table(whole, distinct([*table.header, *names]))


def _names(present: Collection[str]) -> list[str]:
    roles = [role for role in ROLES if role in present or "phrase" in present]
    names = ["reading", "plausibility"]
    if "phrase" in present:
        names += ["count", "llr", "log_dice"]
    names += ["verb_lemma", "verb_frequency"]
    for role in roles:
        measures = ["lemma", "frequency", "count", "llr", "log_dice", "fit"]
        if role == "subject":
            measures += ["transitive_count", "transitive_fit"]
        if _OTHER[role] in roles:
            measures.append(f"fit_given_{_OTHER[role]}")
        names += (f"{role}_{measure}" for measure in measures)
    return [*names, "note"]


def _scores(composer: Composer, rows: list[dict[str, str]]) -> Iterator[dict[str, Any]]:
    session, snapshot, reader = composer.session, composer.session.snapshot, StimulusReader(composer.session)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        session.lexicon.prepare(word for cells in batch for text in cells.values() for word in text.split())
        stimuli = [reader.read(cells) for cells in batch]
        cores = [reader.reading_of(each.words).phrase if "verb" in each.words else None for each in stimuli]
        phrases = [*filter(None, cores), *(each.reading.phrase for each in stimuli if each.reading)]
        composer.engine.prepare_preferences([*phrases, *map(_transitive, filter(None, cores))])
        read_pairs(snapshot, [phrase.ids_of(link) for phrase in phrases for link in phrase.links])
        for stimulus, core in zip(stimuli, cores, strict=True):
            scores = _of_whole(composer, stimulus) | (_of_roles(composer, stimulus, core) if core else {})
            for column, entry in stimulus.words.items():
                scores |= {f"{column}_lemma": entry.word.lemma, f"{column}_frequency": entry.tokens}
            yield {name: _rounded(value) for name, value in scores.items()} | {"note": _note(stimulus, scores)}


def _of_whole(composer: Composer, stimulus: Stimulus) -> dict[str, Any]:
    """The counts and measures are those of the phrase's rarest dependency."""
    if not stimulus.reading:
        return {}
    phrase = stimulus.reading.phrase
    pairs = read_pairs(composer.session.snapshot, [phrase.ids_of(link) for link in phrase.links])
    whole = {
        "reading": str(stimulus.reading),
        "plausibility": plausibility(composer.recipe, composer.model, phrase, phrase.known_links),
    }
    return whole | min(pairs, key=lambda pair: pair.count)._asdict()


def _of_roles(composer: Composer, stimulus: Stimulus, core: Phrase) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    transitive, roles = _transitive(core), [role for role in ROLES if role in stimulus.words]
    for role, link, in_clause in zip(roles, core.links, transitive.links, strict=True):
        (pair,) = read_pairs(composer.session.snapshot, [core.ids_of(link)])
        found = pair._asdict() | {"fit": plausibility(composer.recipe, composer.model, core, [link])}
        if role == "subject":
            found["transitive_count"] = pair.transitive
            found["transitive_fit"] = plausibility(composer.recipe, composer.model, transitive, [in_clause])
        for sibling in set(transitive.links) - {in_clause}:
            found[f"fit_given_{_OTHER[role]}"] = plausibility(
                composer.recipe, composer.model, transitive, [in_clause], transitive.entry(sibling.dependent)
            )
        scores |= {f"{role}_{name}": value for name, value in found.items()}
    return scores


def _transitive(phrase: Phrase) -> Phrase:
    links = (link._replace(relation=TRANSITIVE) if link.name == "nsubj" else link for link in phrase.links)
    return replace(phrase, links=tuple(links))


def _note(stimulus: Stimulus, scores: Mapping[str, Any]) -> str | None:
    unseen = [role for role in ROLES if scores.get(f"{role}_count") == 0]
    if not unseen and scores.get("count") == 0:
        unseen = ["phrase"]
    notes = [*stimulus.notes, f"unseen, so no association: {', '.join(unseen)}"] if unseen else stimulus.notes
    return "; ".join(note.removesuffix(".") for note in notes) or None


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, _DIGITS)
    return value
