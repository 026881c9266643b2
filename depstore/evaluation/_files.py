"""Finding a published set's files, and reading their lines with errors that name the place."""

import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from depstore.errors import InputError

Row = TypeVar("Row")
_REMEDY = "Check that the file is of this set, and as it was published."


def files_of(path: Path, names: Mapping[str, str]) -> dict[str, Path]:
    """The file of each part that a path stands for. A file with another name is a part of its own."""
    if not path.exists():
        raise InputError(str(path), None, "there is no such file or folder", "Name the set's file, or its folder.")
    if not path.is_dir():
        other = next(iter(names)) if len(names) == 1 else path.stem
        return {next((part for part, name in names.items() if name == path.name), other): path}
    if found := {part: path / name for part, name in names.items() if (path / name).is_file()}:
        return found
    raise InputError(str(path), None, f"the folder has no {' or '.join(names.values())}", "Name the set's file itself.")


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines without their padding. Some published files have bytes that are not UTF-8."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(str(path), None, str(error.strerror).lower(), "Name a file that you can read.") from error
    return enumerate(map(str.strip, text.split("\n")), 1)


def rows_of(path: Path, layout: str, read: Callable[..., Row], separator: str | None = None) -> list[Row]:
    """Call `read` with the fields of each line. `layout` names them, as the header does if the file has one."""
    rows, names = [], layout.lower().split()
    for number, line in lines_of(path):
        if not line or line.startswith("#") or line.lower().split() == names:
            continue
        fields = line.split(separator)
        try:
            if len(fields) != len(names):
                raise ValueError(f"it has {len(fields)} fields, not {len(names)}")
            rows.append(read(*fields))
        except (ValueError, LookupError) as error:
            reason = f"{error} is unknown" if isinstance(error, KeyError) else error
            raise InputError(str(path), number, f"{line[:80]!r} does not fit '{layout}': {reason}", _REMEDY) from error
    if not rows:
        raise InputError(str(path), None, "it has no items", _REMEDY)
    return rows


def rating(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ValueError(f"{text[:40]!r} is not a rating")
