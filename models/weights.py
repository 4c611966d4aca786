"""Weights: how strongly a count ties a word to a feature."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordkin.core.arrays import Array

SMOOTHING = 0.75


@dataclass(frozen=True)
class Cells:
    """Counts c with their row totals r, column totals k and grand total n, before any cut-off."""

    c: Array
    r: Array
    k: Array
    n: float
    smoothed_n: float  # the sum of all column totals, each to the power SMOOTHING

    @property
    def expected(self) -> Array:
        return self.r * self.k / self.n


def pmi(x: Cells) -> Array:
    """Pointwise mutual information, ln(cN / rk)."""
    return np.log(x.c * x.n / (x.r * x.k))


def smoothed_pmi(x: Cells) -> Array:
    """PMI with column totals to the power 0.75, which tempers its taste for rare features."""
    return np.log(x.c * x.smoothed_n / (x.r * x.k**SMOOTHING))


def ttest(x: Cells) -> Array:
    """(c/N − rk/N²) / √(rk/N²)."""
    return (x.c - x.expected) / np.sqrt(x.r * x.k)


def loglikelihood(x: Cells) -> Array:
    """G² of the cell's two-by-two table, and negative where the count is below expectation."""
    from scipy.special import rel_entr

    excess = x.c - x.expected
    table = ((x.c, 1), (x.r - x.c, -1), (x.k - x.c, -1), (x.n - x.r - x.k + x.c, 1))
    return 2 * np.sign(excess) * sum(rel_entr(seen, seen - sign * excess) for seen, sign in table)


WEIGHTS: dict[str, Callable[[Cells], Array]] = {
    "pmi": pmi,
    "ttest": ttest,
    "count": lambda x: x.c,
    "lmi": lambda x: x.c * pmi(x),
    "logdice": lambda x: 14 + np.log2(2 * x.c / (x.r + x.k)),
    "loglikelihood": loglikelihood,
    "smoothed-pmi": smoothed_pmi,
}
