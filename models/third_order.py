"""Third order: words are alike if their nearest neighbours are (van der Plas 2008, section 8.2)."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, hstack

from wordkin.core.arrays import owners
from wordkin.loaders.counts import Counts, joined
from wordkin.models.clustering import as_graph
from wordkin.models.selection import Nearest
from wordkin.models.vectors import largest_features

# A word heads its own list of ten, so nine others follow.
NEIGHBOURS = 9
RELATION = "neighbour"


def neighbour_counts(words: pa.Array, found: Nearest) -> Counts:
    """Each word's neighbours as its features: rank r counts (10 − r)³, and the word has rank 0."""
    lists = np.column_stack([np.arange(len(words)), found.index[:, :NEIGHBOURS]])
    row, rank = np.nonzero(lists >= 0)
    features = joined(f"{RELATION}:", words)
    return Counts.of(words, features, row, lists[row, rank], (NEIGHBOURS + 1 - rank) ** 3)


def merged(contexts: Counts, neighbours: Counts, features: int, min_cell: int) -> Counts:
    """Both tables side by side. The cut-offs thin the contexts only, and leave their totals."""
    is_kept = np.zeros(len(contexts.features), bool)
    is_kept[largest_features(contexts.features, contexts.feature_totals, features)] = True
    cells = contexts.cells.copy()
    cells.data *= (cells.data >= min_cell) & is_kept[cells.indices]
    cells.eliminate_zeros()
    return Counts(
        contexts.words,
        pa.concat_arrays([contexts.features, neighbours.features]),
        hstack([cells, neighbours.cells], format="csr"),
        contexts.word_totals + neighbours.word_totals,
        np.concatenate([contexts.feature_totals, neighbours.feature_totals]),
    )


def ensemble(members: list[Nearest], k: int) -> Nearest:
    """Rank by the mean of 1 / rank over the members, in which an absent neighbour counts 0."""
    size = len(members[0].index)
    votes = csr_array((size, size), dtype=np.float32)
    for member in members:
        vote = 1 / np.arange(1, member.index.shape[1] + 1, dtype=np.float32) / len(members)
        votes += as_graph(member.index, np.broadcast_to(vote, member.index.shape))
    row = owners(votes.indptr)
    order = np.lexsort((votes.indices, -votes.data, row))
    rank = np.arange(len(row)) - votes.indptr[row]
    order, row, rank = order[rank < k], row[rank < k], rank[rank < k]
    best = Nearest(np.full((size, k), -1, np.int32), np.zeros((size, k), np.float32))
    best.index[row, rank], best.score[row, rank] = votes.indices[order], votes.data[order]
    return best
