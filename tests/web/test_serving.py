"""The guards of the page, and the command that serves it."""

import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner

import depstore
from depstore.cli import depstore as command
from depstore.web import serve


def test_it_listens_on_loopback_only(address):
    port = urlsplit(address).port
    sockets = [each for child in psutil.Process().children() for each in child.net_connections("tcp")]
    assert {each.laddr.ip for each in sockets if each.laddr.port == port} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/sketch?word=run", "/completions?prefix=r", "/static/page.css", "/nowhere"])
@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "127.0.0.1.example.org:80", ""])
def test_another_host_name_is_refused_and_learns_nothing(address, host, path):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET", path, headers={"Host": host, "X-Forwarded-Host": "localhost"})
    response = connection.getresponse()
    assert (response.status, response.read()) == (400, b"depstore answers only to the names 127.0.0.1 and localhost.\n")
    connection.close()


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "OPTIONS"])
def test_only_reading_is_allowed(client, method):
    response = client.open("/sketch?word=run", method=method)
    assert (response.status_code, set(response.allow)) == (405, {"GET", "HEAD"})


@pytest.mark.parametrize("path", ["/", "/sketch?word=zzzz", "/nowhere", "/completions?prefix=r"])
def test_every_answer_forbids_outside_and_inline_resources(client, path):
    policy = dict(part.split(maxsplit=1) for part in client.get(path).headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


@pytest.fixture(autouse=True)
def own_state(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def refusal(url, *arguments):
    result = CliRunner().invoke(command, ["serve", "--db", url, *arguments])
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_a_taken_port_is_explained(corpora):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal(corpora.url, "--port", str(port))
    assert f"port {port}: address already in use" in message
    assert "--port 0" in message


def test_a_missing_corpus_is_refused_at_the_start(corpora, url):
    assert "odd, sample" in refusal(corpora.url, "--corpus", "nowhere")
    assert "depstore load" in refusal(url)


def test_a_parser_that_cannot_be_loaded_is_refused_at_the_start(corpora):
    with pytest.raises(depstore.UsageError, match="A parser is"):
        serve(corpora, port=0, parser=7)


def test_a_missing_extra_is_named(monkeypatch, url):
    monkeypatch.setitem(sys.modules, "waitress.server", None)
    monkeypatch.delattr(depstore, "web")
    for name in ("depstore.web", "depstore.web._serving"):
        monkeypatch.delitem(sys.modules, name)
    assert "pip install '.[web]'" in refusal(url)
