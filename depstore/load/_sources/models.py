"""Fetching spaCy's own models, which are not on PyPI, when one is first named."""

import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from depstore._conda import FetchError, fetch
from depstore._folders import draft_folder, writable_cache_folder
from depstore.errors import UsageError

_OFFICIAL = re.compile(r"[a-z]{2,3}_core_(web|news)_(sm|md|lg)")
"""The transformer models are left out, since they need further packages."""


def located(name: str, spacy_version: str) -> str | Path:
    """What `spacy.load` should get for a model's name or folder. Whatever the user has of that name comes first."""
    if not _OFFICIAL.fullmatch(name) or find_spec(name) or Path(name).exists() or sys.platform == "win32":
        return name
    series = ".".join(spacy_version.split(".")[:2])  # a model suits one minor version of spaCy
    folder = writable_cache_folder() / "models" / f"{name}-{series}"
    if not folder.exists():
        try:
            _fetch(name, series, folder)
        except (FetchError, OSError) as cause:
            raise UsageError(
                f"The spaCy model {name!r} is not installed, and could not be fetched from conda-forge ({cause}). "
                f"Install it with `python -m spacy download {name}`, or name the folder of a saved pipeline."
            ) from cause
    return folder


def _fetch(name: str, series: str, folder: Path) -> None:
    print(f"Fetching the spaCy model {name} from conda-forge into {folder} (once)", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with draft_folder(folder.parent) as draft:
        fetch("unpack", f"spacy-model-{name} {series}.*", draft / "package")
        config = next(draft.rglob("config.cfg"), None)
        if config is None:
            raise FetchError("its package holds no pipeline")
        with suppress(OSError):  # another process may have been faster
            config.parent.rename(folder)
