"""Read a word/feature/count table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.words import normalise
from wordkin.loaders.counts import Counts
from wordkin.loaders.tables import read_rows

HEADERS = (("word", "lemma", "target"), ("feature", "context"), ("count", "frequency", "freq", "n"))
SHARD_ROWS = 1_000_000
MAX_COUNT = 10**15  # a float holds every whole number up to here
# As pandas and R write counts. Three decimals, as in 1.000, may be thousands.
SPELLED_AS_FLOAT = re.compile(r"\d+(\.00?|(\.\d+)?[eE]\+?\d+)")


def read_count_table(path: Path, encoding: str = "utf-8") -> Iterator[Counts]:
    rows = read_rows(path, HEADERS, encoding)
    while shard := [
        (normalise(word), feature, _count(count, path, line))
        for line, (word, feature, count) in islice(rows, SHARD_ROWS)
    ]:
        if seen := [row for row in shard if row[2]]:
            yield Counts.from_columns(*zip(*seen, strict=True))


def _count(text: str, path: Path, line: int) -> int:
    count = float(text) if text.isdecimal() or SPELLED_AS_FLOAT.fullmatch(text) else -1.0
    if not (0 <= count <= MAX_COUNT and count.is_integer()):
        problem = f"the count {text[:40]!r} is not a whole number from 0 to 10^15, in digits alone."
        raise InputError.at(path, line, problem)
    return int(count)
