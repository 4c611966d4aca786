"""Example sentences as the store keeps them: a table `examples` (word, feature, sentence).

Its rows are in order of word, and a word's strongest contexts come first. `examples/words`
(word, rows) says how many rows each word has.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordkin.core.arrays import Array, offsets, owners
from wordkin.graph.counts import count_blocks
from wordkin.graph.store import Draft, Store

TABLE = "examples"
PER_WORD = 12
SCHEMA = pa.schema(dict.fromkeys(["word", "feature", "sentence"], pa.large_string()))


def examples(store: Store, word: str, features: Iterable[str] | None = None) -> pa.Table:
    """A sentence for each of a word's strongest `dep` features, or for those among `features`."""
    if not store.has(TABLE):
        return SCHEMA.empty_table()
    index = store.cached(TABLE, lambda: store.table(f"{TABLE}/words"))
    place = pc.index(index["word"], word).as_py()
    if place < 0:
        return SCHEMA.empty_table()
    starts = offsets(np.array(index["rows"]))
    found = store.rows(TABLE, starts[place], starts[place + 1])
    if features is None:
        return found
    return found.filter(pc.is_in(found["feature"], pa.array(list(features), pa.large_string())))


def save_examples(draft: Draft, candidates: pa.Table) -> None:
    """Of the candidates, one for each word and feature, keep those of the strongest contexts."""
    chosen, words, sizes = [], [], []
    for counts in count_blocks(draft, "dep"):
        row = np.array(pc.index_in(candidates["word"], counts.words).fill_null(-1))
        own = np.flatnonzero(row >= 0)
        if not len(own):
            continue
        row = row[own]
        column = np.array(pc.index_in(candidates["feature"], counts.features).take(own))
        count = counts.cells[row, column]
        expected = counts.word_totals[row] / counts.feature_totals.sum()
        pmi = np.log(count / (expected * counts.feature_totals[column]))
        order = np.lexsort((column, -pmi * np.log1p(count), row))
        size = np.bincount(row, minlength=len(counts.words))
        chosen.append(own[order[_ranks(size) < PER_WORD]])
        words.append(counts.words)
        sizes.append(np.minimum(size, PER_WORD))
    if chosen:
        table = candidates.select(SCHEMA.names).take(np.concatenate(chosen))
        # Small parts become small row groups, and a look-up reads only one of them.
        draft.put(TABLE, (table.slice(start, 4096) for start in range(0, len(table), 4096)))
        index = {"word": pa.concat_arrays(words), "rows": np.concatenate(sizes)}
        draft.put(f"{TABLE}/words", pa.table(index))


def _ranks(sizes: Array) -> Array:
    """For each item in a series of runs, its place in its run."""
    starts = offsets(sizes)
    return np.arange(starts[-1]) - starts[owners(starts)]
