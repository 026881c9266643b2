"""The store that a user gets without naming one."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from depstore.server._account import for_new_cluster
from depstore.server._cluster import make_folders

DEFAULT_FOLDER = "depstore-data"
SYSTEM_STORES = Path("/var/lib/depstore")


def make_default_reachable() -> None:
    """Under root, the server's user may be shut out of the working folder. A new store there is then a link.

    If the link cannot be made, making the store says what is wrong.
    """
    link = Path(DEFAULT_FOLDER)
    if sys.platform == "win32" or os.geteuid() != 0 or os.path.lexists(link):
        return
    account = for_new_cluster()
    with suppress(OSError):
        if account.can_reach(Path.cwd()):
            return
        make_folders(SYSTEM_STORES, account)
        folder = Path(tempfile.mkdtemp(prefix=f"{Path.cwd().name[:40]}-", dir=SYSTEM_STORES))
        folder.chmod(0o711)
        try:
            link.symlink_to(folder)
        except OSError:  # another process may have been faster
            folder.rmdir()
            return
        print(
            f"The store is kept in {folder}, since PostgreSQL's user may not enter this folder. ./{link} links to it.",
            file=sys.stderr,
        )
