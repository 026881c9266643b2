"""Loading on a real Dask scheduler and worker processes, on loopback."""

import gzip
import logging
import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from depstore import ClusterError, InputError, UsageError
from depstore.load._merging import cluster as counting
from depstore.load._progress import Progress
from tests.exchange.helpers import everything, invoke
from tests.storage.helpers import state


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
    folder = str(tmp_path_factory.mktemp("dask"))
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **options) as cluster,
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


def kill_a_holder(client):
    """Kill the worker that holds the most results."""
    held = client.has_what()
    victim = max(held, key=lambda worker: len(held[worker]))
    assert held[victim]
    os.kill(client.run(os.getpid, workers=[victim])[victim], signal.SIGKILL)


def test_a_worker_is_killed_midway(store, client, parts, monkeypatch):
    killed = []

    def announce(_, stage):
        if stage.startswith("Counted 2 of"):
            kill_a_holder(client)
            killed.append(stage)

    store.load(parts, "here")
    monkeypatch.setattr(Progress, "announce", announce)
    store.load(parts, "there", cluster=client)
    assert killed
    assert everything(store, "there") == everything(store, "here")


def test_a_file_that_changes_before_it_is_counted_again_is_refused(store, client, parts, monkeypatch):
    def announce(_, stage):
        if stage == "Merging":
            parts[0].write_bytes(parts[1].read_bytes())
            for pid in client.run(os.getpid).values():  # a survivor could hold the first count, and spare a second
                os.kill(pid, signal.SIGKILL)

    monkeypatch.setattr(Progress, "announce", announce)
    with pytest.raises(InputError, match="changed during the load"):
        store.load(parts[0], cluster=client)
    assert not list(store)


def test_an_unreachable_scheduler(common_store, parts, monkeypatch):
    monkeypatch.setattr(counting, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"Cannot reach a Dask scheduler at {address}"):
            common_store.load(parts, "refused", cluster=address)
