"""How much of a job is serial, from Linux's account of which threads could run.

A thread that waits for a core is runnable. One that waits for the GIL, a lock, a socket or the disk is not. So a job
that is told of more cores than there are shows how many it would use: the scheduler shares the real ones evenly
among its runnable threads, as if each had a slower core of its own.

Waiting for the disk is left out. Other programs on the machine make the share somewhat too low.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SECONDS_APART = 0.02
_LEAST_WORK = 0.0002
"""A thread whose next turn is shorter woke only to ask for the GIL, and does not count as runnable."""


class Sample(NamedTuple):
    runnable: int
    cpu: float
    """The seconds that all the threads got since the sample before."""


def can_sample() -> bool:
    return all(Path("/proc/thread-self", name).exists() for name in ("schedstat", "children"))


def sampled(parents: list[int], is_done: Callable[[], bool]) -> list[Sample]:
    """The job is done by the children of those processes."""
    spent = {thread: seconds for thread, _, seconds in _threads(parents)}
    cpus: list[float] = []
    runnable, undecided = Counter[int](), defaultdict[str, list[int]](list)
    while not is_done():
        time.sleep(_SECONDS_APART)
        cpus.append(0)
        for thread, is_runnable, seconds in _threads(parents):
            if turn := seconds - spent.get(thread, 0):
                samples = undecided.pop(thread, [])
                runnable.update(samples if turn >= _LEAST_WORK else [])
            if is_runnable:
                undecided[thread].append(len(cpus) - 1)
            cpus[-1], spent[thread] = cpus[-1] + turn, seconds
    return [Sample(runnable[number], cpu) for number, cpu in enumerate(cpus)]


def serial_share(samples: list[Sample]) -> float:
    """The share of the CPU time that was spent with no second thread to run."""
    return sum(cpu for runnable, cpu in samples if runnable <= 1) / sum(cpu for _, cpu in samples)


def seconds_on(cores: int, samples: list[Sample]) -> float:
    return sum(cpu / min(max(runnable, 1), cores) for runnable, cpu in samples)


def _children(parent: int) -> list[str]:
    """psutil would read every process's file, which disturbs the job."""
    return [child for path in Path(f"/proc/{parent}/task").glob("*/children") for child in path.read_text().split()]


def _threads(parents: list[int]) -> Iterator[tuple[str, bool, float]]:
    for process in {child for parent in parents for child in _children(parent)}:
        with suppress(FileNotFoundError, ProcessLookupError):
            for thread in Path(f"/proc/{process}/task").iterdir():
                with suppress(FileNotFoundError, ProcessLookupError):
                    state = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
                    yield thread.name, state == b"R", int((thread / "schedstat").read_bytes().split()[0]) / 1e9
