"""Someone else's vectors or neighbour lists, as a model over our targets."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pyarrow as pa

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, choose
from wordkin.core.jobs import LOCAL, Job
from wordkin.loaders.fasttext import MAGIC, read_fasttext_model
from wordkin.loaders.files import kind_of, open_bytes
from wordkin.loaders.neighbour_lists import read_neighbour_lists
from wordkin.loaders.word_vectors import read_binary_vectors, read_text_vectors
from wordkin.models.nearest import nearest_dense
from wordkin.models.selection import Nearest
from wordkin.models.source import Built

LISTS = "neighbours"
VECTOR_READERS = {
    "text": read_text_vectors,
    "binary": read_binary_vectors,
    "fasttext": read_fasttext_model,
}
KIND_OF_EXTENSION = {".bin": "binary", ".tsv": LISTS, ".csv": LISTS}
PICKLE_OPENINGS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def kind_of_model(path: Path, kind: str | None = None) -> str:
    """The kind that is named, or else the one that the file's signature or extension gives."""
    with open_bytes(path) as (stream, _):
        opening = stream.read(len(MAGIC))
    if opening.startswith(PICKLE_OPENINGS):
        problem = (
            "this is a Python pickle, which could run code and so is never loaded."
            " In gensim, save it with `model.wv.save_word2vec_format`."
        )
        raise InputError.at(path, None, problem)
    if kind:
        choose(dict.fromkeys([*VECTOR_READERS, LISTS]), kind, "kind of file")
    return kind or (
        "fasttext" if opening == MAGIC else KIND_OF_EXTENSION.get(kind_of(path), "text")
    )


def import_model(
    path: Path, kind: str, targets: pa.Table, k: int, encoding: str = "utf-8", job: Job = LOCAL
) -> Built:
    """The model of those `targets` (word, frequency, count) that the file has."""
    words, tables = targets["word"].to_pylist(), {}
    k = min(k, len(words))
    if kind == LISTS:
        index, score = read_neighbour_lists(path, words, k, encoding)
        kept = _enough(path, np.union1d(np.flatnonzero(index[:, 0] >= 0), index[index >= 0]))
        index = np.where(index >= 0, np.searchsorted(kept, index), -1).astype(np.int32)
        found = Nearest(index[kept], score[kept])
    else:
        vectors = VECTOR_READERS[kind](path, words, encoding)
        for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)):
            raise InputError.at(path, None, f"the vector of {words[row]!r} is not finite.")
        kept = _enough(path, np.flatnonzero(vectors.any(axis=1)))
        vectors = vectors[kept]
        found = nearest_dense(
            vectors / np.linalg.norm(vectors.astype(float), axis=1)[:, None], k, job
        )
        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        tables["vectors"] = pa.table({"word": targets["word"].take(kept), "vector": column})
    targets = targets.take(kept)
    totals = np.array(targets["frequency"]), np.array(targets["count"])
    return Built(targets["word"].combine_chunks(), *totals, found, tables=tables)


def _enough(path: Path, kept: Array) -> Array:
    if len(kept) < 2:
        problem = (
            f"it has {len(kept)} of the store's targets, and a model needs two."
            " Its words must be plain lemmas in the language of the corpus."
        )
        raise InputError.at(path, None, problem)
    return kept
