"""Run work on all cores, with results in the order of the input."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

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
    pool = ThreadPoolExecutor(threads)
    try:
        yield from in_order((pool.submit(function, item) for item in items), ahead=2 * threads)
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(futures: Iterable[Any], ahead: int) -> Iterator[Any]:
    """The results of futures that start as they are drawn, with at most `ahead` under way."""
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
