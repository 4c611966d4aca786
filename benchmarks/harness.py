"""What the benchmarks share: their setting, their results and a stopwatch."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from wordkin import Thesaurus

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    corpus: list[Path]  # English CoNLL-U files
    scratch: Path  # for anything that a benchmark writes

    @cached_property
    def thesaurus(self) -> Thesaurus:
        """The standard models of the corpus. Benchmarks leave this store as it is."""
        thesaurus = Thesaurus(self.scratch / "store")
        if not thesaurus.folder.exists():
            thesaurus.run(self.corpus)
        return thesaurus


@dataclass(frozen=True)
class Result:
    """One operation's time in seconds, beside a peer's for the same work."""

    operation: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    remark: str = ""


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The least time of some runs, and the last one's result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def agree(they_do: object, what: str) -> None:
    if not they_do:
        raise SystemExit(f"The answers differ: {what}")
