"""A read-only install and a user with no home, as in many containers."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from depstore import _folders
from tests.folders import reachable_folder
from tests.paths import ROOT, SAMPLE

CODE = """
import sys, depstore
with depstore.connect(sys.argv[1]) as store:
    store.load("sample.conllu")
    print(store.corpus().most_similar("obj(run, team)", 1)[0].word)
"""


def unprivileged(url):
    """Options for `subprocess.run`. Root becomes the owner of the embedded server's socket, who may connect."""
    if os.geteuid() != 0:
        return {}
    host = Path(conninfo_to_dict(url).get("host", ""))
    user = host.stat().st_uid if host.is_absolute() else 0
    return {"user": user or 65534, "group": 65534, "extra_groups": []}


def test_loading_and_composing(url):
    with reachable_folder() as folder:
        for name in ("depstore", "sql"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(SAMPLE, folder)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o555)
        with reachable_folder() as temporary:
            temporary.chmod(0o1777)
            packages = [path for path in sys.path if path.endswith("-packages")]
            env = {"HOME": "/nonexistent", "TMPDIR": str(temporary), "PYTHONPATH": os.pathsep.join(packages)}
            options = {"env": env, "cwd": folder, "capture_output": True, "text": True, **unprivileged(url)}
            for python in (sys.executable, "/usr/bin/python3"):
                with suppress(OSError):
                    if subprocess.run([python, "-c", "import numba, psycopg"], **options).returncode == 0:
                        break
            else:
                pytest.skip("an ordinary user can run no Python that has these packages")
            done = subprocess.run([python, "-c", CODE, url], **options)
            assert (done.stderr, done.stdout.endswith("/VERB\n")) == ("", True)
            (cache,) = temporary.iterdir()
            assert stat.S_IMODE(cache.stat().st_mode) == 0o700
            assert list(cache.glob("compiled/*/*.nbc"))


@pytest.mark.parametrize("trap", ["link", "open", "foreign"])
def test_a_folder_that_others_control_is_not_used(tmp_path, monkeypatch, trap):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    usual = tmp_path / f"depstore-cache-{os.geteuid()}"
    usual.mkdir(0o700)
    assert _folders._private_folder.__wrapped__() == usual
    if trap == "link":
        usual.symlink_to(usual.rename(tmp_path / "elsewhere"))
    elif trap == "open":
        usual.chmod(0o777)
    elif os.geteuid() == 0:
        os.chown(usual, 65534, -1)
    else:
        pytest.skip("only root can make another user's folder")
    chosen = _folders._private_folder.__wrapped__()
    assert (chosen != usual, stat.S_IMODE(chosen.lstat().st_mode)) == (True, 0o700)
