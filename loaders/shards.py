"""Merge shards of counts exactly, on disk once they outgrow their share of memory."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from wordkin.core.arrays import Array, ranges
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import TEXT, Counts, by_total, sum_cells

BLOCK_CELLS = 1 << 21


@dataclass(frozen=True)
class Shard:
    """Counts whose arrays are in memory, or in files that are mapped only while they are read."""

    parts: dict[str, Array | pa.Array | Path]

    @staticmethod
    def of(counts: Counts) -> Shard:
        cells = counts.cells
        arrays = {"starts": cells.indptr, "columns": cells.indices, "counts": cells.data}
        totals = {"word_totals": counts.word_totals, "feature_totals": counts.feature_totals}
        narrow = {name: _narrowed(array) for name, array in (arrays | totals).items()}
        return Shard({"words": counts.words, "features": counts.features, **narrow})

    @staticmethod
    def of_blocks(blocks: Iterable[Counts]) -> Iterator[Shard]:
        """The blocks of one table, each with only its own features and totals."""
        for block in blocks:
            used = np.unique(block.cells.indices)
            cells = block.cells[:, used]
            yield Shard.of(Counts.whole(block.words, block.features.take(used), cells))

    def __getitem__(self, name: str) -> Array | pa.Array:
        part = self.parts[name]
        if not isinstance(part, Path):
            return part
        column = pa.ipc.open_file(pa.memory_map(str(part))).get_batch(0).column(0)
        return column if column.type == TEXT else column.to_numpy()

    @property
    def bytes_in_memory(self) -> int:
        return sum(part.nbytes for part in self.parts.values() if not isinstance(part, Path))

    def spilled(self, scratch: Path) -> Shard:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for name in self.parts:
            batch = pa.record_batch({name: self[name]})
            with pa.ipc.new_file(folder / name, batch.schema) as file:
                file.write_batch(batch)
        return Shard({name: folder / name for name in self.parts})


def _narrowed(array: Array) -> Array:
    return array.astype(np.int32, copy=False) if array.max(initial=0) < 2**31 else array


class Merged:
    """The sum of some shards. Words and features are in order of total, then of spelling."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self.words, self.word_totals, self._rows = _unite(shards, "word")
        self.features, self.feature_totals, self._columns = _unite(shards, "feature")

    def blocks(self) -> Iterator[csr_array]:
        """The cells, some rows at a time."""
        sizes = np.zeros(len(self.words) + 1, np.int64)
        for shard, rows in zip(self._shards, self._rows, strict=True):
            np.add.at(sizes, rows, np.diff(shard["starts"]))
        block = np.cumsum(sizes[:-1]) // max(BLOCK_CELLS, len(self.features))
        bounds = [0, *np.flatnonzero(np.diff(block)) + 1, len(self.words)]
        return ordered_map(self._block, pairwise(bounds))

    def counts(self) -> Counts:
        cells = vstack(list(self.blocks()), format="csr")
        return Counts(self.words, self.features, cells, self.word_totals, self.feature_totals)

    def _block(self, bounds: tuple[int, int]) -> csr_array:
        first, last = bounds
        pieces = []
        for shard, rows, columns in zip(self._shards, self._rows, self._columns, strict=True):
            own, starts = np.flatnonzero((first <= rows) & (rows < last)), shard["starts"]
            lengths = starts[own + 1] - starts[own]
            cells = ranges(starts[own], lengths)
            row = np.repeat(rows[own] - np.int32(first), lengths)
            pieces.append((row, columns[shard["columns"][cells]], shard["counts"][cells]))
        row, column, count = map(np.concatenate, zip(*pieces, strict=True))
        summed = sum_cells(row, column, count, (last - first, len(self.features)))
        return summed.tocsc().tocsr()  # a linear-time way to sort each row


def _unite(shards: Sequence[Shard], kind: str) -> tuple[pa.Array, Array, list[Array]]:
    """All words or features, their totals, and where each shard's own stand among them."""
    encoded = pa.chunked_array([shard[f"{kind}s"] for shard in shards], TEXT).dictionary_encode()
    names = encoded.chunks[-1].dictionary if len(encoded) else pa.array([], TEXT)
    indices = np.concatenate([np.empty(0, np.int32), *(c.indices for c in encoded.chunks)])
    places = np.split(indices, np.cumsum([len(shard[f"{kind}_totals"]) for shard in shards])[:-1])
    totals = np.zeros(len(names), np.int64)
    for shard, place in zip(shards, places, strict=True):
        np.add.at(totals, place, shard[f"{kind}_totals"].astype(np.int64))
    order = by_total(names, totals)
    rank = np.full(len(names), len(order), np.int32)
    rank[order] = np.arange(len(order))
    return names.take(order), totals[order], [rank[place] for place in places]


def merge(tables: Sequence[Counts]) -> Counts:
    return Merged([Shard.of(counts) for counts in tables]).counts()


class Tally:
    """Collects shards under their names, and keeps at most `memory` bytes of them off the disk."""

    def __init__(self, scratch: Path, memory: int) -> None:
        self._scratch, self._memory = scratch, memory
        self._held: dict[str, list[Shard]] = {}
        self._spilled: dict[str, list[Shard]] = {}
        self._bytes: dict[str, int] = {}

    @property
    def names(self) -> list[str]:
        return list(self._held)

    def add(self, name: str, shard: Shard) -> None:
        self._held.setdefault(name, []).append(shard)
        self._bytes[name] = self._bytes.get(name, 0) + shard.bytes_in_memory
        if sum(self._bytes.values()) > self._memory:
            largest = max(self._bytes, key=self._bytes.__getitem__)
            merged = Shard.of(Merged(self._held[largest]).counts())
            self._spilled.setdefault(largest, []).append(merged.spilled(self._scratch))
            self._held[largest], self._bytes[largest] = [], 0

    def pop(self, name: str) -> Merged:
        del self._bytes[name]
        return Merged(self._spilled.pop(name, []) + self._held.pop(name))
