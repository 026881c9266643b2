"""Listing local folders and globs. Links to folders are followed, but never round a circle."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path


def files_under(root: Path) -> list[Path]:
    """All but the hidden files, with any dangling links and any folders that cannot be listed."""
    return sorted(folder / name for folder, names in _walk(root) for name in names)


def matching(pattern: Path) -> list[Path]:
    """What a glob matches. `glob.glob` alone would follow links under `**` without end."""
    if "**" not in pattern.parts:
        return sorted(map(Path, glob.glob(str(pattern))))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    at = pattern.parts.index("**")
    below = pattern.parts[at + 1 :] or ("*",)
    folders = {folder for root in matching(Path(*pattern.parts[:at])) if root.is_dir() for folder, _ in _walk(root)}
    return sorted({path for folder in folders for path in matching(Path(glob.escape(str(folder)), *below))})


def _walk(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, with the names of its files. A link to a folder that holds it leads nowhere new."""
    seen = {root.resolve(), *root.resolve().parents}
    for place, folders, files in os.walk(root, followlinks=True):
        folder, entered = Path(place), []
        for name in sorted(name for name in folders if not name.startswith(".")):
            target = (folder / name).resolve()
            if not os.access(target, os.R_OK | os.X_OK):
                files.append(name)
            elif target not in seen and target not in folder.resolve().parents:
                seen.add(target)
                entered.append(name)
        folders[:] = entered
        yield folder, [name for name in files if not name.startswith(".")]
