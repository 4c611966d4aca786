"""The traversal word → feature ← word, over an inverted index."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.models.measures import MINIMUM, PRODUCT, SUM
from wordkin.models.selection import LAST, keep_best, select

# A feature that this share of the words have is quicker to add as a whole column.
DENSE_SHARE = 0.15
# Below this much work for each word, revisiting the postings beats scanning all scores.
SPARSE_WORK = 0.05


class Index(NamedTuple):
    """Each word's features, and each feature's words: as postings, or as a dense column."""

    row_starts: Array
    features: Array
    values: Array
    posting_starts: Array
    words: Array
    postings: Array
    column_of: Array
    columns: Array

    @staticmethod
    def of(values: csr_array) -> Index:
        size, by_feature = values.shape[0], values.tocsc()
        is_dense = np.diff(by_feature.indptr) > DENSE_SHARE * size
        return Index(
            values.indptr.astype(np.int64),
            values.indices.astype(np.uint32),
            values.data,
            by_feature.indptr.astype(np.uint64),
            by_feature.indices.astype(np.uint32),
            by_feature.data,
            np.where(is_dense, np.cumsum(is_dense) - 1, -1),
            by_feature[:, np.flatnonzero(is_dense)].T.toarray(order="C"),
        )


@kernel
def _term(term: int, a: np.float32, b: np.float32) -> np.float32:
    if term == PRODUCT:
        return a * b
    if term == MINIMUM:
        return min(a, b)
    if b == 0:
        return b
    return a + b if term == SUM else np.float32(2) / (a + b)


@kernel
def _add_column(term: int, a: np.float32, column: Array, sums: Array) -> None:
    for other in range(len(sums)):
        sums[other] += _term(term, a, column[other])


@kernel
def _add_postings(term: int, a: np.float32, words: Array, postings: Array, sums: Array) -> None:
    for at in range(len(words)):
        sums[words[at]] += _term(term, a, postings[at])


@kernel
def search(index: Index, term: int, totals: Array, first: int, best: Array) -> None:
    """Fill `best` with the keys of the nearest words, for the words from `first` on.

    Unless `totals` is empty, each sum is divided by the totals of both words.
    """
    row_starts, features, values, starts, words, postings, column_of, columns = index
    size = len(row_starts) - 1
    sums = np.zeros(size, np.float32)
    bits = sums.view(np.int32)
    peaks, candidates = np.empty(size, np.int32), np.empty(size + 1, np.int64)
    for word in range(first, first + len(best)):
        work = 0
        for cell in range(row_starts[word], row_starts[word + 1]):
            feature = features[cell]
            start, end = starts[feature], starts[feature + 1]
            work += np.int64(end - start)
            if column_of[feature] >= 0:
                _add_column(term, values[cell], columns[column_of[feature]], sums)
            else:
                _add_postings(term, values[cell], words[start:end], postings[start:end], sums)
        sums[word] = 0
        own = totals[word] if len(totals) else np.float32(0)

        if work > SPARSE_WORK * size:
            for other in range(len(totals)):
                sums[other] /= own + totals[other]
            select(bits, 0, peaks, candidates, best[word - first])
            sums.fill(0)
            continue
        found = 0
        for cell in range(row_starts[word], row_starts[word + 1]):
            for other in words[starts[features[cell]] : starts[features[cell] + 1]]:
                if len(totals):
                    sums[other] /= own + totals[other]
                candidates[found] = (np.int64(bits[other]) << 32) | (LAST - np.int64(other))
                found += bits[other] > 0
                sums[other] = 0
        keep_best(candidates[:found], best[word - first])
