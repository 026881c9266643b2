"""From files to a store that answers queries, as a whole process."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import conllu
import psutil

from benchmarks.parallelism import can_sample, sampled, seconds_on, serial_share
from benchmarks.run import LARGE, SMALL, Run, print_table, seconds, shown

_PEER_SENTENCES, _ADDED_TOKENS = 20_000, 100_000
_SMALL_FILES, _SENTENCES_A_FILE = 5000, 10
_OTHER = "benchmark-other"
_CORES = (2, 4, 8)
_WITH_ALL_CORES = f"import os; os.sched_getaffinity = lambda _: range({_CORES[-1]}); import depstore.__main__"


def measure(run: Run) -> None:
    peer = _peer_speed(run.files[0])
    columns: tuple[str, ...] = (
        "Job",
        "Time",
        "Tokens a second",
        f"Times `conllu` with a `Counter` ({peer:,.0f})",
        "Peak memory",
        "Store",
    )
    print_table("Files to query-ready store", columns, _loads(run, peer))
    if can_sample() and _servers(run):
        columns = ("Job", "CPU time", "Serial share", *(f"On {cores} cores" for cores in _CORES))
        print_table("What more cores would give, by the threads that were ready to run", columns, _shares(run))


def _shares(run: Run) -> Iterator[tuple[str, ...]]:
    for job, arguments in (
        ("The corpus, examples off", (*run.files, "--replace", "--yes", "--no-examples")),
        ("The corpus", (*run.files, "--replace", "--yes", "--examples")),
        ("Adding 100,000 tokens to it", (_addition(run),)),
    ):
        with ThreadPoolExecutor(1) as thread:
            command = ("load", *arguments, "--memory", "4GB", "--corpus", _OTHER)
            load = thread.submit(run.python, "-c", _WITH_ALL_CORES, *command)
            samples = sampled([os.getpid(), *(server.pid for server in _servers(run))], load.done)
            load.result()
        times = (shown(seconds_on(cores, samples)) for cores in _CORES)
        yield job, shown(seconds_on(1, samples)), f"{serial_share(samples):.0%}", *times
    run.store.drop(_OTHER)


def _loads(run: Run, peer: float) -> Iterator[tuple[str, ...]]:
    def timed(job: str, corpus: str, *arguments: object) -> tuple[str, ...]:
        duration, peak = _watched(run, lambda: run.command(*arguments, corpus=corpus))
        speed = _tokens(run, corpus) / duration
        rates = (f"{speed:,.0f}", f"{speed / peer:.1f}") if "--replace" in arguments else ("", "")
        ((size,),) = run.store.sql("SELECT pg_database_size(current_database())")
        return job, shown(duration), *rates, f"{peak / 2**30:.1f} GB", f"{size / 2**30:.1f} GB"

    anew = ("--replace", "--yes")
    run.command("load", run.sentences, *anew, corpus=SMALL)  # compiles, if this is the first load
    yield timed("A treebank", SMALL, "load", run.sentences, *anew)
    folder, whole = _small_files(run)
    yield timed(f"{_SMALL_FILES:,} small files", LARGE, "load", folder, *anew, "--examples")
    yield timed("Their concatenation", LARGE, "load", whole, *anew)
    yield timed("The first file, examples off", LARGE, "load", run.files[0], *anew, "--no-examples")
    yield timed("The corpus, examples off", LARGE, "load", *run.files, *anew, "--no-examples")
    yield timed("The corpus", LARGE, "load", *run.files, *anew, "--examples")
    addition = _addition(run)
    yield timed("Adding 100,000 tokens to it", LARGE, "load", addition)
    yield timed("Removing them", LARGE, "remove", addition, "--yes")
    yield timed("A subcorpus of its first file", LARGE, "subcorpus", _OTHER, "--where", f"source={run.files[0]}")
    run.store.drop(_OTHER)


def _addition(run: Run) -> Path:
    addition = run.scratch / "addition.conllu"
    with run.files[0].open("rb") as file:
        text = b"".join(islice(file, _ADDED_TOKENS * 11 // 10)).rpartition(b"\n\n")[0]
    addition.write_bytes(text.replace(b"\n1\t", b"\n1\t~"))  # or the corpus would know these sentences
    return addition


def _small_files(run: Run) -> tuple[Path, Path]:
    """A folder of small files from the start of the corpus, and one file with the same sentences."""
    folder, whole = run.scratch / "small", run.scratch / "concatenation.conllu"
    folder.mkdir()
    sentences = run.files[0].read_bytes().strip().split(b"\n\n")[: _SMALL_FILES * _SENTENCES_A_FILE]
    for start in range(0, len(sentences), _SENTENCES_A_FILE):
        (folder / f"{start}.conllu").write_bytes(b"\n\n".join(sentences[start : start + _SENTENCES_A_FILE]))
    whole.write_bytes(b"\n\n".join(sentences))
    return folder, whole


def _tokens(run: Run, corpus: str) -> int:
    return int(run.store.info(corpus).records()[0]["tokens"])


def _servers(run: Run) -> list[psutil.Process]:
    pid_file = Path(run.target) / "cluster" / "postmaster.pid"
    return [psutil.Process(int(pid_file.read_text().split()[0]))] if pid_file.exists() else []


def _processes(run: Run) -> set[psutil.Process]:
    """Those of the job in hand, and those of an embedded server."""
    return {child for parent in (psutil.Process(), *_servers(run)) for child in parent.children()}


def _watched(run: Run, job: Callable[[], None]) -> tuple[float, int]:
    """The job's time, and the peak memory of its process and an embedded server. Shared pages count once."""
    done, peaks = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.25):
            shared, private = 0, 0
            for process in _processes(run):
                with suppress(psutil.NoSuchProcess):
                    memory = process.memory_info()
                    common = getattr(memory, "shared", 0)
                    shared, private = max(shared, common), private + memory.rss - common
            peaks.append(shared + private)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return seconds(job), max(peaks)
    finally:
        done.set()
        watcher.join()


def _peer_speed(path: Path) -> float:
    counts, tokens = Counter[tuple[str, str, str]](), []

    def count() -> None:
        with path.open(encoding="utf-8") as file:
            for sentence in islice(conllu.parse_incr(file), _PEER_SENTENCES):
                words = [word for word in sentence if isinstance(word["id"], int)]
                tokens.append(len(words))
                counts.update(
                    (word["deprel"], words[word["head"] - 1]["lemma"], word["lemma"]) for word in words if word["head"]
                )

    duration = seconds(count)
    return sum(tokens) / duration
