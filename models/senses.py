"""Split a word's contexts into senses, and describe each by its contexts and its neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from wordkin.core.arrays import Array, offsets, owners
from wordkin.core.errors import WordkinError, choose
from wordkin.core.threads import ordered_map
from wordkin.loaders.counts import Counts, by_total, positions_in
from wordkin.models.build import TooLittleData, with_relations
from wordkin.models.committees import split_by_committees
from wordkin.models.local_senses import split_by_neighbours
from wordkin.models.selection import Nearest, best_keys
from wordkin.models.source import Source
from wordkin.models.space import MAX_WORDS, Method, Space, blocks_of, unit_rows
from wordkin.models.tagging import cluster_words
from wordkin.models.vectors import largest_features

CONTEXTS = 12
NEIGHBOURS = 10
MAX_GRAIN = 3
CLUSTERS = 10
LEAST_SHARE = 0.15


def split_by_clusters(space: Space, rows: Array, grain: int) -> list[Array]:
    """The thesis's way: cluster all contexts once, and give a word a sense for each cluster."""
    contexts = transposed(space.source)
    contexts = contexts.take_words(
        largest_features(contexts.words, contexts.word_totals, MAX_WORDS)
    )
    clusters = np.append(cluster_words(contexts, round(CLUSTERS * 1.6**grain)), 0)
    clusters = clusters[positions_in(space.features, contexts.words)]
    found = []
    for cells in map(space.cells, rows):
        own = clusters[space.weights.indices[cells]]
        sizes = np.bincount(own, space.counts[cells] * (own > 0))
        is_large = sizes >= LEAST_SHARE / 1.5 ** max(grain, 0) * sizes.sum()
        found.append(np.where(is_large[own], own - 1, -1))
    return found


METHODS: dict[str, Method] = {
    "neighbours": split_by_neighbours,
    "clusters": split_by_clusters,
    "committees": split_by_committees,
}


@dataclass(frozen=True)
class SenseRecipe:
    method: str = "neighbours"
    grain: int = 0  # below 0 is coarser, and above is finer
    contexts: str = "dep"
    relations: tuple[str, ...] = ()  # all, if none are given

    def __post_init__(self) -> None:
        choose(METHODS, self.method, "method")
        if abs(self.grain) > MAX_GRAIN:
            raise WordkinError(f"Senses go at most {MAX_GRAIN} steps coarser or finer.")

    def counts(self, source: Source) -> Counts:
        if self.contexts == "dep" and not source.has("dep"):
            raise TooLittleData(
                "Senses need dependency contexts, and the store has none. For one word, name"
                " others, as in `wordkin senses WORD --contexts window`."
            )
        words, _ = source.frequencies(self.contexts)
        return with_relations(source.counts(self.contexts, words), self.relations)

    def split(self, space: Space, rows: Array) -> list[Array]:
        with threadpool_limits(1, "blas"):
            return METHODS[self.method](space, rows, self.grain)


def transposed(counts: Counts) -> Counts:
    """Features as the words, and words as their features."""
    totals = counts.feature_totals, counts.word_totals
    return Counts(counts.features, counts.words, counts.cells.T.tocsr(), *totals)


def fillers(counts: Counts, relation: str) -> Counts:
    """The fillers of one relation, such as the adjectives, by the words that they occur with."""
    table = transposed(counts.only([relation]))
    table = table.take_words(by_total(table.words, table.word_totals))
    names = pc.utf8_slice_codeunits(table.words, len(relation) + 1)
    return Counts(names, table.features, table.cells, table.word_totals, table.feature_totals)


class Inventory(NamedTuple):
    """Senses as tables. A word's senses are numbered from 1, largest share first."""

    senses: pa.Table  # word, sense, share, label
    contexts: pa.Table  # word, sense, feature, count, weight
    neighbours: pa.Table  # word, sense, rank, neighbour, score


class _Sense(NamedTuple):
    row: int
    number: int
    share: float
    cells: Array  # the most typical first
    typicality: Array
    centre: Array


def describe(space: Space, rows: Array, labels: list[Array]) -> Inventory:
    with threadpool_limits(1, "blas"):
        senses = [
            s for row, own in zip(rows, labels, strict=True) for s in _senses(space, row, own)
        ]
        blocks = blocks_of(np.arange(len(senses)))
        keys = list(ordered_map(lambda b: _nearest(space, [senses[i] for i in b]), blocks))
    near = Nearest.from_keys(np.vstack(keys))
    words = space.words.cast(pa.string())
    names = pa.table(
        {
            "word": words.take(np.array([sense.row for sense in senses])),
            "sense": np.array([sense.number for sense in senses], np.int32),
        }
    )

    def table(owner: Array, **columns: object) -> pa.Table:
        return pa.table({name: names[name].take(owner) for name in names.column_names} | columns)

    typical = [sense.cells[:CONTEXTS] for sense in senses]
    cells = np.concatenate(typical)
    contexts = table(
        owners(offsets(np.array([len(own) for own in typical]))),
        feature=space.features.take(space.weights.indices[cells]).cast(pa.string()),
        count=space.counts[cells],
        weight=np.concatenate([sense.typicality[:CONTEXTS] for sense in senses]),
    )
    owner, rank = np.nonzero(near.index >= 0)
    neighbours = table(
        owner,
        rank=(rank + 1).astype(np.int32),
        neighbour=words.take(near.index[owner, rank]),
        score=np.sqrt(near.score[owner, rank]),
    )
    spellings = words.to_pylist()
    label = [", ".join(spellings[i] for i in top if i >= 0) for top in near.index[:, :3].tolist()]
    shares = [sense.share for sense in senses]
    return Inventory(table(np.arange(len(senses)), share=shares, label=label), contexts, neighbours)


def _senses(space: Space, row: int, labels: Array) -> list[_Sense]:
    cells = space.cells(row)
    counts, weights = space.counts[cells], space.weights.data[cells]
    sizes = np.bincount(labels + 1, counts, minlength=2)[1:]
    if np.count_nonzero(sizes) < 2:  # an only sense has all the contexts
        labels, sizes = np.zeros_like(labels), np.ones(1, int)
    points, senses = space.context_points(row), []
    for number, label in enumerate(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)], 1):
        own = np.flatnonzero(labels == label)
        centre = unit_rows(weights[own] @ points[own])
        # Typical contexts are strong, well attested, and like the sense's others.
        likeness = (points[own] @ centre).clip(0.1)
        typicality = weights[own] * np.sqrt(np.log1p(counts[own])) * likeness
        order = np.argsort(-typicality, kind="stable")
        share = sizes[label] / sizes.sum()
        senses.append(
            _Sense(row, number, share, cells.start + own[order], typicality[order], centre)
        )
    return senses


def _nearest(space: Space, senses: list[_Sense]) -> Array:
    """Rank words by their cosine with a sense's contexts, times that with its centre."""
    parts = [unit_rows(space.weights.data[sense.cells]) for sense in senses]
    columns = space.weights.indices[np.concatenate([sense.cells for sense in senses])]
    starts = offsets(np.array([len(part) for part in parts]))
    shape = len(senses), len(space.features)
    scores = space.similarities(csr_array((np.concatenate(parts), columns, starts), shape=shape))
    likeness = np.array([sense.centre for sense in senses]) @ space.points.T
    scores *= np.maximum(likeness, 1e-3, out=likeness)
    scores[np.arange(len(senses)), [sense.row for sense in senses]] = 0
    return best_keys(scores, NEIGHBOURS)
