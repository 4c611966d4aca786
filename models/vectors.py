"""From counts to weighted context vectors."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import Counts, by_total
from wordkin.models.weights import SMOOTHING, WEIGHTS, Cells

BLOCK_CELLS = 1 << 17


@dataclass(frozen=True)
class Vectors:
    """The positive weights of some words."""

    features: pa.Array
    weights: csr_array
    counts: Array  # the count behind each of `weights.data`


def largest_features(features: pa.Array, totals: Array, limit: int) -> Array:
    """The columns with the `limit` largest totals, or all for 0."""
    if not 0 < limit < len(totals):
        return np.arange(len(totals))
    contenders = np.flatnonzero(totals >= np.partition(totals, -limit)[-limit])
    return np.sort(contenders[by_total(features.take(contenders), totals[contenders])[:limit]])


def weigh(counts: Counts, weight: str, features: int = 0, min_cell: int = 1) -> Vectors:
    """Weigh the cells of at least `min_cell` in the largest `features` columns."""
    cells = counts.cells
    is_kept = np.zeros(cells.shape[1], bool)
    is_kept[largest_features(counts.features, counts.feature_totals, features)] = True
    r, k = counts.word_totals.astype(float), counts.feature_totals.astype(float)
    n, smoothed_n = k.sum(), (k**SMOOTHING).sum()

    def block(bounds: tuple[int, int]) -> tuple[Array, Array, Array, Array]:
        starts = cells.indptr[bounds[0] : bounds[1] + 1]
        count, column = cells.data[starts[0] : starts[-1]], cells.indices[starts[0] : starts[-1]]
        at = np.flatnonzero((count >= min_cell) & is_kept[column])
        row, column, count = owners(starts)[at], column[at], count[at]
        totals = r[bounds[0] :][row], k[column], n, smoothed_n
        value = WEIGHTS[weight](Cells(count.astype(float), *totals)).astype(np.float32)
        at = np.flatnonzero(value > 0)
        return np.bincount(row[at], minlength=len(starts) - 1), column[at], value[at], count[at]

    cuts = np.flatnonzero(np.diff(cells.indptr[:-1] // BLOCK_CELLS)) + 1
    blocks = ordered_map(block, pairwise([0, *cuts, cells.shape[0]]))
    lengths, column, value, count = map(np.concatenate, zip(*blocks, strict=True))
    is_used = np.zeros_like(is_kept)
    is_used[column] = True
    renumbered = (np.cumsum(is_used, dtype=np.int32) - 1)[column]
    shape = len(lengths), np.count_nonzero(is_used)
    weights = csr_array((value, renumbered, offsets(lengths).astype(np.int32)), shape=shape)
    return Vectors(counts.features.filter(is_used), weights, count)
