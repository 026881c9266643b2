"""Zip and tar archives load like folders, within the limits."""

import gzip
import io
import random
import tarfile
import zipfile

import pytest

from depstore import InputError, find_sources
from depstore.load import _limits
from depstore.load._sources.archives import close_archives
from depstore.load._sources.files import find_sources as sources_in
from depstore.load._sources.files import open_source, reading
from tests.load.helpers import sentence
from tests.paths import CASES, WILD

FILES = {
    "ud/base.conllu": (CASES / "base.conllu").read_bytes(),
    "ud/copy.conllu.gz": gzip.compress((CASES / "base.conllu").read_bytes(), mtime=0),
    "korp.vrt": (WILD / "korp.vrt").read_bytes(),
    "README.md": b"Read me.",
    "__MACOSX/ud/._base.conllu": b"\0\5",
    **{f"small/{n}.conll": sentence(f"dog{n}/NOUN bark/VERB", "2.nsubj 0.root").encode() for n in range(20)},
}
COUNTS = "SELECT lemma, relation, direction, other, count FROM depstore.counts WHERE corpus = %s ORDER BY 1, 2, 3, 4"


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return path
    with tarfile.open(path, {".tar": "w", ".tgz": "w:gz", ".xz": "w:xz"}[path.suffix]) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        link = tarfile.TarInfo("link.conllu")
        link.type, link.linkname = tarfile.SYMTYPE, "korp.vrt"
        archive.addfile(link)
    return path


def test_an_archive_equals_its_folder(store, tmp_path):
    for name, data in FILES.items():
        (tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / name).write_bytes(data)
    store.load(tmp_path / "folder", "folder")
    for name in ("a.zip", "a.tar.xz"):
        report = store.load(pack(tmp_path / name, FILES), name)
        assert report.passed_over == [str(tmp_path / name / "README.md")]
        assert len(report.duplicates) == 1
        assert list(store.sql(COUNTS, [name])) == list(store.sql(COUNTS, ["folder"]))
    assert not store.load(tmp_path / "a.zip", "a.zip").loaded
    assert store.remove("a.zip", tmp_path / "a.zip" / "korp.vrt") == [str(tmp_path / "a.zip" / "korp.vrt")]


def contents(path):
    found = {}
    for source in reversed(sources_in(path)[0]):
        with open_source(source, "utf-8") as (_, content), reading(source):
            found[source.member.name] = content.read()
    close_archives()
    return found


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_a_damaged_archive_is_refused_or_gives_its_own_bytes(tmp_path, name):
    chance, whole, refused = random.Random(name), pack(tmp_path / name, FILES).read_bytes(), 0
    expected = set(contents(tmp_path / name).values())
    for number in range(60):
        data, path = bytearray(whole), tmp_path / f"{number}{name}"
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(data[: chance.choice([None, chance.randrange(len(data))])])
        try:
            assert set(contents(path).values()) <= expected
        except InputError:
            refused += 1
    assert refused > 30


def test_a_tar_file_that_is_cut_between_two_files_is_refused(tmp_path):
    path = pack(tmp_path / "a.tar", {"a.conllu": b"x" * 512, "b.conllu": b"x"})
    path.write_bytes(path.read_bytes()[:1024])
    with pytest.raises(InputError, match="cut short"):
        find_sources(path)


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_an_archive_past_the_limits_is_refused_before_it_is_read(tmp_path, monkeypatch, name):
    monkeypatch.setattr(_limits, "ARCHIVE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="limit of 200 times"):
        find_sources(pack(tmp_path / name, {"a.conllu": bytes(1 << 21)}))
    monkeypatch.setattr(_limits, "ARCHIVE_FILES", 20)
    with pytest.raises(InputError, match="limit of 20 entries"):
        find_sources(pack(tmp_path / f"many-{name}", FILES))
