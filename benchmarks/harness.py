"""What the benchmarks share: their setting, their results and a stopwatch."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from wordkin import Thesaurus

T = TypeVar("T")

WORDKIN = Path(sys.executable).with_name("wordkin")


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


# A child's peak memory starts at that of its parent, so a small process stands in between.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def process(*command: object) -> tuple[float, float]:
    """Run a command, and give its seconds and its peak memory in GB."""
    call = [sys.executable, "-c", MEASURE, *map(str, command)]
    done = subprocess.run(call, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9
