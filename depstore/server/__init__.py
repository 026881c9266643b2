"""The embedded server: a private PostgreSQL cluster in a folder, shared by the processes that use it."""

from depstore.server._binaries import client_program
from depstore.server._default import DEFAULT_FOLDER, make_default_reachable
from depstore.server._server import Server

__all__ = ["DEFAULT_FOLDER", "Server", "client_program", "make_default_reachable"]
