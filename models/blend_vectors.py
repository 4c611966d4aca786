"""The contexts of `best`: several tables side by side, weighed one relation at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, hstack

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import Counts
from wordkin.models.recipes import Recipe
from wordkin.models.vectors import Vectors, largest_features
from wordkin.models.weights import SMOOTHING, WEIGHTS, Cells

# How much a relation counts in a cosine. Those that are not listed count once.
EMPHASIS = {
    "subject": 1.5,
    "object": 2,
    "complement": 1.5,
    "adverbial": 1.5,
    "adjective": 1.5,
    "postmodifier": 2,
    "coordination": 2,
    "postmodifies": 1.5,
    "preposition": 3,
    "takes-preposition": 3,
    "next-word": 0.5,
    "window": 0.5,
}
# This bounds the model's size and the time to build it, however large the corpus.
FEATURES_PER_WORD = 2_000
BLOCK_ROWS = 128


def side_by_side(tables: Sequence[Counts]) -> Counts:
    """One table from several that have the same rows."""
    return Counts(
        tables[0].words,
        pa.concat_arrays([table.features for table in tables]),
        hstack([table.cells for table in tables], format="csr"),
        np.sum([table.word_totals for table in tables], axis=0),
        np.concatenate([table.feature_totals for table in tables]),
    )


def weigh_by_relation(counts: Counts, recipe: Recipe) -> Vectors:
    """Give each cell √(emphasis · weight · ln(1 + count)), and keep each word's strongest.

    The weight takes its totals within the cell's relation, so that a noun which is often an
    object does not seem tied to every verb.
    """
    relations = counts.relations.dictionary_encode()
    relation, names = np.array(relations.indices), relations.dictionary.to_pylist()
    emphasis = np.array([EMPHASIS.get(name, 1) for name in names])
    k = counts.feature_totals.astype(float)
    n, smoothed_n = np.bincount(relation, k), np.bincount(relation, k**SMOOTHING)
    is_kept = np.zeros(len(k), bool)
    is_kept[largest_features(counts.features, counts.feature_totals, recipe.features)] = True
    is_kept &= k > 1  # no two words can share a feature that was seen once

    def block(first: int) -> tuple[Array, Array, Array, Array]:
        cells = counts.cells[first : first + BLOCK_ROWS]
        row, column, count = owners(cells.indptr), cells.indices, cells.data
        group = row * len(names) + relation[column]
        r = np.bincount(group, count)[group]
        at = np.flatnonzero((count >= recipe.min_cell) & is_kept[column])
        row, column, count, own = row[at], column[at], count[at], relation[column[at]]
        c = count.astype(float)
        weight = WEIGHTS[recipe.weight](Cells(c, r[at], k[column], n[own], smoothed_n[own]))
        value = np.sqrt(emphasis[own] * weight.clip(0) * np.log1p(c)).astype(np.float32)
        at = _strongest(value, offsets(np.bincount(row)))
        return np.bincount(row[at], minlength=cells.shape[0]), column[at], value[at], count[at]

    blocks = ordered_map(block, range(0, len(counts.words), BLOCK_ROWS))
    lengths, column, value, count = map(np.concatenate, zip(*blocks, strict=True))
    is_used = np.bincount(column, minlength=len(k)) > 0
    renumbered = (np.cumsum(is_used, dtype=np.int32) - 1)[column]
    shape = len(lengths), np.count_nonzero(is_used)
    weights = csr_array((value, renumbered, offsets(lengths).astype(np.int32)), shape=shape)
    return Vectors(counts.features.filter(is_used), weights, count)


def _strongest(values: Array, starts: Array) -> Array:
    """Where each row's largest positive values are. Ties go to the earlier one."""
    is_kept = values > 0
    for row in np.flatnonzero(np.diff(starts) > FEATURES_PER_WORD):
        ranked = np.argsort(-values[starts[row] : starts[row + 1]], kind="stable")
        is_kept[starts[row] + ranked[FEATURES_PER_WORD:]] = False
    return np.flatnonzero(is_kept)
