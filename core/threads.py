"""Run work on all cores, with results in the order of the input."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from wordkin.core.errors import WordkinError

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    """`WORDKIN_THREADS`, or else the cores that this process may use."""
    if setting := os.environ.get("WORDKIN_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise WordkinError(f"WORDKIN_THREADS must be 1 or more, not {setting!r}.")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, on threads. It reads only a little ahead, so `items` may be a long stream."""
    threads = thread_count()
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
