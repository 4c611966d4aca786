"""Second-order window contexts: the contexts of a word's contexts."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from wordkin.core.arrays import Array, offsets
from wordkin.core.errors import WordkinError
from wordkin.core.jit import kernel
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import Counts, joined, positions_in
from wordkin.models.recipes import Recipe
from wordkin.models.source import Source
from wordkin.models.vectors import largest_features

MAX_CELLS = 400_000_000
BLOCK_ROWS = 250
# A context that reaches this share of the product's cells is quicker through BLAS.
DENSE_SHARE = 0.04


def second_window_counts(source: Source, recipe: Recipe, words: pa.Array) -> Counts:
    """Target×context counts times context×feature counts, with the totals of the whole product.

    Only the columns that the recipe keeps are filled in.
    """
    first = source.counts("window", words)
    places, context_totals, feature_totals = [], [], np.int64(0)
    uses = np.append(first.feature_totals, 0)
    for block in source.blocks("context-window"):
        places.append(positions_in(joined("window:", block.words), first.features))
        context_totals.append(block.word_totals)
        feature_totals = feature_totals + uses[places[-1]] @ block.cells
    features, totals = block.features, np.asarray(feature_totals)
    kept = largest_features(features, totals, recipe.features).astype(np.int32)
    if len(words) * len(kept) > MAX_CELLS:
        raise WordkinError(
            f"Second-order contexts are dense, and {len(words):,} targets by {len(kept):,} features"
            f" pass the limit of {MAX_CELLS:,} cells. Lower --targets or --features."
        )

    place = np.concatenate(places)
    right = vstack(
        [block.cells[:, kept] for block in source.blocks("context-window")], format="csr"
    )
    left = first.cells[:, place[place >= 0]]
    word_totals = left @ np.concatenate(context_totals)[place >= 0]
    product = _product(left, right[place >= 0])
    shape = len(words), len(features)
    cells = csr_array((product.data, kept[product.indices], product.indptr), shape=shape)
    return Counts(first.words, features, cells, word_totals, totals)


def _product(left: csr_array, right: csr_array) -> csr_array:
    """Exact, since every sum is a whole number far below 2⁵³."""
    from threadpoolctl import threadpool_limits

    rows, width = left.shape[0], right.shape[1]
    reach = np.bincount(left.indices, minlength=left.shape[1]) * np.diff(right.indptr)
    is_dense = reach > DENSE_SHARE * rows * width
    dense_left, dense_right = left[:, is_dense], right[is_dense].astype(float).toarray()
    sparse = [
        array
        for matrix in (left[:, ~is_dense], right[~is_dense])
        for array in (matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)
    ]

    def block(first: int) -> tuple[Array, Array, Array]:
        sums = dense_left[first : first + BLOCK_ROWS].astype(float).toarray() @ dense_right
        counts = sums.astype(np.int64)
        _add_product(*sparse, first, counts)  # type: ignore[call-arg]
        is_filled = counts > 0
        columns = np.broadcast_to(np.arange(width, dtype=np.int32), counts.shape)[is_filled]
        return counts[is_filled], columns, is_filled.sum(axis=1)

    with threadpool_limits(1, "blas"):
        blocks = ordered_map(block, range(0, rows, BLOCK_ROWS))
        counts, columns, lengths = map(np.concatenate, zip(*blocks, strict=True))
    return csr_array((counts, columns, offsets(lengths).astype(np.int32)), shape=(rows, width))


@kernel
def _add_product(
    row_starts: Array,
    contexts: Array,
    uses: Array,
    context_starts: Array,
    features: Array,
    counts: Array,
    first: int,
    sums: Array,
) -> None:
    for row in range(len(sums)):
        out = sums[row]
        for cell in range(row_starts[first + row], row_starts[first + row + 1]):
            start, end = context_starts[contexts[cell]], context_starts[contexts[cell] + 1]
            own_features, own_counts, times = features[start:end], counts[start:end], uses[cell]
            for at in range(len(own_features)):
                out[own_features[at]] += times * own_counts[at]
