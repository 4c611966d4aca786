"""Repeated bisection of a sparse similarity graph, after CLUTO's `scluster`.

The criterion is Σ √(the similarity within a cluster), which CLUTO calls I2.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.jit import kernel
from wordkin.core.threads import ordered_map
from wordkin.models.selection import Nearest

TRIALS = 10
MAX_PASSES = 30
LEAST_GAIN = 1e-9  # less is rounding


def as_graph(index: Array, values: Array) -> csr_array:
    """Neighbour lists that are padded with -1, as directed edges."""
    is_edge = index >= 0
    starts = offsets(is_edge.sum(axis=1))
    starts = starts.astype(np.int32) if starts[-1] < 2**30 else starts
    return csr_array((values[is_edge], index[is_edge], starts), shape=(len(index), len(index)))


def similarity_graph(found: Nearest) -> csr_array:
    """Two words are joined by their score if either is among the other's neighbours."""
    directed = as_graph(found.index, found.score)
    return directed.maximum(directed.T)


def criterion(graph: csr_array, clusters: Array) -> float:
    own = clusters[owners(graph.indptr)]
    return float(np.sqrt(np.bincount(own, graph.data * (own == clusters[graph.indices]))).sum())


@dataclass(frozen=True)
class _Split:
    members: Array
    sides: Array
    gain: float


def repeated_bisection(graph: csr_array, count: int, seed: int = 0, trials: int = TRIALS) -> Array:
    """Each node's cluster, from 0 and largest first, in a symmetric graph without loops.

    Each step splits the cluster whose best trial adds most to the criterion. There are fewer
    than `count` clusters if no split is left that parts any nodes.
    """
    leaves: list[_Split] = []
    unsplit = [np.arange(graph.shape[0])]
    while len(leaves) + len(unsplit) < count:
        leaves += [_best_split(graph, members, seed, trials) for members in unsplit]
        best = max(range(len(leaves)), key=lambda leaf: leaves[leaf].gain)
        unsplit = []
        if leaves[best].gain == -np.inf:
            break
        split = leaves.pop(best)
        unsplit = [split.members[split.sides == side] for side in (0, 1)]
    groups = [leaf.members for leaf in leaves] + unsplit
    clusters = np.empty(graph.shape[0], np.int32)
    for number, members in enumerate(sorted(groups, key=lambda g: (-len(g), g[:1].tolist()))):
        clusters[members] = number
    return clusters


def _best_split(graph: csr_array, members: Array, seed: int, trials: int) -> _Split:
    if len(members) < 2:
        return _Split(members, members, -np.inf)
    part = graph if len(members) == graph.shape[0] else graph[members][:, members]
    edges = part.indptr.astype(np.int64), part.indices.astype(np.int32, copy=False)
    similarities = part.data.astype(np.float32, copy=False)
    degrees = part.sum(axis=1, dtype=float)

    def trial(number: int) -> tuple[float, Array]:
        random = np.random.default_rng([seed, number, members[0], len(members)])
        sides = random.permutation(len(members)) % 2
        order = random.permutation(len(members))
        return _refine(*edges, similarities, degrees, order, sides), sides

    value, sides = max(ordered_map(trial, range(trials)), key=lambda result: result[0])
    return _Split(members, sides, value - np.sqrt(degrees.sum()))


@kernel
def _spread(others: Array, similarities: Array, sign: int, to_one: Array) -> None:
    for at in range(len(others)):
        to_one[np.uint32(others[at])] += sign * similarities[at]


@kernel
def _refine(
    starts: Array, others: Array, similarities: Array, degrees: Array, order: Array, sides: Array
) -> float:
    """Move nodes between sides 0 and 1 while that raises the criterion, and return it.

    Each node's similarity to side 1 is kept up to date, so only a move touches edges.
    """
    to_one = np.zeros(len(sides))
    for node in np.flatnonzero(sides):
        start, end = starts[node], starts[node + 1]
        _spread(others[start:end], similarities[start:end], 1, to_one)
    one, zero = (to_one * sides).sum(), ((degrees - to_one) * (1 - sides)).sum()
    value, size_of_one = np.sqrt(max(zero, 0)) + np.sqrt(max(one, 0)), sides.sum()
    for _ in range(MAX_PASSES):
        before = value
        for node in order:
            sign = 1 - 2 * sides[node]
            new_one = one + 2 * sign * to_one[node]
            new_zero = zero - 2 * sign * (degrees[node] - to_one[node])
            new_value = np.sqrt(max(new_zero, 0)) + np.sqrt(max(new_one, 0))
            if new_value > value + LEAST_GAIN and 0 < size_of_one + sign < len(sides):
                one, zero, value = new_one, new_zero, new_value
                sides[node] += sign
                size_of_one += sign
                start, end = starts[node], starts[node + 1]
                _spread(others[start:end], similarities[start:end], sign, to_one)
        if value == before:
            break
    return float(value)
