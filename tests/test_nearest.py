"""The neighbour kernels against their slow, obvious twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from wordkin.models import inverted
from wordkin.models.measures import MEASURES
from wordkin.models.nearest import nearest


def apsyn(a, b):
    def ranks(row):
        order = sorted(np.flatnonzero(row), key=lambda feature: -row[feature])[:100]
        return {feature: rank for rank, feature in enumerate(order, 1)}

    of_a, of_b = ranks(a), ranks(b)
    return sum(2 / (of_a[feature] + of_b[feature]) for feature in of_a.keys() & of_b)


OBVIOUS = {
    "cosine": lambda a, b: a @ b / np.sqrt(a @ a * (b @ b)),
    "dice": lambda a, b: 2 * np.minimum(a, b).sum() / (a + b).sum(),
    "jaccard": lambda a, b: np.minimum(a, b).sum() / np.maximum(a, b).sum(),
    "lin": lambda a, b: (a + b)[a * b > 0].sum() / (a + b).sum(),
    "apsyn": apsyn,
}


def weights(seed, rows, columns, density):
    """Some features are far more frequent than others, as in text."""
    rng = np.random.default_rng(seed)
    is_filled = rng.random((rows, columns)) < density * 4 / np.sqrt(np.arange(columns) + 1)
    return (rng.random((rows, columns)) * is_filled).astype(np.float32)


def assert_exact(dense, k, measure, rows):
    found = nearest(csr_array(dense), k, measure)
    dense = dense.astype(float)
    for row in rows:
        scores = np.zeros(len(dense))
        for other in np.flatnonzero(dense @ dense[row]):
            scores[other] = OBVIOUS[measure](dense[row], dense[other]) * (other != row)
        best = np.sort(scores[scores > 0])[::-1][:k]
        index = found.index[row][found.index[row] >= 0]
        assert len(set(index)) == len(best)
        assert found.score[row][: len(best)] == pytest.approx(best, rel=1e-5)
        assert scores[index] == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("measure", MEASURES)
@given(
    seed=st.integers(0, 999),
    rows=st.integers(2, 90),
    columns=st.integers(1, 150),
    density=st.sampled_from([0.003, 0.03, 0.3, 3]),
    k=st.integers(1, 30),
)
def test_neighbours_are_exact(measure, seed, rows, columns, density, k):
    assert_exact(weights(seed, rows, columns, density), k, measure, {0, 1, rows // 2, rows - 1})


@pytest.mark.parametrize("measure", ["cosine", "dice"])
@pytest.mark.parametrize("density", [0.003, 0.08, 1])
def test_neighbours_are_exact_across_blocks_and_tiles(measure, density, monkeypatch):
    monkeypatch.setattr(inverted, "TILE_WORDS", 500)
    assert_exact(weights(1, 2_345, 200, density), 20, measure, [0, 999, 1_000, 1_777, 2_344])


@pytest.mark.parametrize("measure", MEASURES)
def test_ties_go_to_the_earlier_row(measure, monkeypatch):
    monkeypatch.setattr(inverted, "TILE_WORDS", 1_000)
    found = nearest(csr_array(np.ones((3_000, 1), np.float32)), 3, measure)
    assert found.index[[0, 1, 2_999]].tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 2]]


@pytest.mark.parametrize("density", [0.05, 1])
def test_threads_change_nothing(monkeypatch, density):
    matrix, results = csr_array(weights(2, 2_100, 300, density)), []
    for threads in "15":
        monkeypatch.setenv("WORDKIN_THREADS", threads)
        results.append(nearest(matrix, 10))
    assert np.array_equal(results[0].index, results[1].index)
    assert np.array_equal(results[0].score, results[1].score)
