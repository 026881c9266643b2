"""How much of a job is serial, from Linux's account of which threads could run.

A thread that waits for a core is runnable. One that waits for the GIL, a lock, a socket or the disk is not. So a job
that is told of more cores than there are shows how many it would use: the scheduler shares the real ones evenly
among its runnable threads, as if each had a slower core of its own. Waiting for the disk is left out.

Run it on a quiet machine. On a busy one, a thread that wakes only to ask for the GIL is runnable for too long.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SECONDS_APART = 0.02


class Sample(NamedTuple):
    runnable: int
    cpu: float
    """The seconds that all the threads got since the sample before."""


def sampled(processes: Callable[[], Iterable[int]], is_done: Callable[[], bool]) -> Iterator[Sample]:
    """`processes` gives the ids of those that do the job at the moment."""
    spent = {thread: seconds for thread, _, seconds in _threads(processes())}
    while not is_done():
        time.sleep(_SECONDS_APART)
        runnable, cpu = 0, 0.0
        for thread, is_runnable, seconds in _threads(processes()):
            runnable += is_runnable
            cpu += seconds - spent.get(thread, 0)
            spent[thread] = seconds
        yield Sample(runnable, cpu)


def serial_share(samples: list[Sample]) -> float:
    """The share of the CPU time that was spent with no second thread to run."""
    return sum(cpu for runnable, cpu in samples if runnable <= 1) / sum(cpu for _, cpu in samples)


def seconds_on(cores: int, samples: list[Sample]) -> float:
    return sum(cpu / min(max(runnable, 1), cores) for runnable, cpu in samples)


def _threads(processes: Iterable[int]) -> Iterator[tuple[str, bool, float]]:
    for process in processes:
        with suppress(FileNotFoundError, ProcessLookupError):
            for thread in Path(f"/proc/{process}/task").iterdir():
                with suppress(FileNotFoundError, ProcessLookupError):
                    state = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
                    yield thread.name, state == b"R", int((thread / "schedstat").read_bytes().split()[0]) / 1e9
