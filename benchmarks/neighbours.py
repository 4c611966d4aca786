"""Exact top-100 neighbours, from weights in memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import similaripy
from scipy.sparse import csr_array, csr_matrix
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from benchmarks.harness import Result, Setting, agree, timed
from wordkin.core.arrays import Array
from wordkin.core.threads import thread_count
from wordkin.graph.counts import load_counts, totals
from wordkin.models.nearest import nearest, nearest_dense
from wordkin.models.vectors import weigh

K = 100
CDIST_ROWS = 50


def weights(setting: Setting, contexts: str, rows: int, features: int) -> csr_array:
    store = setting.thesaurus.store
    counts = load_counts(store, contexts, totals(store, contexts)[0][:rows])
    return weigh(counts, "pmi", features).weights


# The peers count a word as its own neighbour, so they are asked for one more.
def with_similaripy(matrix: csr_matrix) -> csr_matrix:
    options = {"verbose": False, "format_output": "csr", "num_threads": thread_count()}
    return similaripy.cosine(matrix, k=K + 1, **options)


def with_sparse_dot_topn(matrix: csr_matrix) -> csr_matrix:
    unit = normalize(matrix)
    return sp_matmul_topn(unit, unit.T.tocsr(), K + 1, sort=True, n_threads=thread_count())


def with_numpy(unit: Array) -> Array:
    best = []
    for first in range(0, len(unit), 1_000):
        scores = unit[first : first + 1_000] @ unit.T
        index = np.argpartition(scores, -K - 1)[:, -K - 1 :]
        best.append(np.sort(np.take_along_axis(scores, index, 1))[:, -2::-1])
    return np.vstack(best)


def sparse_cosine(name: str, matrix: csr_array, repeats: int) -> Result:
    ours, found = timed(lambda: nearest(matrix, K), repeats + 2)
    times = {}
    for peer, search in ("similaripy", with_similaripy), ("sparse_dot_topn", with_sparse_dot_topn):
        times[peer], theirs = timed(partial(search, csr_matrix(matrix)), repeats)
        without_self = np.ravel(theirs.sum(axis=1)) - (np.diff(matrix.indptr) > 0)
        agree(np.allclose(found.score.sum(axis=1), without_self, atol=1e-3), f"{peer}, {name}")
    faster, slower = sorted(times, key=times.__getitem__)
    remark = f"{matrix.nnz:,} cells; {slower} {times[slower]:.2f} s"
    return Result(f"cosine top-100, {name}", ours, faster, times[faster], remark)


def run(setting: Setting) -> Iterator[Result]:
    dep = weights(setting, "dep", 10_000, 4_000)
    cosine = sparse_cosine("10,000 rows of `dep`", dep, 3)
    yield cosine
    yield sparse_cosine("10,000 rows, all features", weights(setting, "dep", 10_000, 0), 3)
    yield sparse_cosine("10,000 rows of windows", weights(setting, "window", 10_000, 4_000), 3)
    yield sparse_cosine("100,000 rows", weights(setting, "context-window", 100_000, 4_000), 1)

    unit = normalize(np.random.default_rng(0).random((10_000, 4_000), np.float32) ** 4)
    ours, found = timed(lambda: nearest_dense(unit, K), 3)
    theirs, scores = timed(lambda: with_numpy(unit), 3)
    agree(np.allclose(found.score, scores, atol=1e-5), "dense cosine")
    yield Result("cosine top-100, dense 10,000 × 4,000", ours, "blocked NumPy", theirs)

    ours, found = timed(lambda: nearest(dep, K, "dice"), 5)
    dense = dep.toarray().astype(float)
    theirs, distances = timed(lambda: cdist(dense[:CDIST_ROWS], dense, "braycurtis"))
    scores = 1 - np.sort(distances)[:, 1 : K + 1]
    agree(np.allclose(found.score[:CDIST_ROWS], scores, atol=1e-5), "Dice†")
    peer, theirs = f"SciPy `cdist`, scaled from {CDIST_ROWS} rows", theirs * len(dense) / CDIST_ROWS
    yield Result("Dice† top-100", ours, peer, theirs, f"{ours / cosine.seconds:.2f} of our cosine")
    ours, _ = timed(lambda: nearest(dep, K, "lin"), 5)
    yield Result("Lin top-100", ours, remark=f"{ours / cosine.seconds:.2f} of our cosine")
