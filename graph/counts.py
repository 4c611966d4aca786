"""Counts as the store keeps them, in three tables under `counts/NAME/`.

`words` (word, total, cells) and `features` (feature, total) are in order of total, then of
spelling. `cells` (word, feature, count) refers to their rows, from 0, and is sorted by both.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.errors import choose
from wordkin.graph.store import Draft, Store

if TYPE_CHECKING:
    from wordkin.loaders.counts import Counts
    from wordkin.loaders.shards import Merged

BLOCK_CELLS = 1 << 23


def save_counts(draft: Draft, name: str, merged: Merged) -> None:
    lengths: list[Array] = []

    def cells() -> Iterator[pa.Table]:
        for block in merged.blocks():
            word = owners(block.indptr) + np.int32(sum(map(len, lengths)))
            lengths.append(np.diff(block.indptr).astype(np.int64))
            feature = block.indices.astype(np.int32, copy=False)
            yield pa.table({"word": word, "feature": feature, "count": block.data})

    draft.put(f"counts/{name}/cells", cells())
    sizes = np.concatenate(lengths)
    words = {"word": merged.words, "total": merged.word_totals, "cells": sizes}
    features = {"feature": merged.features, "total": merged.feature_totals}
    draft.put(f"counts/{name}/words", pa.table(words))
    draft.put(f"counts/{name}/features", pa.table(features))
    draft.manifest["contexts"][name] = {
        "words": len(merged.words),
        "features": len(merged.features),
        "cells": int(sizes.sum()),
        "total": int(merged.feature_totals.sum()),
    }


def totals(store: Store, name: str, kind: str = "word") -> tuple[pa.Array, Array]:
    """The words or features of a table, largest total first, and their totals."""
    choose(store.manifest["contexts"], name, "contexts")
    table = store.table(f"counts/{name}/{kind}s")
    return table[kind].combine_chunks(), np.array(table["total"])


def count_blocks(store: Store, name: str, words: pa.Array | None = None) -> Iterator[Counts]:
    """A table's rows, or only those of `words`, in the table's order and some at a time."""
    from scipy.sparse import csr_array

    from wordkin.loaders.counts import TEXT, Counts

    (rows, row_totals), (columns, column_totals) = (
        totals(store, name),
        totals(store, name, "feature"),
    )
    starts = offsets(np.array(store.table(f"counts/{name}/words", ["cells"])["cells"]))
    wanted = np.flatnonzero(pc.is_in(rows, rows if words is None else words.cast(TEXT)))
    for group in np.split(wanted, np.flatnonzero(np.diff(starts[wanted] // BLOCK_CELLS)) + 1):
        first, last = (group[0], group[-1] + 1) if len(group) else (0, 0)
        part = store.rows(f"counts/{name}/cells", starts[first], starts[last], ["feature", "count"])
        indptr = (starts[first : last + 1] - starts[first]).astype(np.int32)
        arrays = np.array(part["count"]), np.array(part["feature"]), indptr
        cells = csr_array(arrays, shape=(last - first, len(columns)))[group - first]
        yield Counts(rows.take(group), columns, cells, row_totals[group], column_totals)


def load_counts(store: Store, name: str, words: pa.Array | None = None) -> Counts:
    """A whole table, or a row for each of `words`, which is empty if the table lacks it."""
    from scipy.sparse import csr_array, vstack

    from wordkin.loaders.counts import TEXT, Counts, positions_in

    blocks = list(count_blocks(store, name, words))
    found = pa.concat_arrays([block.words for block in blocks])
    words = found if words is None else words.cast(TEXT)
    features, feature_totals = blocks[0].features, blocks[0].feature_totals
    empty = csr_array((1, len(features)), dtype=np.int64)
    rows = positions_in(words, found)  # -1 is the empty row
    cells = vstack([*(block.cells for block in blocks), empty], format="csr")[rows]
    word_totals = np.concatenate([*(block.word_totals for block in blocks), [0]])[rows]
    return Counts(words, features, cells, word_totals, feature_totals)


def words_with(store: Store, name: str, feature: str) -> list[str]:
    """The words that have a feature."""
    column = pc.index(totals(store, name, "feature")[0], feature).as_py()
    cells = store.table(f"counts/{name}/cells")
    found = cells.filter(pc.equal(cells["feature"], column))
    return totals(store, name)[0].take(found["word"]).to_pylist()
