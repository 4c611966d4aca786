"""What building a model reads, and what it gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.loaders.counts import Counts
from wordkin.models.selection import Nearest
from wordkin.models.vectors import Vectors


class Source(Protocol):
    """Named tables of counts."""

    def has(self, contexts: str) -> bool: ...

    def frequencies(self, contexts: str) -> tuple[pa.Array, Array]:
        """The words that could be targets over these contexts, most frequent first."""

    def counts(self, contexts: str, words: pa.Array | None = None) -> Counts:
        """A whole table, or a row for each of `words`."""

    def blocks(self, contexts: str) -> Iterator[Counts]:
        """A whole table, some rows at a time."""


@dataclass(frozen=True)
class Built:
    """A model in memory. Everything has a row for each of `words`, most frequent first."""

    words: pa.Array
    frequencies: Array
    row_totals: Array
    nearest: Nearest
    vectors: Vectors | None = None
    traversable: bool = False  # the scores are the recipe's measure of `vectors`
    tables: dict[str, pa.Table] = field(default_factory=dict)  # anything else to keep with it
