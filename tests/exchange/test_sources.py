"""Standard input, pipes and URLs."""

import gzip
import lzma
import os
import signal
import socket
import subprocess
import sys
import traceback
import uuid
from base64 import b64encode

import fsspec
import pytest

from depstore import InputError
from depstore.load._budget import Budget
from depstore.load._counting.counted import Options
from depstore.load._counting.source import digest_source
from depstore.load._relations.rules import read_rules
from depstore.load._sources.files import Source
from tests.exchange.helpers import contents, invoke
from tests.paths import SAMPLE

TEXT = SAMPLE.read_bytes()


def test_standard_input_plain_or_compressed(store, url, parts, expected):
    for path, pack in zip(parts, (bytes, gzip.compress, lzma.compress, bytes), strict=True):
        assert "Loaded 1 source" in invoke("load", "-", db=url, input=pack(path.read_bytes())).stdout
    assert "already loaded" in invoke("load", "-", db=url, input=parts[1].read_bytes()).stdout
    assert "standard input: the file holds no sentence" in invoke("load", "-", db=url, input=b"").stderr
    assert contents(store, "main") == expected


def test_process_substitution_may_reuse_its_name(store, parts, expected):
    for half in (parts[:2], parts[2:]):
        reader, writer = os.pipe()
        os.write(writer, gzip.compress(b"".join(path.read_bytes() for path in half)))
        os.close(writer)
        store.load(f"/dev/fd/{reader}")
        os.close(reader)
    assert contents(store, "main") == expected


def test_ctrl_c_ends_a_load_that_waits_for_input(store, url, parts):
    command = [sys.executable, "-m", "depstore", "--db", url, "load", parts[0], "-", parts[1]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as loader:
        loader.stdin.write(TEXT * 20)  # more than a pipe holds, so the loader is reading once this returns
        loader.stdin.flush()
        for _ in range(30):  # Python sees no signal that comes between two reads
            loader.send_signal(signal.SIGINT)
            try:
                assert loader.wait(2) != 0
                break
            except subprocess.TimeoutExpired:
                continue
        else:
            loader.kill()
            pytest.fail("The loader hangs.")
        assert b"Aborted" in loader.stderr.read()
    assert not list(store)


def test_urls_that_differ_in_their_query_are_different_sources(store, web, parts, expected):
    web.pages = {f"/get?part={at}&sig=SECRET%2F": gzip.compress(path.read_bytes()) for at, path in enumerate(parts)}
    urls = [f"http://me:PASSWORD@{web.host}{page}" for page in web.pages]
    reports = [store.load(urls[:1]), store.load(urls)]
    assert contents(store, "main") == expected
    assert (len(reports[1].loaded), len(reports[1].duplicates)) == (3, 1)
    assert web.requests[0] == ("/get?part=0&sig=SECRET%2F", f"Basic {b64encode(b'me:PASSWORD').decode()}")
    shown = repr([reports, list(store.info()), list(store.sql("SELECT source FROM depstore.examples"))])
    assert web.host in shown
    assert "SECRET" not in shown
    assert "PASSWORD" not in shown

    web.pages["/get?part=0&sig=SECRET%2F"] = TEXT[TEXT.index(b"\n\n") :]
    with pytest.raises(InputError, match="changed since"):
        store.load(urls)


@pytest.mark.parametrize(
    ("page", "body", "cause"),
    [
        ("missing", None, "not found"),
        ("private", None, "HTTP status 403"),
        ("cut", TEXT, "cut short"),
        ("half.gz", gzip.compress(TEXT)[:-500], "cut short"),
        ("login", b"<html>", "HTML"),
    ],
    ids=range(5),
)
def test_a_failed_download_stores_nothing_and_shows_no_secret(common_store, web, page, body, cause):
    web.pages = {f"/{page}?sig=SECRET": body}
    address = f"http://me:SECRET@{web.host}/{page}?sig=SECRET"
    with pytest.raises(InputError, match=f"http://{web.host}/{page} .*{cause}") as caught:
        common_store.load(address, "refused")
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))
    assert "refused" not in common_store


def test_a_server_that_is_down(common_store):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no connection"):
            common_store.load(f"http://127.0.0.1:{silent.getsockname()[1]}/a.conllu", "refused")


@pytest.mark.parametrize("password", ["a/b", "a@b", "a?b", "a:b", "1234"])
def test_no_spelling_of_a_password_is_in_a_name(password):
    assert Source(f"ftp://me:{password}@host:21/a@b.conllu").name == "ftp://host:21/a@b.conllu"


def test_folders_and_globs_in_an_object_store(store, parts, expected):
    bucket = f"memory://{uuid.uuid4().hex}"
    files = {f"{bucket}/in/{path.name}.gz": gzip.compress(path.read_bytes()) for path in parts}
    fsspec.filesystem("memory").pipe(files | {f"{bucket}/README": b"", f"{bucket}/in/._part0.conllu": b"\0"})
    assert store.load(f"{bucket}/*/part[01].conllu.gz").loaded == list(files)[:2]
    report = store.load(f"{bucket}/")
    assert (report.loaded, report.passed_over) == (list(files)[2:], [f"{bucket}/README"])
    assert contents(store, "main") == expected
    with pytest.raises(InputError, match="no such file"):
        store.load(f"{bucket}/*.conll")
    with pytest.raises(InputError, match="Protocol not known"):
        store.load("nosuchprotocol://a/b")


def test_a_file_url_is_its_path(store, parts, expected):
    folder = parts[0].parent.rename(parts[0].parent.with_name("my parts"))
    assert len(store.load(f"file://{folder}/part[01]*").loaded) == 2
    assert store.load(folder.as_uri()).loaded == [str(folder / path.name) for path in parts[2:]]
    assert contents(store, "main") == expected


def test_a_digest_does_not_depend_on_the_size_of_blocks():
    source, options = Source(str(SAMPLE)), Options(read_rules())
    sizes = (1, 1000, len(TEXT) - 5, len(TEXT), len(TEXT) + 1)
    assert len({digest_source(source, options, Budget(1, size + 3, 1000), int) for size in sizes}) == 1


@pytest.mark.parametrize("command", ["load", "import-counts"])
def test_a_mistyped_path_leaves_no_store(tmp_path, command):
    assert "no such file" in invoke(command, tmp_path / "typo", db=tmp_path / "store").stderr
    assert not list(tmp_path.iterdir())
