"""From files to a store that answers queries, as a whole process."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import conllu
import psutil

from benchmarks.run import LARGE, SMALL, Run, print_table, seconds, shown

_PEER_SENTENCES, _ADDED_TOKENS = 20_000, 100_000
_SMALL_FILES, _SENTENCES_A_FILE = 5000, 10
_OTHER = "benchmark-other"


def measure(run: Run) -> None:
    peer = _peer_speed(run.files[0])
    columns = (
        "Job",
        "Time",
        "Tokens a second",
        f"Times `conllu` with a `Counter` ({peer:,.0f})",
        "Peak memory",
        "Store",
    )
    print_table("Files to query-ready store", columns, _loads(run, peer))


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
    addition = run.scratch / "addition.conllu"
    with run.files[0].open("rb") as file:
        text = b"".join(islice(file, _ADDED_TOKENS * 11 // 10)).rpartition(b"\n\n")[0]
    addition.write_bytes(text.replace(b"\n1\t", b"\n1\t~"))  # or the corpus would know these sentences
    yield timed("Adding 100,000 tokens to it", LARGE, "load", addition)
    yield timed("Removing them", LARGE, "remove", addition, "--yes")
    yield timed("A subcorpus of its first file", LARGE, "subcorpus", _OTHER, "--where", f"source={run.files[0]}")
    run.store.drop(_OTHER)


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


def _watched(run: Run, job: Callable[[], None]) -> tuple[float, int]:
    """The job's time, and the peak memory of its process and an embedded server. Shared pages count once."""
    pid_file, done, peaks = Path(run.target) / "cluster" / "postmaster.pid", threading.Event(), [0]
    servers = [psutil.Process(int(pid_file.read_text().split()[0]))] if pid_file.exists() else []

    def watch() -> None:
        while not done.wait(0.25):
            shared, private = 0, 0
            for process in [*psutil.Process().children(), *(each for server in servers for each in server.children())]:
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
