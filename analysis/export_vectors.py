"""Write a model's weighted matrix for SciPy, or dense vectors in word2vec's formats."""

from __future__ import annotations

import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array, save_npz
from threadpoolctl import threadpool_limits

from wordkin.core.arrays import Array, offsets
from wordkin.core.errors import WordkinError
from wordkin.graph.models import Model
from wordkin.models.measures import MEASURES

DIMENSIONS = 300
SPARE_DIMENSIONS = 20
POWER_ROUNDS = 3


def weighted_matrix(model: Model) -> tuple[csr_array, list[str]]:
    """A row for each target, and the names of the columns."""
    model.weights(model.words[0])  # says so if the model has none
    cells = model.store.table(model.table_name("weights"), ["feature", "weight"])
    features = cells["feature"].dictionary_encode().combine_chunks()
    starts = offsets(np.array(model.targets["weights"]))
    arrays = np.array(cells["weight"]), np.array(features.indices), starts
    matrix = csr_array(arrays, shape=(len(model.words), len(features.dictionary)))
    return matrix.sorted_indices(), features.dictionary.to_pylist()


def write_matrix(model: Model, path: Path) -> None:
    """What `scipy.sparse.save_npz` writes, with `words` and `features` in the same archive."""
    matrix, features = weighted_matrix(model)
    with path.open("wb") as file:
        save_npz(file, matrix)
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        for name, labels in ("words", model.words), ("features", features):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.array(labels, str), allow_pickle=False)


def dense_vectors(model: Model, dimensions: int | None) -> tuple[Array, str]:
    """A vector for each target, and a remark on how true to the model they are."""
    if dimensions is not None and dimensions < 1:
        raise WordkinError(f"--dimensions must be 1 or more, not {dimensions}.")
    if model.store.has(name := model.table_name("vectors")):
        flat = model.store.table(name)["vector"].combine_chunks().flatten()
        vectors = np.array(flat).reshape(len(model.words), -1)
        if dimensions is None or dimensions >= vectors.shape[1]:
            return vectors, "They are the vectors that were imported."
        matrix = csr_array(vectors)
    else:
        matrix = weighted_matrix(model)[0]
    unit = MEASURES["cosine"].values(matrix)
    with threadpool_limits(1, "blas"):  # so that the number of cores cannot change a digit
        vectors = _reduced(unit, min(dimensions or DIMENSIONS, *unit.shape))
    kept = np.square(vectors, dtype=float).sum() / np.square(unit.data, dtype=float).sum()
    return vectors, (
        f"{vectors.shape[1]:,} dimensions keep {kept:.0%} of the squared weights, so cosines"
        " between the vectors only approximate the model's scores."
    )


def _reduced(matrix: csr_array, dimensions: int) -> Array:
    """U·S of a seeded, randomised SVD (Halko et al. 2011). At full rank it keeps dot products."""
    size, width = matrix.shape
    rows = matrix.toarray() if 10 * matrix.nnz > size * width else matrix
    shape = size, min(dimensions + SPARE_DIMENSIONS, size)
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(POWER_ROUNDS):
        basis = qr(rows @ (rows.T @ basis), mode="economic")[0]
    squares, rotation = np.linalg.eigh(basis.T @ (rows @ (rows.T @ basis)))
    vectors = basis @ (rotation * np.sqrt(squares.clip(0)))[:, ::-1][:, :dimensions]
    vectors[np.diff(matrix.indptr) == 0] = 0
    return vectors


def write_word2vec(words: list[str], vectors: Array, path: Path, is_binary: bool) -> int:
    """Write the vectors that are not zero, and give their number. A space becomes `_`."""
    rows: dict[str, int] = {}
    for row in np.flatnonzero(vectors.any(axis=1)).tolist():
        rows.setdefault(re.sub(r"\s", "_", words[row]), row)
    numbers = " ".join(["%.9g"] * vectors.shape[1])
    with path.open("wb") as file:
        file.write(f"{len(rows)} {vectors.shape[1]}\n".encode())
        for word, row in rows.items():
            vector = vectors[row].astype("<f4")
            body = vector.tobytes() if is_binary else (numbers % tuple(vector.tolist())).encode()
            file.write(word.encode() + b" " + body + b"\n")
    return len(rows)
