"""A sparse word-by-feature table of counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets
from wordkin.core.jit import kernel

TEXT = pa.large_string()


@dataclass(frozen=True)
class Counts:
    """How often each word has each feature. A feature is named `relation:filler`.

    The totals are those of the whole table, also where this holds only some of its rows.
    """

    words: pa.Array
    features: pa.Array
    cells: csr_array
    word_totals: Array
    feature_totals: Array

    @staticmethod
    def of(
        words: pa.Array,
        features: pa.Array,
        rows: Array,
        columns: Array,
        counts: Array | None = None,
    ) -> Counts:
        """Add up observations, which give each word and feature as a position in its list."""
        cells = sum_cells(rows, columns, counts, (len(words), len(features)))
        return Counts.whole(words, features, cells)

    @staticmethod
    def whole(words: pa.Array, features: pa.Array, cells: csr_array) -> Counts:
        """A table whose totals are the sums of its cells."""
        totals = cells.sum(axis=1), cells.sum(axis=0)
        return Counts(words.cast(TEXT), features.cast(TEXT), cells, *totals)

    @staticmethod
    def from_columns(
        words: Sequence[str], features: Sequence[str], counts: Sequence[int]
    ) -> Counts:
        rows, columns = (pa.array(c, TEXT).dictionary_encode() for c in (words, features))
        positions = np.array(rows.indices), np.array(columns.indices)
        return Counts.of(rows.dictionary, columns.dictionary, *positions, np.array(counts))

    @property
    def relations(self) -> pa.Array:
        """Each feature's relation."""
        return pc.list_element(pc.split_pattern(self.features, ":", max_splits=1), 0)

    def take_words(self, rows: Array) -> Counts:
        """Some rows, under the same totals."""
        words, totals = self.words.take(rows), self.word_totals[rows]
        return Counts(words, self.features, self.cells[rows], totals, self.feature_totals)

    def only(self, relations: Sequence[str]) -> Counts:
        """The table as if no other relations had been counted."""
        kept = np.flatnonzero(pc.is_in(self.relations, pa.array(relations, TEXT)))
        cells = self.cells[:, kept]
        features, totals = self.features.take(kept), self.feature_totals[kept]
        return Counts(self.words, features, cells, cells.sum(axis=1), totals)

    def to_dict(self) -> dict[tuple[str, str], int]:
        words, features, cells = (
            self.words.to_pylist(),
            self.features.to_pylist(),
            self.cells.tocoo(),
        )
        triples = zip(cells.row, cells.col, cells.data.tolist(), strict=True)
        return {(words[row], features[column]): count for row, column, count in triples}


def joined(*parts: pa.Array | str) -> pa.Array:
    """Columns and constants, concatenated row by row."""
    columns = (pa.scalar(p, TEXT) if isinstance(p, str) else p.cast(TEXT) for p in parts)
    return pc.binary_join_element_wise(*columns, pa.scalar("", TEXT))


def positions_in(names: pa.Array, known: pa.Array) -> Array:
    """Where each name stands in `known`, or -1."""
    return np.array(pc.index_in(names.cast(TEXT), known.cast(TEXT)).fill_null(-1))


def by_total(names: pa.Array, totals: Array) -> Array:
    """The positions of the names that occur: largest total first, and ties by spelling."""
    table = pa.table({"total": totals, "name": names})
    order = pc.sort_indices(table, [("total", "descending"), ("name", "ascending")])
    return np.array(order, np.int64)[: np.count_nonzero(totals)]


def sum_cells(
    rows: Array, columns: Array, counts: Array | None, shape: tuple[int, int]
) -> csr_array:
    """Sum repeated cells in linear time. The columns of a row come out in no set order."""
    weights = (
        np.ones(len(rows), np.int64) if counts is None else counts.astype(np.int64, copy=False)
    )
    rows, columns = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    starts = offsets(np.bincount(rows, minlength=shape[0]))
    indices, sums = np.empty_like(columns), np.empty_like(weights)
    _sum_by_row(rows, columns, weights, starts, np.full(shape[1], -1, np.int64), indices, sums)
    size = starts[-1]
    indptr = starts.astype(np.int32) if size < 2**31 else starts
    return csr_array((sums[:size].copy(), indices[:size].copy(), indptr), shape=shape)


@kernel
def _sum_by_row(
    rows: Array,
    columns: Array,
    counts: Array,
    starts: Array,
    place: Array,
    indices: Array,
    sums: Array,
) -> None:
    # Bucket by row, which moves each row's start to its end; then fold each bucket in place.
    for i in range(len(rows)):
        at = starts[rows[i]]
        indices[at], sums[at] = columns[i], counts[i]
        starts[rows[i]] = at + 1
    read = written = 0
    for row in range(len(starts) - 1):
        end, first = starts[row], written
        starts[row] = first
        for at in range(read, end):
            column, count = indices[at], sums[at]
            seen = place[column]
            is_new = seen < first
            slot = written if is_new else seen
            indices[slot], sums[slot] = column, count + (0 if is_new else sums[slot])
            place[column] = slot
            written += is_new
        read = end
    starts[-1] = written
