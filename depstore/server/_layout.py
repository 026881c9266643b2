"""Where the files of a store's folder are, and the address of its server."""

import hashlib
import os
from pathlib import Path

ROLE = DATABASE = "postgres"
PORT = 5432  # only a part of the socket's name
SOCKETS = Path("/tmp")  # not TMPDIR, which differs between one user's sessions and can be too long for a socket
NAME_PREFIX = "depstore-"


class Layout:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.realpath(folder.expanduser()))
        self.cluster = self.folder / "cluster"
        self.unfinished_cluster = self.folder / "cluster.new"
        self.pid_file = self.cluster / "postmaster.pid"
        self.settings = self.cluster / "depstore.conf"
        self.reserve = self.folder / "reserve"
        self.log = self.folder / "server.log"
        self.keep_up = self.folder / "keep-up"

        # Held by whoever creates, starts, stops, joins or leaves. Made first, it also marks a half-made store.
        self.control_lock = self.folder / "depstore.lock"
        # Shared by the server's users.
        self.users_lock = self.folder / "users.lock"
        # Inherited by each of PostgreSQL's processes. Unlike a process id, it cannot outlive them.
        self.server_lock = self.folder / "server.lock"

    @property
    def name(self) -> str:
        """Names the socket's folder and the server's processes."""
        owner = self.folder.stat().st_uid if os.access(self.folder, os.F_OK) else os.geteuid()
        return f"{NAME_PREFIX}{owner}-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}"

    @property
    def socket_folder(self) -> Path:
        return SOCKETS / self.name

    @property
    def socket(self) -> Path:
        return self.socket_folder / f".s.PGSQL.{PORT}"

    @property
    def url(self) -> str:
        return f"postgresql://{ROLE}@:{PORT}/{DATABASE}?host={self.socket_folder}"

    def has_cluster(self) -> bool:
        try:
            self.settings.stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def version(self) -> str:
        """The major version of PostgreSQL that made the cluster."""
        return (self.cluster / "PG_VERSION").read_text(errors="replace").strip()

    def make_locks(self) -> None:
        for lock in (self.control_lock, self.users_lock, self.server_lock):
            os.close(os.open(lock, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o600))
