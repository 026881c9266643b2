"""Where depstore keeps what it can fetch or compute again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """This user's cache, which may not exist yet. The setting DEPSTORE_CACHE moves it."""
    if chosen := os.environ.get("DEPSTORE_CACHE"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("depstore", appauthor=False)


def system_cache_folder() -> Path:
    """The machine's cache, for what root installs and another user runs."""
    return platformdirs.site_cache_path("depstore", appauthor=False)
