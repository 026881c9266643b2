"""A script that installs conda-forge's PostgreSQL: _installer.py VERSION PREFIX."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler


async def install(version: str, prefix: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    downloads = prefix.with_name("downloads")
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {version}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        print(*str(error).split(), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
