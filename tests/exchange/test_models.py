"""Fetching a spaCy model that is not installed, from a conda channel in a folder."""

import hashlib
import json
import shutil
import sys
import tarfile

import pytest
import spacy

from depstore import UsageError, _conda
from depstore.load._sources.models import located

NAME = "xx_core_web_sm"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """It has the model for spaCy 3.8 and 3.9, each a blank pipeline that knows its version."""
    noarch, packages = tmp_path / "channel" / "noarch", {}
    noarch.mkdir(parents=True)
    for version in ("3.8.0", "3.9.0"):
        pipeline = spacy.blank("xx")
        pipeline.meta["version"] = version
        pipeline.to_disk(tmp_path / version)
        path = noarch / f"spacy-model-{NAME}-{version}-0.tar.bz2"
        with tarfile.open(path, "w:bz2") as archive:
            archive.add(tmp_path / version, f"site-packages/{NAME}/{NAME}-{version}")
        record = {"name": f"spacy-model-{NAME}", "version": version, "build": "0", "build_number": 0}
        packages[path.name] = record | {"depends": ["python"], "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    (noarch / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": packages}))
    monkeypatch.setattr(_conda, "_CHANNEL", noarch.parent.as_uri())
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path / "cache"))
    return noarch


def test_a_model_is_fetched_once_for_this_version_of_spacy(channel):
    folder = located(NAME, "3.8.21")
    assert spacy.load(folder).meta["version"] == "3.8.0"
    shutil.rmtree(channel)
    assert located(NAME, "3.8.2") == folder
    assert list(folder.parent.iterdir()) == [folder]


def test_a_path_object_in_sys_path_does_not_stop_the_fetch(channel, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    assert (located(NAME, "3.8.0") / "config.cfg").exists()


def test_a_package_that_is_missing_or_altered_leaves_nothing(channel, tmp_path):
    with pytest.raises(UsageError, match=r"no package.*spacy download"):
        located(NAME, "3.7.0")
    shutil.copy(*sorted(channel.glob("*.tar.bz2")))
    with pytest.raises(UsageError, match="checksum"):
        located(NAME, "3.9.0")
    assert list((tmp_path / "cache" / "models").iterdir()) == []


def test_other_names_and_the_users_own_folder_are_not_fetched(channel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / NAME).mkdir()
    assert [located(name, "3.8.0") for name in (NAME, "my_model")] == [NAME, "my_model"]
    assert not (tmp_path / "cache").exists()
