"""The space in which senses are found: words by their contexts, and both as dense points."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import lu
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import Counts
from wordkin.models.build import TooLittleData
from wordkin.models.measures import MEASURES
from wordkin.models.tagging import MIN_ROW
from wordkin.models.vectors import weigh

MAX_WORDS = 20_000
DIMENSIONS = 100
WORDS_PER_DIMENSION = 8  # an SVD smooths only if it has far fewer dimensions than words
MIN_WORDS_OF_CONTEXT = 3  # rarer contexts only slow the SVD down
BLOCK_ROWS = 128


class Space:
    """The words with a row total of 10 or more, weighted by PMI·√ln(1 + count).

    Of more than `MAX_WORDS` words only the first are taken, and the one named `include`.
    """

    def __init__(self, counts: Counts, include: str | None = None) -> None:
        rows = np.flatnonzero(counts.word_totals >= MIN_ROW)
        if len(rows) < 2:
            raise TooLittleData(
                f"Senses need two words with {MIN_ROW} contexts or more. Count more text."
            )
        beyond = np.array(counts.words.take(rows[MAX_WORDS:]).to_pylist(), object)
        kept = counts.take_words(np.append(rows[:MAX_WORDS], rows[MAX_WORDS:][beyond == include]))
        vectors = weigh(kept, "pmi")
        self.source, self.words, self.features = counts, kept.words, vectors.features
        self.counts, self.weights = vectors.counts, vectors.weights
        self.weights.data *= np.sqrt(np.log1p(self.counts))
        self.sizes = np.diff(self.weights.indptr)
        self.unit = MEASURES["cosine"].values(self.weights)
        self._by_context = self.unit.tocsc()
        self.words_of_context = np.diff(self._by_context.indptr)

    def cells(self, row: int) -> slice:
        """Where a word's contexts stand in `counts` and in the arrays of `weights`."""
        return slice(self.weights.indptr[row], self.weights.indptr[row + 1])

    def similarities(self, queries: csr_array) -> Array:
        """The dot product of each query with each word's unit vector."""
        scores = np.zeros((queries.shape[0], len(self.words)), np.float32)
        index = self._by_context
        _multiply(*_arrays(queries), *_arrays(index), scores)
        return scores

    @cached_property
    def points(self) -> Array:
        """Each word as a unit vector, from a seeded SVD, less what all words have in common."""
        matrix = self.unit[:, np.flatnonzero(self.words_of_context >= MIN_WORDS_OF_CONTEXT)]
        by_context = matrix.T.tocsr()
        dimensions = np.clip(len(self.words) // WORDS_PER_DIMENSION, 4, DIMENSIONS)
        shape = len(self.words), min(dimensions + 10, len(self.words))
        basis = np.random.default_rng(0).standard_normal(shape, np.float32)
        with threadpool_limits(1, "blas"):
            for _ in range(2):
                basis = lu(_times(matrix, _times(by_context, basis)), permute_l=True)[0]
            basis = np.linalg.qr(_times(matrix, _times(by_context, basis)))[0]
            projected = _times(by_context, basis)
            squares, axes = np.linalg.eigh(projected.T @ projected)
            points = unit_rows((basis @ (axes * squares.clip(0) ** 0.25))[:, -dimensions:])
        return unit_rows(points - points.mean(axis=0))

    @cached_property
    def _context_sums(self) -> Array:
        return _times(self.weights.T.tocsr(), self.points)

    def context_points(self, row: int) -> Array:
        """Each of a word's contexts as the centre of its other words, or 0 if it has none."""
        cells = self.cells(row)
        columns, weights = self.weights.indices[cells], self.weights.data[cells]
        points = self._context_sums[columns]
        points -= weights[:, None] * self.points[row]
        points[self.words_of_context[columns] == 1] = 0
        return unit_rows(points)


# Finds senses: for each of some rows, the sense of each of its contexts from 0, or -1 for none.
# The last argument is the grain: 0 by default, and higher for more senses.
Method = Callable[[Space, Array, int], list[Array]]


def unit_rows(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[..., None]


def blocks_of(rows: Array) -> list[Array]:
    return [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]


def _times(matrix: csr_array, dense: Array) -> Array:
    """A product in two halves, each on its own thread."""
    halves = np.array_split(dense, 2, axis=1)
    return np.hstack(list(ordered_map(lambda half: matrix @ np.ascontiguousarray(half), halves)))


def _arrays(matrix: csr_array) -> tuple[Array, Array, Array]:
    """One set of types, so that a kernel is compiled once."""
    starts, indices = (a.astype(np.int32, copy=False) for a in (matrix.indptr, matrix.indices))
    return starts, indices.view(np.uint32), matrix.data.astype(np.float32, copy=False)


@kernel
def _multiply(
    starts: Array,
    contexts: Array,
    values: Array,
    posting_starts: Array,
    words: Array,
    postings: Array,
    scores: Array,
) -> None:
    for query in range(len(scores)):
        sums = scores[query]
        for cell in range(starts[query], starts[query + 1]):
            first, last = posting_starts[contexts[cell]], posting_starts[contexts[cell] + 1]
            others, weights, value = words[first:last], postings[first:last], values[cell]
            for at in range(len(others)):
                sums[others[at]] += value * weights[at]
