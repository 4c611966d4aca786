"""Measures: how alike two weighted vectors are.

Each is a sum over the features that two words share, so one kernel computes them all.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wordkin.core.arrays import Array, owners

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# What a shared feature adds, given the two words' values a and b for it.
PRODUCT, MINIMUM, SUM, INVERSE_MEAN = range(4)
TERMS: dict[int, Callable[[Array, Array], Array]] = {
    PRODUCT: np.multiply,
    MINIMUM: np.minimum,
    SUM: np.add,
    INVERSE_MEAN: lambda a, b: 2 / (a + b),
}
APSYN_FEATURES = 100


def row_sums(values: Array, starts: Array) -> Array:
    sums = np.zeros(len(starts) - 1)
    is_filled = np.diff(starts) > 0
    sums[is_filled] = np.add.reduceat(values, starts[:-1][is_filled], dtype=float)
    return sums


def row_norms(values: Array, starts: Array) -> Array:
    return np.sqrt(row_sums(np.square(values), starts))


def _unit_length(values: Array, starts: Array) -> Array:
    return values / np.repeat(row_norms(values, starts).astype(np.float32), np.diff(starts))


def _top_ranks(values: Array, starts: Array) -> Array:
    row, ranks = owners(starts), np.empty(len(values), np.float32)
    ranks[np.lexsort((-values, row))] = np.arange(len(values)) - starts[row] + 1
    return np.where(ranks <= APSYN_FEATURES, ranks, 0)


@dataclass(frozen=True)
class Measure:
    term: int
    # Turns the weights of rows that begin at `starts` into the values that the terms take.
    prepare: Callable[[Array, Array], Array] = lambda values, starts: values
    over_totals: bool = False  # divide the sum by that of both words' values
    finish: Callable[[Array], Array] = lambda scores: scores  # must keep the order

    def values(self, weights: csr_array) -> csr_array:
        data = self.prepare(weights.data, weights.indptr).astype(np.float32)
        values = type(weights)((data, weights.indices, weights.indptr), shape=weights.shape)
        if not data.all():
            values = values.copy()
            values.eliminate_zeros()
        return values

    def shares(self, a: Array, b: Array, in_a: Array, in_b: Array) -> Array:
        """Each shared feature's part of two rows' score. It stands at `in_a` and `in_b`."""
        a, b = (self.prepare(row, np.array([0, len(row)])).astype(float) for row in (a, b))
        terms = np.zeros(len(in_a))
        counted = (a[in_a] > 0) & (b[in_b] > 0)
        terms[counted] = TERMS[self.term](a[in_a][counted], b[in_b][counted])
        if not terms.any():
            return terms
        score = self.finish(terms.sum() / (a.sum() + b.sum() if self.over_totals else 1))
        return terms * score / terms.sum()


MEASURES: dict[str, Measure] = {
    "cosine": Measure(PRODUCT, _unit_length, finish=lambda s: np.minimum(s, 1)),
    # Dice† = 2·Σ min(a, b) / (Σa + Σb), which is not the dot-product Dice of other libraries.
    "dice": Measure(MINIMUM, over_totals=True, finish=lambda s: np.minimum(2 * s, 1)),
    # Σ min(a, b) / Σ max(a, b)
    "jaccard": Measure(MINIMUM, over_totals=True, finish=lambda s: np.minimum(s / (1 - s), 1)),
    # Σ (a + b) over the shared features / (Σa + Σb)
    "lin": Measure(SUM, over_totals=True, finish=lambda s: np.minimum(s, 1)),
    # Σ 1 / mean rank, over the features in the top 100 of both words
    "apsyn": Measure(INVERSE_MEAN, _top_ranks),
}
