"""An interrupted load does not read its finished files again."""

import hashlib
import os
import signal
import subprocess
import sys
from email.utils import formatdate

import pytest

from depstore import InputError
from depstore.load._counting import source as counting
from tests.exchange.helpers import contents, everything, invoke


@pytest.fixture(autouse=True)
def cache(server_url, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def opened(monkeypatch):
    """The names of the sources that this process reads."""
    names, open_source = [], counting.open_source

    def noting(source, encoding):
        names.append(source.name)
        return open_source(source, encoding)

    monkeypatch.setattr(counting, "open_source", noting)
    return names


def fail_at_the_last(store, parts, **options):
    whole = parts[-1].read_bytes()
    parts[-1].write_bytes(whole + b"broken")
    with pytest.raises(InputError, match=parts[-1].name):
        store.load(parts, "resumed", **options)
    parts[-1].write_bytes(whole)


def test_after_an_error(store, parts, opened, cache):
    fail_at_the_last(store, parts)
    opened.clear()
    report = store.load(parts, "resumed")
    assert (opened, report.resumed) == ([str(parts[-1])], list(map(str, parts[:-1])))
    assert report.tokens == store.load(parts, "plain").tokens
    assert everything(store, "resumed") == everything(store, "plain")
    assert not list(cache.glob("loads/*"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal(store, url, parts, opened, expected, tmp_path, ending):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [sys.executable, "-m", "depstore", "--db", url, "load", *parts[:3], pipe]
    with subprocess.Popen(command) as loader, pipe.open("wb"):  # it opens once the files before it are counted
        loader.send_signal(ending)
        assert loader.wait(60) != 0
    assert len(store.load(parts).resumed) == 3
    assert opened == [str(parts[3])]
    assert contents(store, "main") == expected


def test_a_spoilt_checkpoint_is_not_used(store, parts, expected, cache):
    fail_at_the_last(store, parts)
    path = next(cache.glob("loads/*/*.pieces"))
    path.write_bytes(path.read_bytes()[:-50])
    assert len(store.load(parts, "resumed").resumed) == 2
    assert contents(store, "resumed") == expected


def test_old_checkpoints_go_and_a_stray_file_beside_them_does_no_harm(store, parts, cache):
    old, stray = cache / "loads" / "old", cache / "loads" / ".DS_Store"
    old.mkdir(parents=True)
    stray.touch()
    for path in (old, stray):
        os.utime(path, (0, 0))
    assert store.load(parts[0]).tokens
    assert list(old.parent.iterdir()) == [stray]


def test_a_changed_file_is_read_again(store, parts, expected):
    fail_at_the_last(store, parts)
    first, second = (path.read_bytes() for path in parts[:2])
    parts[0].write_bytes(second)
    parts[1].write_bytes(first)
    assert store.load(parts, "resumed").resumed == [str(parts[2])]
    assert contents(store, "resumed") == expected


def tagged(body):
    return {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}


HEADERS = {
    "a tag": tagged,
    "an old date": lambda body: {
        "Last-Modified": formatdate(int(hashlib.sha256(body).hexdigest()[:6], 16), True, True)
    },
    "a weak tag": lambda body: {"ETag": 'W/"same"'},
    "a date to come": lambda body: {"Last-Modified": "Fri, 01 Jan 2100 00:00:00 GMT"},
    "nothing": lambda body: {},
}


@pytest.mark.parametrize("given", HEADERS)
def test_web_pages_resume_unless_they_have_changed(store, web, parts, monkeypatch, given):
    web.pages, web.headers_of = {f"/{path.name}": path.read_bytes() for path in parts}, HEADERS[given]
    urls = [f"http://{web.host}{page}" for page in web.pages]
    web.stops["/part3.conllu"] = 500
    with pytest.raises(InputError, match=r"part3.*cut short"):
        store.load(urls)
    web.pages["/part0.conllu"] = web.pages["/part0.conllu"].replace(b"\tNOUN\t", b"\tVERB\t")  # as long as before
    parts[0].write_bytes(web.pages["/part0.conllu"])
    if given in ("a tag", "an old date"):
        monkeypatch.delattr(counting, "digest_source")  # these spare the download too
    assert store.load(urls).resumed == urls[1:3]
    store.load(parts, "plain")
    assert contents(store, "main") == contents(store, "plain")


def test_a_broken_download_goes_on_where_it_stopped_if_the_page_is_the_same(store, web, parts, expected):
    whole = b"".join(path.read_bytes() for path in parts)
    web.pages, web.headers_of, web.has_ranges = {"/a": whole.replace(b"coffee", b"toffee")}, tagged, True
    web.stops, web.next_pages = {"/a": 5000}, {"/a": whole}
    with pytest.raises(InputError, match="cut short"):
        store.load(f"http://{web.host}/a")
    web.stops, web.requests = {"/a": 5000}, []
    store.load(f"http://{web.host}/a")
    assert len(web.requests) == 2
    assert contents(store, "main") == expected


def test_other_options_do_not_resume(store, parts):
    fail_at_the_last(store, parts)
    assert not store.load(parts, "resumed", examples=False).resumed


@pytest.mark.parametrize("was_made", [True, False])
def test_drop_takes_the_checkpoints_too(store, url, parts, cache, was_made):
    if was_made:
        store.load(parts[0], "resumed")
    fail_at_the_last(store, parts)
    assert list(cache.glob("loads/*/*.pieces"))
    assert invoke("drop", "resumed", "-y", db=url).exit_code == 0
    assert not list(cache.glob("loads/*"))
    assert "No corpus named" in invoke("drop", "resumed", "-y", db=url).stderr


def test_no_examples_takes_earlier_sentences_even_if_it_fails(store, parts, cache):
    def kept():
        return b"".join(path.read_bytes() for path in cache.glob("loads/*/*.pieces"))

    fail_at_the_last(store, parts)
    assert b"\tcoffee" in kept()
    fail_at_the_last(store, parts, examples=False)
    assert b"\tcoffee" not in kept()
    assert len(store.load(parts, "resumed", examples=False).resumed) == 3


def test_replace_takes_the_checkpoints_of_other_files(store, parts, cache):
    fail_at_the_last(store, parts)
    store.load(parts[-1], "resumed", replace=True)
    assert not list(cache.glob("loads/*"))
