"""Exact nearest neighbours, without ever holding the whole similarity matrix.

Work is cut into blocks of a fixed size, so the number of threads cannot change a result.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from wordkin.core.arrays import Array
from wordkin.core.jobs import LOCAL, Job
from wordkin.models.inverted import Index, search
from wordkin.models.measures import MEASURES, PRODUCT, row_sums
from wordkin.models.selection import Nearest, best_keys

BLOCK_ROWS = 256
TILE_ROWS = 1_680
# BLAS does about this many cells of a symmetric product in the time of one posting.
BLAS_ADVANTAGE = 30


def nearest(weights: csr_array, k: int, measure: str = "cosine", job: Job = LOCAL) -> Nearest:
    """The k most similar other rows of each row of positive weights. Ties go to the earlier row."""
    chosen, (size, width) = MEASURES[measure], weights.shape
    k = max(1, min(k, size - 1))
    values = chosen.values(weights)
    postings = np.square(np.bincount(values.indices).astype(float)).sum()
    if chosen.term == PRODUCT and postings * BLAS_ADVANTAGE > float(size) * size * width:
        found = nearest_dense(values.toarray(), k, job)
    else:
        totals = row_sums(values.data, values.indptr) if chosen.over_totals else np.empty(0)
        found = _nearest_sparse(Index.of(values), chosen.term, totals.astype(np.float32), k, job)
    return replace(found, score=chosen.finish(found.score))


def _nearest_sparse(index: Index, term: int, totals: Array, k: int, job: Job) -> Nearest:
    size = len(index.row_starts) - 1
    found = Nearest(np.empty((size, k), np.int32), np.empty((size, k), np.float32))
    starts = range(0, size, BLOCK_ROWS)
    for first, part in zip(
        starts, job.map(_search_block, (index, term, totals, k), starts), strict=True
    ):
        rows = slice(first, first + BLOCK_ROWS)
        found.index[rows], found.score[rows] = part.index, part.score
        job.advance(1 / len(starts))
    return found


def _search_block(shared: tuple[Index, int, Array, int], first: int) -> Nearest:
    index, term, totals, k = shared
    keys = np.zeros((min(BLOCK_ROWS, len(index.row_starts) - 1 - first), k), np.int64)
    search(index, term, totals, first, keys)
    return Nearest.from_keys(keys)


def nearest_dense(vectors: Array, k: int, job: Job = LOCAL) -> Nearest:
    """The k largest positive dot products of each row with another. Each tile serves both sides."""
    starts = range(0, len(vectors), TILE_ROWS)
    tiles = [(row, column) for row in starts for column in starts if row <= column]
    best = np.zeros((len(vectors), k), np.int64)
    with threadpool_limits(1, "blas"):
        for results in job.map(_search_tile, (np.ascontiguousarray(vectors, np.float32), k), tiles):
            for first, keys in results:
                rows = best[first : first + TILE_ROWS]
                rows[:] = np.sort(np.hstack([rows, keys]))[:, k:]
            job.advance(1 / len(tiles))
    return Nearest.from_keys(best)


def _search_tile(shared: tuple[Array, int], corner: tuple[int, int]) -> list[tuple[int, Array]]:
    (vectors, k), (row, column) = shared, corner
    # An array that came over a network can be unaligned, and NumPy would then sum in another order.
    left, right = (np.require(vectors[at : at + TILE_ROWS], requirements="A") for at in corner)
    scores = left @ (left if row == column else right).T
    if row == column:
        np.fill_diagonal(scores, 0)
        return [(row, best_keys(scores, k, column))]
    return [(row, best_keys(scores, k, column)), (column, best_keys(scores.T, k, row))]
