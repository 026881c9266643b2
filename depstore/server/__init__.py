"""The embedded server: a private PostgreSQL cluster in a folder, shared by the processes that use it."""

from depstore.server._binaries import client_program
from depstore.server._server import Server

__all__ = ["Server", "client_program"]
