"""Between the store and the code that builds models."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array, owners
from wordkin.graph.counts import count_blocks, load_counts, totals
from wordkin.graph.store import ROW_GROUP, Draft, Store
from wordkin.loaders.contexts import CONTEXTS
from wordkin.loaders.counts import Counts
from wordkin.models.measures import row_norms, row_sums
from wordkin.models.source import Built


class StoredCounts:
    """The store as a `Source`. It notes what is read, so that a model can tell when it is stale."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.read: dict[str, str] = {}

    def has(self, contexts: str) -> bool:
        return contexts in self.store.manifest["contexts"]

    def frequencies(self, contexts: str) -> tuple[pa.Array, Array]:
        is_corpus = contexts in CONTEXTS and self.has("forms")
        return totals(self.store, self._noted("forms" if is_corpus else contexts))

    def counts(self, contexts: str, words: pa.Array | None = None) -> Counts:
        return load_counts(self.store, self._noted(contexts), words)

    def blocks(self, contexts: str) -> Iterator[Counts]:
        return count_blocks(self.store, self._noted(contexts))

    def _noted(self, contexts: str) -> str:
        self.read[f"counts/{contexts}/"] = self.store.fingerprint(f"counts/{contexts}/")
        return contexts


def save_model(
    draft: Draft, name: str, built: Built, recipe: dict[str, Any], sources: dict[str, str]
) -> None:
    """Write the tables that `graph.models` describes."""
    prefix, words, vectors = f"models/{name}/", built.words.cast(pa.string()), built.vectors
    draft.remove(prefix)
    row, rank = np.nonzero(built.nearest.index >= 0)
    neighbours = {
        "word": (words, row),
        "rank": (rank + 1).astype(np.int32),
        "neighbour": (words, built.nearest.index[row, rank]),
        "score": built.nearest.score[row, rank],
    }
    draft.put(prefix + "neighbours", _row_groups(len(row), neighbours))

    starts, values = np.zeros(len(words) + 1, np.int64), np.empty(0)
    if vectors:
        starts, values = vectors.weights.indptr, vectors.weights.data
        weights = {
            "word": (words, owners(starts)),
            "feature": (vectors.features.cast(pa.string()), vectors.weights.indices),
            "count": vectors.counts,
            "weight": values,
        }
        draft.put(prefix + "weights", _row_groups(len(values), weights))
    targets = {
        "word": words,
        "frequency": built.frequencies.astype(np.int64),
        "count": built.row_totals.astype(np.int64),
        "total": row_sums(values, starts),
        "norm": row_norms(values, starts),
        "neighbours": np.bincount(row, minlength=len(words)),
        "weights": np.diff(starts).astype(np.int64),
    }
    draft.put(prefix + "targets", pa.table(targets))
    for table, content in built.tables.items():
        draft.put(prefix + table, content)
    draft.manifest["models"][name] = {
        "recipe": recipe,
        "targets": len(words),
        "features": len(vectors.features) if vectors else 0,
        "cells": len(values),
        "traversable": built.traversable,
        "sources": sources,
    }


def _row_groups(size: int, columns: dict[str, Any]) -> Iterator[pa.Table]:
    """A table in parts. A column of text is given as its distinct values and positions in them."""
    for start in range(0, max(size, 1), ROW_GROUP):
        part = slice(start, start + ROW_GROUP)
        yield pa.table(
            {
                name: column[0].take(column[1][part]) if isinstance(column, tuple) else column[part]
                for name, column in columns.items()
            }
        )
