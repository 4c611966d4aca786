"""Where the blocks of a long computation run, and who hears of its progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from wordkin.core.progress import Advance, ignore
from wordkin.core.threads import ordered_map

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Job:
    """Runs blocks on this machine's threads."""

    advance: Advance = ignore

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        """`function(shared, item)` for each item, in order."""
        return ordered_map(partial(function, shared), items)


LOCAL = Job()
