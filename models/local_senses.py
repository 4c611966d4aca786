"""Our way to find senses: cluster a word's contexts by the neighbours that share them.

A word's nearest neighbours fall into groups, and each context goes to the group that has it most.
A group is a sense only if many contexts speak for it, since one idiom can attract a whole group.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.core.threads import ordered_map
from wordkin.models.selection import Nearest, best_keys
from wordkin.models.space import Space, blocks_of, unit_rows

NEIGHBOURS = 80
PASSES = 4
# What a context's own likeness to a group counts, which decides where no neighbour has it.
LIKENESS = 0.02


@dataclass(frozen=True)
class Limits:
    groups: int  # to start from
    merge_above: float  # the cosine of two groups' centres
    support: float  # the least effective number of contexts behind a sense
    strength: float  # the least part of the word's squared weights

    @staticmethod
    def at(grain: int) -> Limits:
        return Limits(6 + 2 * max(grain, 0), 0.5 + 0.1 * grain, 20 / 2**grain, 0.12 / 1.5**grain)


def split_by_neighbours(space: Space, rows: Array, grain: int) -> list[Array]:
    limits = Limits.at(grain)
    labels = {row: np.zeros(space.sizes[row], np.int64) for row in rows.tolist()}
    space.context_points(0)  # computed once, before the threads want it

    def block(own: Array) -> dict[int, Array]:
        scores = space.similarities(space.unit[own])
        scores[np.arange(len(own)), own] = 0
        near = Nearest.from_keys(best_keys(scores, NEIGHBOURS))
        points = space.points[near.index]
        groups = group_points(points, np.square(near.score), limits)
        centres, place = unit_rows(groups @ points), np.zeros(len(space.features), np.int32)
        found = {}
        for row, neighbours, its_groups, its_centres in zip(
            own.tolist(), near.index, groups, centres, strict=True
        ):
            if (is_used := its_groups.any(axis=1)).sum() > 1:
                profiles = _profiles(space, row, neighbours, its_groups[is_used], place)
                found[row] = _assign(space, row, profiles, its_centres[is_used], limits)
        return found

    for found in ordered_map(block, blocks_of(rows[space.sizes[rows] >= 2 * limits.support])):
        labels |= found
    return [labels[row] for row in rows.tolist()]


def group_points(points: Array, masses: Array, limits: Limits) -> Array:
    """Spherical k-means and then merging, for many sets of points at once.

    Returns, for each set, a row for each group with the masses of its members. Some are empty.
    """
    each, numbers = np.arange(len(points)), np.arange(limits.groups)
    cosines = points @ points.mT
    covered, seeds = np.zeros_like(masses), []
    for _ in numbers:  # each seed is the point that most improves the cover of the others
        gains = np.maximum(cosines - covered[:, None], 0) @ masses[..., None]
        seed = (gains[..., 0] * (masses > 0)).argmax(axis=1)
        covered = np.maximum(covered, cosines[each, seed])
        seeds.append(points[each, seed])
    centres = np.stack(seeds, axis=1)
    for _ in range(PASSES):
        closest = (points @ centres.mT).argmax(axis=2)
        groups = (closest[:, None] == numbers[:, None]) * masses[:, None]
        centres = unit_rows(groups @ points)
    for _ in numbers[1:]:
        alike = np.triu(centres @ centres.mT, 1).reshape(len(points), -1)
        merging = np.flatnonzero(alike.max(axis=1) > limits.merge_above)
        kept, gone = np.divmod(alike[merging].argmax(axis=1), limits.groups)
        groups[merging, kept] += groups[merging, gone]
        groups[merging, gone] = 0
        centres = unit_rows(groups @ points)
    return groups


def _profiles(space: Space, row: int, neighbours: Array, groups: Array, place: Array) -> Array:
    """The mean weight that each group gives to each of the word's contexts."""
    unit = space.unit
    shared = np.zeros((len(neighbours), space.sizes[row] + 1), np.float32)
    _gather(unit.indptr, unit.indices, unit.data, row, neighbours, place, shared)
    return (groups / groups.sum(axis=1, keepdims=True)) @ shared[:, 1:]


@kernel
def _gather(
    starts: Array, contexts: Array, values: Array, row: int, others: Array, place: Array, out: Array
) -> None:
    """Copy other rows' values for this row's contexts into `out`. Column 0 takes the rest."""
    for cell in range(starts[row], starts[row + 1]):
        place[contexts[cell]] = cell - starts[row] + 1
    for at in range(len(others)):
        if others[at] >= 0:
            for cell in range(starts[others[at]], starts[others[at] + 1]):
                out[at, place[contexts[cell]]] = values[cell]
    for cell in range(starts[row], starts[row + 1]):
        place[contexts[cell]] = 0


def _assign(space: Space, row: int, profiles: Array, centres: Array, limits: Limits) -> Array:
    """Give each context to a group, and drop the weakest group until all are strong enough."""
    weights, points = space.weights.data[space.cells(row)], space.context_points(row)
    claims, evidence = profiles + LIKENESS * (centres @ points.T), profiles * weights
    strengths = np.square(weights) / (weights @ weights)
    is_placed = points.any(axis=1)
    while len(claims) > 1:
        labels = np.where(is_placed, claims.argmax(axis=0), -1)
        is_own = labels == np.arange(len(claims))[:, None]
        own = is_own * evidence
        support = np.square(own.sum(axis=1)) / (np.square(own).sum(axis=1) + 1e-12)
        health = np.minimum(support / limits.support, is_own @ strengths / limits.strength)
        if health.min() >= 1:
            return labels
        is_kept = np.arange(len(claims)) != health.argmin()
        claims, evidence = claims[is_kept], evidence[is_kept]
    return np.zeros(len(weights), np.int64)
