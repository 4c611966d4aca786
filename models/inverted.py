"""The traversal word → feature ← word, over an inverted index."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.models.measures import MINIMUM, PRODUCT, SUM
from wordkin.models.selection import LAST, keep_best, select

# Where this share of the words have a feature, it is quicker to add it to all of them.
DENSE_SHARE = 0.18
LEAST_SAVING = 40.0  # postings; a shorter loop costs more to start than it saves
# Below this much work for each word, revisiting the postings beats scanning all scores.
SPARSE_WORK = 0.05


class Index(NamedTuple):
    """Each word's features, and each feature's words.

    Frequent words come first and have most features. So the head of a feature's postings is
    also kept as a dense column, which adds up in vector registers.
    """

    row_starts: Array
    features: Array
    values: Array
    posting_starts: Array
    words: Array
    postings: Array
    tail_starts: Array  # each feature's first posting past its head
    head_starts: Array
    heads: Array

    @staticmethod
    def of(values: csr_array) -> Index:
        by_feature = values.tocsc()
        starts, words = by_feature.indptr.astype(np.int64), by_feature.indices.astype(np.uint32)
        by_word = values.indptr.astype(np.int64), values.indices.astype(np.uint32), values.data
        heads = _heads(starts, words, by_feature.data, DENSE_SHARE)
        return Index(*by_word, starts, words, by_feature.data, *heads)


@kernel
def _heads(starts: Array, words: Array, postings: Array, cost: float) -> tuple[Array, Array, Array]:
    """Cut each feature's postings where a dense head saves most, if it saves much at all."""
    tail_starts, head_starts = starts[:-1].copy(), np.zeros(len(starts), np.int64)
    for feature in range(len(starts) - 1):
        most, length = LEAST_SAVING, 0
        for at in range(starts[feature], starts[feature + 1]):
            saving = at - starts[feature] - cost * words[at]
            if saving > most:
                most, length, tail_starts[feature] = saving, words[at] + 1, at + 1
        head_starts[feature + 1] = head_starts[feature] + length
    heads = np.zeros(head_starts[-1], np.float32)
    for feature in range(len(starts) - 1):
        for at in range(starts[feature], tail_starts[feature]):
            heads[head_starts[feature] + words[at]] = postings[at]
    return tail_starts, head_starts, heads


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
    for other in range(len(column)):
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
    row_starts, features, values, starts, words, postings, tail_starts, head_starts, heads = index
    size = len(row_starts) - 1
    sums = np.zeros(size, np.float32)
    bits = sums.view(np.int32)
    peaks, candidates = np.empty(size, np.int32), np.empty(size + 1, np.int64)
    for word in range(first, first + len(best)):
        work = 0
        for cell in range(row_starts[word], row_starts[word + 1]):
            feature = features[cell]
            tail, end, value = tail_starts[feature], starts[feature + 1], values[cell]
            work += end - starts[feature]
            if tail > starts[feature]:
                _add_column(
                    term, value, heads[head_starts[feature] : head_starts[feature + 1]], sums
                )
            _add_postings(term, value, words[tail:end], postings[tail:end], sums)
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
