"""Clustering By Committee (Pantel and Lin 2002): senses as tight clusters of other words."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, offsets
from wordkin.core.threads import ordered_map
from wordkin.models.selection import Nearest, best_keys
from wordkin.models.space import Space, blocks_of

CANDIDATES = 5_000  # the most frequent words may sit on a committee
NEIGHBOURS = 10
TOO_ALIKE = 0.35  # θ₁: a committee must be less like each earlier one than this
COVERED = 0.25  # θ₂: a word this like a committee is left out of the next round
LEAST_SIMILARITY = 0.05  # σ: of a word's remaining contexts to its next committee


def find_committees(space: Space) -> list[Array]:
    size = min(CANDIDATES, len(space.words))
    parts = ordered_map(
        lambda rows: space.similarities(space.unit[rows])[:, :size].copy(),
        blocks_of(np.arange(size)),
    )
    cosines = np.vstack(list(parts))
    committees: list[Array] = []
    # Each word's cosine with each committee's centre. No round adds more than it has words.
    to_centres = np.empty((size, 0), np.float32)
    residue = np.arange(size)
    while len(residue) > 2:
        first = len(committees)
        to_centres = np.pad(to_centres[:, :first], [(0, 0), (0, len(residue))])
        for members in _tight_clusters(cosines, residue):
            sums = cosines[members].sum(axis=0)
            length = np.sqrt(sums[members].sum())
            overlap = to_centres[members, : len(committees)].sum(axis=0) / length
            if overlap.max(initial=0) < TOO_ALIKE:
                to_centres[:, len(committees)] = sums / length
                committees.append(members)
        if len(committees) == first:
            break
        residue = residue[to_centres[residue, first : len(committees)].max(axis=1) < COVERED]
    return committees


def _tight_clusters(cosines: Array, words: Array) -> list[Array]:
    """For each word, the best average-link cluster among its neighbours; the best of all first."""
    from scipy.cluster.hierarchy import linkage

    scores = cosines[np.ix_(words, words)]
    np.fill_diagonal(scores, 0)
    found = []
    for near in Nearest.from_keys(best_keys(scores, NEIGHBOURS)).index:
        near = near[near >= 0]
        if len(near) < 2:
            continue
        among = scores[np.ix_(near, near)].astype(float)
        clusters, sums = [[i] for i in range(len(near))], [0.0] * len(near)
        distances = (1 - among[np.triu_indices(len(near), 1)]).clip(0)
        for left, right, distance, _ in linkage(distances, "average").tolist():
            a, b = int(left), int(right)
            across = (1 - distance) * len(clusters[a]) * len(clusters[b])
            clusters.append(clusters[a] + clusters[b])
            sums.append(sums[a] + sums[b] + across)
        # A cluster's size times the mean similarity of its pairs.
        score, members = max(
            (2 * total / (len(cluster) - 1), cluster)
            for total, cluster in zip(sums[len(near) :], clusters[len(near) :], strict=True)
        )
        found.append((score, words[near[members]]))
    return [members for score, members in sorted(found, key=lambda c: -c[0]) if score > 0]


def split_by_committees(space: Space, rows: Array, grain: int) -> list[Array]:
    """Join a word to its closest committee, take their shared contexts away, and repeat."""
    found = find_committees(space)
    if not found:
        return [np.zeros(space.sizes[row], np.int64) for row in rows]
    seats = np.concatenate(found)
    starts = offsets(np.array([len(members) for members in found]))
    shape = len(found), len(space.words)
    members = csr_array((np.ones(len(seats), np.float32), seats, starts), shape=shape)
    sums = members @ space.unit
    by_context, squares = sums.T.tocsr(), sums.power(2).sum(axis=1)
    is_member = members.T.tocsr()
    least = LEAST_SIMILARITY / 1.4**grain

    def split(row: int) -> Array:
        cells = space.cells(row)
        weights, labels = space.unit.data[cells].copy(), np.full(space.sizes[row], -1)
        shared = by_context[space.unit.indices[cells]].toarray()
        # A word does not vouch for itself: it is taken out of its own committees.
        own = is_member.indices[is_member.indptr[row] : is_member.indptr[row + 1]]
        lengths = squares.copy()
        lengths[own] += 1 - 2 * (weights @ shared[:, own])
        shared[:, own] -= weights[:, None]
        shared[shared < 1e-6] = 0
        shared /= np.sqrt(lengths.clip(1e-6))
        for sense in range(len(found)):
            cosines = weights @ shared / max(np.linalg.norm(weights), 1e-6)
            if cosines.max() < least and (sense or cosines.max() == 0):
                break
            is_shared = (shared[:, cosines.argmax()] > 0) & (labels < 0)
            labels[is_shared], weights[is_shared] = sense, 0
        return labels

    return list(ordered_map(split, rows.tolist()))
