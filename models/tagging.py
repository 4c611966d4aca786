"""Split features into senses by the clusters of their nouns (van der Plas 2008, section 8.3)."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from wordkin.core.arrays import Array, owners
from wordkin.core.jobs import LOCAL, Job
from wordkin.loaders.counts import Counts, joined, sum_cells
from wordkin.models.clustering import repeated_bisection, similarity_graph
from wordkin.models.nearest import nearest
from wordkin.models.vectors import weigh

MIN_ROW = 10
NEIGHBOURS = 1_000


def word_graph(counts: Counts, job: Job = LOCAL) -> tuple[Array, csr_array]:
    """The rows that are full enough to cluster, and the graph of their nearest neighbours."""
    rows = np.flatnonzero(counts.word_totals >= MIN_ROW)
    if len(rows) < 2:
        return rows, csr_array((len(rows), len(rows)), dtype=np.float32)
    weights = weigh(counts.take_words(rows), "pmi").weights
    return rows, similarity_graph(nearest(weights, NEIGHBOURS, "dice", job))


def cluster_words(counts: Counts, count: int, job: Job = LOCAL) -> Array:
    """Each word's cluster from 1, or 0 if it is too rare."""
    rows, graph = word_graph(counts, job)
    clusters = np.zeros(len(counts.words), np.int32)
    clusters[rows] = repeated_bisection(graph, count) + 1
    return clusters


def tagged(counts: Counts, clusters: Array) -> Counts:
    """The table with each feature split by its words' clusters: `adjective:2~soft`.

    What the column totals hold beyond these rows belongs to sense 0.
    """
    cells, senses = counts.cells, int(clusters.max(initial=0)) + 1
    row = owners(cells.indptr)
    pairs = cells.indices.astype(np.int64) * senses + clusters[row]
    unseen = counts.feature_totals - cells.sum(axis=0)
    elsewhere = np.flatnonzero(unseen)
    used, column = np.unique(np.append(pairs, elsewhere * senses), return_inverse=True)
    split = sum_cells(row, column[: len(row)], cells.data, (len(clusters), len(used)))
    totals = split.sum(axis=0)
    totals[column[len(row) :]] += unseen[elsewhere]
    # A feature of a user's table may have no relation, and is then its own.
    parts = pc.extract_regex(counts.features, r"(?s)^(?P<relation>[^:]*:|)(?P<filler>.*)$")
    relation, filler = parts.take(used // senses).flatten()
    names = joined(relation, pa.array(used % senses), "~", filler)
    return Counts(counts.words, names, split, counts.word_totals, totals)
