"""How well a model's scores agree with people's ratings of similarity."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import stats

from wordkin.analysis.pairs import Row
from wordkin.analysis.resampling import MIN_PAIRS, NO_VARIATION, TOO_FEW, Z, complete, varies
from wordkin.core.arrays import Array, offsets
from wordkin.core.errors import InputError
from wordkin.core.words import normalise
from wordkin.graph.models import Model
from wordkin.graph.store import ROW_GROUP
from wordkin.loaders.tables import read_rows
from wordkin.models.measures import MEASURES

WORDS = (
    ("word1", "word 1", "# word 1", "word_1", "w1", "word", "target"),
    ("word2", "word 2", "word_2", "w2", "other", "neighbour", "neighbor"),
)
RATING = ("rating", "simlex999", "similarity", "sim", "score", "human (mean)", "mean")
TAGS = {"n": "noun", "v": "verb", "a": "adj"}
COLUMNS = ["model", "pairs", "left_out", "coverage", "spearman", "low", "high", "p"]


def read_ratings(
    path: Path, column: str | None = None, encoding: str = "utf-8", pos: str = "noun"
) -> pd.DataFrame:
    """A frame of `word other rating`. A POS column, as in SimLex-999, selects the rows of `pos`."""
    rows = list(read_rows(path, [*WORDS, (column.lower(),) if column else RATING], encoding))
    if rows and rows[0][0] == 1:  # no heading was recognised
        if column:
            raise InputError.at(path, None, f"no row has the headings word1, word2 and {column}.")
        rows = rows[math.isnan(_number(rows[0][1][2])) :]
    tags = {}
    with suppress(InputError):
        tags = {n: cells[2].lower() for n, cells in read_rows(path, [*WORDS, ("pos",)], encoding)}
    ratings = []
    for line, (word, other, text) in rows:
        if not math.isfinite(rating := _number(text)):
            raise InputError.at(
                path,
                line,
                f"{text!r} is no rating. Give rows of word, word and number, or head the words"
                " word1 and word2 and name the ratings with --ratings-column.",
            )
        if pos.lower().startswith(TAGS.get(tags.get(line, ""), "")):
            ratings.append((normalise(word), normalise(other), rating))
    if not ratings:
        raise InputError.at(path, None, f"it has no rows of {pos}, {pos} and rating.")
    return pd.DataFrame(ratings, columns=["word", "other", "rating"])


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def rating_correlation(ratings: Array, scores: Array) -> Row:
    """Spearman's ρ over the pairs that have a score, with Bonett and Wright's 95% interval."""
    x, y = complete(np.asarray(ratings, float), np.asarray(scores, float))
    row = {"pairs": len(x), "left_out": len(ratings) - len(x), "coverage": len(x) / len(ratings)}
    if len(x) < MIN_PAIRS:
        return {**row, "problem": TOO_FEW}
    if not varies(x) or not varies(y):
        return {**row, "problem": NO_VARIATION}
    rho, p = stats.spearmanr(x, y)
    margin = Z * np.sqrt((1 + rho**2 / 2) / (len(x) - 3))
    with np.errstate(divide="ignore"):
        low, high = np.tanh(np.arctanh(rho) + np.array([-margin, margin]))
    return {**row, "spearman": rho, "low": low, "high": high, "p": p}


def evaluate_ratings(models: list[Model], ratings: pd.DataFrame) -> pd.DataFrame:
    """Each model's ρ over the rated pairs whose words are both among its targets.

    `scores` is `exact`, or `lists` for a model that has only its neighbour lists. There, all pairs
    that are in neither word's list tie for the lowest score.
    """
    rows = []
    for model in models:
        first, second = (_positions(model, ratings[side]) for side in ("word", "other"))
        is_covered, similarity = (first >= 0) & (second >= 0), _similarity_of(model)
        scores = np.full(len(ratings), np.nan)
        scores[is_covered] = similarity(model, first[is_covered], second[is_covered])
        row = rating_correlation(ratings["rating"].to_numpy(), scores)
        basis = "lists" if similarity is _from_lists else "exact"
        rows.append({"model": model.name, "scores": basis, **row})
    return pd.DataFrame(rows, columns=[*COLUMNS, "scores", "problem"])


def _positions(model: Model, words: pd.Series) -> Array:
    find = model.positions.get
    return np.array([find(word, find(word.replace("_", " "), -1)) for word in words])


def _similarity_of(model: Model) -> Callable[[Model, Array, Array], list[float]]:
    if model.entry["traversable"]:
        return _from_weights
    return _from_vectors if model.store.has(model.table_name("vectors")) else _from_lists


def _from_vectors(model: Model, first: Array, second: Array) -> list[float]:
    column = model.store.table(model.table_name("vectors"))["vector"].combine_chunks()
    vectors = np.array(column.flatten()).reshape(len(column), -1)
    a, b = vectors[first].astype(float), vectors[second].astype(float)
    return list(np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)))


def _from_weights(model: Model, first: Array, second: Array) -> list[float]:
    measure, rows = MEASURES[model.recipe.measure], dict(_rows(model, np.union1d(first, second)))

    def similarity(one: pa.Table, other: pa.Table) -> float:
        places = np.array(pc.index_in(one["feature"], other["feature"]).fill_null(-1))
        shared = np.flatnonzero(places >= 0)
        a, b = np.array(one["weight"]), np.array(other["weight"])
        return float(measure.shares(a, b, shared, places[shared]).sum()) if len(shared) else 0

    return [similarity(rows[a], rows[b]) for a, b in zip(first, second, strict=True)]


def _rows(model: Model, positions: Array) -> Iterator[tuple[int, pa.Table]]:
    """The weights of targets in ascending order, with one read for all that share a row group."""
    name, starts = model.table_name("weights"), offsets(np.array(model.targets["weights"]))
    for _, run in groupby(positions.tolist(), lambda position: starts[position] // ROW_GROUP):
        members = list(run)
        start, stop = int(starts[members[0]]), int(starts[members[-1] + 1])
        block = model.store.rows(name, start, stop, ["feature", "weight"])
        for position in members:
            yield position, block.take(np.arange(starts[position], starts[position + 1]) - start)


def _from_lists(model: Model, first: Array, second: Array) -> list[float]:
    target, _, neighbour, score = model.pairs()
    is_rated = np.isin(target, [first, second]) & np.isin(neighbour, [first, second])
    pairs = zip(target[is_rated].tolist(), neighbour[is_rated].tolist(), strict=True)
    listed, floor = (
        dict(zip(pairs, score[is_rated].tolist(), strict=True)),
        score.min(initial=0) - 1,
    )
    return [
        max(listed.get((a, b), floor), listed.get((b, a), floor))
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    ]
