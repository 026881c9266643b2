"""Loading on a real Dask scheduler and worker processes, on loopback."""

import gzip
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from importlib.util import find_spec

import dask
import pytest
from distributed import Client, LocalCluster

from depstore import ClusterError, InputError, UsageError
from depstore.load._merging import cluster as counting
from depstore.load._progress import Progress
from tests.exchange.helpers import contents, everything, invoke
from tests.storage.helpers import state

MODEL = "en_core_web_sm"
OPTIONS = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("dask"))
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **OPTIONS) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def statistics(report):
    return vars(report) | {"corpus": None, "seconds": None, "faults": list(map(str, report.faults))}


def test_the_result_is_the_local_one(store, client, parts):
    parts[1].write_bytes(parts[1].read_bytes() + b"1\tbroken\n")
    parts[0].with_name("z.conllu.gz").write_bytes(gzip.compress(parts[2].read_bytes()))
    for paths in (parts[0], parts[0].parent):
        here = store.load(paths, "here", skip_bad=True)
        there = store.load(paths, "there", skip_bad=True, cluster=client)
        assert statistics(there) == statistics(here)
    assert (len(there.loaded), len(there.duplicates), there.skipped) == (3, 2, 1)
    assert state(store.url, "there")["factors"] == state(store.url, "here")["factors"]
    assert everything(store, "there") == everything(store, "here")


def test_errors_keep_their_file_and_line(store, url, client, parts):
    parts[2].write_text("# text = x\n1\tbroken\n")
    result = invoke("load", *parts, "--cluster", client.scheduler.address, db=url)
    assert result.stderr.startswith(f"Error: {parts[2]}, line 2: ")
    assert not list(store)
    with pytest.raises(UsageError, match="cannot read standard input"):
        store.load("-", cluster=client)


def test_a_failed_load_leaves_no_work_on_the_users_cluster(store, client, web, parts):
    parts[0].write_text("# text = x\n1\tbroken\n")
    with pytest.raises(InputError, match="line 2"):
        store.load([parts[0], f"http://{web.host}/slow"], cluster=client)
    deadline = time.monotonic() + 10
    while any(client.processing().values()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(client.processing().values())


def kill_the_holders(client):
    """Kill the workers that hold results. Their nannies start new ones."""
    holders = [worker for worker, held in client.has_what().items() if held]
    assert holders
    for pid in client.run(os.getpid, workers=holders).values():
        os.kill(pid, signal.SIGKILL)


def before_fetching(monkeypatch, action):
    """Do it once, when a worker has counted a file and the loader is about to ask for its pieces."""
    ask, actions = counting.ClusterCounter._ask, [action]

    def asking(self, function, *arguments):
        if function is counting._some_pieces and actions:
            actions.pop()()
        return ask(self, function, *arguments)

    monkeypatch.setattr(counting.ClusterCounter, "_ask", asking)
    return actions


def test_a_worker_is_killed_midway(store, client, parts, monkeypatch):
    store.load(parts, "here")
    left_to_do = before_fetching(monkeypatch, lambda: kill_the_holders(client))
    store.load(parts, "there", cluster=client)
    assert not left_to_do
    assert everything(store, "there") == everything(store, "here")


def test_a_file_that_changes_before_it_is_counted_again_is_refused(store, client, parts, monkeypatch):
    before_fetching(monkeypatch, lambda: (parts[0].write_bytes(parts[1].read_bytes()), kill_the_holders(client)))
    with pytest.raises(InputError, match="changed during the load"):
        store.load(parts[0], cluster=client)
    assert not list(store)


@pytest.mark.skipif(not find_spec(MODEL), reason=f"needs spaCy's model {MODEL}")
def test_raw_text_resumes_after_the_loader_is_killed(store, url, client, web, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.txt").write_text("The dog chased a cat.")
    web.pages = {"/b.txt": b"Workers repaired the old bridge.", "/c.txt": b"Children love dogs."}
    sources = [f"http://{web.host}/slow.txt", str(tmp_path / "a.txt"), *(f"http://{web.host}{p}" for p in web.pages)]
    command = [sys.executable, "-m", "depstore", "--db", url, "load", *sources, "--parse", MODEL]
    with subprocess.Popen([*command, "--cluster", client.scheduler.address]) as loader:
        deadline = time.monotonic() + 120
        while len([path for path in tmp_path.glob("cache/loads/*/*.done") if path.stat().st_size]) < 3:
            if loader.poll() is not None or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        loader.kill()
    web.pages |= {"/slow.txt": b"Cats drink milk.", "/c.txt": b"Children love cats."}
    web.go_on.set()
    assert store.load(sources, parse=MODEL, cluster=client).resumed == sources[1:3]
    objects = store.sql("SELECT marked FROM depstore.examples WHERE relation = 'obj'")
    assert sorted(marked.rpartition(" ")[2] for (marked,) in objects) == ["[bridge].", "[cat].", "[cats].", "[milk]."]


def test_what_was_fetched_outlives_the_scheduler(store, web, parts, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path / "cache"))
    web.pages = {"/slow": parts[0].read_bytes()}
    sources = [*parts[1:], f"http://{web.host}/slow"]  # it takes the only thread, and the others are fetched even so

    def announce(_, stage):
        if stage.startswith("Counted 3 of"):
            cluster.sync(cluster.scheduler.close)

    monkeypatch.setattr(Progress, "announce", announce)
    monkeypatch.setattr(counting, "SECONDS_TO_CONNECT", 1)
    options = {"processes": False, "protocol": "tcp", "local_directory": str(tmp_path), **OPTIONS}
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "1s"})  # closing it looks for the scheduler
    with impatient, LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        with pytest.raises(ClusterError, match="The cluster failed"):
            store.load(sources, cluster=cluster.scheduler_address)
        web.go_on.set()
    assert len(store.load(sources).resumed) == 3
    assert contents(store, "main") == expected


def test_an_unreachable_scheduler(common_store, parts, monkeypatch):
    monkeypatch.setattr(counting, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"Cannot reach a Dask scheduler at {address}"):
            common_store.load(parts, "refused", cluster=address)
