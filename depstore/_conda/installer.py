"""A script that fetches a conda package: installer.py install|unpack CHANNEL PACKAGE PREFIX PATIENCE.

It ends early when its standard input closes, or when it has written nothing for PATIENCE seconds. A limit on the whole
time would shut out slow networks too.
"""

import asyncio
import os
import select
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import rattler
from rattler.package_streaming import download_and_extract


def main(action: str, channel: str, package: str, prefix: Path, patience: float) -> NoReturn:
    downloads = prefix.with_name("downloads")
    for folder in (prefix, downloads):  # what a killed install left
        shutil.rmtree(folder, ignore_errors=True)
    threading.Thread(target=watch, args=(prefix, downloads, patience), daemon=True).start()
    try:
        asyncio.run({"install": install, "unpack": unpack}[action](channel, package, prefix, downloads))
    except Exception as error:
        leave(downloads, str(error) or repr(error))
    leave(downloads, None)


async def install(channel: str, package: str, prefix: Path, downloads: Path) -> None:
    records = await rattler.solve(
        [channel],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


async def unpack(channel: str, package: str, prefix: Path, downloads: Path) -> None:
    gateway = rattler.Gateway(cache_dir=downloads / "index")
    found = await gateway.query([channel], ["noarch"], [package], recursive=False)
    records = [record for each in found for record in each]
    if not records:
        raise LookupError(f"there is no package {package}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    sha256, _ = await download_and_extract(rattler.Client(), newest.url, prefix)
    if sha256 != newest.sha256:
        raise ValueError(f"{newest.file_name} does not have the checksum that the channel lists")


def watch(prefix: Path, downloads: Path, patience: float) -> NoReturn:
    written, last_change = 0, time.monotonic()
    while not select.select([sys.stdin], [], [], patience / 10)[0]:
        if (size := size_of(prefix) + size_of(downloads)) != written:
            written, last_change = size, time.monotonic()
        elif time.monotonic() - last_change > patience:
            leave(downloads, f"nothing arrived for {patience:g} seconds")
    leave(downloads, "the command that started the install has ended")


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # it was moved meanwhile
                size += Path(parent, name).lstat().st_size
    return size


def leave(downloads: Path, failure: str | None) -> NoReturn:
    """Exit at once: rattler's threads can crash an interpreter that is shutting down."""
    shutil.rmtree(downloads, ignore_errors=True)
    if failure is None:
        os._exit(0)
    with suppress(OSError):  # no one may be left to read it
        print(*failure.split(), file=sys.stderr, flush=True)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], Path(sys.argv[4]), float(sys.argv[5]))
