"""The traversal word → feature ← word, over an inverted index."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets
from wordkin.core.jit import kernel
from wordkin.models.measures import MINIMUM, PRODUCT, SUM
from wordkin.models.selection import LAST, keep_best, select

# Where this share of the words have a feature, it is quicker to add it to all of them.
DENSE_SHARE = 0.4
LEAST_SAVING = 40.0  # postings; a shorter loop costs more to start than it saves
TILE_WORDS = 20_480  # the sums and the busiest postings of this many words stay in the cache
# Below this much work for each word, revisiting the postings beats scanning all scores.
SPARSE_WORK = 0.05


class Index(NamedTuple):
    """Each word's features, and each feature's words within each tile of words.

    Frequent words come first and have most features. So the head of a feature's postings is
    also kept as a dense column, which adds up in vector registers.
    """

    tile_words: int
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
        size, width = values.shape
        # Each tile lists every feature, so there are only as many as the cells make worthwhile.
        tile_words = max(TILE_WORDS, size * width // max(4 * values.nnz, 1))
        tiles = [values[first : first + tile_words].tocsc() for first in range(0, size, tile_words)]
        starts = offsets(np.concatenate([np.diff(tile.indptr) for tile in tiles]))
        word_type = np.uint16 if tile_words <= 1 << 16 else np.uint32
        words = np.concatenate([tile.indices.astype(word_type) for tile in tiles])
        postings = np.concatenate([tile.data for tile in tiles])
        by_word = values.indptr.astype(np.int64), values.indices.astype(np.uint32), values.data
        heads = _heads(starts, words, postings, DENSE_SHARE)
        return Index(tile_words, *by_word, starts, words, postings, *heads)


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
    return a + b if term == SUM else np.float32(2) / (a + b)


@kernel
def search(index: Index, term: int, totals: Array, first: int, best: Array) -> None:
    """Fill `best` with the keys of the nearest words, for the words from `first` on.

    Unless `totals` is empty, each sum is divided by the totals of both words.
    """
    tile_words, row_starts, features, values, starts, words, postings, tails, head_starts, heads = (
        index
    )
    size = len(row_starts) - 1
    tiles = range(0, size, tile_words)
    width = len(tails) // len(tiles)
    peaks = np.empty(tile_words, np.int32)
    candidates = np.empty(tile_words + best.shape[1] + 1, np.int64)
    for tile in tiles:
        sums = np.zeros(min(tile_words, size - tile), np.float32)
        bits, their_totals = sums.view(np.int32), totals[tile : tile + len(sums)]
        columns = tile // tile_words * width
        for word in range(first, first + len(best)):
            work = 0
            for cell in range(row_starts[word], row_starts[word + 1]):
                column, value = np.uint64(columns + features[cell]), values[cell]
                following = column + np.uint64(1)
                work += starts[following] - starts[column]
                head = np.uint64(head_starts[column])
                for other in range(np.uint64(head_starts[following] - head_starts[column])):
                    theirs = heads[head + other]
                    sums[other] += _term(term, value, theirs) if theirs > 0 else theirs
                for at in range(np.uint64(tails[column]), np.uint64(starts[following])):
                    sums[words[at]] += _term(term, value, postings[at])
            if tile <= word < tile + len(sums):
                sums[word - tile] = 0
            own = totals[word] if len(totals) else np.float32(0)

            if work > SPARSE_WORK * len(sums):
                for other in range(len(their_totals)):
                    sums[other] /= own + their_totals[other]
                select(bits, tile, peaks, candidates, best[word - first])
                sums.fill(0)
                continue
            found, least = 0, best[word - first].min() >> 32
            for cell in range(row_starts[word], row_starts[word + 1]):
                listed = columns + features[cell]
                for met in words[starts[listed] : starts[listed + 1]]:
                    if len(totals):
                        sums[met] /= own + their_totals[met]
                    candidates[found] = (np.int64(bits[met]) << 32) | (LAST - tile - met)
                    found += bits[met] > least
                    sums[met] = 0
            keep_best(candidates, found, best[word - first])
