"""Running work on all cores in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    threads: int,
    rivals: Callable[[], int] = lambda: 1,
    *,
    waits: bool = False,
) -> Generator[_Result, None, None]:
    """Like `map`, on several threads. Unlike `Executor.map`, it reads only one item further than it has threads.

    `rivals` tells how many such maps share those threads' cores at the moment. If it ends early, it `waits` for the
    work in hand only when asked to.
    """
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[_Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            while len(pending) > threads // rivals():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=waits, cancel_futures=True)


def run_all(function: Callable[[_Item], object], items: Iterable[_Item], threads: int, *, waits: bool = False) -> None:
    deque(in_threads(function, items, threads, waits=waits), maxlen=0)
