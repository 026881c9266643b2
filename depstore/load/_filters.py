"""Choosing sentences by their source, their document and their metadata. `depstore.passing` in SQL decides."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from depstore._checks import checked_text
from depstore.errors import UsageError
from depstore.load._inputs import Where, names_for
from depstore.storage._catalog import read_sources
from depstore.storage._snapshot import Snapshot

_NAMED = 10


def read_filter(snapshot: Snapshot, where: Where | None) -> str | None:
    """The argument `filters` of the SQL functions. No filter, or an empty one, lets everything pass."""
    return None if where is None or where == {} else as_filters(snapshot, where)


def as_filters(snapshot: Snapshot, where: Where) -> str:
    if not isinstance(where, Mapping) or not where or not all(isinstance(key, str) for key in where):
        raise UsageError(f'A filter gives a value for each key, as in {{"genre": "news"}}, not {where!r:.80}.')
    wanted = {checked_text("A key", key): _checked_values(key, values) for key, values in where.items()}
    if "source" in wanted:
        wanted["source"] = {name for given in wanted["source"] for name in _as_sources(snapshot, given)}
    return json.dumps({key: sorted(values) for key, values in wanted.items()}, ensure_ascii=False)


def _checked_values(key: str, values: object) -> set[str]:
    given = list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]
    if not given or not all(isinstance(value, str | int | os.PathLike) for value in given):
        raise UsageError(f"The filter's {key!r} must be a text or a list of texts, not {values!r:.80}.")
    return {checked_text("A value", str(Path(value) if isinstance(value, os.PathLike) else value)) for value in given}


def _as_sources(snapshot: Snapshot, given: str) -> list[str]:
    """The sources of that name. Or else the text itself, if a `# source =` comment has it.

    A file's bare name will do too, since a concordance shows that.
    """
    sources = snapshot.cache.get(
        "source names", lambda: [source.name for source in read_sources(snapshot.connection, snapshot.state)]
    )
    try:
        return names_for([given], sources)
    except UsageError:
        if namesakes := [name for name in sources if Path(name).name == given]:
            return namesakes
        if _values(snapshot, "source", [given])[:1] == [given]:
            return [given]
        raise


def filter_note(filters: str | None) -> str:
    """For a title."""
    wanted = json.loads(filters or "{}")
    conditions = (f"{key} is {_some(values, ' or ')}" for key, values in wanted.items())
    return f" where {' and '.join(conditions)}" if wanted else ""


def refuse_unknown_key(snapshot: Snapshot, key: str) -> None:
    keys = [name for (name,) in snapshot.rows("metadata_keys")]
    if key not in keys:
        raise UsageError(
            f"No sentence of {snapshot.state.name!r} has the key {key!r:.80}. Its keys: {_some(keys)}. "
            "They come from `# key = value` comments, and from --label."
        )


def refuse_unknown_values(snapshot: Snapshot, filters: str | None) -> None:
    """For an empty result, which a mistyped filter must not pass off as a fact about the corpus."""
    for key, wanted in json.loads(filters or "{}").items():
        refuse_unknown_key(snapshot, key)
        values = _values(snapshot, key, wanted)
        if values[0] not in wanted:
            raise UsageError(
                f"No sentence of {snapshot.state.name!r} has {_some(wanted)} as its {key}. "
                f"The values of that key: {_some(values)}."
            )


def _values(snapshot: Snapshot, key: str, wanted: list[str]) -> list[str]:
    return [value for (value,) in snapshot.rows("values_of_key", key=key, wanted=wanted, limit=_NAMED + 1)]


def _some(texts: list[str], separator: str = ", ") -> str:
    shown = separator.join(text[:100] for text in texts[:_NAMED])
    return f"{shown} and more" if len(texts) > _NAMED else shown
