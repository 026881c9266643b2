"""Running psql on a store."""

import os
import subprocess
from contextlib import suppress

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from depstore.server import client_program
from depstore.storage._database import Database


def run_psql(database: Database) -> int:
    address, environment = {key: str(value) for key, value in conninfo_to_dict(database.url).items()}, dict(os.environ)
    if "password" in address:  # every local user can read a command line
        environment["PGPASSWORD"] = address.pop("password")
    psql = database.server.program("psql") if database.server else client_program("psql")
    with subprocess.Popen([psql, make_conninfo(**address)], env=environment) as process:
        while True:
            with suppress(KeyboardInterrupt):  # it is meant for psql, which cancels a query on it
                return process.wait()
